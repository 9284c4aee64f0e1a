"""Where everything lies: the layers within one flat weight vector, and the units within one worksheet.

The weights run layer by layer: the matrix W[unit][input] row by row, then the biases. That is PyTorch's order.
A worksheet has a row for each input and unit of the network, and a column for each example in hand.

A convolution's `units` are its filters. Each of its inputs and units has a row for every one of its `positions`, and
if it is `pooled`, a row for each filter's mean follows.

A *packed* worksheet holds a single example. The inputs and each hidden layer then lie side by side at the start of
their rows, so that a set of lanes holds eight units, where it would hold one unit and seven blanks.
"""

from collections import namedtuple
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import anywhere
from engine.compiled.lanes import aligned_zeros, as_matrix, padded
from engine.network.activations import Activation

LAYER_FIELDS = ("inputs", "units", "biases", "activation", "first_weight", "first_row", "positions", "pooled", "hidden")
Layer = Any  # a NumPy record of LAYER_FIELDS
Layers = Any  # a record array of those
LAYER_RECORD = np.dtype([(name, np.int64) for name in LAYER_FIELDS])
_PlainLayer = namedtuple("_PlainLayer", LAYER_FIELDS)  # type: ignore[misc]


class Worksheet(NamedTuple):
    sums: Floats  # z
    activities: Floats  # y = f(z); the first rows hold the inputs
    slopes: Floats  # f′(z)
    deltas: Floats  # δ = ∂E/∂z
    targets: Floats  # t, a row per output
    shares: Floats  # one row: each example's weight in the batch mean, zero in unused columns
    rows: Integers  # which example each column holds
    # Both or neither are None. For None, Numba compiles kernels that leave these remedies out altogether.
    sources: Integers | None = None  # under a convolution, which input each of the first rows holds; else empty
    dropout: Floats | None = None  # the share of hidden units to switch off, the seed and the step


def stack_layers(
    sizes: Sequence[int], activations: Sequence[str], bias: bool, positions: int = 1, pooled: bool = False
) -> Layers:
    """Layers from the number of inputs and of units in each. The first may be applied at several positions."""
    records, first_weight, inputs, first_row = [], 0, sizes[0], sizes[0] * positions
    for depth, (units, activation) in enumerate(zip(sizes[1:], activations, strict=True)):
        biases, hidden = units if bias else 0, depth + 1 < len(activations)
        records.append(
            (inputs, units, biases, Activation[activation], first_weight, first_row, positions, pooled, hidden)
        )
        first_weight += units * inputs + biases
        first_row += units * (positions + pooled)
        inputs, positions, pooled = units if pooled else units * positions, 1, False
    return np.array(records, dtype=LAYER_RECORD).view(np.recarray)


def new_worksheet(rows: int, outputs: int, examples: int) -> Worksheet:
    columns = padded(examples)
    sums, activities, slopes, deltas = aligned_zeros(4 * rows, columns).reshape(4, rows, columns)
    targets, shares, held = (
        aligned_zeros(outputs, columns),
        aligned_zeros(1, columns),
        np.zeros(columns, dtype=np.int64),
    )
    return Worksheet(sums, activities, slopes, deltas, targets, shares, held)


def packed(sheet: Worksheet) -> Worksheet:
    return sheet._replace(rows=sheet.rows[:1])


@anywhere
def parameters(layer: Layer, weights: Floats) -> tuple[Floats, Floats]:
    """The layer's matrix W and biases b, as views of a flat vector."""
    first_bias = layer.first_weight + layer.units * layer.inputs
    W = as_matrix(weights, layer.units, layer.inputs, layer.first_weight)
    return W, as_matrix(weights, 1, layer.biases, first_bias)[0]


@anywhere
def rows_of(layer: Layer) -> tuple[slice, slice]:
    """The worksheet's rows for the layer's inputs, and for its own units."""
    first, positions = layer.first_row, layer.positions
    return slice(first - layer.inputs * positions, first), slice(first, first + layer.units * positions)


@anywhere
def pooled_rows(layer: Layer) -> slice:
    first = layer.first_row + layer.units * layer.positions
    return slice(first, first + layer.units)


@anywhere
def blocks(layer: Layer, matrix: Floats, examples: int) -> tuple[Floats, Floats]:
    """The layer's inputs and its units in a worksheet's matrix, with a convolution's positions as further columns."""
    width, columns = matrix.shape[1], layer.positions * matrix.shape[1]
    below, own = layer.first_row * width - layer.inputs * columns, layer.first_row * width
    if examples > 1:
        inputs, units = (layer.inputs, columns), (layer.units, columns)
    else:
        inputs, units = (padded(layer.inputs), 1), (padded(layer.units), 1) if layer.hidden else (layer.units, width)
    return as_matrix(matrix, inputs[0], inputs[1], below), as_matrix(matrix, units[0], units[1], own)


def listed(layers: Layers) -> list[Layer]:
    """The layers as named tuples, whose fields Python reads a hundred times faster than a record's."""
    return [_PlainLayer(*fields) for fields in layers.tolist()]


def weight_count(layers: Layers) -> int:
    return sum(layer.units * layer.inputs + layer.biases for layer in listed(layers))


def penalised(layers: Layers) -> Floats:
    """1 for each weight and 0 for each bias."""
    mask = np.zeros(weight_count(layers))
    for layer in listed(layers):
        parameters(layer, mask)[0][:] = 1
    return mask
