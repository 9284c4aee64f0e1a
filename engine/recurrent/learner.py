"""Descent on a recurrent net."""

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.learners.on_gradient import GradientDescent
from engine.recurrent.model import SequenceModel
from engine.spec.run import DescentSpec


class RecurrentDescent(GradientDescent[SequenceModel]):
    def __init__(self, spec: DescentSpec, model: SequenceModel, rows: int, start: Floats) -> None:
        super().__init__(spec, model, rows, start)
        self.observe_effort += model.forward_effort(len(model.measured["validation"].inputs)) + self.step_effort
        self.picture_effort = model.gradient_effort(16)
        self.nbytes += 2 * (model.training.inputs.nbytes + model.held_out.inputs.nbytes)

    @property
    def work_per_example(self) -> float:
        net = self.model.net
        return self.model.length * (net.units + 32) * (net.sums + net.outputs)  # The 32 stands for the activations.

    def _metrics(self, weights: Floats) -> dict[str, float]:
        metrics = {}
        for part, sequences in self.model.measured.items():
            metrics[f"{part}_loss"], metrics[f"{part}_accuracy"] = self.model.measure(weights, sequences)
        return metrics

    def _measure(self, steps: Integers, weights: Floats) -> Arrays:
        """`gradient_norm` is that of the next update's batch, before clipping."""
        gradients = (self.model.gradient(w, self.batch_at(step)) for step, w in zip(steps, weights, strict=True))
        norms = np.array([np.linalg.norm(gradient) for gradient in gradients])
        return {**super()._measure(steps, weights), "gradient_norm": np.fmin(norms, np.finfo(np.float64).max)}
