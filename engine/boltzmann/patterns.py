"""The patterns that a machine learns: a few built-in sets, and the visitor's own."""

from collections.abc import Sequence
from math import isqrt
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.boltzmann.general import all_states
from engine.boltzmann.limits import MAX_LAYER_UNITS, MAX_PATTERN_CELLS
from engine.data.catalog import DATA_SETS
from engine.data.patterns import read_pattern
from engine.data.table import Table, labelled, numbers
from engine.errors import InputError, at_most, require
from engine.randomness import Stream, generator
from engine.spec.boltzmann import BoltzmannData
from engine.spec.fields import filled

INKED_FROM = 8  # of a digit's 16 levels of grey
TINY = {
    "pair": np.array([[0.0, 0.0], [1.0, 1.0]]),
    "parity": all_states(3)[all_states(3).sum(axis=1) % 2 == 0],  # Any two units look independent.
    "twins": np.tile(np.eye(4), 2),  # Two groups of four, in which the same unit is on.
}


def bars(seed: int, points: int, side: int) -> Floats:
    """Squares whose bars all lie flat or all stand upright. A coin decides which, and whether each bar is lit."""
    coins = generator(seed, Stream.INPUTS).integers(2, size=(points, 1 + side))
    upright, lit = coins[:, :1, None], coins[:, 1:]
    return np.where(upright, lit[:, None, :], lit[:, :, None]).reshape(points, -1).astype(np.float64)


def draw_patterns(data: BoltzmannData) -> tuple[BoltzmannData, Table]:
    """The data's spec, whose name and seed are known, with its other defaults; and the patterns."""
    for field in ("points", "side"):
        require(getattr(data, field) is None or data.name == "bars", f"data.{field}", "it applies to 'bars' only")
    require(data.y is None or data.x, "data.y", "classes go with patterns of your own, in data.x")
    source = "inline" if data.x else "builtin"
    require(
        data.source in (None, source), "data.source", "'inline' goes with patterns in data.x, and 'builtin' without"
    )
    if data.x:
        require(data.name is None, "data.name", "give a name or patterns in data.x, not both")
        grids = _own_patterns(data.x)
        table = _with_classes(grids.reshape(len(grids), -1), data.y)
        data = filled(data, held_out=0.2 if table.classes else 0, width=grids.shape[2])
    elif data.name == "bars":
        side, points = data.side or 4, data.points or 1250
        at_most(points * side**2, MAX_PATTERN_CELLS, "data.points", "patterns × units")
        table = numbers(bars(data.seed or 0, points, side), np.zeros(points))
        data = filled(data, side=side, points=points, held_out=0.2, width=side)
    elif data.name == "digits":
        grey = DATA_SETS["digits"].make(0)
        table = Table((grey.x >= INKED_FROM).astype(np.float64), grey.y, grey.names, grey.classes)
        data = filled(data, held_out=0.2, width=8)
    else:
        x = TINY[str(data.name)]
        table, data = numbers(x, np.zeros(len(x))), filled(data, held_out=0, width=min(4, x.shape[1]))
    units = table.x.shape[1]
    require(units % (data.width or 1) == 0, "data.width", f"expected a number that divides a pattern's {units} units")
    return data, table


def _own_patterns(patterns: Sequence[Any]) -> Floats:
    """As [pattern][row][column]. Flat patterns that can be a square become one."""
    first = read_pattern(patterns[0], "data.x.0")
    at_most(first.size, MAX_LAYER_UNITS, "data.x.0", "the number of units")
    at_most(first.size * len(patterns), MAX_PATTERN_CELLS, "data.x", "patterns × units")
    grids = np.empty((len(patterns), *first.shape))
    for index, pattern in enumerate(patterns):
        grid = read_pattern(pattern, f"data.x.{index}")
        if grid.shape != first.shape:
            expected, found = ("×".join(map(str, each.shape)).removeprefix("1×") for each in (first, grid))
            raise InputError(f"data.x.{index}", f"expected {expected} units, as in the first pattern, not {found}")
        grids[index] = grid
    side = isqrt(first.size)
    return grids.reshape(-1, side, side) if len(first) == 1 and side**2 == first.size > 4 else grids


def _with_classes(x: Floats, labels: Sequence[int | str] | None) -> Table:
    if labels is None:
        return numbers(x, np.zeros(len(x)))
    require(len(labels) == len(x), "data.y", f"expected {len(x)} classes, one per pattern, not {len(labels)}")
    require(len(set(map(type, labels))) == 1, "data.y", "expected all whole numbers or all texts, not a mix")
    return labelled(x, labels)
