"""Descent on any model that can give its gradient on a batch, by the optimizers that need no more than that.

Such a gradient takes far longer than a call from Python, so the loop over the steps is not compiled.
"""

from abc import abstractmethod
from collections.abc import Iterator
from itertools import count
from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.errors import require
from engine.learners.descent import Descent
from engine.learners.steps import arrange_rows
from engine.optimizers.catalog import Method
from engine.spec.run import DescentSpec
from engine.stepping.objective import GradientModel, GradientObjective
from engine.stepping.step import take_step

GRADIENT_OPTIMIZERS = [method.name for method in Method if method < Method.bold_driver]
WAYPOINT_BYTES = 2**23


class GradientDescent[Model: GradientModel](Descent):
    """A subclass gives `_metrics`, and adds to `observe_effort` whatever those cost beyond the model's `loss`."""

    def __init__(self, spec: DescentSpec, model: Model, rows: int, start: Floats) -> None:
        require(
            spec.optimizer.name in GRADIENT_OPTIMIZERS,
            "optimizer.name",
            f"{spec.optimizer.name} needs more than the gradient, so for the kind {spec.kind!r} "
            f"choose one of {', '.join(GRADIENT_OPTIMIZERS)}",
        )
        self.model, self.nbytes = model, WAYPOINT_BYTES
        self._waypoints: dict[tuple[tuple[int, int], int], Floats] = {}  # by a replay's origin, and the step reached
        super().__init__(spec, rows, start)
        penalties = {phase.rule.penalty for phase in self.phases}
        require(not any(penalty.l1 for penalty in penalties), "penalty.l1", f"the kind {spec.kind!r} has no L1")
        self.objectives = {penalty: GradientObjective(model, penalty) for penalty in penalties}
        self.observe_effort = model.effort * (4 if spec.stop.min_gradient else 1)

    @abstractmethod
    def _metrics(self, weights: Floats) -> dict[str, float]:
        """At least `train_loss`, which is the model's `loss`."""

    def with_spec(self, spec: DescentSpec) -> Self:
        return type(self)(spec, self.model, self.rows, self.first_weights)

    def objective_at(self, step: int) -> GradientObjective:
        return self.objectives[self.phase_at(step).rule.penalty]

    def plain_stable_rate(self, step: int) -> None:
        return None

    def gradient_effort(self, batch: int) -> float:
        return self.model.gradient_effort(batch)

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        """Playback asks again and again for a little further on, so go on from where an earlier replay has been."""
        origin, path = (step, hash(vector.tobytes())), []
        visited = {at: there for (start, at), there in self._waypoints.items() if start == origin} | {step: vector}
        for goal in steps.tolist():
            nearest = max(at for at in visited if at <= goal)
            if nearest < goal:
                visited[goal] = super().replay(nearest, visited[nearest], np.array([goal]))[0]
            path.append(visited[goal])
        latest = self._waypoints | {(origin, at): there for at, there in zip(steps.tolist(), path, strict=True)}
        self._waypoints = dict(list(latest.items())[-1 - WAYPOINT_BYTES // (vector.nbytes + 1000) :])
        return np.array(path)

    def _batches(self, step: int) -> Iterator[tuple[Integers, bool]]:
        """The rows of each update after this step, and whether it ends an epoch."""
        phase, order = self.phase_at(step), np.zeros(self.rows, dtype=np.int64)
        batch = phase.rule.batch
        first_epoch, position = divmod(int(phase.seen_after(step)), self.rows) if batch < self.rows else (0, 0)
        for epoch in count(first_epoch):
            arrange_rows(order, phase.rule, epoch)
            for first in range(position if epoch == first_epoch else 0, self.rows, batch):
                yield order[first : first + batch], first + batch >= self.rows

    def _descend(self, step: int, vector: Floats, stops: Integers, path: Floats, watch: Floats) -> int:
        rule, objective, batches = self.phase_at(step).rule, self.objective_at(step), self._batches(step)
        weights, memory = vector[: self.size], vector[self.size :]
        for k, stop in enumerate(stops.tolist()):
            while step < stop:
                batch, ends_epoch = next(batches)
                take_step(rule, step, weights, objective.gradient(weights, batch), memory)
                step += 1
                if ends_epoch and len(watch):
                    if np.linalg.norm(weights - watch) < (self.spec.stop.min_change or 0):
                        return step
                    watch[:] = weights
            path[k] = vector
        return 0

    def _measure(self, steps: Integers, weights: Floats) -> Arrays:
        frames = [
            {**self._metrics(w), "penalty": self.objective_at(step).cost(w)}
            for step, w in zip(steps, weights, strict=True)
        ]
        return {name: np.array([frame[name] for frame in frames]) for name in frames[0]}
