"""Randomness that derives from a seed, a stream and a step. Nothing is shared, so order of use changes nothing."""

from enum import IntEnum

import numpy as np

from engine.arrays import Integers
from engine.compiled.jit import inner

LOW_BITS = 0xFFFFFFFF


class Stream(IntEnum):
    INPUTS = 0
    NOISE = 1
    SPLIT = 2
    START = 3
    DIRECTIONS = 4


def generator(seed: int, stream: Stream) -> np.random.Generator:
    return np.random.default_rng([seed, stream])


@inner
def scramble(number: int) -> int:
    """A 32-bit integer hash: neighbouring numbers give unrelated results."""
    number &= LOW_BITS
    number = ((number ^ (number >> 16)) * 0x21F0AAAD) & LOW_BITS
    number = ((number ^ (number >> 15)) * 0x735A2D97) & LOW_BITS
    return number ^ (number >> 15)


@inner
def shuffle_rows(order: Integers, seed: int, epoch: int) -> None:
    """Fill `order` with this epoch's permutation of the rows, by Fisher and Yates's method."""
    key = scramble(scramble(seed + 1) + epoch)
    for row in range(len(order)):
        place = (scramble(key + row * 0x61C88647) * (row + 1)) >> 32
        order[row] = order[place]
        order[place] = row
