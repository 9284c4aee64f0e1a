"""Arrays as strict JSON, in which a number that is not finite is null, and as safetensors."""

from base64 import b64encode
from typing import Any

import numpy as np
import orjson
import safetensors.numpy

from engine.arrays import Arrays
from engine.log import Log

AT_ONCE = 100_000  # numbers. No other thread runs while orjson does, and this many take it a few milliseconds.


def _plain(value: Any) -> Any:
    if isinstance(value, bytes):
        return b64encode(value).decode()
    if isinstance(value, np.ndarray):  # orjson takes contiguous arrays only
        return value.tolist() if value.flags.c_contiguous else np.ascontiguousarray(value)
    raise TypeError(type(value))


def _dumped(value: Any) -> bytes:
    return orjson.dumps(value, default=_plain, option=orjson.OPT_SERIALIZE_NUMPY)


def _is_long(value: Any) -> bool:
    """An array, or a column that holds arrays."""
    if isinstance(value, list) and value:
        return isinstance(value[0], np.ndarray) and len(value) * value[0].size > AT_ONCE
    return isinstance(value, np.ndarray) and value.size > AT_ONCE


def _in_pieces(value: Any) -> bytes:
    if not _is_long(value):
        return _dumped(value)
    if count := AT_ONCE // np.size(value[0]):
        pieces = [_dumped(value[first : first + count])[1:-1] for first in range(0, len(value), count)]
    else:
        pieces = [_in_pieces(row) for row in value]
    pieces[0] = b"[" + pieces[0]
    pieces[-1] += b"]"
    return b",".join(pieces)


def to_json(value: Any) -> bytes:
    if not isinstance(value, dict) or not any(map(_is_long, value.values())):
        return _dumped(value)
    pieces = [piece for name, each in value.items() for piece in (b",", _dumped(name), b":", _in_pieces(each))]
    return b"".join([b"{", *pieces[1:], b"}"])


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
