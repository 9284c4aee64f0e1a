"""The functions of `lanes.py`, and arithmetic on lanes, as LLVM vector instructions for Numba."""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable
from numba.np.arrayobj import populate_array

from engine.compiled import lanes
from engine.compiled.lanes import LANES, WIDE

DOUBLES = ir.VectorType(ir.DoubleType(), LANES)
INDEX = ir.IntType(32)


class LanesType(types.Type):  # type: ignore[misc]
    """Numba's name for a vector of doubles. A comparison gives one too, of ones and zeros."""

    def __init__(self, width: int) -> None:
        super().__init__(f"Lanes{width}")
        self.width = width


LANES_TYPE, WIDE_TYPE = LanesType(LANES), LanesType(WIDE)


@register_model(LanesType)
class LanesModel(models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: LanesType) -> None:
        super().__init__(manager, kind, ir.VectorType(ir.DoubleType(), kind.width))


def repeat(builder: Any, number: Any, width: int) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, INDEX(0))
    return builder.shuffle_vector(first, first, ir.VectorType(INDEX, width)([0] * width))


def define(function: Any, patterns: list[tuple[Any, ...]], result: Any, emit: Callable[..., Any]) -> None:
    """Let compiled code call `function` on arguments that fit a pattern. Numbers beside lanes become lanes."""

    def result_type(*kinds: Any) -> Any:
        fits = (
            len(kinds) == len(pattern) and all(map(isinstance, kinds, pattern, strict=True)) for pattern in patterns
        )
        given = next((kind for kind in kinds if isinstance(kind, LanesType)), result)
        return (given if result is LANES_TYPE else result) if any(fits) else None

    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        widths = [kind.width for kind in (*signature.args, signature.return_type) if isinstance(kind, LanesType)]

        def unpack(kind: Any, value: Any) -> Any:
            if isinstance(kind, types.Array):
                return context.make_array(kind)(context, builder, value)
            if isinstance(kind, types.Integer) and isinstance(signature.args[0], types.Array):
                return context.cast(builder, value, kind, types.int64)
            if isinstance(kind, types.Number) and widths:
                return repeat(builder, context.cast(builder, value, kind, types.float64), widths[0])
            return value

        value = emit(builder, *map(unpack, signature.args, arguments, strict=True))
        return context.get_dummy_value() if result is types.none else value

    typers = [
        lambda a: result_type(a),
        lambda a, b: result_type(a, b),
        lambda a, b, c: result_type(a, b, c),
        lambda a, b, c, d: result_type(a, b, c, d),
    ]
    type_callable(function)(lambda _: typers[len(patterns[0]) - 1])
    for pattern in patterns:
        lower_builtin(function, *pattern)(lower)


def _arithmetic(name: str) -> Callable[..., Any]:
    """`contract` lets a product and a sum fuse into one instruction. It changes nothing about NaN."""
    return lambda builder, *values: getattr(builder, name)(*values, flags=["contract"])


def _comparison(sign: str) -> Callable[..., Any]:
    return lambda builder, left, right: builder.uitofp(builder.fcmp_ordered(sign, left, right), left.type)


def intrinsic(name: str) -> Callable[..., Any]:
    def emit(builder: Any, values: Any) -> Any:
        kind = ir.FunctionType(values.type, [values.type])
        return builder.call(
            cgutils.get_or_insert_function(builder.module, kind, f"llvm.{name}.v{values.type.count}f64"), [values]
        )

    return emit


def _address(builder: Any, matrix: Any, row: Any, column: Any) -> Any:
    """Where an entry of a C-contiguous matrix lies."""
    return builder.gep(matrix.data, [builder.add(builder.mul(row, builder.extract_value(matrix.shape, 1)), column)])


def _load(builder: Any, matrix: Any, row: Any, first: Any, width: int = LANES) -> Any:
    kind = ir.VectorType(ir.DoubleType(), width)
    return builder.load(builder.bitcast(_address(builder, matrix, row, first), kind.as_pointer()), align=8, typ=kind)


def _store(builder: Any, matrix: Any, row: Any, first: Any, values: Any) -> None:
    builder.store(values, builder.bitcast(_address(builder, matrix, row, first), values.type.as_pointer()), align=8)


def _masked(builder: Any, name: str, result: Any, *arguments: Any) -> Any:
    kind = ir.FunctionType(result, [argument.type for argument in arguments])
    function = cgutils.get_or_insert_function(builder.module, kind, f"llvm.masked.{name}.v{LANES}f64.p0")
    return builder.call(function, arguments)


def _within_row(builder: Any, matrix: Any, first: Any) -> Any:
    places = ir.VectorType(first.type, LANES)
    left = repeat(builder, builder.sub(builder.extract_value(matrix.shape, 1), first), LANES)
    return builder.icmp_signed("<", places(list(range(LANES))), left)


def _load_some(builder: Any, matrix: Any, row: Any, first: Any) -> Any:
    place, mask = _address(builder, matrix, row, first), _within_row(builder, matrix, first)
    return _masked(builder, "load", DOUBLES, place, INDEX(8), mask, DOUBLES([0.0] * LANES))


def _store_some(builder: Any, matrix: Any, row: Any, first: Any, values: Any) -> None:
    place, mask = _address(builder, matrix, row, first), _within_row(builder, matrix, first)
    _masked(builder, "store", ir.VoidType(), values, place, INDEX(8), mask)


def _pick(builder: Any, matrix: Any, rows: list[Any], column: Any) -> Any:
    values = DOUBLES(ir.Undefined)
    for lane, row in enumerate(rows):
        values = builder.insert_element(values, builder.load(_address(builder, matrix, row, column)), INDEX(lane))
    return values


def _from(builder: Any, first: Any) -> list[Any]:
    return [builder.add(first, first.type(lane)) for lane in range(LANES)]


def _load_down(builder: Any, matrix: Any, first: Any, column: Any) -> Any:
    return _pick(builder, matrix, _from(builder, first), column)


def _gather(builder: Any, matrix: Any, rows: Any, first: Any, column: Any) -> Any:
    return _pick(builder, matrix, [builder.load(builder.gep(rows.data, [k])) for k in _from(builder, first)], column)


def _total(builder: Any, values: Any) -> Any:
    """Add the two halves until one number is left. The order is fixed, so the rounding is too."""
    while (half := values.type.count // 2) > 0:
        picks = (ir.VectorType(INDEX, half)(list(range(first, first + half))) for first in (0, half))
        values = builder.fadd(*(builder.shuffle_vector(values, values, pick) for pick in picks))
    return builder.extract_element(values, INDEX(0))


def _pair_sums(builder: Any, left: Any, right: Any) -> Any:
    picks = (ir.VectorType(INDEX, LANES)(list(range(first, 2 * LANES, 2))) for first in (0, 1))
    return builder.fadd(*(builder.shuffle_vector(left, right, pick) for pick in picks))


def _padded(builder: Any, count: Any) -> Any:
    return builder.and_(builder.add(count, count.type(LANES - 1)), count.type(-LANES))


def _same(values: Any, number: float) -> Any:
    return values.type([number] * values.type.count)


def _bits(builder: Any, values: Any) -> Any:
    return builder.bitcast(values, ir.VectorType(ir.IntType(64), values.type.count))


def _where(builder: Any, condition: Any, yes: Any, no: Any) -> Any:
    return builder.select(builder.fcmp_ordered("!=", condition, _same(condition, 0.0)), yes, no)


def _power_of_two(builder: Any, whole: Any) -> Any:
    """Adding 2⁵² leaves the biased exponent in a double's lowest bits; a shift moves it to where exponents go."""
    bits = _bits(builder, builder.fadd(whole, _same(whole, 2.0**52 + 1023)))
    return builder.bitcast(builder.shl(bits, _same(bits, 52)), whole.type)


def _exponent(builder: Any, values: Any) -> Any:
    bits = _bits(builder, values)
    return builder.fsub(builder.sitofp(builder.lshr(bits, _same(bits, 52)), values.type), _same(values, 1023.0))


_ONE: list[tuple[Any, ...]] = [(LanesType,)]
_TWO = [(LanesType, LanesType), (LanesType, types.Number), (types.Number, LanesType)]
_PLACE = (types.Array, types.Integer, types.Integer)

for _name, _instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
    for _operator in (getattr(operator, _name), getattr(operator, f"i{_name}")):
        define(_operator, _TWO, LANES_TYPE, _arithmetic(_instruction))
define(operator.neg, _ONE, LANES_TYPE, _arithmetic("fneg"))
define(operator.gt, _TWO, LANES_TYPE, _comparison(">"))
define(operator.lt, _TWO, LANES_TYPE, _comparison("<"))
define(abs, _ONE, LANES_TYPE, intrinsic("fabs"))
define(lanes.nearest_whole, _ONE, LANES_TYPE, intrinsic("rint"))
define(lanes.exponent, _ONE, LANES_TYPE, _exponent)
define(lanes.power_of_two, _ONE, LANES_TYPE, _power_of_two)
define(lanes.spread, [(types.Float,)], LANES_TYPE, lambda _, values: values)
define(lanes.like, [(LanesType, types.Float)], LANES_TYPE, lambda _, values, number: number)
define(lanes.padded, [(types.Integer,)], types.int64, _padded)
define(lanes.total, _ONE, types.float64, _total)
define(lanes.pair_sums, [(LanesType, LanesType)], LANES_TYPE, _pair_sums)
define(lanes.where, [(LanesType, *pair) for pair in [*_TWO, (types.Float, types.Float)]], LANES_TYPE, _where)
define(lanes.where, [(types.Boolean, types.Float, types.Float)], types.float64, lambda b, *values: b.select(*values))
define(lanes.load, [_PLACE], LANES_TYPE, _load)
define(lanes.spread_wide, [(types.Float,)], WIDE_TYPE, lambda _, values: values)
define(lanes.load_wide, [_PLACE], WIDE_TYPE, partial(_load, width=WIDE))
define(lanes.load_down, [_PLACE], LANES_TYPE, _load_down)
define(lanes.store, [(*_PLACE, LanesType)], types.none, _store)
define(lanes.load_some, [_PLACE], LANES_TYPE, _load_some)
define(lanes.store_some, [(*_PLACE, LanesType)], types.none, _store_some)
define(lanes.gather, [(types.Array, *_PLACE)], LANES_TYPE, _gather)


@type_callable(lanes.as_matrix)
def _as_matrix_type(_: Any) -> Any:
    return lambda array, rows, columns, first=None: array.copy(ndim=2) if array.layout == "C" else None


@lower_builtin(lanes.as_matrix, *_PLACE)
@lower_builtin(lanes.as_matrix, *_PLACE, types.Integer)
def _as_matrix(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    """Numba's own `reshape` calls into C, and its slices check their ends. Each costs as much as a small layer."""
    vector = context.make_array(signature.args[0])(context, builder, arguments[0])
    matrix = context.make_array(signature.return_type)(context, builder)
    size = context.get_constant(types.intp, context.get_abi_sizeof(context.get_data_type(signature.args[0].dtype)))
    strides = [builder.mul(arguments[2], size), size]
    data = builder.gep(vector.data, list(arguments[3:]) or [size.type(0)])
    populate_array(matrix, data=data, shape=list(arguments[1:3]), strides=strides, itemsize=size, meminfo=None)
    return matrix._getvalue()
