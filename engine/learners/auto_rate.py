"""The learning rate "auto": try a ladder of rates from the run's own start, and keep the one that ends lowest.

A large rate arrives sooner, but with small batches it keeps jittering around the optimum, so the best one depends on
how long the run is. For a linear neuron the ladder starts at half the stability limit, so every rung is stable.
"""

import numpy as np

from engine.learners.descent import Descent
from engine.spec.training import Optimizer

TRIAL_EFFORT = 15e6  # nanoseconds for all trials together
FEWEST_STEPS = 20
MOST_EFFORT = 2e9  # past this, the caller would be kept waiting
JITTER = 0.005  # the share of the optimum's loss that a run of default length may lose to small batches


def choose_rate(learner: Descent) -> float:
    top = _half_the_limit(learner)
    if top and all(phase.rule.batch == learner.rows for phase in learner.phases):
        return _rounded(top)
    ladder = [_rounded(top / 2**rung) for rung in range(12)] if top else _network_ladder(learner)
    steps = min(learner.last_step, max(FEWEST_STEPS, int(TRIAL_EFFORT / len(ladder) / learner.step_effort)))
    if steps == 0 or len(ladder) * (steps * learner.step_effort + learner.observe_effort) > MOST_EFFORT:
        return ladder[0 if top else len(ladder) // 2]
    best = int(np.argmin([_value_after(learner, rate, steps) for rate in ladder]))
    if steps == learner.last_step:
        return ladder[best]
    if top:  # The run is longer than the trials, so take the calmest rate that still arrives.
        return _rounded(min(top, _time_to_arrive(learner) / learner.last_step))
    # A network's surface sharpens as it learns, so a trial that was cut short is no promise: go down a rung.
    return ladder[min(best + 1, len(ladder) - 1)]


def steps_to_arrive(learner: Descent) -> int:
    """How long a linear neuron needs at a rate with little jitter, within reason. Zero for other models."""
    quadratic, top, batch = learner.objective_at(0).quadratic, _half_the_limit(learner), learner.phases[0].rule.batch
    if not quadratic or not top:
        return 0
    # Batches of b examples leave an excess loss of about rate × trace(H) / 2b, relative to the optimum's.
    calm = top if batch == learner.rows else min(top, 2 * JITTER * batch / quadratic.eigenvalues.sum())
    return int(float(f"{min(_time_to_arrive(learner) / calm, MOST_EFFORT / 10 / learner.step_effort):.1g}"))


def _time_to_arrive(learner: Descent) -> float:
    """Rate × steps until the excess loss is a thousandth of the optimum's. It falls at least as exp(−2 λmin time)."""
    objective = learner.objective_at(0)
    assert objective.quadratic
    first, lowest = objective.values(np.array([learner.first_weights, objective.quadratic.optimum]))
    shallowest = objective.quadratic.eigenvalues.min(initial=1e50, where=objective.quadratic.eigenvalues > 0)
    return float(np.log(1000 * np.fmax(1, np.fmin(first / lowest, 1e12))) / (2 * shallowest))


def _half_the_limit(learner: Descent) -> float | None:
    """Of the least stable phase. None unless the surface is a quadratic throughout."""
    methods = {(phase.rule.penalty, phase.rule.batch) for phase in learner.phases}
    quadratics = [(learner.objectives[penalty].quadratic, batch) for penalty, batch in methods]
    limits = [quadratic.stable_rate(batch) for quadratic, batch in quadratics if quadratic]
    return min(*limits, 1e50) / 2 if len(limits) == len(methods) else None


def _network_ladder(learner: Descent) -> list[float]:
    lowest = 0.03 / (1 + np.mean(np.sum(learner.data.training.inputs**2, axis=1)))
    return [float(f"{rate:.1g}") for rate in np.geomspace(1, lowest, int(min(24, 1 - 2 * np.log10(lowest))))]


def _rounded(rate: float) -> float:
    return float(f"{rate:.3g}")


def _value_after(learner: Descent, rate: float, steps: int) -> float:
    spec = learner.spec.model_copy(update={"optimizer": Optimizer(learning_rate=rate)})
    trial = Descent(spec, learner.data, learner.model, learner.first_weights)
    value = trial.objective_at(steps).values(trial.replay(0, trial.first_weights, np.array([steps])))[0]
    return float(value) if np.isfinite(value) else np.inf
