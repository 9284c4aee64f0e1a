"""Arrays as strict JSON, in which a number that is not finite is null, and as safetensors."""

from base64 import b64encode
from typing import Any

import numpy as np
import orjson
import safetensors.numpy

from engine.arrays import Arrays
from engine.log import Log


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, np.ndarray):  # orjson takes contiguous arrays only
        return value.tolist()
    raise TypeError(type(value))


def to_json(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def pack(arrays: Arrays) -> bytes:
    return safetensors.numpy.save({name: np.ascontiguousarray(array) for name, array in arrays.items()})


def unpack(content: bytes) -> Arrays:
    return safetensors.numpy.load(content)


def frame_columns(log: Log, with_weights: bool | None) -> dict[str, Any]:
    """Columns of equal length. `weights` is null in frames that hold none; by default only small models send it."""
    columns: dict[str, Any] = {"step": log.steps, **log.metrics}
    if with_weights or (with_weights is None and log.snapshots.shape[1] <= 64):
        if len(log.snapshot_steps) == len(log.steps):
            columns["weights"] = log.snapshots
        else:
            snapshots = dict(zip(log.snapshot_steps.tolist(), log.snapshots, strict=True))
            columns["weights"] = [snapshots.get(step) for step in log.steps.tolist()]
    return columns
