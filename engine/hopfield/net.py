"""Binary units with symmetric weights. Each in turn takes the side of its input, so the energy can only fall.

    input    hᵢ = Σⱼ wᵢⱼ sⱼ + bᵢ
    energy   E = −½ Σᵢⱼ wᵢⱼ sᵢ sⱼ − Σᵢ bᵢ sᵢ        changing one unit changes it by −hᵢ Δsᵢ

A step is a visit to one unit. The vector is the states s, then the inputs h, which each flip brings up to date.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.randomness import shuffle_rows

ROUNDING = 1e-12  # of the most that a unit's input could be


class Net(NamedTuple):
    weights: Floats
    biases: Floats
    off: float  # −1 or 0; on is 1
    ties: Floats  # for each unit, the input that counts as none


def wire(weights: Floats, biases: Floats | None = None, off: float = -1) -> Net:
    biases = np.zeros(len(weights)) if biases is None else biases
    return Net(weights, biases, float(off), ROUNDING * (abs(weights).sum(axis=1) + abs(biases)))


def hebbian(patterns: Floats) -> Floats:
    """wᵢⱼ = Σ sᵢ sⱼ over patterns of ±1: one up where two units agree, one down where they differ."""
    weights = patterns.T @ patterns
    np.fill_diagonal(weights, 0)
    return weights


def with_inputs(net: Net, states: Floats) -> Floats:
    """The vector of each of these states."""
    return np.concatenate([states, states @ net.weights + net.biases], axis=-1)


def energy(net: Net, vectors: Floats) -> Floats:
    s, h = np.split(vectors, 2, axis=-1)
    return 0.0 - np.sum(s * (h + net.biases), axis=-1) / 2


def unhappy(net: Net, vectors: Floats) -> Flags:
    """The units that would flip. One whose input is zero stays as it is."""
    s, h = np.split(vectors, 2, axis=-1)
    return np.where(s == 1, -h, h) > net.ties


@inner
def would_flip(net: Net, s: Floats, h: Floats, unit: int) -> bool:
    return (-h[unit] if s[unit] == 1 else h[unit]) > net.ties[unit]


@inner
def flip(net: Net, s: Floats, h: Floats, unit: int) -> bool:
    """Returns whether the net has settled by it."""
    change = net.off - 1 if s[unit] == 1 else 1 - net.off
    s[unit] += change
    restless = 0
    for other in range(len(s)):
        h[other] += change * net.weights[unit, other]
        restless += would_flip(net, s, h, other)
    return restless == 0


@kernel
def order_of_sweep(order: Integers, seed: int, sweep: int) -> None:
    """A negative seed stands for the units' own order."""
    for place in range(len(order)):
        order[place] = place
    if seed >= 0:
        shuffle_rows(order, seed, sweep)


@kernel
def recall(
    net: Net, vector: Floats, step: int, seed: int, order: Integers, steps: Integers, path: Floats
) -> tuple[int, bool]:
    """Visit units through `steps`, and write the vector at each into `path`. Returns how many, and whether it settled.

    A net that settles on the way writes that step over the one that it was heading for.
    """
    units, settled = len(order), False
    s, h = vector[:units], vector[units:]
    order_of_sweep(order, seed, step // units)
    for frame in range(len(steps)):
        while step < steps[frame] and not settled:
            unit = order[step % units]
            settled = would_flip(net, s, h, unit) and flip(net, s, h, unit)
            step += 1
            if step % units == 0:
                order_of_sweep(order, seed, step // units)
        steps[frame] = step
        for i in range(len(vector)):
            path[frame, i] = vector[i]
        if settled:
            return frame + 1, True
    return len(steps), False


def settle(net: Net, states: Floats, seed: int, sweeps: int = 200) -> Floats:
    """Where each of these states comes to rest."""
    vectors, units = with_inputs(net, states), len(net.weights)
    order, path = np.arange(units), np.empty((1, 2 * units))
    for row in np.flatnonzero(unhappy(net, vectors).any(axis=1)).tolist():
        recall(net, vectors[row], 0, seed + row, order, np.array([sweeps * units]), path)
    return vectors[:, :units]
