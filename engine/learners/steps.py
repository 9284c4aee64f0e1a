"""The step loop of gradient descent: take a batch, update the weights, and move on through the epoch."""

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, kernel
from engine.optimizers.catalog import Method
from engine.optimizers.problem import Problem
from engine.optimizers.update import Rule, update
from engine.randomness import shuffle_rows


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
    problem: Problem,
    rule: Rule,
    step: int,
    seen: int,
    state: Floats,
    stops: Integers,
    path: Floats,
    min_change: float,
    epoch_start: Floats,
    order: Integers,
    room: Floats,
) -> int:
    """Go on from `step`, after `seen` examples, and copy `state` to path[k] at step stops[k].

    `state` is the weights and then the optimizer's memory. It is updated in place.
    Returns 0, or the step at which an epoch had moved the weights less than `min_change`.
    """
    size, rows = problem.gradients.shape[1], len(order)
    weights, memory = state[:size], state[size:]
    epoch, position = divmod(seen, rows) if rule.batch < rows else (0, 0)
    arrange_rows(order, rule, epoch)
    for k in range(len(stops)):
        while step < stops[k]:
            batch = order[position : position + rule.batch]
            problem.tally[1, 0] = 0
            update(problem, rule, step, batch, weights, memory, room)
            if rule.method >= Method.bold_driver:
                memory[-1] += problem.tally[1, 0]
            step += 1
            position += len(batch)
            if position == rows:
                epoch, position = epoch + 1, 0
                arrange_rows(order, rule, epoch)
                if min_change > 0:
                    if distance(weights, epoch_start) < min_change:
                        return step
                    copy(weights, epoch_start)
        copy(state, path[k])
    return 0
