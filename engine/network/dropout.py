"""Dropout: in each update, each example goes through the network with a random share of its hidden units switched off.

Those that stay on are multiplied by 1/(1 − share), so a unit's expected activity is what it is with all of them on,
and evaluation needs no correction. The slopes get the same factors, so backpropagation needs no change either.
"""

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.compiled.lanes import as_matrix
from engine.network.layout import Layer, Layers, rows_of
from engine.randomness import bits_at, key_of

SHARE, SEED, STEP = range(3)  # the places in a worksheet's `dropout`
OWN_STREAM = 0x5BD1E995  # keeps the masks apart from the seed's other uses


@inner
def renew_masks(dropout: Floats | None, step: int) -> None:
    """Once for each update, so an optimizer that tries steps out sees the same masks every time."""
    if dropout is not None:
        dropout[STEP] = step


@inner
def drop(dropout: Floats | None, layer: Layer, examples: Integers, Y: Floats, S: Floats) -> None:
    """Mask activities and slopes. A mask depends on the seed, the step, the unit's row and the example alone."""
    if dropout is not None and dropout[SHARE] > 0 and layer.hidden:
        key = key_of(int(dropout[SEED]) ^ OWN_STREAM, int(dropout[STEP]))
        off_below, boost = int(dropout[SHARE] * 2**32), 1 / (1 - dropout[SHARE])
        rows = layer.units * layer.positions
        y, s = as_matrix(Y, rows, len(examples)), as_matrix(S, rows, len(examples))
        for j in range(rows):
            unit_key = key_of(key, layer.first_row + j)
            for column in range(len(examples)):
                factor = 0.0 if bits_at(unit_key, examples[column]) < off_below else boost
                y[j, column] *= factor
                s[j, column] *= factor


@kernel
def fill_masks(dropout: Floats, layers: Layers, examples: Integers, ones: Floats, scratch: Floats) -> None:
    """For pictures: turn a worksheet's worth of ones into the factors that `drop` applies."""
    for layer in layers:
        own = rows_of(layer)[1]
        drop(dropout, layer, examples, ones[own], scratch[own])
