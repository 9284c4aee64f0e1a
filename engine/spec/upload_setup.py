"""A spec that names an upload and no layers gets a set-up that does well on most tables."""

from typing import Any

from engine.spec.data import source_of

MODEL = {"hidden": [32], "activation": "relu"}
TRAINING = {"optimizer": {"name": "adam"}, "penalty": {"l2": None}}
NEED_PLAIN_DESCENT = {"penalty", "posterior", "edits"}  # These may, so with them the optimizer stays the usual one.


def with_upload_setup(fields: Any) -> Any:
    """It acts on the JSON, where a field that is left out differs from one that is given as empty."""
    if not isinstance(fields, dict) or source_of(fields.get("data")) != "upload":
        return fields
    model = fields.get("model", {})
    if not isinstance(model, dict) or {"hidden", "weights"} & set(model):
        return fields
    return ({} if NEED_PLAIN_DESCENT & set(fields) else TRAINING) | fields | {"model": MODEL | model}
