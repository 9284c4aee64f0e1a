"""The perceptron's own data sets: what it can learn, and what it cannot."""

from collections.abc import Callable

import numpy as np

from engine.data.catalog import DataSet
from engine.data.table import Table, labelled
from engine.randomness import Stream, generator

BITS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
PATTERNS = {"A": "0010011001000000", "B": "0011000110000000"}
HINTON = "After Geoffrey Hinton, Neural Networks for Machine Learning, lecture 2."


def separable(seed: int, points: int, margin: float, offset: float, noise: float) -> Table:
    """The classes take turns, on either side of a line that lies `offset` from the origin. Noise blurs the margin."""
    angle = 2 * np.pi * generator(seed, Stream.DIRECTIONS).random()
    normal, along = np.array([np.cos(angle), np.sin(angle)]), np.array([-np.sin(angle), np.cos(angle)])
    depth, place = generator(seed, Stream.INPUTS).random((points, 2)).T
    t = np.resize([1, -1], points)
    x = np.outer(offset + t * (margin + (1 - margin) * depth**2), normal) + np.outer(3 * place - 1.5, along)
    x += noise * generator(seed, Stream.NOISE).standard_normal(x.shape)
    return labelled(x, t.tolist(), classes=(-1, 1))


def random_line(seed: int, points: int) -> Table:
    """Points in a square, classed by the line through two more. Nothing keeps them away from it."""
    drawn = generator(seed, Stream.INPUTS).uniform(-1, 1, (points + 2, 2))
    (first, second), x = drawn[:2], drawn[2:]
    across, up = second - first
    return labelled(x, np.where((x - first) @ [-up, across] > 0, 1, -1).tolist(), classes=(-1, 1))


def _truth_table(*outputs: int) -> Callable[[int], Table]:
    return lambda seed: labelled(BITS.astype(np.float64), outputs)


def shifts(seed: int) -> Table:
    """Two patterns with four pixels on, each in every position, wrapping round the end."""
    pixels = {name: np.array(list(text), dtype=np.float64) for name, text in PATTERNS.items()}
    cases = [(np.roll(pattern, shift), name) for shift in range(16) for name, pattern in pixels.items()]
    return labelled(np.array([x for x, _ in cases]), [name for _, name in cases])


SETS = {
    "separable": DataSet("Points with a margin", separable, {"points": 12, "margin": 0.15, "offset": 0, "noise": 0}),
    "random_line": DataSet(
        "Points and a random line", random_line, {"points": 100}, credit="After Caltech's Learning From Data."
    ),
    "and": DataSet("AND", _truth_table(0, 0, 0, 1)),
    "xor": DataSet("XOR", _truth_table(0, 1, 1, 0)),
    "same_bits": DataSet("Are the bits the same?", _truth_table(1, 0, 0, 1), credit=HINTON),
    "shifts": DataSet("Two patterns in all shifts", shifts, credit=HINTON),
}
