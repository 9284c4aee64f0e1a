"""Eight numbers side by side, one per example, on which arithmetic acts all at once.

Each function here is plain NumPy, and says what the operation means. `instructions.py` tells Numba how to do the same
in the processor's vector registers. Loops over a handful of units are too short for the compiler to work that out.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Floats, Integers

LANES = 8
WIDE = 32  # Four sets of lanes as one. The processor works on them in turn, and so never waits for a result.
Lanes = NDArray[Any]


def spread(number: float) -> Lanes:
    return np.full(LANES, number, dtype=np.float64)


def load(matrix: Floats, row: int, first: int) -> Lanes:
    return matrix[row, first : first + LANES].copy()


def spread_wide(number: float) -> Lanes:
    return np.full(WIDE, number, dtype=np.float64)


def like(values: Lanes, number: float) -> Lanes:
    return np.full_like(values, number)


def load_wide(matrix: Floats, row: int, first: int) -> Lanes:
    return matrix[row, first : first + WIDE].copy()


def load_down(matrix: Floats, first: int, column: int) -> Lanes:
    return matrix[first : first + LANES, column].copy()


def store(matrix: Floats, row: int, first: int, values: Lanes) -> None:
    matrix[row, first : first + len(values)] = values


def load_some(matrix: Floats, row: int, first: int) -> Lanes:
    """Lanes past the end of the row hold zero."""
    return np.append(matrix[row, first : first + LANES], np.zeros(LANES))[:LANES]


def store_some(matrix: Floats, row: int, first: int, values: Lanes) -> None:
    """Lanes past the end of the row are left out."""
    matrix[row, first : first + LANES] = values[: matrix.shape[1] - first]


def gather(matrix: Floats, rows: Integers, first: int, column: int) -> Lanes:
    return matrix[rows[first : first + LANES], column]


def total(values: Lanes) -> float:
    return values.sum()


def pair_sums(left: Lanes, right: Lanes) -> Lanes:
    """The sums of neighbours: four from the left, then four from the right."""
    return np.concatenate([left[::2] + left[1::2], right[::2] + right[1::2]])


def where(condition: Any, yes: Any, no: Any) -> Any:
    """Lanes cannot branch, so they choose. It takes plain numbers too."""
    return np.where(condition, yes, no)[()]


def nearest_whole(values: Lanes) -> Lanes:
    return np.rint(values)


def power_of_two(whole: Lanes) -> Lanes:
    """2ⁿ, for whole n from −1022 to 1023."""
    return np.exp2(whole)


def exponent(values: Lanes) -> Lanes:
    """The whole n with 2ⁿ ≤ x < 2ⁿ⁺¹, for positive x."""
    return np.frexp(values)[1] - 1.0


def as_matrix(array: Floats, rows: int, columns: int, first: int = 0) -> Floats:
    """A contiguous array from its entry `first` on, seen as a matrix of this shape. Nothing is copied."""
    return array.ravel()[first : first + rows * columns].reshape(rows, columns)


def padded(count: int) -> int:
    """The count, rounded up to whole sets of lanes."""
    return -(-count // LANES) * LANES


def aligned_zeros(rows: int, columns: int) -> Floats:
    """A matrix that starts on a cache line, so that no set of lanes straddles two."""
    memory = np.zeros(rows * columns + LANES)
    return as_matrix(memory[-memory.ctypes.data // 8 % LANES :], rows, columns)
