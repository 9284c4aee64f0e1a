"""Backpropagation through time: the net is a deep one with a layer for each step, and all layers share their weights.

As in a dense layer, a matrix of activities has a row per unit and a column per sequence.
"""

from typing import NamedTuple

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel, pasted, separate
from engine.compiled.lanes import LANES, as_matrix, gather, load, load_down, store
from engine.compiled.products import multiply_many, sum_rows
from engine.network.losses import softmax
from engine.recurrent.cells import HIDDEN, lstm_backward, lstm_carry_back, lstm_forward, tanh_backward, tanh_forward

NO_ANSWER = -1  # the target of a step at which nothing is asked


class Weights(NamedTuple):
    """Views of one flat vector. A gradient has the same shape."""

    W_in: Floats  # a row for each symbol: multiplying by a one-hot input only picks that row
    W_rec: Floats  # a row for each sum, of which an LSTM has four to a unit
    b: Floats
    W_out: Floats
    b_out: Floats


class Sheet(NamedTuple):
    """A batch of sequences, and room for the passes over it. Its width is a whole number of lanes."""

    inputs: Integers  # [step, sequence]
    targets: Integers
    states: Floats  # [step, part, unit, sequence]. The first is the state before any input.
    d_states: Floats
    gates: Floats  # [step, sum, sequence]. A tanh cell needs none of them again, and keeps only the latest.
    beliefs: Floats  # [step, symbol, sequence]
    scratch: Floats  # rows for a step's sums or their gradient, for a product, and for a matrix turned over


@pasted
def flat(array: Floats, rows: int) -> Floats:
    return as_matrix(array, rows, array.size // rows)


@separate
def product(W: Floats, X: Floats, b: Floats, Z: Floats) -> None:
    """Z = W X + b."""
    multiply_many(W, X, b, Z)


@inner
def add(more: Floats, sums: Floats) -> None:
    for k in range(len(sums)):
        sums[k] += more[k]


@separate
def add_gradient(D: Floats, X: Floats, dW: Floats, db: Floats, scratch: Floats) -> None:
    """dW += D Xᵀ. A shared weight's gradient is the sum of those of its copies, one for each step.

    BLAS is several times slower at this size than turning X over and multiplying in lanes.
    """
    (units, width), columns = X.shape, -(-len(X) // LANES) * LANES
    of_this_step, turned = as_matrix(scratch[1], len(D), columns), as_matrix(scratch[2], width, columns)
    for first in range(0, units // LANES * LANES, LANES):
        for sequence in range(width):
            store(turned, sequence, first, load_down(X, first, sequence))
    for unit in range(units // LANES * LANES, units):
        for sequence in range(width):
            turned[sequence, unit] = X[unit, sequence]
    product(D, turned, db[:0], of_this_step)
    for j in range(len(D)):
        add(of_this_step[j], dW[j])
    sum_rows(D, scratch[1, : len(D)])
    add(scratch[1], db)


@kernel
def forward(net: Weights, sheet: Sheet) -> None:
    """Fill in the states."""
    states, parts = sheet.states, sheet.states.shape[1]
    for t in range(len(sheet.inputs)):
        z = sheet.gates[t % len(sheet.gates)]
        product(net.W_rec, states[t, HIDDEN], net.b, z)
        for first in range(0, z.shape[1], LANES):
            for j in range(len(z)):
                store(z, j, first, load(z, j, first) + gather(net.W_in, sheet.inputs[t], first, j))
        if parts == 1:
            tanh_forward(flat(z, 1), flat(states[t + 1], 1))
        else:
            lstm_forward(flat(z, 4), flat(states[t], 2), flat(states[t + 1], 2))


@separate
def believe(net: Weights, h: Floats, targets: Integers, y: Floats, scratch: Floats) -> float:
    """Fill in y = softmax(W_out h + b_out). Returns −log y at the targets, summed."""
    z, log_totals = as_matrix(scratch[0], len(y), len(targets)), as_matrix(scratch[1], 1, len(targets))
    product(net.W_out, h, net.b_out, z)
    for first in range(0, len(targets), LANES):
        store(log_totals, 0, first, softmax(z, y, first))
    loss = 0.0
    for column, target in enumerate(targets):
        if target != NO_ANSWER:
            loss += log_totals[0, column] - z[target, column]
    return loss


@kernel
def read_out(net: Weights, sheet: Sheet) -> float:
    """Fill in the beliefs. Returns the loss, summed over the answers."""
    loss = 0.0
    for t in range(len(sheet.targets)):
        loss += believe(net, sheet.states[t + 1, HIDDEN], sheet.targets[t], sheet.beliefs[t], sheet.scratch)
    return loss


@kernel
def blame_states(net: Weights, W_out_back: Floats, sheet: Sheet, d_net: Weights) -> None:
    """Start the gradient off, from each answer to the state of its own step."""
    for t in range(len(sheet.targets)):
        h, y, targets = sheet.states[t + 1, HIDDEN], sheet.beliefs[0], sheet.targets[t]
        if targets[0] != NO_ANSWER:  # All sequences are asked at the same steps.
            believe(net, h, targets, y, sheet.scratch)
            subtract_targets(y, targets)
            add_gradient(y, h, d_net.W_out, d_net.b_out, sheet.scratch)
            product(W_out_back, y, net.b[:0], sheet.d_states[t + 1, HIDDEN])


@inner
def subtract_targets(y: Floats, targets: Integers) -> None:
    """Turn the beliefs into dz = y − t."""
    for column, target in enumerate(targets):
        if target == NO_ANSWER:
            for k in range(len(y)):
                y[k, column] = 0.0
        else:
            y[target, column] -= 1.0


@kernel
def backward(W_rec_back: Floats, sheet: Sheet, d_net: Weights, truncation: int) -> None:
    """Carry `d_states` back from the last step to the first. Every `truncation` steps, what is carried is dropped."""
    states, d_states, (steps, width) = sheet.states, sheet.d_states, sheet.inputs.shape
    dz, dh = as_matrix(sheet.scratch[0], len(d_net.b), width), as_matrix(sheet.scratch[1], states.shape[2], width)
    for t in range(steps - 1, -1, -1):
        is_carried = truncation == 0 or (steps - t) % truncation != 0
        if states.shape[1] == 1:
            tanh_backward(flat(states[t + 1], 1), flat(d_states[t + 1], 1), flat(dz, 1))
        else:
            gates, d_after = flat(sheet.gates[t], 4), flat(d_states[t + 1], 2)
            lstm_backward(gates, flat(states[t], 2), flat(states[t + 1], 2), d_after, flat(dz, 4))
            if is_carried:
                lstm_carry_back(gates, d_after, flat(d_states[t], 2))
        add_gradient(dz, states[t, HIDDEN], d_net.W_rec, d_net.b, sheet.scratch)
        for column, symbol in enumerate(sheet.inputs[t]):
            for j in range(len(dz)):
                d_net.W_in[symbol, j] += dz[j, column]
        if is_carried:
            product(W_rec_back, dz, d_net.b[:0], dh)
            add(flat(dh, 1)[0], flat(d_states[t, HIDDEN], 1)[0])
