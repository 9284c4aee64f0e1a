"""Where everything lies: the layers within one flat weight vector, and the units within one worksheet.

The weights run layer by layer: the matrix W[unit][input] row by row, then the biases. That is PyTorch's order.
A worksheet has a row for each input and unit of the network, and a column for each example in hand.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import anywhere
from engine.compiled.lanes import aligned_zeros, as_matrix, padded
from engine.network.activations import Activation

LAYER_FIELDS = ("inputs", "units", "biases", "activation", "first_weight", "first_row")
Layer = Any  # a NumPy record of LAYER_FIELDS
Layers = Any  # a record array of those
LAYER_RECORD = np.dtype([(name, np.int64) for name in LAYER_FIELDS])


class Worksheet(NamedTuple):
    sums: Floats  # z
    activities: Floats  # y = f(z); the first rows hold the inputs
    slopes: Floats  # f′(z)
    deltas: Floats  # δ = ∂E/∂z
    targets: Floats  # t, a row per output
    shares: Floats  # one row: each example's weight in the batch mean, zero in unused columns
    rows: Integers  # which example each column holds


def stack_layers(sizes: Sequence[int], activations: Sequence[str], bias: bool) -> Layers:
    """Layers from the number of inputs and of units in each, with an activation for each layer."""
    records, first_weight, first_row = [], 0, sizes[0]
    for inputs, units, activation in zip(sizes[:-1], sizes[1:], activations, strict=True):
        biases = units if bias else 0
        records.append((inputs, units, biases, Activation[activation], first_weight, first_row))
        first_weight += units * inputs + biases
        first_row += units
    return np.array(records, dtype=LAYER_RECORD).view(np.recarray)


def new_worksheet(rows: int, outputs: int, examples: int) -> Worksheet:
    columns = padded(examples)
    sums, activities, slopes, deltas = aligned_zeros(4 * rows, columns).reshape(4, rows, columns)
    targets, shares = aligned_zeros(outputs, columns), aligned_zeros(1, columns)
    return Worksheet(sums, activities, slopes, deltas, targets, shares, np.zeros(columns, dtype=np.int64))


@anywhere
def parameters(layer: Layer, weights: Floats) -> tuple[Floats, Floats]:
    """The layer's matrix W and biases b, as views of a flat vector."""
    first_bias = layer.first_weight + layer.units * layer.inputs
    W = as_matrix(weights[layer.first_weight :], layer.units, layer.inputs)
    return W, weights[first_bias : first_bias + layer.biases]


@anywhere
def rows_of(layer: Layer) -> tuple[slice, slice]:
    """The worksheet's rows for the layer's inputs, and for its own units."""
    return slice(layer.first_row - layer.inputs, layer.first_row), slice(layer.first_row, layer.first_row + layer.units)


def weight_count(layers: Layers) -> int:
    return int(np.sum(layers.units * layers.inputs + layers.biases))


def penalised(layers: Layers) -> Floats:
    """1 for each weight and 0 for each bias."""
    mask = np.zeros(weight_count(layers))
    for layer in layers:
        parameters(layer, mask)[0][:] = 1
    return mask
