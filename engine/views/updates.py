"""The update that follows a step: its numbers, and the forces that make it."""

from functools import lru_cache

import numpy as np

from engine.allowance import spend
from engine.arrays import Floats, Integers
from engine.averaging.posterior import PosteriorDescent
from engine.geometry.curvature import WHOLE_UP_TO
from engine.geometry.slices import parabola
from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.network import passes, penalties
from engine.randomness import Stream, generator
from engine.recording import OpenStep, Recording
from engine.replaying import update_effort
from engine.views import View, costs
from engine.views.focus import Focus

MOST_LIT = 64
FEWEST_IN_CLOUD, CLOUD, CLOUD_EFFORT = 4, 32, 20e6  # gradients, and the nanoseconds that they may take


def _pay(learner: Descent, step: int, gradients: float) -> None:
    spend(update_effort(learner, step) + gradients, "show", "the next update and its gradients")


def next_update(recording: Recording, opened: OpenStep, _: Focus) -> View | None:
    """All that is needed to redo it by hand. For small models only, and not for a sampler's moves."""
    learner, weights = recording.descent, opened.weights
    is_sampling = isinstance(learner, PosteriorDescent) and opened.step >= learner.chain.first_step
    if learner.size > WHOLE_UP_TO or is_sampling:
        return None
    objective, batch = learner.objective_at(opened.step), learner.batch_at(opened.step)
    _pay(learner, opened.step, 3 * costs.gradient_effort(objective) + 2 * costs.product_effort(objective))
    after = learner.update_at(opened.step, opened.vector)
    change = after[: learner.size] - weights
    slope, curvature = parabola(objective, weights, change)
    view = {
        "rate": learner.rate_at(opened.step),
        "batch": len(batch),
        "gradient": objective.gradient(weights),
        "batch_gradient": learner.batch_gradient(opened.step, weights),
        "memory": {"before": learner.memory_of(opened.vector), "after": learner.memory_of(after)},
        "change": change,
        "cut": {"slope": slope, "curvature": curvature},
    }
    if not isinstance(learner, NetworkDescent):
        return view
    examples, lit, top = learner.data.training, batch[:MOST_LIT], learner.model.output_rows
    sheet = learner.model.trace(examples, weights, lit, learner.dropout_at(opened.step))
    return {
        **view,
        "rows": learner.data.training_rows[lit],
        "inputs": examples.inputs[lit],
        "targets": examples.targets[lit, 0],
        "outputs": sheet.activities[top][0],
        "slopes": sheet.slopes[top][0],
    }


def forces(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """Two weights' parts of the gradient, the velocity and the step, and of other gradients that chance could bring."""
    learner, step, weights = recording.descent, opened.step, opened.weights
    pair = np.minimum(focus.pair, learner.size - 1)
    objective, batch = learner.objective_at(step), learner.phase_at(step).rule.batch
    on_batches = (1 + FEWEST_IN_CLOUD * (batch < learner.rows)) * learner.gradient_effort(batch)
    _pay(learner, step, costs.gradient_effort(objective) + on_batches)
    after = learner.update_at(step, opened.vector)
    change, memory = after[: learner.size] - weights, learner.memory_of(after)
    batch_gradient = learner.batch_gradient(step, weights)
    velocity = next((memory[name] for name in ("v", "m") if name in memory), None)
    pull = batch_gradient if velocity is None else velocity
    return {
        "pair": pair,
        "gradient": objective.gradient(weights)[pair],
        "batch_gradient": batch_gradient[pair],
        "velocity": None if velocity is None else velocity[pair],
        "change": change[pair],
        # What each weight's own pull was in effect multiplied by.
        "rates": abs(change / pull)[pair] if learner.optimizer.scales_each_weight else None,
        "singles": _cloud(learner, opened, 1, pair),
        "batches": _cloud(learner, opened, batch, pair) if 1 < batch < learner.rows else [],
    }


def _cloud(learner: Descent, opened: OpenStep, batch: int, pair: Integers) -> Floats:
    """Gradients on random batches of this size. They are the same at every step, so the cloud moves smoothly."""
    if not isinstance(learner, NetworkDescent):
        noise = learner.phase_at(opened.step).rule.noise
        draws = generator(0, Stream.DIRECTIONS).standard_normal((CLOUD if noise else 0, learner.size))
        return (learner.objective_at(opened.step).gradient(opened.weights) + noise * draws)[:, pair]
    count = int(np.clip(CLOUD_EFFORT / learner.gradient_effort(batch), FEWEST_IN_CLOUD, CLOUD))
    model, examples, weights = learner.model, learner.data.training, opened.weights
    sheet, cloud = model.worksheet(batch), []
    for rows in _random_batches(learner.rows, batch, count):
        gradients = np.zeros((2, model.size))
        passes.batch_gradient(model.network, examples, rows, weights, sheet, gradients)
        cloud.append(gradients[0, pair])
    return np.array(cloud) + penalties.slope(
        learner.objective_at(opened.step).penalty, (weights * model.penalised)[pair]
    )


@lru_cache(4)
def _random_batches(rows: int, batch: int, count: int) -> list[Integers]:
    random = generator(0, Stream.DIRECTIONS)
    if batch == 1:
        return list(random.choice(rows, (min(count, rows), 1), replace=False))
    return [random.choice(rows, batch, replace=False) for _ in range(count)]
