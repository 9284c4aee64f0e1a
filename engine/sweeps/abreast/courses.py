"""The examples of a team's runs, and the order in which each run takes them."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, pasted
from engine.compiled.lanes import as_matrix
from engine.data.scaling import column_means
from engine.learners.on_network import NetworkDescent
from engine.network.layout import Worksheet
from engine.network.passes import Examples, fetch
from engine.optimizers.update import Rule
from engine.randomness import shuffle_rows
from engine.sweeps.abreast.instructions import RUNS, Runs, in_each, in_lanes
from engine.sweeps.abreast.member import Member, stand_ins


class Courses(NamedTuple):
    """A source is a set of examples, and a course an order in which to take them. Runs share them where they can."""

    inputs: Floats  # by source, then a row per example
    targets: Floats
    seeds: Integers  # by course
    orders: Integers  # by course: the rows, in this epoch
    sources: Integers  # by run
    taken: Integers  # by run: its course


def courses_of(members: Sequence[Member]) -> Courses:
    """Spare lanes repeat the last run."""
    members = [*members, *[members[-1]] * (RUNS - len(members))]
    learners, rule = dict.fromkeys(member.learner for member in members), members[0].rule
    contents = {learner: b"".join(part.tobytes() for part in learner.data.training) for learner in learners}
    holders = {content: learner for learner, content in contents.items()}
    inputs, targets = (np.array(part, order="C") for part in zip(*map(_examples, holders.values()), strict=True))
    places = {content: place for place, content in enumerate(holders)}
    sources = np.array([places[contents[member.learner]] for member in members])
    shuffled = rule.shuffle and rule.batch < members[0].learner.rows
    seeds, taken = np.unique([member.rule.seed * shuffled for member in members], return_inverse=True)
    return Courses(inputs, targets, seeds, np.tile(np.arange(inputs.shape[1]), (len(seeds), 1)), sources, taken)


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
def present(courses: Courses, position: int, sheet: Worksheet) -> None:
    """Write each run's examples from this position on into the worksheet."""
    sources, count = courses.inputs.shape[:2]
    if sources == len(courses.orders) == 1:
        give_to_all(courses.inputs[0], courses.orders[0, position:], in_lanes(sheet.activities))
        give_to_all(courses.targets[0], courses.orders[0, position:], in_lanes(sheet.targets))
        return
    for run in range(RUNS):
        first, order = courses.sources[run] * count, courses.orders[courses.taken[run]]
        for k in range(len(sheet.rows) // RUNS):
            sheet.rows[k * RUNS + run] = first + order[position + k]
    fetch(Examples(end_to_end(courses.inputs), end_to_end(courses.targets)), sheet)


@inner
def give_to_all(table: Floats, order: Integers, lanes: Runs) -> None:
    for k in range(lanes.shape[1]):
        for i in range(table.shape[1]):
            lanes[i, k] = in_each(table[order[k], i])


@pasted
def end_to_end(tables: Floats) -> Floats:
    return as_matrix(tables, len(tables) * tables.shape[1], tables.shape[2])
