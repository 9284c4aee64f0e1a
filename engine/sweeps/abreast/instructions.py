"""What Numba must know to treat lanes as it treats a number: arrays of them, and the rest of their arithmetic."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic as compiled_as
from numba.extending import overload
from numba.np.arrayobj import populate_array

from engine.compiled.instructions import LANES_TYPE, LanesType, define, intrinsic, repeat
from engine.compiled.lanes import WIDE, where

RUNS = WIDE
Runs = Any  # an array of lanes


@compiled_as
def in_lanes(_: Any, array: Any) -> Any:
    """A contiguous array, seen with every RUNS numbers of its rows as one entry. Nothing is copied."""
    result = types.Array(LanesType(RUNS), array.ndim, "C", aligned=False)

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        numbers = context.make_array(array)(context, builder, arguments[0])
        lanes = context.make_array(result)(context, builder)
        shape, strides = (
            [builder.extract_value(part, axis) for axis in range(array.ndim)]
            for part in (numbers.shape, numbers.strides)
        )
        shape[-1], strides[-1] = builder.udiv(shape[-1], shape[-1].type(RUNS)), strides[-1].type(8 * RUNS)
        data = builder.bitcast(numbers.data, lanes.data.type)
        populate_array(lanes, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
        return lanes._getvalue()

    return (result(array), lower) if array.layout == "C" else None


@compiled_as
def in_each(_: Any, number: Any) -> Any:
    """The same number for every run."""

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return repeat(builder, arguments[0], RUNS)

    return LanesType(RUNS)(types.float64), lower


def _all_equal(builder: Any, left: Any, right: Any) -> Any:
    bits = builder.bitcast(builder.fcmp_ordered("==", left, right), ir.IntType(left.type.count))
    return builder.icmp_signed("==", bits, bits.type(-1))


def _has_lanes(*kinds: Any) -> bool:
    return any(isinstance(kind, LanesType) for kind in kinds)


# Code that skips work when a setting is zero does so when it is zero for every run.
define(operator.eq, [(LanesType, types.Number)], types.boolean, _all_equal)
define(np.sqrt, [(LanesType,)], LANES_TYPE, intrinsic("sqrt"))
overload(min)(lambda a, b: (lambda a, b: where(b < a, b, a)) if _has_lanes(a, b) else None)
overload(max)(lambda a, b: (lambda a, b: where(b > a, b, a)) if _has_lanes(a, b) else None)
overload(np.sign)(lambda a: (lambda a: where(a > 0, 1.0, where(a < 0, -1.0, a))) if _has_lanes(a) else None)
