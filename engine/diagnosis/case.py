"""The measurements that every check starts from: where the run ended, and how far that is from where it could be."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.diagnosis.suspicion import RATE, Measure
from engine.learners.learner import FAILED
from engine.recording import Recording

TAIL = 0.1  # the last share of a run, whose median says where it ended
POOR = 0.1  # of the baseline: a loss below this is good enough
RAVINE = 20  # the least condition number that counts as one
FEWEST_STEPS, PATIENT_STEPS = 10, 1000  # before a run that has ended, or one that has not, can be called slow


def column(metrics: Arrays, measure: Measure) -> Floats:
    return metrics["train_loss"] + metrics["penalty"] if measure == "value" else metrics[measure]


def level(steps: Integers, values: Floats) -> float:
    """Where a curve ended, whatever the luck of its last batch."""
    return float(np.median(values[steps >= (1 - TAIL) * steps[-1]]))


class Goal(NamedTuple):
    """The minimum that the run is heading for."""

    value: float
    curvatures: Floats  # the Hessian's positive eigenvalues there, largest first
    way_left: float  # the distance to it, as a share of the whole way
    exact: bool  # whether the surface is a quadratic, so that these curvatures hold everywhere

    @property
    def condition_number(self) -> float:
        return float(self.curvatures[0] / self.curvatures[-1]) if len(self.curvatures) else 1.0


class Case(ABC):
    noun = "loss"

    def __init__(self, recording: Recording) -> None:
        self.recording, self.learner, self.log = recording, recording.descent, recording.log
        self.steps, self.reason = recording.last_step, recording.state.stop_reason
        self.values = column(self.log.metrics, "value")
        self.first, self.last = float(self.values[0]), level(self.log.steps, self.values)
        self.start, self.end = recording.weights_at(0), recording.weights_at(self.steps)
        self.diverged, self.ended = self.reason in FAILED, self.reason not in (None, "cancelled")
        # An update that overflowed is not counted among a run's steps.
        overflowed = self.diverged and abs(self.values[-1]) <= self.learner.ceiling
        self.last_update = self.steps if overflowed else max(0, self.steps - 1)  # the step that it set out from
        self.rule = self.learner.phase_at(self.last_update).rule
        self.rate, self.full_batch = float(self.setting(RATE)), self.rule.batch == self.learner.rows
        self.validated = "validation_loss" in self.log.metrics

    @property
    @abstractmethod
    def baseline(self) -> float:
        """How much there was to gain. It is the yardstick for what is poor, and for what counts as help."""

    @property
    @abstractmethod
    def goal(self) -> Goal | None: ...

    @property
    @abstractmethod
    def floor(self) -> float:
        """What the value is measured from: the goal's, where that is known."""

    @property
    @abstractmethod
    def preparing_effort(self) -> float:
        """About how many nanoseconds it takes to validate and prepare a changed spec."""

    @abstractmethod
    def top_eigenvalue(self, weights: Floats) -> float: ...

    def settings(self, path: str) -> list[Any]:
        """Each value that a dotted field had, up to the last update. None if this kind of spec lacks the field."""
        value: Any = self.learner.spec
        for name in path.split("."):
            value = getattr(value, name, None)
        edits = sorted((edit for edit in self.learner.spec.edits if path in edit.set), key=lambda edit: edit.step)
        return list(({0: value} | {e.step: e.set[path] for e in edits if e.step <= self.last_update}).values())

    def setting(self, path: str) -> Any:
        return self.settings(path)[-1]

    def frame_from(self, step: int | None) -> int:
        """The first frame from this step on, or else the last."""
        return int(np.searchsorted(self.log.steps, self.steps if step is None else min(step, self.steps)))

    def level(self, measure: Measure, step: int | None = None) -> float:
        count = self.frame_from(step) + 1
        return level(self.log.steps[:count], column(self.log.metrics, measure)[:count])

    @property
    def quadratic(self) -> bool:
        return self.goal is not None and self.goal.exact

    @cached_property
    def short_of_goal(self) -> bool:
        """Whether training left enough undone for a visitor to care."""
        if self.diverged or self.reason == "target_loss" or self.steps == 0:
            return self.diverged
        if not self.goal:
            return self.last - self.floor > POOR * self.baseline
        # Along a ravine's floor the weights can be far off while the loss looks small.
        far = self.goal.condition_number >= RAVINE and self.goal.way_left > POOR
        share = POOR / 2 if not far else 1e-12 if self.goal.exact else POOR / 10
        return self.last - self.floor > max(self.negligible, share * self.baseline)

    @property
    def negligible(self) -> float:
        """An excess over the goal that nobody would notice."""
        return 0.0

    @property
    def had_time(self) -> bool:
        """A run that has hardly begun is not slow."""
        gave_up = self.reason in ("min_gradient", "min_change")
        return gave_up or self.steps >= (FEWEST_STEPS if self.ended else PATIENT_STEPS)

    @property
    def usual_rate(self) -> float:
        """One that often works with this optimizer, on inputs of about size 1."""
        rates = {"factor": 0.05 * (1 - self.rule.tuning.momentum), "length": 0.01, "start": 1.0}
        return 0.1 if self.learner.method.name == "adagrad" else rates[self.learner.optimizer.rate]

    @property
    def cautious_rate(self) -> float:
        """One to fall back on when the curvature gives no hint."""
        return self.usual_rate
