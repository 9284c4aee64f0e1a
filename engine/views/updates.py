"""The update that follows a step: its numbers, and the forces that make it."""

import numpy as np

from engine.arrays import Floats
from engine.averaging.posterior import PosteriorDescent
from engine.geometry.curvature import WHOLE_UP_TO
from engine.geometry.slices import parabola
from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.randomness import Stream, generator
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus

MOST_LIT = 64
CLOUD, CLOUD_EFFORT = 32, 20e6  # gradients, and the nanoseconds that they may take


def next_update(recording: Recording, opened: OpenStep, _: Focus) -> View | None:
    """All that is needed to redo it by hand. For small models only, and not for a sampler's moves."""
    learner, weights = recording.descent, opened.weights
    is_sampling = isinstance(learner, PosteriorDescent) and opened.step >= learner.chain.first_step
    if learner.size > WHOLE_UP_TO or is_sampling:
        return None
    objective, batch = learner.objective_at(opened.step), learner.batch_at(opened.step)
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
    objective, after = learner.objective_at(step), learner.update_at(step, opened.vector)
    change, memory = after[: learner.size] - weights, learner.memory_of(after)
    batch_gradient = learner.batch_gradient(step, weights)
    velocity = next((memory[name] for name in ("v", "m") if name in memory), None)
    pull = batch_gradient if velocity is None else velocity
    batch = learner.phase_at(step).rule.batch
    return {
        "pair": pair,
        "gradient": objective.gradient(weights)[pair],
        "batch_gradient": batch_gradient[pair],
        "velocity": None if velocity is None else velocity[pair],
        "change": change[pair],
        # What each weight's own pull was in effect multiplied by.
        "rates": abs(change / pull)[pair] if learner.optimizer.scales_each_weight else None,
        "singles": _cloud(learner, opened, 1)[:, pair],
        "batches": _cloud(learner, opened, batch)[:, pair] if 1 < batch < learner.rows else [],
    }


def _cloud(learner: Descent, opened: OpenStep, batch: int) -> Floats:
    """Gradients on random batches of this size. They are the same at every step, so the cloud moves smoothly."""
    objective, random = learner.objective_at(opened.step), generator(0, Stream.DIRECTIONS)
    if not isinstance(learner, NetworkDescent):
        noise = learner.phase_at(opened.step).rule.noise
        return objective.gradient(opened.weights) + noise * random.standard_normal(
            (CLOUD if noise else 0, learner.size)
        )
    count = int(np.clip(CLOUD_EFFORT / learner.gradient_effort(batch), 4, CLOUD))
    if batch == 1:
        batches = list(random.choice(learner.rows, (min(count, learner.rows), 1), replace=False))
    else:
        batches = [random.choice(learner.rows, batch, replace=False) for _ in range(count)]
    return np.array([objective.gradient(opened.weights, rows) for rows in batches])
