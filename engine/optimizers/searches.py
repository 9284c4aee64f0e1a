"""Optimizers that try steps out: each looks at the error on its batch before it commits to one.

A value that is not a number compares as "not lower", so all of them back away from where a surface is undefined.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, pasted
from engine.optimizers.catalog import Tuning
from engine.optimizers.problem import Problem, find_gradient, value_at
from engine.optimizers.schedules import dot

MOST_TRIES = 40
REFINEMENTS = 4
NUDGE = 1e-5  # for the Hessian's central differences


@inner
def move(w: Floats, t: float, direction: Floats, to: Floats) -> None:
    for k in range(len(w)):
        to[k] = w[k] + t * direction[k]


@pasted
def value_along(problem: Problem, batch: Integers, w: Floats, t: float, direction: Floats) -> float:
    trial = problem.gradients[1]
    move(w, t, direction, trial)
    return value_at(problem, batch, trial)


@pasted
def bold_driver(
    problem: Problem, batch: Integers, w: Floats, g: Floats, rate: float, gain: Floats, tuning: Tuning
) -> None:
    """One rate for all weights: a little up while the error falls, and sharply down when it rises."""
    before, after = value_at(problem, batch, w), value_along(problem, batch, w, -rate * gain[0], g)
    if after <= before:
        move(w, -rate * gain[0], g, w)
    if after != before:
        gain[:] = min(1e30, max(1e-30, gain[0] * (tuning.grow if after < before else tuning.shrink)))


@pasted
def bottom_of_cut(problem: Problem, batch: Integers, w: Floats, direction: Floats, guess: float) -> float:
    """The t > 0 at which E(w + t·direction) has a minimum, or 0 if no lower value was found.

    Keep three points a < b < c with the middle one lowest, and try the vertex of the parabola through them. On a
    quadratic the first vertex is exact.
    """
    a, b, c, t = 0.0, 0.0, np.inf, guess
    Ea = Eb = value_at(problem, batch, w)
    Ec, refined = np.inf, 0
    for _ in range(MOST_TRIES):
        E = value_along(problem, batch, w, t, direction)
        if Eb > E and t > b:
            a, Ea, b, Eb = b, Eb, t, E
        elif Eb > E:
            c, Ec, b, Eb = b, Eb, t, E
        elif t > b:
            c, Ec = t, E
        else:
            a, Ea = t, E

        if c == np.inf:  # still falling
            t = 3 * b
        elif b == 0:  # every try has been too far
            t = c / 3
        else:
            left, right = (b - a) * (Ec - Eb), (c - b) * (Ea - Eb)
            t = b + 0.5 * ((c - b) * right - (b - a) * left) / (left + right)
            t = t if a < t < c else (b + c) / 2
            refined += 1
            if refined > REFINEMENTS or abs(t - b) < 1e-9 * b:
                break
    return b


@inner
def conjugate(g: Floats, last: Floats, direction: Floats) -> None:
    """Polak and Ribière: mix in so much of the last direction that this step does not undo the last one's work."""
    beta = (dot(g, g) - dot(g, last)) / dot(last, last)
    if not (0 < beta < np.inf and beta * dot(g, direction) < dot(g, g)):  # Start afresh rather than go uphill.
        beta = 0.0
    for k in range(len(g)):
        direction[k] = beta * direction[k] - g[k]
        last[k] = g[k]


@pasted
def newton_direction(problem: Problem, batch: Integers, w: Floats, damping: float, room: Floats) -> None:
    """−(H + λI)⁻¹ g. The damping λ grows until the matrix is that of a bowl, so the direction leads downhill.

    It is left in the last row of `room`.
    """
    n, g = len(w), problem.gradients[0]
    H, L, direction, first_g = room[:n], room[n : 2 * n], room[-1], room[-2]
    move(g, 0.0, g, first_g)
    H[:] = 0
    for probe in range(2 * n):
        i, side = probe // 2, 1 - 2 * (probe % 2)
        kept, nudge = w[i], NUDGE * (1 + abs(w[i]))
        w[i] = kept + side * nudge
        find_gradient(problem, batch, w)
        w[i] = kept
        move(H[i], side / (2 * nudge), g, H[i])
    for _ in range(MOST_TRIES):
        if cholesky(H, damping, L):
            solve(L, first_g, direction)
            return
        damping = max(4 * damping, 1e-9)
    direction[:] = 0
    move(direction, -1.0, first_g, direction)


@inner
def cholesky(H: Floats, damping: float, L: Floats) -> bool:
    """Factor H + λI into L Lᵀ, which can be done only if it curves upward in every direction."""
    for i in range(len(H)):
        for j in range(i):
            L[i, j] = ((H[i, j] + H[j, i]) / 2 - dot(L[i, :j], L[j, :j])) / L[j, j]
        rest = H[i, i] + damping - dot(L[i, :i], L[i, :i])
        if not rest > 0:
            return False
        L[i, i] = np.sqrt(rest)
    return True


@inner
def solve(L: Floats, g: Floats, x: Floats) -> None:
    """L Lᵀ x = −g, by substituting forward and then back."""
    for i in range(len(x)):
        x[i] = (-g[i] - dot(L[i, :i], x[:i])) / L[i, i]
    for i in range(len(x) - 1, -1, -1):
        for j in range(i + 1, len(x)):
            x[i] -= L[j, i] * x[j]
        x[i] /= L[i, i]


@pasted
def step_if_lower(problem: Problem, batch: Integers, w: Floats, t: float, direction: Floats) -> None:
    before = value_at(problem, batch, w)
    for _ in range(MOST_TRIES):
        if value_along(problem, batch, w, t, direction) <= before:
            move(w, t, direction, w)
            return
        t /= 2
