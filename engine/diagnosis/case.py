"""The measurements that every check starts from: where the run ended, and how far that is from where it could be."""

from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.data.input_space import MOST_SHOWN, evenly
from engine.diagnosis.suspicion import RATE, Measure
from engine.geometry.curvature import GLANCE, top_of_spectrum
from engine.geometry.objective import Objective
from engine.geometry.quadratic import Quadratic
from engine.learners.descent import DIVERGED_AT
from engine.network.passes import Examples
from engine.recording import Recording

TAIL = 0.1  # the last share of a run, whose median says where it ended
POOR = 0.1  # of the baseline: a loss below this is good enough
FEWEST_STEPS, PATIENT_STEPS = 10, 1000  # before a run that has ended, or one that has not, can be called slow
SAMPLE_EFFORT = 1e6  # nanoseconds for a pass over the rows on which units and curvature are measured
CLOSED_FORM_WORK = 3e8  # rows × weights²


def column(metrics: Arrays, measure: Measure) -> Floats:
    return metrics["train_loss"] + metrics.get("penalty", 0) if measure == "value" else metrics[measure]


def level(steps: Integers, values: Floats) -> float:
    """Where a curve ended, whatever the luck of its last batch."""
    return float(np.median(values[steps >= (1 - TAIL) * steps[-1]]))


class Case:
    def __init__(self, recording: Recording) -> None:
        self.recording, self.learner, self.log = recording, recording.learner, recording.log
        self.spec, self.steps = recording.experiment.spec, recording.last_step
        self.values = column(self.log.metrics, "value")
        self.first, self.last = float(self.values[0]), level(self.log.steps, self.values)
        self.start, self.end = recording.weights_at(0), recording.weights_at(self.steps)
        self.reason = recording.state.stop_reason
        self.diverged = self.reason == "diverged"
        self.ended = self.reason not in (None, "cancelled")
        self.rate = float(self.setting(RATE))
        batch = self.setting("batch_size")
        self.batch = self.learner.rows if batch == "full" else min(int(batch), self.learner.rows)
        self.validated = "validation_loss" in self.log.metrics

    def settings(self, path: str) -> list[Any]:
        """Each value that a dotted field had, up to the last update. None if this kind of spec lacks the field."""
        value: Any = self.spec
        for name in path.split("."):
            value = getattr(value, name, None)
        edits = sorted((edit for edit in self.spec.edits if path in edit.set), key=lambda edit: edit.step)
        return list(({0: value} | {e.step: e.set[path] for e in edits if e.step <= self.last_update}).values())

    def setting(self, path: str) -> Any:
        return self.settings(path)[-1]

    @property
    def last_update(self) -> int:
        """The step that it set out from. An update that overflowed is not counted among a diverged run's steps."""
        overflowed = self.diverged and abs(self.values[-1]) <= DIVERGED_AT * max(1, abs(self.first))
        return self.steps if overflowed else max(0, self.steps - 1)

    def level(self, measure: Measure, step: int | None = None) -> float:
        """Where the run stood at its end, or at the first frame from this step on."""
        count = len(self.values) if step is None else int(np.searchsorted(self.log.steps, step)) + 1
        return level(self.log.steps[:count], column(self.log.metrics, measure)[:count])

    @cached_property
    def baseline(self) -> float:
        """The loss of a model that ignores its inputs. It is the yardstick for what is poor, and what is a gain."""
        targets = self.learner.data.training.targets
        shares = targets.mean(axis=0)
        if self.spec.loss == "cross_entropy":
            shares = np.append(shares, 1 - shares) if len(shares) == 1 else shares
            loss = -np.sum(shares[shares > 0] * np.log(shares[shares > 0]))
        elif self.spec.loss == "hinge":
            loss = self.spec.margin * (len(shares) - 1)
        else:
            loss = 0.5 * self.learner.data.loss_scale * targets.var(axis=0).sum()
        return float(loss) if loss > 1e-20 * self.first else self.first

    @cached_property
    def quadratic(self) -> Quadratic | None:
        """The closed form, if there is one and it is cheap."""
        width = self.learner.model.inputs + 1
        cheap = (self.learner.rows + width) * width * max(width, self.learner.model.outputs) <= CLOSED_FORM_WORK
        return self.learner.objective_at(self.last_update).quadratic if cheap else None

    @cached_property
    def lowest(self) -> float | None:
        """The value at the optimum, where that is known."""
        if not self.quadratic:
            return None
        objective = self.learner.objective_at(self.last_update)
        return float(objective.scale * objective.values(self.quadratic.optimum[None])[0])

    @cached_property
    def short_of_goal(self) -> bool:
        """Whether training left enough undone for a visitor to care."""
        if self.diverged or self.reason == "target_loss" or self.steps == 0:
            return self.diverged
        if not self.quadratic or self.lowest is None:
            return self.last > POOR * self.baseline
        excess, optimum = self.last - self.lowest, self.quadratic.optimum
        # Along a ravine's floor the weights can be far off while the loss looks small.
        far = self.quadratic.eigenvalues[-1] > 0 and np.linalg.norm(self.end - optimum) > POOR * np.linalg.norm(optimum)
        return bool(excess > POOR * self.lowest and excess > (1e-12 if far else POOR / 2) * self.baseline)

    @property
    def had_time(self) -> bool:
        """A run that has hardly begun is not slow."""
        gave_up = self.reason in ("min_gradient", "min_change")
        return gave_up or self.steps >= (FEWEST_STEPS if self.ended else PATIENT_STEPS)

    @property
    def stuck(self) -> bool:
        """Whether it did little better than ignoring the inputs."""
        return self.had_time and self.short_of_goal and self.last > 0.7 * self.baseline

    @cached_property
    def sample(self) -> Examples:
        """Evenly chosen training rows: all of them in a run of teaching size."""
        count = int(np.clip(64 * SAMPLE_EFFORT / self.learner.model.update_effort(64), 8, MOST_SHOWN))
        rows, training = evenly(np.arange(self.learner.rows), count), self.learner.data.training
        return Examples(training.inputs[rows], training.targets[rows])

    def sharpness(self, weights: Floats) -> float:
        """λmax at these weights. Not a number where the surface does not curve upward."""
        if self.quadratic:
            top = self.quadratic.eigenvalues[0]
        else:
            objective: Objective = replace(self.learner.objective_at(self.last_update), examples=self.sample)
            top = top_of_spectrum(objective, weights, 1, 10 * GLANCE).eigenvalues[0]
        return float(top) if 0 < top < np.inf else np.nan

    @cached_property
    def first_sharpness(self) -> float:
        return self.sharpness(self.start)

    @cached_property
    def last_sharpness(self) -> float:
        return self.sharpness(self.end)
