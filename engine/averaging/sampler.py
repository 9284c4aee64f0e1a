"""Hamiltonian Monte Carlo (Neal, 2011): visit weights in proportion to exp(−β E(w)).

Each move gives a ball on the error surface a random momentum and lets it roll without friction. Exact rolling would
keep its energy E + p²/2, so the end point is accepted with the chance exp(−β × the energy gained by taking steps).
Langevin's method is one leap: w − (h²/2) g + noise, which is gradient descent that never comes to rest.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import kernel, pasted
from engine.compiled.references import by_reference
from engine.learners.steps import copy
from engine.optimizers.problem import Problem, find_gradient, value_at
from engine.optimizers.schedules import dot
from engine.optimizers.searches import move
from engine.randomness import bits_at, key_of, normal_at

LOG_LEAP, ACCEPTED = -2, -1  # A chain's state is the weights, and then these.
OWN_STREAM = 0x2545F491  # keeps its numbers apart from the seed's other uses


class Chain(NamedTuple):
    beta: float
    leaps: int
    seed: int
    first_step: int
    tuned_at: int  # From this step on the leap keeps its length, and accepted moves are counted.
    aim: float  # the share of moves that should be accepted
    extra_l2: Floats  # for each weight: what its prior has beyond the penalty
    rows: Integers


@pasted
def energy(problem: Problem, chain: Chain, w: Floats, p: Floats) -> float:
    value = value_at(problem, chain.rows, w) + dot(p, p) / 2
    for k in range(len(w)):
        value += chain.extra_l2[k] * w[k] * w[k] / 2
    return value


@pasted
def roll(problem: Problem, chain: Chain, w: Floats, p: Floats, h: float) -> None:
    """The leapfrog method: kicks from the gradient and glides take turns, with half a kick at each end."""
    for leap in range(chain.leaps + 1):
        find_gradient(problem, chain.rows, w)
        kick = h if 0 < leap < chain.leaps else h / 2
        for k in range(len(w)):
            p[k] -= kick * (problem.gradients[0, k] + chain.extra_l2[k] * w[k])
        if leap < chain.leaps:
            move(w, h, p, w)


@kernel
def wander(
    problem: Problem, chain: Chain, step: int, state: Floats, stops: Integers, path: Floats, room: Floats
) -> None:
    """Make a move for each step, and copy `state` to path[k] at step stops[k]."""
    w, trial, p, shared = state[:LOG_LEAP], room[0], room[1], by_reference(problem)
    for stop in range(len(stops)):
        while step < stops[stop]:
            key = key_of(chain.seed ^ OWN_STREAM, step)
            for k in range(len(w)):
                trial[k], p[k] = w[k], normal_at(key, k + 1) / np.sqrt(chain.beta)
            before = energy(shared, chain, w, p)
            # Leaps of one length could bring the ball back to where it was, time after time.
            roll(shared, chain, trial, p, np.exp(state[LOG_LEAP]) * (0.7 + 0.6 * bits_at(key, 0) / 2**32))
            gained = chain.beta * (energy(shared, chain, trial, p) - before)
            chance = np.exp(-max(gained, 0.0)) if np.isfinite(gained) else 0.0
            if bits_at(key, 1) / 2**32 < chance:
                copy(trial, w)
                state[ACCEPTED] += step >= chain.tuned_at
            if step < chain.tuned_at:
                state[LOG_LEAP] += 2 * (chance - chain.aim) / np.sqrt(1 + step - chain.first_step)
            step += 1
        copy(state, path[stop])
