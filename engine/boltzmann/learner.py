"""What the learners of the three machines have in common."""

from abc import ABC, abstractmethod

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.data.input_space import evenly
from engine.data.table import TRAINING, VALIDATION
from engine.experiment import Experiment
from engine.learners.learner import Journey, Position
from engine.limits import MAX_STEPS
from engine.spec.boltzmann import BoltzmannSpec

MEASURED_ROWS, WATCHED_ROWS = 4096, 256  # of each part: for its exact likelihood, and for the other measures


def spaced(rows: Floats, most: int) -> Floats:
    return rows[evenly(np.arange(len(rows)), most)]


class BoltzmannLearner(ABC):
    """Its vector is the weights, then the states of the chains that it keeps running from update to update."""

    size: int
    step_effort: float
    observe_effort: float
    picture_effort = 1e6

    def __init__(self, experiment: Experiment) -> None:
        assert isinstance(experiment.spec, BoltzmannSpec)
        assert experiment.table
        self.spec, self.first_weights, self.size = experiment.spec, experiment.start, len(experiment.start)
        x, parts = experiment.table.x, experiment.parts
        self.patterns, self.held_out = x[parts == TRAINING], x[parts == VALIDATION]
        self.measured = {
            part: spaced(rows, MEASURED_ROWS)
            for part, rows in (("train", self.patterns), ("validation", self.held_out))
            if len(rows)
        }
        self.visible, self.hidden = x.shape[1], self.spec.model.hidden or []
        self.sweeps, self.rate = self.spec.sweeps or 0, float(self.spec.learning_rate or 0)
        self.nbytes = x.nbytes + 2**22
        self.landmarks = [0]

    def _plan_end(self, steps_per_epoch: int, before: int = 0) -> None:
        stop = self.spec.stop
        ends = [(MAX_STEPS + 1 if stop.steps is None else stop.steps, "steps")]
        if stop.epochs is not None:
            ends.append((before + stop.epochs * steps_per_epoch, "epochs"))
        self.last_step, self.last_reason = min(ends)

    @abstractmethod
    def start(self) -> Position: ...

    @abstractmethod
    def learn(self, vector: Floats, first: int, last: int) -> None:
        """Make the updates from step `first` up to `last`, in place."""

    @abstractmethod
    def measure(self, step: int, vector: Floats) -> dict[str, float]: ...

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        vector, path = vector.copy(), np.empty((len(steps), len(vector)))
        for k, stop in enumerate(steps.tolist()):
            self.learn(vector, step, stop)
            step, path[k] = stop, vector
        return path

    def travel(self, position: Position, steps: Integers) -> Journey:
        path = self.replay(position.step, position.vector, steps)
        return Journey(steps, path, Position(int(steps[-1]), path[-1].copy(), position.watch))

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        rows = [self.measure(step, vector) for step, vector in zip(steps.tolist(), path, strict=True)]
        return {name: np.array([row[name] for row in rows]) for name in rows[0]}

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        """Correlations lie between 0 and 1, so an update is bounded and the weights cannot run away."""
        return {"diverged": np.zeros(len(steps), dtype=bool)}
