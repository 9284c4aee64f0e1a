"""Causes inside a network: units that are copies, flat or switched off, and error signals that fade on the way back."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.diagnosis.case import FEWEST_STEPS
from engine.diagnosis.network_case import NetworkCase
from engine.diagnosis.suspicion import FULL_BATCH, STANDARDIZED, Remedy, Suspicion, at_rate, number
from engine.network.activations import RECTIFYING, SATURATING, Activation
from engine.network.layout import parameters, rows_of
from engine.optimizers.catalog import Method
from engine.views.history import FLAT

MANY_FLAT, MANY_DEAD, NEARLY_ALL = 0.6, 0.3, 0.9  # shares of a layer
FADED = 0.02  # of the output's error signal


@dataclass(frozen=True)
class Units:
    """A number for each layer, at one set of weights."""

    flat: Floats  # the share of its slopes, over units and examples, that are nearly zero
    dead: Floats  # the share of its units that are off for every example
    signal: Floats  # the typical size of δ

    @staticmethod
    def at(case: NetworkCase, weights: Floats) -> Units:
        model = case.model
        sheet, measures = model.trace(case.sample, weights, np.arange(len(case.sample.inputs))), []
        for layer in model.layers:
            own = rows_of(layer)[1]
            flat = np.mean(sheet.slopes[own] < FLAT * SATURATING.get(layer.activation, -np.inf))
            dead = np.mean((sheet.sums[own] <= 0).all(axis=1)) if layer.activation in RECTIFYING else 0.0
            measures.append((flat, dead, np.sqrt(np.mean(np.sum(sheet.deltas[own] ** 2, axis=0)))))
        flat, dead, signal = np.array(measures).T
        if case.spec.loss == "cross_entropy":  # The output's slope cancels out of its δ.
            flat[-1] = 0
        elif case.spec.model.output == "softmax":
            flat[-1] = np.mean(sheet.activities[model.output_rows].max(axis=0) > 1 - FLAT / 4)
        return Units(flat, dead, signal)


def unit_suspicions(case: NetworkCase) -> list[Suspicion | None]:
    copies = symmetric_start(case)
    if not case.short_of_goal or case.diverged or not (case.had_time or case.steps >= FEWEST_STEPS):
        return [copies]
    first, last = Units.at(case, case.start), Units.at(case, case.end)
    if copies and not case.start.any():  # With all weights at zero, no unit is on and no signal passes.
        return [copies]
    return [copies, saturated(case, first, last), dead_units(case, first, last), vanishing_gradient(case, first, last)]


def _activations(case: NetworkCase) -> list[Activation]:
    return [Activation(layer.activation) for layer in case.model.layers[:-1]]


def _fresh_start(case: NetworkCase, title: str) -> Remedy:
    init = "he" if RECTIFYING.intersection(_activations(case)) else "xavier"
    return Remedy(title, {"model.weights": None, "model.init": init, "model.init_scale": 1})


def _calmer(case: NetworkCase) -> Remedy:
    """For units that the run's own steps have ruined."""
    return FULL_BATCH if case.learner.optimizer.rate == "start" else at_rate(min(case.rate / 5, case.usual_rate))


def _swapped(case: NetworkCase, old: set[Activation], new: str) -> Remedy:
    names = [new if each in old else each.name for each in _activations(case)]
    return Remedy(f"{new.replace('_', ' ')} units", {"model.activation": names if len(set(names)) > 1 else names[0]})


def _layer_name(case: NetworkCase, depth: int) -> str:
    number = depth + 1 - bool(case.spec.model.convolution)
    return "the output" if depth == len(case.hidden) else f"hidden layer {number}" if number else "the convolution"


def _distinct(case: NetworkCase, weights: Floats, depth: int) -> int:
    """How many different units a layer has, going by their incoming weights."""
    W, b = parameters(case.model.layers[depth], weights)
    incoming = np.column_stack([W, b]) if len(b) else W
    return len({row.tobytes() for row in np.round(incoming / (abs(incoming).max() or 1), 9) + 0.0})


def symmetric_start(case: NetworkCase) -> Suspicion | None:
    for depth, units in enumerate(case.hidden):
        distinct = _distinct(case, case.start, depth)
        if 2 * distinct > units:
            continue
        # Different outgoing weights, or an optimizer's noise, can still pull the copies apart.
        stayed = _distinct(case, case.end, depth) <= distinct
        alike = np.ptp(parameters(case.model.layers[depth + 1], case.start)[0], axis=1).max() == 0
        noisy = case.learner.method >= Method.perturb_weight or case.spec.model.dropout
        if not stayed or (case.steps < FEWEST_STEPS and (noisy or not alike)):
            continue
        copied = "one unit" if distinct == 1 else f"{distinct} units"
        message = (
            f"The {units} units of {_layer_name(case, depth)} start as exact copies of {copied}. "
            f"Copies get the same gradient, so they stay copies, and the layer can do no more than {copied}."
        )
        fresh = _fresh_start(case, "random start")
        return Suspicion(
            "symmetric_start", message, [fresh, fresh.plus(at_rate(case.usual_rate))], exact=True, proven=True
        )
    return None


def saturated(case: NetworkCase, first: Units, last: Units) -> Suspicion | None:
    depth = int(np.argmax(first.flat + last.flat))
    from_start = first.flat[depth] >= MANY_FLAT
    if last.flat[depth] < (MANY_FLAT if from_start else NEARLY_ALL):
        return None
    message = (
        f"In {_layer_name(case, depth)}, {last.flat[depth]:.0%} of the slopes are below a tenth of the steepest "
        f"({first.flat[depth]:.0%} at the start), so little gradient passes through."
    )
    smaller = _fresh_start(case, "smaller start")
    remedies = [smaller, smaller.plus(at_rate(case.usual_rate))] if from_start else [_calmer(case)]
    if from_start and depth == 0 and case.spec.data.scale in ("none", "center"):
        remedies.insert(int(np.mean(case.sample.inputs**2) < 100), STANDARDIZED.plus(smaller))
    if Activation.sign in _activations(case):
        remedies.insert(0, _swapped(case, {Activation.sign}, "tanh"))
    if from_start and Activation.sigmoid in _activations(case):
        remedies.insert(1, smaller.plus(_swapped(case, {Activation.sigmoid}, "tanh")))
    if depth == len(case.hidden) and case.data.table.classes and case.spec.model.output != "tanh":
        remedies.insert(0, Remedy("cross-entropy", {"loss": "cross_entropy"}))
    return Suspicion("saturated", message, remedies, proven=case.stuck and last.flat[depth] >= NEARLY_ALL)


def dead_units(case: NetworkCase, first: Units, last: Units) -> Suspicion | None:
    depth = int(np.argmax(last.dead))
    if last.dead[depth] < MANY_DEAD:
        return None
    units, rows = case.hidden[depth] * case.model.layers[depth].positions, len(case.sample.inputs)
    message = (
        f"In {_layer_name(case, depth)}, {round(last.dead[depth] * units)} of {units} units are off for all {rows:,} "
        f"examples measured ({round(first.dead[depth] * units)} at the start), so they hardly learn."
    )
    fresh, calmer = _fresh_start(case, "fresh start"), _calmer(case)
    remedies = [fresh, fresh.plus(calmer)] if first.dead[depth] >= MANY_DEAD else [calmer]
    remedies += [_swapped(case, RECTIFYING, "leaky_relu"), _swapped(case, RECTIFYING, "tanh").plus(fresh)]
    proven = case.had_time and bool(
        last.dead[depth] >= (0.5 if case.stuck else NEARLY_ALL) and case.last > 0.3 * case.baseline
    )
    return Suspicion("dead_units", message, remedies, exact=rows == case.learner.rows, proven=proven)


def vanishing_gradient(case: NetworkCase, first: Units, last: Units) -> Suspicion | None:
    before, after = first.signal[0] / first.signal[-1], last.signal[0] / last.signal[-1]
    layers = len(case.hidden)
    if layers < 2 or not (0 < before < FADED and after < 5 * FADED):
        return None
    message = (
        f"On its way back through {layers} hidden layers, the error signal δ shrinks to {number(before, 2)} of its "
        f"size at the start of the run, and to {number(after, 2)} at the end. The first layer hardly learns."
    )
    fresh = _fresh_start(case, "usual start scale")
    remedies = [fresh]
    if Activation.sigmoid in _activations(case):
        steeper = _swapped(case, {Activation.sigmoid}, "tanh")
        remedies = [Remedy(steeper.title, fresh.changes | steeper.changes)]
    remedies.append(remedies[0].plus(at_rate(case.usual_rate)))
    return Suspicion("vanishing_gradient", message, remedies, proven=case.stuck and max(before, after) < FADED / 4)
