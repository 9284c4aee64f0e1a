"""How many random patterns a net can hold. The load is patterns ÷ units."""

from functools import cache

import numpy as np
from scipy.special import erf

from engine.arrays import Floats
from engine.hopfield.memories import random_signs
from engine.hopfield.net import hebbian, settle, wire

LOADS = np.arange(1, 16) / 50
NETS, RECALLS = 4, 10  # at each load, and in each net


@cache
def endless_net() -> tuple[Floats, Floats]:
    """Loads up to the critical one, and the overlap that recall keeps at each, in a net of very many units.

    In Amit, Gutfreund and Sompolinsky's theory the overlap is erf y, where √(2 load) = erf(y)/y − (2/√π) exp(−y²).
    The right side has a greatest value. Beyond that load there is no solution, and the memories are gone.
    """
    y = np.linspace(6, 1, 1001)
    load = (erf(y) / y - 2 / np.sqrt(np.pi) * np.exp(-(y**2))) ** 2 / 2
    end = load.argmax() + 1
    return load[:end], erf(y[:end])


def kept_overlap(units: int, load: float, seed: int) -> float:
    """The mean overlap with a stored pattern of the state in which the net settles, if it starts at that pattern."""
    overlaps = []
    for net in range(NETS):
        patterns = random_signs(NETS * seed + net, max(1, round(load * units)), units)
        starts = patterns[:RECALLS]
        overlaps.append(np.mean(starts * settle(wire(hebbian(patterns)), starts, seed)))
    return float(np.mean(overlaps))


@cache
def recall_by_load(units: int) -> list[float]:
    return [kept_overlap(units, load, seed) for seed, load in enumerate(LOADS)]
