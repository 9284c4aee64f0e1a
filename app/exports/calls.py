"""The request that starts a run, as text to paste. Both forms are plain ASCII, so no terminal can misread them."""

import json
import shlex
from collections.abc import Callable
from typing import Any

from app.access.class_key import HEADER
from engine.spec.run import RunSpec


def calls(spec: RunSpec, server: str, needs_key: bool) -> dict[str, str]:
    """The class key is never written out. Both forms take it from the environment."""
    fields = spec.model_dump(mode="json", exclude_none=True)
    address = shlex.quote(f"{server}/api/v1/runs?wait=600")
    # The shell leaves a quoted here-document alone, and JSON has no line breaks within a text that could end it.
    key = f' -H "{HEADER}: $RAVINE_CLASS_KEY"' if needs_key else ""
    curl = f"curl {address}{key} -H 'Content-Type: application/json' --data-binary @- <<'SPEC'\n"
    python = (
        f"from app.client import Client\n\nspec = {_by_line(fields, ascii)}\n"
        f"run = Client({server!a}).start(spec).wait()\nprint(run.url, run.metrics)\n"
    )
    return {"curl": f"{curl}{_by_line(fields, json.dumps)}\nSPEC\n", "python": python}


def _by_line(fields: dict[str, Any], write: Callable[[Any], str]) -> str:
    return "{\n" + ",\n".join(f"    {write(name)}: {write(value)}" for name, value in fields.items()) + "\n}"
