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
def key_of(seed: int, count: int) -> int:
    return scramble(scramble(seed + 1) + count)


@inner
def bits_at(key: int, index: int) -> int:
    return scramble(key + (index & LOW_BITS) * 0x61C88647)


@inner
def below(key: int, index: int, count: int) -> int:
    """A whole number from 0 to count − 1."""
    return (bits_at(key, index) * count) >> 32


@inner
def sign_at(key: int, index: int) -> float:
    return 1.0 if bits_at(key, index) >> 31 else -1.0


@inner
def normal_at(key: int, index: int) -> float:
    """Box and Muller's method."""
    radius, turn = (bits_at(key, 2 * index) + 1) / 2**32, bits_at(key, 2 * index + 1) / 2**32
    return np.sqrt(-2 * np.log(radius)) * np.cos(2 * np.pi * turn)


@inner
def shuffle_rows(order: Integers, seed: int, epoch: int) -> None:
    """Fill `order` with this epoch's permutation of the rows, by Fisher and Yates's method."""
    key = key_of(seed, epoch)
    for row in range(len(order)):
        place = below(key, row, row + 1)
        order[row] = order[place]
        order[place] = row
