"""The step loop of gradient descent: take a batch, find its gradient, move the weights against it."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.network import penalties
from engine.network.layout import Worksheet
from engine.network.passes import Examples, Network, batch_gradient
from engine.network.penalties import Penalty
from engine.randomness import shuffle_rows


class Rule(NamedTuple):
    """How to step. An edit in mid-run starts a new rule."""

    rate: float
    batch: int
    shuffle: bool
    seed: int
    penalty: Penalty


@kernel
def arrange_rows(order: Integers, rule: Rule, epoch: int) -> None:
    """The order in which an epoch visits the rows."""
    if rule.shuffle and rule.batch < len(order):
        shuffle_rows(order, rule.seed, epoch)
    else:
        for row in range(len(order)):
            order[row] = row


@inner
def copy(source: Floats, target: Floats) -> None:
    for k in range(len(source)):
        target[k] = source[k]


@inner
def distance(here: Floats, there: Floats) -> float:
    squares = 0.0
    for k in range(len(here)):
        squares += (here[k] - there[k]) * (here[k] - there[k])
    return np.sqrt(squares)


@kernel
def descend(
    network: Network,
    examples: Examples,
    rule: Rule,
    weights: Floats,
    seen: int,
    marks: Integers,
    path: Floats,
    min_change: float,
    epoch_start: Floats,
    sheet: Worksheet,
    gradients: Floats,
    order: Integers,
) -> int:
    """Update `weights` in place, copying them to path[m] after marks[m] updates. `seen` counts the examples so far.

    Returns 0, or the number of updates made if an epoch moved the weights less than `min_change`.
    """
    gradient, rows, updates = gradients[0], len(order), 0
    epoch, position = divmod(seen, rows) if rule.batch < rows else (0, 0)
    arrange_rows(order, rule, epoch)
    for mark in range(len(marks)):
        while updates < marks[mark]:
            batch = order[position : position + rule.batch]
            batch_gradient(network, examples, batch, weights, sheet, gradients)
            penalties.add_slopes(rule.penalty, network.layers, weights, gradient)
            for k in range(len(weights)):
                weights[k] -= rule.rate * gradient[k]
            penalties.shrink(rule.rate * rule.penalty.l1, network.layers, weights)
            updates += 1
            position += len(batch)
            if position == rows:
                epoch, position = epoch + 1, 0
                arrange_rows(order, rule, epoch)
                if min_change > 0:
                    if distance(weights, epoch_start) < min_change:
                        return updates
                    copy(weights, epoch_start)
        copy(weights, path[mark])
    return 0
