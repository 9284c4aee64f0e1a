"""Exponentials and sines on lanes, to within a few roundings. The C library's take one number at a time.

Each splits its argument into a whole multiple of a constant and a small remainder, and sums a Taylor series on the
remainder. The constant comes in two parts, the first so short that its multiples are exact.
"""

from math import factorial, pi

import numpy as np

from engine.arrays import Floats
from engine.compiled.jit import inner
from engine.compiled.lanes import Lanes, nearest_whole, power_of_two, spread, where

LN2_HEAD, LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
PI_HEAD, PI_TAIL = 3.1415926534682512, 1.2154201013012384e-10

EXP_SERIES = np.array([1 / factorial(k + 1) for k in range(13)])
SIN_SERIES = np.array([(-1) ** k / factorial(2 * k + 1) for k in range(11)])
COS_SERIES = np.array([(-1) ** k / factorial(2 * k) for k in range(11)])
ATANH_SERIES = np.array([1 / (2 * k + 1) for k in range(17)])


@inner
def polynomial(coefficients: Floats, x: Lanes) -> Lanes:
    value = spread(coefficients[-1])
    for power in range(len(coefficients) - 2, -1, -1):
        value = value * x + coefficients[power]
    return value


@inner
def split_exp(x: Lanes) -> tuple[Lanes, Lanes]:
    """A power of two p and a small q with eˣ = p (1 + q). Clamping at ±300 keeps results out of the slow subnormals."""
    x = where(x < -300.0, -300.0, where(x > 300.0, 300.0, x))
    n = nearest_whole(x * (1 / LN2_HEAD))
    remainder = x - n * LN2_HEAD - n * LN2_TAIL
    return power_of_two(n), remainder * polynomial(EXP_SERIES, remainder)


@inner
def exp(x: Lanes) -> Lanes:
    p, q = split_exp(x)
    return p * q + p


@inner
def tanh(x: Lanes) -> Lanes:
    p, q = split_exp(x + x)
    exp_minus_one = p * q + (p - 1.0)
    return exp_minus_one / (exp_minus_one + 2.0)


@inner
def sigmoid(x: Lanes) -> Lanes:
    return 1.0 / (1.0 + exp(-x))


@inner
def softplus(x: Lanes) -> Lanes:
    """log(1 + eˣ) = max(x, 0) + log(1 + u) with u = exp(−|x|), and log(1 + u) = 2 atanh(u / (2 + u))."""
    u = exp(-abs(x))
    s = u / (2.0 + u)
    return where(x > 0.0, x, 0.0) + 2.0 * s * polynomial(ATANH_SERIES, s * s)


@inner
def sin_and_cos(x: Lanes) -> tuple[Lanes, Lanes]:
    n = nearest_whole(x * (1 / pi))
    remainder = x - n * PI_HEAD - n * PI_TAIL
    remainder = where(abs(remainder) > 1.6, 0.0, remainder)  # x is so large that rounding has lost its phase
    sign = 1.0 - 2.0 * abs(n - 2.0 * nearest_whole(0.5 * n))
    square = remainder * remainder
    return sign * remainder * polynomial(SIN_SERIES, square), sign * polynomial(COS_SERIES, square)
