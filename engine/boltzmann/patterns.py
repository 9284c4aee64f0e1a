"""The patterns that a machine learns: a few built-in sets, and the visitor's own."""

from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.boltzmann.general import all_states
from engine.boltzmann.limits import MAX_LAYER_UNITS, MAX_PATTERN_CELLS
from engine.data.catalog import DATA_SETS
from engine.data.table import Table, labelled, numbers
from engine.errors import InputError, at_most, require
from engine.randomness import Stream, generator
from engine.spec.boltzmann import BoltzmannData
from engine.spec.fields import filled

INKED_FROM = 8  # of a digit's 16 levels of grey
TINY = {
    "pair": np.array([[0.0, 0.0], [1.0, 1.0]]),
    "parity": all_states(3)[all_states(3).sum(axis=1) % 2 == 0],  # Any two units look independent.
    "encoder": np.tile(np.eye(4), 2),  # Two groups of four, in which the same unit is on.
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
    if data.x:
        require(data.name is None, "data.name", "give a name or patterns in data.x, not both")
        table = _own_table(data.x, data.y)
        data = filled(data, held_out=0.2 if table.classes else 0, width=_width(data.x[0], table.x.shape[1]))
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


def _width(first: list[float] | str, units: int) -> int:
    """As slashes divide the first pattern; else a square, if the units make one; else one row."""
    lines, side = first.strip("/ ").count("/") + 1 if isinstance(first, str) else 1, round(units**0.5)
    return units // lines if lines > 1 and units % lines == 0 else side if side**2 == units > 4 else units


def _own_table(patterns: Sequence[list[float] | str], labels: Sequence[int | str] | None) -> Table:
    rows = [
        "".join(row.replace("/", " ").replace(",", " ").split()) if isinstance(row, str) else row for row in patterns
    ]
    units = len(rows[0])
    require(units, "data.x.0", "a pattern needs at least one unit")
    at_most(units, MAX_LAYER_UNITS, "data.x.0", "the number of units")
    at_most(units * len(rows), MAX_PATTERN_CELLS, "data.x", "patterns × units")
    x = np.empty((len(rows), units))
    for index, row in enumerate(rows):
        if len(row) != units:
            raise InputError(f"data.x.{index}", f"expected {units} units, as in the first pattern, not {len(row)}")
        x[index] = np.frombuffer(row.encode("ascii", "replace"), np.uint8) - 48.0 if isinstance(row, str) else row
    for index, unit in np.argwhere((x != 0) & (x != 1))[:1]:
        found = rows[index][unit]
        shown = repr(found) if isinstance(found, str) else f"{found:g}"
        raise InputError(f"data.x.{index}", f"unit {unit + 1} is {shown}, but a unit is 0 (off) or 1 (on)")
    if labels is None:
        return numbers(x, np.zeros(len(x)))
    require(len(labels) == len(x), "data.y", f"expected {len(x)} classes, one per pattern, not {len(labels)}")
    require(len(set(map(type, labels))) == 1, "data.y", "expected all whole numbers or all texts, not a mix")
    return labelled(x, labels)
