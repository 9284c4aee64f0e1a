"""An expression as a list of operations, each on the results of earlier ones, and its exact derivatives.

Every result is a *jet*: its value, its two first derivatives and its three second ones. The chain rule carries jets
from x and y up to the whole expression. Where the expression is undefined, the jet is NaN.
"""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel, separate

GRADIENT, HESSIAN, JET = 1, 3, 6  # places in a jet: value, x, y, xx, xy, yy


class Op(IntEnum):
    number = 0
    x = 1
    y = 2
    add = 3
    subtract = 4
    multiply = 5
    divide = 6
    min = 7
    max = 8
    power = 9  # With a constant exponent. From here on, operations take one argument.
    exp = 10
    log = 11
    sqrt = 12
    sin = 13
    cos = 14
    tan = 15
    asin = 16
    acos = 17
    atan = 18
    sinh = 19
    cosh = 20
    tanh = 21
    sigmoid = 22
    abs = 23


class Tape(NamedTuple):
    operations: Integers  # a row each: the Op, and the rows of its two arguments
    constants: Floats  # the number, or the exponent
    jets: Floats  # scratch


def new_tape(operations: list[tuple[int, int, int]], constants: list[float]) -> Tape:
    rows = np.array(operations, dtype=np.int64).reshape(-1, 3)
    return Tape(rows, np.array(constants, dtype=np.float64), np.zeros((len(rows), JET)))


@inner
def of_one(op: int, u: float, p: float) -> tuple[float, float, float]:
    """f(u), f′(u) and f″(u)."""
    if op == Op.power and (u != 0 or p >= 0):
        return u**p, times(u ** (p - 1), p), times(u ** (p - 2), p * (p - 1))
    if op == Op.exp:
        return np.exp(u), np.exp(u), np.exp(u)
    if op == Op.log and u > 0:
        return np.log(u), 1 / u, -1 / (u * u)
    if op == Op.sqrt:
        return np.sqrt(u), 0.5 / np.sqrt(u), -0.25 / (u * np.sqrt(u))
    if op == Op.sin:
        return np.sin(u), np.cos(u), -np.sin(u)
    if op == Op.cos:
        return np.cos(u), -np.sin(u), -np.cos(u)
    if op == Op.tan:
        f = np.tan(u)
        return f, 1 + f * f, 2 * f * (1 + f * f)
    if op == Op.asin:
        return np.arcsin(u), (1 - u * u) ** -0.5, u * (1 - u * u) ** -1.5
    if op == Op.acos:
        return np.arccos(u), -((1 - u * u) ** -0.5), -u * (1 - u * u) ** -1.5
    if op == Op.atan:
        return np.arctan(u), 1 / (1 + u * u), -2 * u / ((1 + u * u) * (1 + u * u))
    if op == Op.sinh:
        return np.sinh(u), np.cosh(u), np.sinh(u)
    if op == Op.cosh:
        return np.cosh(u), np.sinh(u), np.cosh(u)
    if op == Op.tanh:
        f = np.tanh(u)
        return f, 1 - f * f, -2 * f * (1 - f * f)
    if op == Op.sigmoid:
        f = 1 / (1 + np.exp(-u))
        return f, f * (1 - f), f * (1 - f) * (1 - 2 * f)
    if op == Op.abs:
        return abs(u), np.sign(u), 0.0
    return np.nan, np.nan, np.nan


@inner
def of_two(op: int, u: float, v: float) -> tuple[float, float, float, float, float]:
    """f(u, v), ∂f/∂u, ∂f/∂v, ∂²f/∂u∂v and ∂²f/∂v². None of them bends in u."""
    if op == Op.add:
        return u + v, 1.0, 1.0, 0.0, 0.0
    if op == Op.subtract:
        return u - v, 1.0, -1.0, 0.0, 0.0
    if op == Op.multiply:
        return u * v, v, u, 1.0, 0.0
    if op == Op.divide:
        return u / v if v else np.nan, 1 / v, -u / (v * v), -1 / (v * v), 2 * u / (v * v * v)
    if (u <= v) == (op == Op.min):
        return u, 1.0, 0.0, 0.0, 0.0
    return v, 0.0, 1.0, 0.0, 0.0


@inner
def times(outer: float, inner: float) -> float:
    """What does not change passes no change on, even through an infinite slope. Nor does what is level."""
    return outer * inner if inner and outer else 0.0


@separate
def differentiate(tape: Tape, weights: Floats) -> None:
    """Leaves the whole expression's jet in the last row of the tape's jets."""
    overflowed, whole = False, tape.jets[-1]
    for row in range(len(tape.operations)):
        op, jet = tape.operations[row, 0], tape.jets[row]
        u, v = tape.jets[tape.operations[row, 1]], tape.jets[tape.operations[row, 2]]
        if op <= Op.y:
            jet[:] = 0.0
            jet[op] = 1.0
            jet[0] = tape.constants[row] if op == Op.number else weights[op - 1]
            continue
        fv = fuu = fuv = fvv = 0.0
        if op >= Op.power:
            f, fu, fuu = of_one(op, u[0], tape.constants[row])
        else:
            f, fu, fv, fuv, fvv = of_two(op, u[0], v[0])
        if np.isnan(f):  # ∞ − ∞ is too large to tell, which is not the same as undefined.
            whole[:] = np.inf if overflowed else np.nan
            break
        jet[0], overflowed = f, overflowed or np.isinf(f)
        for i in range(GRADIENT, HESSIAN):
            jet[i] = times(fu, u[i]) + times(fv, v[i])
            for j in range(i, HESSIAN):
                bends = times(fuu, u[i] * u[j]) + times(fuv, u[i] * v[j] + u[j] * v[i]) + times(fvv, v[i] * v[j])
                jet[i + j + 1] = times(fu, u[i + j + 1]) + times(fv, v[i + j + 1]) + bends


@kernel
def fill_jets(tape: Tape, points: Floats, jets: Floats) -> None:
    for point in range(len(points)):
        differentiate(tape, points[point])
        for k in range(JET):
            jets[point, k] = tape.jets[-1, k]


def jets_at(tape: Tape, points: Floats) -> Floats:
    """With scratch of its own, so that threads can share a tape."""
    jets = np.empty((len(points), JET))
    fill_jets(tape._replace(jets=tape.jets.copy()), np.ascontiguousarray(points), jets)
    return jets
