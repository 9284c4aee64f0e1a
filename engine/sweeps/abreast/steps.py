"""The step loop of `learners/steps.py`, for runs side by side."""

from typing import NamedTuple

import engine.sweeps.abreast.products  # noqa: F401  (gives the products their bodies for lanes)
from engine.arrays import Floats
from engine.compiled.jit import inner, kernel, pasted
from engine.compiled.lanes import as_matrix
from engine.network import penalties
from engine.network.layout import Worksheet
from engine.network.passes import Network, backward, compare, forward
from engine.network.penalties import Penalty
from engine.optimizers.catalog import Tuning
from engine.optimizers.rules import follow_rule
from engine.optimizers.schedules import share_of_rate
from engine.optimizers.update import Rule
from engine.sweeps.abreast.courses import Courses, arrange_rows, present
from engine.sweeps.abreast.instructions import RUNS, Runs, in_each, in_lanes
from engine.sweeps.abreast.watch import Watch, look

OWN_TUNING = ("momentum", "alpha", "eps", "weight_decay", "grow", "shrink")


class Settings(NamedTuple):
    """Each array has a column for each run."""

    shared: Rule  # for all that the others leave out
    rates: Floats
    tunings: Floats  # a row for each of OWN_TUNING
    penalties: Floats


class Desk(NamedTuple):
    """A worksheet's columns go through the runs for one example, and then for the next."""

    several: Worksheet  # for a part of a batch that stays in the processor's cache
    single: Worksheet
    gradients: Floats


@inner
def tuning_of(own: Runs, shared: Tuning) -> Tuning:
    return Tuning(own[0], own[1], shared.beta1, shared.beta2, own[2], own[3], own[4], own[5], 0.0, 0.0)


@pasted
def batch_gradient(network: Network, courses: Courses, start: int, end: int, weights: Runs, desk: Desk) -> None:
    """Put the gradient of the mean loss on these positions of the epoch into the first row of the gradients."""
    gradient, part = in_lanes(desk.gradients)[0], in_lanes(desk.gradients)[1]
    position, share = start, in_each(1 / (end - start))
    while position < end:
        sheet = desk.several if (end - position) * RUNS >= len(desk.several.rows) else desk.single
        shares = in_lanes(sheet.shares)[0]
        for k in range(len(shares)):
            shares[k] = share
        present(courses, position, sheet)
        forward(network.layers, weights, sheet, True)
        compare(network, sheet)
        backward(network.layers, weights, sheet, part if position > start else gradient)
        if position > start:
            for k in range(len(gradient)):
                gradient[k] += part[k]
        position += len(shares)


@kernel
def descend(
    network: Network,
    courses: Courses,
    settings: Settings,
    step: int,
    last: int,
    states: Floats,
    desk: Desk,
    watch: Watch,
) -> int:
    """Go on from `step` to `last`, or until every run has raised an alarm. Returns the step that it got to.

    `states` has a column for each run: its weights, and then its optimizer's memory.
    """
    rule, rate, strengths = settings.shared, in_lanes(settings.rates)[0, 0], in_lanes(settings.penalties)[:, 0]
    tuning = tuning_of(in_lanes(settings.tunings)[:, 0], rule.tuning)
    penalty = Penalty(strengths[0], strengths[1], strengths[2])
    state, gradient = in_lanes(as_matrix(states, 1, states.size))[0], in_lanes(desk.gradients)[0]
    weights, memory, rows = state[: len(gradient)], state[len(gradient) :], courses.orders.shape[1]
    epoch, batches = divmod(step, -(-rows // rule.batch))
    position, frame = batches * rule.batch, 0
    arrange_rows(courses, rule, epoch)
    while step < last:
        end, share = min(rows, position + rule.batch), share_of_rate(rule.timetable, step)
        batch_gradient(network, courses, position, end, weights, desk)
        penalties.add_slopes(penalty, network.layers, weights, gradient)
        follow_rule(rule.method, tuning, rate, share, step, weights, gradient, memory)
        penalties.shrink(share * rate * penalty.l1, network.layers, weights)
        step, position = step + 1, end
        if position == rows:
            epoch, position = epoch + 1, 0
            arrange_rows(courses, rule, epoch)
        if step == watch.frames[frame]:
            frame += 1
            if not look(network, courses, settings.penalties, step, states, weights, watch):
                break
    return step
