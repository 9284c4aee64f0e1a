"""Backpropagation: activities flow up through the layers, then error derivatives flow down.

    forward    z = W x + b        y = f(z)
    backward   ∂E/∂W = δ xᵀ       ∂E/∂b = δ       δ below = (Wᵀ δ) f′(z below)

With one linear layer and squared error, δ = y − t, and a step against this gradient is the delta rule.
"""

from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.compiled.lanes import LANES, as_matrix, gather, load, load_some, spread, store, total
from engine.compiled.products import correlate, multiply, multiply_back, scale_each, sum_rows
from engine.network import losses
from engine.network.activations import activate_all
from engine.network.convolution import cut_patches, pool, unpool
from engine.network.dropout import drop
from engine.network.layout import Layers, Worksheet, blocks, parameters
from engine.network.losses import Loss


class Network(NamedTuple):
    layers: Layers
    loss: int
    softmax: bool  # whether the last layer, then linear, feeds a softmax
    margin: float  # of the hinge loss
    threshold: float  # between two classes, as a lead in the output sums


class Examples(NamedTuple):
    inputs: Floats  # a row per example
    targets: Floats


@inner
def present(examples: Examples, rows: Integers, share: float, sheet: Worksheet) -> None:
    """Write these examples into the worksheet's columns. Spare columns repeat the last one, and count for nothing."""
    for column in range(len(sheet.rows)):
        sheet.rows[column] = rows[min(column, len(rows) - 1)]
        sheet.shares[0, column] = share if column < len(rows) else 0.0
    fetch(examples, sheet)
    cut_patches(sheet.sources, examples.inputs, sheet.rows, sheet.activities)


@inner
def fetch(examples: Examples, sheet: Worksheet) -> None:
    """Give each column the inputs and targets of the example that it holds."""
    if len(sheet.rows) == 1:  # A packed worksheet takes the inputs as they lie.
        x = as_matrix(sheet.activities, 1, sheet.activities.size)
        for first in range(0, examples.inputs.shape[1], LANES):
            store(x, 0, first, load_some(examples.inputs, sheet.rows[0], first))
        for k in range(examples.targets.shape[1]):
            store(sheet.targets, k, 0, spread(examples.targets[sheet.rows[0], k]))
        return
    for first in range(0, len(sheet.rows), LANES):
        for i in range(examples.inputs.shape[1]):
            store(sheet.activities, i, first, gather(examples.inputs, sheet.rows, first, i))
        for k in range(examples.targets.shape[1]):
            store(sheet.targets, k, first, gather(examples.targets, sheet.rows, first, k))


@inner
def forward(layers: Layers, weights: Floats, sheet: Worksheet, with_slopes: bool) -> None:
    count = len(sheet.rows)
    for layer in layers:
        W, b = parameters(layer, weights)
        X, Y = blocks(layer, sheet.activities, count)
        Z, S = blocks(layer, sheet.sums, count)[1], blocks(layer, sheet.slopes, count)[1]
        multiply(W, X, b, Z)
        activate_all(layer.activation, Z, Y, S, with_slopes)
        drop(sheet.dropout, layer, sheet.rows, Y, S)
        pool(sheet.sources, layer, sheet.activities, sheet.slopes)


@inner
def compare(network: Network, sheet: Worksheet) -> tuple[float, float]:
    """Set the output layer's δ. Returns these examples' shares of the loss and of the accuracy."""
    top, count, T = network.layers[-1], len(sheet.rows), sheet.targets
    Z, Y = blocks(top, sheet.sums, count)[1], blocks(top, sheet.activities, count)[1]
    S, D = blocks(top, sheet.slopes, count)[1], blocks(top, sheet.deltas, count)[1]
    loss, accuracy = spread(0.0), spread(0.0)
    for first in range(0, Z.shape[1], LANES):
        log_normalizer = losses.softmax(Z, Y, first) if network.softmax else spread(0.0)
        if network.loss == Loss.squared:
            error = losses.squared(Y, S, T, D, first)
            if network.softmax:
                losses.back_through_softmax(Y, D, first)
        elif network.loss == Loss.hinge:
            error = losses.hinge(Z, T, D, first, network.margin)
        elif network.softmax:
            error = losses.softmax_cross_entropy(Z, Y, T, D, first, log_normalizer)
        else:
            error = losses.logistic_cross_entropy(Z, Y, T, D, first)
        share = load(sheet.shares, 0, first)
        for k in range(len(D)):
            store(D, k, first, share * load(D, k, first))
        loss += share * error
        accuracy += share * losses.correct(Z, T, first, network.threshold)
    return total(loss), total(accuracy)


@inner
def backward(layers: Layers, weights: Floats, sheet: Worksheet, gradient: Floats) -> None:
    count = len(sheet.rows)
    for depth in range(len(layers) - 1, -1, -1):
        layer = layers[depth]
        unpool(sheet.sources, layer, sheet.slopes, sheet.deltas)
        X, (D_below, D) = blocks(layer, sheet.activities, count)[0], blocks(layer, sheet.deltas, count)
        W_gradient, b_gradient = parameters(layer, gradient)
        correlate(D, X, W_gradient)
        sum_rows(D, b_gradient)
        if depth > 0:
            multiply_back(parameters(layer, weights)[0], D, D_below)
            scale_each(D_below, blocks(layer, sheet.slopes, count)[0])


@kernel
def batch_gradient(
    network: Network, examples: Examples, rows: Integers, weights: Floats, sheet: Worksheet, gradients: Floats
) -> None:
    """Put the gradient of the mean loss over `rows` into gradients[0]. A wide batch goes in parts."""
    width = len(sheet.rows)
    gradient, part = gradients[0], gradients[1]
    for start in range(0, len(rows), width):
        taken, into = rows[start : start + width], part if start else gradient
        present(examples, taken, 1 / len(rows), sheet)
        forward(network.layers, weights, sheet, with_slopes=True)
        compare(network, sheet)
        backward(network.layers, weights, sheet, into)
        if start:
            for k in range(len(gradient)):
                gradient[k] += part[k]


@kernel
def measure(
    network: Network, examples: Examples, rows: Integers, points: Floats, sheet: Worksheet, sums: Floats
) -> None:
    """For each weight vector in `points`, add the loss over `rows` and the right answers to its row of sums."""
    width = len(sheet.rows)
    for start in range(0, len(rows), width):
        present(examples, rows[start : start + width], 1.0, sheet)
        for point in range(len(points)):
            forward(network.layers, points[point], sheet, with_slopes=False)
            loss, right = compare(network, sheet)
            sums[point, 0] += loss
            sums[point, 1] += right
