"""Eight numbers side by side, one per example, on which arithmetic acts all at once.

Each function here is plain NumPy, and says what the operation means. `instructions.py` tells Numba how to do the same
in the processor's vector registers. Loops over a handful of units are too short for the compiler to work that out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers

LANES = 8
Lanes = NDArray[Any]


def spread(number: float) -> Lanes:
    return np.full(LANES, number, dtype=np.float64)


def load(matrix: Floats, row: int, first: int) -> Lanes:
    return matrix[row, first : first + LANES].copy()


def store(matrix: Floats, row: int, first: int, values: Lanes) -> None:
    matrix[row, first : first + LANES] = values


def gather(matrix: Floats, rows: Integers, first: int, column: int) -> Lanes:
    return matrix[rows[first : first + LANES], column]


def total(values: Lanes) -> float:
    return values.sum()


def where(condition: Lanes, yes: Lanes | float, no: Lanes | float) -> Lanes:
    return np.where(condition, yes, no)


def nearest_whole(values: Lanes) -> Lanes:
    return np.rint(values)


def power_of_two(whole: Lanes) -> Lanes:
    """2ⁿ, for whole n from −1022 to 1023."""
    return np.exp2(whole)


def log(values: Lanes) -> Lanes:
    return np.log(values)


def as_matrix(vector: Floats, rows: int, columns: int) -> Floats:
    """The start of a vector, seen as a matrix. Nothing is copied."""
    return vector[: rows * columns].reshape(rows, columns)


def padded(count: int) -> int:
    """The count, rounded up to whole sets of lanes."""
    return -(-count // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> Floats:
    """A matrix that starts on a cache line, so that no set of lanes straddles two."""
    memory = np.zeros(rows * columns + LANES)
    return as_matrix(memory[-memory.ctypes.data // 8 % LANES :], rows, columns)
