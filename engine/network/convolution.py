"""Weight sharing: a convolution is one small dense layer, its filters, applied to every patch of the inputs.

The worksheet holds the patches, with a row for each place in a filter and each position. Seen with the positions as
further columns, they are just more examples. So the dense layer's passes serve as they are, and a shared weight's
gradient comes out as the sum over all the positions where it is used.
"""

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner
from engine.compiled.lanes import LANES, gather, load, spread, store
from engine.network.layout import Layer, pooled_rows


def patches(shape: list[int], size: int) -> Integers:
    """Which input each place of a filter sees (rows) at each position (columns).

    On a line the patches wrap around its end. On an image they are squares that stay within its edges.
    """
    if len(shape) == 1:
        return np.add.outer(np.arange(size), np.arange(shape[0])) % shape[0]
    pixels = np.arange(shape[0] * shape[1]).reshape(shape)
    return sliding_window_view(pixels, (size, size)).reshape(-1, size * size).T.copy()


@inner
def cut_patches(sources: Integers | None, inputs: Floats, rows: Integers, X: Floats) -> None:
    if sources is not None:
        for i in range(len(sources)):
            for first in range(0, len(rows), LANES):
                store(X, i, first, gather(inputs, rows, first, sources[i]))


@inner
def pool(sources: Integers | None, layer: Layer, Y: Floats, S: Floats) -> None:
    """Each filter's mean activity over the positions. It says how much of a pattern there is, and not where."""
    if sources is not None and layer.pooled:
        means, positions = pooled_rows(layer).start, layer.positions
        for j in range(layer.units):
            for first in range(0, Y.shape[1], LANES):
                running = spread(0.0)
                for position in range(positions):
                    running += load(Y, layer.first_row + j * positions + position, first)
                store(Y, means + j, first, running * (1 / positions))
                store(S, means + j, first, spread(1 / positions))


@inner
def unpool(sources: Integers | None, layer: Layer, S: Floats, D: Floats) -> None:
    """Backward through the mean: every position gets its filter's δ, times its own slope."""
    if sources is not None and layer.pooled:
        for row in range(layer.first_row, pooled_rows(layer).start):
            mean = pooled_rows(layer).start + (row - layer.first_row) // layer.positions
            for first in range(0, D.shape[1], LANES):
                store(D, row, first, load(D, mean, first) * load(S, row, first))
