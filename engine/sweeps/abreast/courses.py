"""The examples of a team's runs, and the order in which each run takes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner
from engine.data.scaling import column_means
from engine.learners.on_network import NetworkDescent
from engine.network.passes import Examples
from engine.optimizers.update import Rule
from engine.randomness import shuffle_rows
from engine.sweeps.abreast.instructions import RUNS, in_each, in_lanes


class Courses(NamedTuple):
    """Runs that differ only in their settings or their start take the same course."""

    inputs: Floats  # by course, then a row per example
    targets: Floats
    seeds: Integers
    orders: Integers  # of the rows, in this epoch
    taken: Integers  # each run's course


def courses_of(learners: Sequence[NetworkDescent]) -> Courses:
    keys = {learner: _key(learner) for learner in dict.fromkeys(learners)}
    examples = {key: _examples(learner) for key, learner in {key: each for each, key in keys.items()}.items()}
    numbers = {key: number for number, key in enumerate(examples)}
    inputs, targets = (np.array(part, order="C") for part in zip(*examples.values(), strict=True))
    orders = np.tile(np.arange(inputs.shape[1]), (len(inputs), 1))
    taken = np.array([numbers[keys[learner]] for learner in learners])
    return Courses(inputs, targets, np.array([key[0] for key in examples]), orders, taken)


def _key(learner: NetworkDescent) -> tuple[int, bytes, bytes]:
    rule, (inputs, targets) = learner.phases[0].rule, learner.data.training
    return rule.seed if rule.shuffle and rule.batch < learner.rows else 0, inputs.tobytes(), targets.tobytes()


def stand_ins(learner: NetworkDescent) -> int:
    """How many made-up examples can replace the run's own, or 0."""
    count = learner.model.inputs + learner.model.outputs + 1
    fits = count < learner.rows == learner.phases[0].rule.batch and learner.objective_at(0).quadratic
    return count if fits else 0


def _examples(learner: NetworkDescent) -> Examples:
    """A linear layer's squared error depends only on the mean and the covariance of the rows [x t].

    So a full batch can be replaced by the corners of a simplex that has the same mean and covariance.
    """
    if not (count := stand_ins(learner)):
        return learner.data.training
    rows = np.hstack(learner.data.training)
    mean = column_means(rows)
    root = np.linalg.qr((rows - mean) / np.sqrt(len(rows)), mode="r")  # RᵀR is the covariance
    corners = np.linalg.qr(np.ones((count, 1)), mode="complete")[0][:, 1:]  # orthonormal columns that sum to zero
    return Examples(*np.hsplit(mean + np.sqrt(count) * corners @ root, [learner.model.inputs]))


@inner
def arrange_rows(courses: Courses, rule: Rule, epoch: int) -> None:
    if rule.shuffle and rule.batch < courses.orders.shape[1]:
        for course in range(len(courses.seeds)):
            shuffle_rows(courses.orders[course], courses.seeds[course], epoch)


@inner
def present(courses: Courses, columns: Floats, position: int, rows: Floats) -> None:
    """Write the inputs or targets of the examples from this position on into the first rows of a worksheet."""
    if len(columns) == 1:
        lanes = in_lanes(rows)
        for k in range(lanes.shape[1]):
            row = courses.orders[0, position + k]
            for i in range(columns.shape[2]):
                lanes[i, k] = in_each(columns[0, row, i])
        return
    for k in range(rows.shape[1] // RUNS):
        for run in range(RUNS):
            course = courses.taken[run]
            row = courses.orders[course, position + k]
            for i in range(columns.shape[2]):
                rows[i, k * RUNS + run] = columns[course, row, i]
