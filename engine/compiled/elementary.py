"""Exponentials and sines on lanes, to within a few roundings. The C library's take one number at a time.

Each splits its argument into a whole multiple of a constant and a small remainder, and sums a short series on the
remainder. The constant comes in two parts, the first so short that its multiples are exact.
"""

from math import comb, factorial, perm, pi

import numpy as np

from engine.arrays import Floats
from engine.compiled.jit import inner
from engine.compiled.lanes import Lanes, exponent, like, nearest_whole, power_of_two, where

LN2_HEAD, LN2_TAIL = 0.6931471803691238, 1.9082149292705877e-10
PI_HEAD, PI_TAIL = 3.1415926534682512, 1.2154201013012384e-10
ROUNDER = 2.0**52 + 1023  # Adding it rounds to a whole number, and is faster than `nearest_whole`.

# Padé's approximation of degree 6 is eˣ ≈ P(x)/P(−x). These are the even and odd terms of P.
EXP_PADE = [comb(6, k) / perm(12, k) for k in range(7)]
EXP_EVEN, EXP_ODD = np.array(EXP_PADE[::2]), np.array(EXP_PADE[1::2])
SIN_SERIES = np.array([(-1) ** k / factorial(2 * k + 1) for k in range(11)])
COS_SERIES = np.array([(-1) ** k / factorial(2 * k) for k in range(11)])
ATANH_SERIES = np.array([1 / (2 * k + 1) for k in range(17)])


@inner
def polynomial(coefficients: Floats, x: Lanes) -> Lanes:
    value = like(x, coefficients[-1])
    for power in range(len(coefficients) - 2, -1, -1):
        value = value * x + coefficients[power]
    return value


@inner
def split_exp(x: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """A power of two p, and a and b with eˣ = p (a + b)/(a − b). Clamping keeps results out of the slow subnormals."""
    x = where(x < -300.0, -300.0, x)
    x = where(x > 300.0, 300.0, x)
    n = x * (1 / LN2_HEAD) + ROUNDER - ROUNDER
    remainder = x - n * LN2_HEAD - n * LN2_TAIL
    square = remainder * remainder
    return power_of_two(n), polynomial(EXP_EVEN, square), remainder * polynomial(EXP_ODD, square)


@inner
def exp(x: Lanes) -> Lanes:
    p, a, b = split_exp(x)
    return p * (a + b) / (a - b)


@inner
def tanh(x: Lanes) -> Lanes:
    """(e²ˣ − 1)/(e²ˣ + 1), multiplied out so that there is one division and nothing cancels near zero."""
    p, a, b = split_exp(x + x)
    half_rise, both = 0.5 * p - 0.5, a + b
    return (half_rise * both + b) / (half_rise * both + a)


@inner
def sigmoid(x: Lanes) -> Lanes:
    p, a, b = split_exp(x)
    return p * (a + b) / (p * (a + b) + (a - b))


@inner
def log(x: Lanes) -> Lanes:
    """For positive x = 2ⁿ m with m near 1: log x = n log 2 + 2 atanh((m − 1)/(m + 1))."""
    n = exponent(x * 2**0.5)
    m = x * power_of_two(-n)
    s = (m - 1.0) / (m + 1.0)
    return n * LN2_HEAD + (n * LN2_TAIL + 2.0 * s * polynomial(ATANH_SERIES[:11], s * s))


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
