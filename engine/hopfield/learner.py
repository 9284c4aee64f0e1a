"""Recall as a learner. What moves is the units' states, so those are the run's `weights`."""

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.hopfield.net import energy, hebbian, order_of_sweep, recall, unhappy, wire, with_inputs
from engine.learners.learner import Journey, Position
from engine.spec.hopfield import HopfieldSpec

NO_WATCH = np.zeros(0)


class Recall:
    def __init__(self, spec: HopfieldSpec, patterns: Floats, cue: Floats) -> None:
        """The patterns are rows of ±1. The cue is in the units' own values."""
        self.spec, self.patterns, self.cue, self.size = spec, patterns, cue, len(cue)
        weights = hebbian(patterns) if spec.weights is None else np.array(spec.weights, dtype=np.float64)
        self.net = wire(weights, None if spec.biases is None else np.array(spec.biases, dtype=np.float64), spec.off)
        self.seed = spec.seed if spec.shuffle else -1
        by_sweeps = None if spec.stop.epochs is None else spec.stop.epochs * self.size
        self.last_step = min(limit for limit in (spec.stop.steps, by_sweeps) if limit is not None)
        self.last_reason = "steps" if self.last_step == spec.stop.steps else "epochs"
        self.landmarks = [0]
        self.nbytes = weights.nbytes
        self.step_effort = 20 + 0.2 * self.size
        self.observe_effort = 100 + self.size * (8 + 0.1 * len(patterns))
        self.picture_effort = 1e5 + 100 * self.size

    def start(self) -> Position:
        return Position(0, with_inputs(self.net, self.cue), NO_WATCH)

    def travel(self, position: Position, steps: Integers) -> Journey:
        vector, steps = position.vector.copy(), steps.astype(np.int64)
        path = np.empty((len(steps), len(vector)))
        count, settled = recall(self.net, vector, position.step, self.seed, np.arange(self.size), steps, path)
        end = Position(int(steps[count - 1]), vector, NO_WATCH)
        return Journey(steps[:count], path[:count], end, "converged" if settled else None)

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        path = self.travel(Position(step, vector, NO_WATCH), steps).path
        return path[np.minimum(np.arange(len(steps)), len(path) - 1)]  # A net that has settled stays as it is.

    def unit_after(self, step: int) -> int:
        """The one that is visited next."""
        order = np.arange(self.size)
        order_of_sweep(order, self.seed, step // self.size)
        return int(order[step % self.size])

    def overlaps(self, states: Floats) -> Floats:
        """With each pattern: 1 for the pattern itself, −1 for its inverse, and about 0 for an unrelated state."""
        return np.where(states == 1, 1.0, -1.0) @ self.patterns.T / self.size

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        metrics = {
            "train_loss": energy(self.net, path),
            "unstable": unhappy(self.net, path).sum(axis=1).astype(np.float64),
            "epoch": steps / self.size,
        }
        if len(self.patterns):
            overlaps = self.overlaps(path[:, : self.size])
            cued = self.spec.cue.patterns or np.arange(len(self.patterns))
            metrics["overlap"] = overlaps[:, cued].max(axis=1)
        return metrics

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        return {"diverged": np.zeros(len(steps), dtype=bool), "converged": metrics["unstable"] == 0}
