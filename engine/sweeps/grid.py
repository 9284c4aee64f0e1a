"""Which values each cell has: every combination for a grid, or some drawn at random."""

from dataclasses import dataclass
from itertools import permutations
from math import prod
from typing import Any

import numpy as np
from pydantic import ValidationError

from engine.arrays import Floats, Integers
from engine.errors import InputError, at_most, require
from engine.spec.run import RunSpec, with_changes
from engine.sweeps.limits import MAX_SWEEP_CELLS
from engine.sweeps.spec import Range, SweepSpec


@dataclass(frozen=True)
class Grid:
    axes: dict[str, list[Any]]  # each varied field's values
    places: Integers  # a row per cell: where its values are on the axes

    def values(self, cell: int) -> dict[str, Any]:
        places = self.places[cell].tolist()
        return {field: axis[place] for (field, axis), place in zip(self.axes.items(), places, strict=True)}


def lay_out(spec: SweepSpec) -> Grid:
    """In a grid the last field changes fastest."""
    require("kind" not in spec.vary, "vary.kind", "all cells have the kind of the base: make a sweep for each kind")
    for outer, inner in permutations(spec.vary, 2):
        require(not inner.startswith(f"{outer}."), f"vary.{inner}", f"it is a part of {outer}, which varies too")
    if spec.samples:
        return _drawn(spec, spec.samples)
    axes = {field: _axis(spec, field) for field in spec.vary}
    shape = [len(axis) for axis in axes.values()]
    at_most(prod(shape), MAX_SWEEP_CELLS, "vary", "the number of cells")
    return Grid(axes, np.indices(shape).reshape(len(shape), -1).T.copy())


def _axis(spec: SweepSpec, field: str) -> list[Any]:
    values = spec.vary[field]
    if not isinstance(values, Range):
        return values
    require(values.count, f"vary.{field}.count", "a grid needs the number of values; a random search needs `samples`")
    return list(dict.fromkeys(_along(spec.base, field, values, np.linspace(0, 1, values.count or 0))))


def _drawn(spec: SweepSpec, samples: int) -> Grid:
    """Each field has a generator of its own, so that more samples, or another field, leave these draws as they are."""
    axes, columns = {}, []
    for field, values in spec.vary.items():
        shares = np.random.default_rng([spec.seed, *map(ord, field)]).random(samples)
        if isinstance(values, Range) and values.count is None:
            axis, places = np.unique(_along(spec.base, field, values, shares, drawn=True), return_inverse=True)
            axes[field] = axis.tolist()
        else:
            axes[field] = _axis(spec, field)
            places = (shares * len(axes[field])).astype(np.int64)
        columns.append(places)
    return Grid(axes, np.column_stack(columns))


def _along(base: RunSpec, field: str, span: Range, shares: Floats, drawn: bool = False) -> list[Any]:
    """The values at these shares of the way from low to high, without digits that nobody would type."""
    whole = _takes_whole_numbers(base, field, span)
    margin = 0.5 if whole and drawn else 0  # so that the ends are drawn as often as their neighbours
    low, high = span.low - margin, span.high + margin
    values = low ** (1 - shares) * high**shares if span.scale == "log" else low + shares * (high - low)
    if whole:
        return [round(value) for value in np.clip(values, span.low, span.high).tolist()]
    spans = np.minimum(high - low, values) if span.scale == "log" else np.full(len(values), high - low)
    digits = np.ceil(np.log10(max(1000, 100 * (span.count or 1000))) - np.log10(spans)).astype(int).tolist()
    rounded = [min(high, max(low, round(*pair))) + 0.0 for pair in zip(values.tolist(), digits, strict=True)]
    return np.where(shares == 0, low, np.where(shares == 1, high, rounded)).tolist()


def _takes_whole_numbers(base: RunSpec, field: str, span: Range) -> bool:
    def takes(value: float) -> bool:
        try:
            with_changes(base, {field: value})
        except ValidationError, InputError:
            return False
        return True

    return span.low % 1 == span.high % 1 == 0 and takes(int(span.low)) and not takes(span.low + 0.5)
