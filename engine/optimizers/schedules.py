"""What any optimizer can be combined with: a rate that changes with time, and a cap on the gradient's length."""

from enum import IntEnum
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.compiled.jit import anywhere, inner


class Decay(IntEnum):
    constant = 0
    step = 1
    exponential = 2
    cosine = 3
    inverse = 4


class Timetable(NamedTuple):
    decay: int
    period: float
    factor: float
    warmup: float


@anywhere
def share_of_rate(timetable: Timetable, step: Any) -> Any:
    """For the update after this step, or for each of an array of steps."""
    warmed = np.minimum(1.0, (step + 1) / timetable.warmup)
    if timetable.decay == Decay.constant:
        return warmed
    periods = step / timetable.period
    if timetable.decay == Decay.step:
        return warmed * timetable.factor ** np.floor(periods)
    if timetable.decay == Decay.exponential:
        return warmed * timetable.factor**periods
    if timetable.decay == Decay.cosine:
        return warmed * (1 + np.cos(np.pi * np.minimum(1.0, periods))) / 2
    return warmed / (1 + periods)


@inner
def dot(a: Floats, b: Floats) -> float:
    total = 0.0
    for k in range(len(a)):
        total += a[k] * b[k]
    return total


@inner
def scale(a: Floats, factor: float) -> None:
    for k in range(len(a)):
        a[k] *= factor


@inner
def clip(gradient: Floats, longest: float) -> None:
    """Shorten the gradient to this length, and keep its direction."""
    length = np.sqrt(dot(gradient, gradient))
    if length > longest:
        if length == np.inf:  # On a cliff the squares overflow long before the gradient does.
            scale(gradient, 1e-200)
            length = np.sqrt(dot(gradient, gradient))
        scale(gradient, longest / length)
