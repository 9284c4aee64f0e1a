"""Finding the frame at which a run diverges, without measuring its loss at every frame.

A layer's sums are at most as long as its weights times its inputs (Cauchy and Schwarz). That bounds the loss for the
price of a sum of squares, and only a run whose bound reaches its ceiling is measured.
"""

from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import inner, pasted
from engine.compiled.lanes import as_matrix, where
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.network.layout import Layers, Worksheet
from engine.network.passes import Examples, Network, measure
from engine.network.penalties import Penalty, total_cost
from engine.sweeps.abreast.courses import Courses
from engine.sweeps.abreast.instructions import RUNS, Runs, in_each, in_lanes

NEAR_OVERFLOW = 1e250  # Past this, a validation row's loss may be infinite while the training rows' is not.
REACH, SLACK, CEILING, STRENGTH, RETIRED, BOUND = range(6)


class Watch(NamedTuple):
    frames: Integers  # those still to come
    limits: Floats  # a column for each run, and the rows REACH to BOUND. STRENGTH is the sum of its penalties.
    alarms: Integers  # the step of each run's alarm, or 0
    vectors: Floats  # a row for each run: its state at the alarm
    rows: Integers  # all of them, in order
    sheet: Worksheet  # for one run
    sums: Floats


def reach_and_slack(learner: NetworkDescent) -> tuple[float, float]:
    """The largest ‖x‖², and how far any of the losses can exceed ‖z‖² of the output layer."""
    data, outputs = learner.data, learner.model.outputs
    inputs, targets = (np.concatenate(parts) for parts in zip(data.training, data.validation, strict=True))
    reach, aim = (np.einsum("ij,ij->i", rows, rows).max() for rows in (inputs, targets))
    return reach, aim + outputs * (outputs + learner.model.network.margin + 2)


@inner
def loss_bound(layers: Layers, weights: Runs, reach: Any, slack: Any, strength: Any) -> Any:
    """`reach` bounds the squared length of each layer's input in turn. A weight that is not finite gives NaN."""
    sums = all_squares = in_each(0.0)
    for layer in layers:
        squares, own = in_each(0.0), weights[layer.first_weight :]
        for k in range(layer.units * layer.inputs + layer.biases):
            squares += own[k] * own[k]
        all_squares += squares
        sums = squares * (reach + 1.0)
        if layer.activation == Activation.tanh or layer.activation == Activation.sigmoid:
            reach = 0.0 * sums + layer.units
        else:
            reach = 2.0 * (sums + layer.units)  # |f(z)| ≤ |z| + 1
    return sums + slack + strength * (all_squares + len(weights))


@pasted
def look(
    network: Network, courses: Courses, penalties: Floats, step: int, states: Floats, weights: Runs, watch: Watch
) -> bool:
    """Raise an alarm for each run that is above its ceiling. Returns whether any run is left without one."""
    limits = in_lanes(watch.limits)[:, 0]
    bounds = loss_bound(network.layers, weights, limits[REACH], limits[SLACK], limits[STRENGTH])
    if where(bounds < limits[CEILING], 1.0, limits[RETIRED]) == 1.0:
        return True
    limits[BOUND] = bounds
    for run in range(RUNS):
        bound, ceiling = watch.limits[BOUND, run], watch.limits[CEILING, run]
        if not (watch.limits[RETIRED, run] or bound < ceiling):
            vector, source = watch.vectors[run], courses.sources[run]
            for k in range(len(vector)):
                vector[k] = states[k, run]
            examples, watch.sums[0, 0] = Examples(courses.inputs[source], courses.targets[source]), 0.0
            measure(network, examples, watch.rows, as_matrix(vector, 1, len(weights)), watch.sheet, watch.sums)
            cost = total_cost(Penalty(penalties[0, run], penalties[1, run], penalties[2, run]), network.layers, vector)
            if not (watch.sums[0, 0] / len(watch.rows) + cost <= ceiling and bound < NEAR_OVERFLOW):
                watch.alarms[run], watch.limits[RETIRED, run] = step, 1.0
    return not limits[RETIRED] == 1.0  # noqa: SIM201  (lanes have no !=)
