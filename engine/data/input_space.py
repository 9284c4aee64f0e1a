"""Which rows are shown, and over which line or plane of input space a model's output is pictured."""

from collections.abc import Hashable
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.prepared import PreparedData
from engine.data.scaling import fit_inputs
from engine.data.table import TEST
from engine.errors import require

MOST_SHOWN = 1000
MARGIN = 0.1  # of the data's range, on each side


def evenly(rows: Integers, most: int) -> Integers:
    return rows if len(rows) <= most else rows[np.linspace(0, len(rows) - 1, most).round().astype(int)]


def principal_axes(centred: Floats) -> Floats:
    """The two directions in which the rows vary most. With a single column, the second is zero."""
    axes = np.zeros((2, centred.shape[1]))
    found = np.linalg.svd(centred, full_matrices=False)[2][:2]
    axes[: len(found)] = found * np.where(found.sum(axis=1) < 0, -1, 1)[:, None]
    return axes


class InputSpace:
    """Test rows are never shown."""

    def __init__(self, data: PreparedData) -> None:
        self.data = data
        self.shown = evenly(np.flatnonzero(data.parts != TEST), MOST_SHOWN)
        self.x = data.table.x[self.shown]
        self.scaling = fit_inputs(self.x, "standardize")
        self._grids: dict[Hashable, tuple[Floats, Floats]] = {}

    @cached_property
    def encoded(self) -> Floats:
        return self.data.encode(self.x)

    @cached_property
    def principal_axes(self) -> Floats:
        return principal_axes(self.scaling.apply(self.x))

    @cached_property
    def components(self) -> Floats:
        return self.scaling.apply(self.x) @ self.principal_axes.T

    def grid(self, axes: tuple[int, ...], side: int, window: list[list[float]] | None = None) -> tuple[Floats, Floats]:
        """The [low, high] of each axis, and the encoded points of a grid over them, the first axis running fastest.

        The axes are one or two inputs, with the others at their means. No axes stand for the principal components.
        Without a `window` of ranges, the grid reaches a little beyond the data.
        """
        inputs = self.x.shape[1]
        require(all(axis < inputs for axis in axes), "axes", f"expected indexes of inputs, from 0 to {inputs - 1}")
        if known := self._grids.get(key := (axes, side, str(window))):
            return known
        places = self.x[:, axes] if axes else self.components
        margin = MARGIN * np.where(np.ptp(places, axis=0) > 0, np.ptp(places, axis=0), 10)
        ranges = np.array(window or np.column_stack([places.min(axis=0) - margin, places.max(axis=0) + margin]))
        ticks = np.meshgrid(*(np.linspace(low, high, side) for low, high in ranges))
        coordinates = np.column_stack([tick.ravel() for tick in ticks])
        if axes:
            points = np.tile(self.scaling.mean, (len(coordinates), 1))
            points[:, axes] = coordinates
        else:
            points = self.scaling.undo(coordinates @ self.principal_axes)
        if len(self._grids) > 3:
            self._grids.clear()
        self._grids[key] = grid = ranges, self.data.encode(points)
        return grid
