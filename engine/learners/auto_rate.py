"""The learning rate "auto": try a ladder of rates from the run's own start, and keep the one that ends lowest.

A large rate arrives sooner, but with small batches it keeps jittering around the optimum, so the best one depends on
how long the run is. For a linear neuron the ladder starts at half the stability limit, so every rung is stable.
"""

from hashlib import sha256
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.optimizers.catalog import Method
from engine.spec.data import BuiltinData
from engine.spec.run import at_rate

TRIAL_EFFORT = 15e6  # nanoseconds for all trials together
FEWEST_STEPS = 20
MOST_EFFORT = 2e9  # past this, the caller would be kept waiting
JITTER = 0.005  # the share of the optimum's loss that a run of default length may lose to small batches


def choose_rate(learner: Descent) -> float:
    """On built-in data the spec alone decides, so a class that runs one spec shares one set of trials."""
    return (_remembered if isinstance(getattr(learner.spec, "data", None), BuiltinData) else _by_trial)(learner)


def _digest(learner: Descent) -> bytes:
    return sha256(learner.spec.model_dump_json(exclude={"title"}).encode()).digest()


@cached(LRUCache(1024), _digest, Lock())
def _remembered(learner: Descent) -> float:
    return _by_trial(learner)


def _by_trial(learner: Descent) -> float:
    if learner.optimizer.rate == "start":
        return 1.0
    top = _half_the_limit(learner)
    if top and all(phase.rule.batch == learner.rows for phase in learner.phases):
        return _rounded(top)
    ladder = [_rounded(top / 2**rung) for rung in range(12)] if top else _ladder(learner)
    steps = min(learner.last_step, max(FEWEST_STEPS, int(TRIAL_EFFORT / len(ladder) / learner.step_effort)))
    if steps == 0 or len(ladder) * (steps * learner.step_effort + learner.observe_effort) > MOST_EFFORT:
        return ladder[0 if top else len(ladder) // 2]
    values = [_value_after(learner, rate, steps) for rate in ladder]
    best = int(np.argmin(values)) if np.isfinite(values).any() else len(ladder) - 1
    if steps == learner.last_step:
        return ladder[best]
    if top and _is_solved(learner):  # The run is longer than the trials, so take the calmest rate that still arrives.
        return _rounded(min(top, _time_to_arrive(learner) / learner.last_step))
    # A network's surface sharpens as it learns, so a trial that was cut short is no promise: go down a rung.
    return ladder[min(best + 1, len(ladder) - 1)]


def steps_to_arrive(learner: Descent) -> int:
    """How long a linear neuron needs at a rate with little jitter, within reason. Zero if that is not known."""
    quadratic, top, batch = learner.objective_at(0).quadratic, _half_the_limit(learner), learner.phases[0].rule.batch
    if not quadratic or not top or not _is_solved(learner):
        return 0
    # Batches of b examples leave an excess loss of about rate × trace(H) / 2b, relative to the optimum's.
    calm = top if batch == learner.rows else min(top, float(2 * JITTER * batch / quadratic.eigenvalues.sum()))
    return int(float(f"{min(_time_to_arrive(learner) / calm, MOST_EFFORT / 10 / learner.step_effort):.1g}"))


def _is_solved(learner: Descent) -> bool:
    quadratic = learner.objective_at(0).quadratic
    return bool(quadratic and not quadratic.is_dear)


def _time_to_arrive(learner: Descent) -> float:
    """Rate × steps until the excess loss is a thousandth of the optimum's. It falls at least as exp(−2 λmin time)."""
    objective = learner.objective_at(0)
    assert objective.quadratic
    first, lowest = objective.values(np.array([learner.first_weights, objective.quadratic.optimum]))
    shallowest = objective.quadratic.eigenvalues.min(initial=1e50, where=objective.quadratic.eigenvalues > 0)
    return float(np.log(1000 * np.fmax(1, np.fmin(first / lowest, 1e12))) / (2 * shallowest))


def _half_the_limit(learner: Descent) -> float | None:
    """Of the least stable phase. None unless this is plain descent on a linear layer's quadratic throughout."""
    if (
        not isinstance(learner, NetworkDescent)
        or learner.method != Method.sgd
        or learner.spec.optimizer.schedule.name != "constant"
    ):
        return None
    methods = {(phase.rule.penalty, phase.rule.batch) for phase in learner.phases}
    quadratics = [(learner.objectives[penalty].quadratic, batch) for penalty, batch in methods]
    limits = [quadratic.stable_rate(batch) for quadratic, batch in quadratics if quadratic]
    return min(*limits, 1e50) / 2 if len(limits) == len(methods) else None


def _ladder(learner: Descent) -> list[float]:
    """About two rungs to a power of ten, and none above a known limit."""
    limit = learner.stable_rate(0)
    if learner.optimizer.rate == "length":
        highest = max(1, float(abs(learner.first_weights).max()) / 4)
        lowest = 1e-4
    elif limit and limit < np.inf:
        highest, lowest = 0.9 * limit, 1e-4 * limit
    elif isinstance(learner, NetworkDescent):
        calm = 1 if learner.method == Method.sgd else 0.1
        highest, lowest = 1, 0.03 * calm / (1 + float(np.mean(np.sum(learner.data.training.inputs**2, axis=1))))
    else:
        highest, lowest = (
            1,
            1e-3 / np.fmax(1, np.fmin(learner.objective_at(0).steepest_slope(learner.first_weights), 1e50)),
        )
    rungs = np.geomspace(highest, lowest, int(min(24, 1 + 2 * np.log10(highest / lowest))))
    return [float(f"{rate:.{2 if limit else 1}g}") for rate in rungs]


def _rounded(rate: float) -> float:
    return float(f"{rate:.3g}")


def _value_after(learner: Descent, rate: float, steps: int) -> float:
    trial = learner.with_spec(at_rate(learner.spec, rate))
    objective, end = trial.objective_at(steps), trial.replay(0, trial.start().vector, np.array([steps]))
    value = objective.values(end[:, : trial.size].copy())[0]
    return float(value) if abs(objective.scale * value) <= learner.ceiling else np.inf
