"""Training a remedy on a budget."""

from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError

from engine.arrays import Arrays, Integers
from engine.diagnosis.case import FEWEST_STEPS, TAIL, Case, column, level
from engine.diagnosis.suspicion import Measure, Remedy
from engine.errors import InputError
from engine.experiment import Experiment, prepare
from engine.learners.descent import Descent
from engine.learners.learner import FAILED
from engine.recording import record
from engine.spec.run import RunSpec, with_changes

# Nanoseconds of effort for all the trials of one diagnosis. A long or large run gets more, up to the second number.
USUAL_BUDGET, LARGEST_BUDGET = 170e6, 2e9
FEWEST_TRIALS = 5  # that the budget must suffice for
TAIL_FRAMES = 7
NO_MARKS = np.zeros(0, dtype=np.int64)


@dataclass(frozen=True)
class Trial:
    remedy: Remedy
    spec: RunSpec
    steps: Integers
    metrics: Arrays
    whole: bool  # or cut short

    def level(self, measure: Measure) -> float:
        return level(self.steps, column(self.metrics, measure))

    def final(self, measure: Measure) -> float:
        return float(column(self.metrics, measure)[-1])


class Trials:
    def __init__(self, case: Case) -> None:
        self.case, learner = case, case.learner
        self.preparing = case.preparing_effort
        shortest = self.preparing + 4 * learner.observe_effort + FEWEST_STEPS * learner.step_effort
        wanted = max(0.2 * case.steps * learner.step_effort, FEWEST_TRIALS * shortest)
        self.left = float(np.clip(wanted, USUAL_BUDGET, LARGEST_BUDGET))
        self.each = self.left / FEWEST_TRIALS
        self.done: dict[str, Trial | None] = {}

    def run(self, remedy: Remedy) -> Trial | None:
        """None if the changed spec is refused, diverges, or is too much for what is left of the budget."""
        key = repr(sorted(remedy.changes.items()))
        if key not in self.done:
            try:
                self.done[key] = self._train(remedy) if self.preparing < self.left else None
            except InputError, ValidationError:
                self.done[key] = None
        return self.done[key]

    def _train(self, remedy: Remedy) -> Trial | None:
        self.left -= self.preparing
        spec = with_changes(self.case.learner.spec, self._changes(remedy))
        experiment = prepare(spec, self.case.recording.experiment.supplies)
        learner = experiment.learner
        assert isinstance(learner, Descent)
        # No head start on an unfinished original, unless the remedy is about the run's length.
        most = learner.last_step if self.case.ended or "stop.steps" in remedy.changes else self.case.steps
        marks, whole = self._plan(experiment, learner, min(most, learner.last_step))
        if len(marks) == 0:
            return None
        journey = learner.travel(learner.start(), marks)
        metrics = learner.observe(journey.steps, journey.path)
        verdicts = learner.verdicts(journey.steps, journey.path, metrics)
        failed = verdicts["diverged"] | verdicts.get("undefined", False)
        if failed.any() or not np.isfinite(list(metrics.values())).all():
            return None
        if "loss" in remedy.changes:  # Another loss has other units, so its weights are judged by the original's.
            metrics = self.case.learner.observe(journey.steps, journey.path)
        whole = whole or journey.reason is not None
        kept = slice(-1 if whole and "best_step" in metrics else 0, None)  # Only the restored weights count.
        return Trial(remedy, learner.spec, journey.steps[kept], {name: at[kept] for name, at in metrics.items()}, whole)

    def _plan(self, experiment: Experiment, learner: Descent, most: int) -> tuple[Integers, bool]:
        """Pay for the steps to look at, and say whether they reach the run's end. Early ones catch a brief blow-up."""
        stop, allowed = learner.spec.stop, min(self.each, self.left)
        frames = int(np.clip(allowed / 8 / learner.observe_effort, 1, TAIL_FRAMES))
        last = min(most, int((allowed - 2 * frames * learner.observe_effort) / learner.step_effort))
        if last < 1:
            return NO_MARKS, False
        self.left -= last * learner.step_effort + 2 * frames * learner.observe_effort
        # Only a watched run finds out where these rules, or a gap in a typed surface, end it.
        if stop.target_loss is not None or stop.min_gradient or experiment.spec.kind == "function":
            watched = record(experiment, allowed)
            self.left -= watched.last_step * learner.step_effort + len(watched.log.steps) * learner.observe_effort
            if watched.state.stop_reason in FAILED:
                return NO_MARKS, False
            if watched.state.stop_reason and 0 < watched.last_step <= last:
                return np.array([watched.last_step]), True
        early, tail = np.geomspace(1, last, frames, endpoint=False), np.linspace(last, (1 - TAIL) * last, frames)
        return np.unique(np.append(early, tail).round().astype(np.int64)), last == learner.last_step

    def _changes(self, remedy: Remedy) -> dict[str, Any]:
        """An edit in mid-run would undo the remedy if it set the same field, so those parts of the edits go."""
        undoing = tuple(remedy.changes)
        kept = [
            {"step": edit.step, "set": {path: new for path, new in edit.set.items() if not path.startswith(undoing)}}
            for edit in self.case.learner.spec.edits
        ]
        return {"title": remedy.title, "edits": [edit for edit in kept if edit["set"]], **deepcopy(remedy.changes)}
