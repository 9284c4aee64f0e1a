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
from engine.experiment import prepare
from engine.recording import record
from engine.spec.run import RunSpec, with_changes

# Nanoseconds of effort for all the trials of one diagnosis. A long or large run gets more, up to the second number.
USUAL_BUDGET, LARGEST_BUDGET = 170e6, 2e9
FEWEST_TRIALS = 5  # that the budget must suffice for
TAIL_FRAMES = 7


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
            except (InputError, ValidationError):
                self.done[key] = None
        return self.done[key]

    def _train(self, remedy: Remedy) -> Trial | None:
        self.left -= self.preparing
        experiment = prepare(with_changes(self.case.learner.spec, self._changes(remedy)))
        learner = experiment.learner
        allowed = min(self.each, self.left)
        frames = int(np.clip(allowed / 4 / learner.observe_effort, 1, TAIL_FRAMES))
        last = min(learner.last_step, int((allowed - frames * learner.observe_effort) / learner.step_effort))
        if not self.case.ended and "stop.steps" not in remedy.changes:  # No head start on an unfinished original.
            last = min(last, self.case.steps)
        if last < 1:
            return None
        self.left -= last * learner.step_effort + frames * learner.observe_effort
        whole, stop = last == learner.last_step, experiment.spec.stop
        if stop.target_loss is not None or stop.min_gradient:  # Only a watched run finds out where these end it.
            self.left -= allowed
            watched = record(experiment, allowed)
            if watched.state.stop_reason and 0 < watched.last_step <= last:
                last, frames, whole = watched.last_step, 1, True
        marks = np.unique(np.linspace(last, (1 - TAIL) * last, frames).round().astype(np.int64).clip(1))
        journey = learner.travel(learner.start(), marks)
        # Another loss has other units, so its weights are judged by the original's.
        metrics = (self.case.learner if "loss" in remedy.changes else learner).observe(journey.steps, journey.path)
        verdicts = learner.verdicts(journey.steps, journey.path, metrics)
        if not np.isfinite(list(metrics.values())).all() or np.any(
            verdicts["diverged"] | verdicts.get("undefined", False)
        ):
            return None
        return Trial(remedy, experiment.spec, journey.steps, metrics, whole or journey.reason is not None)

    def _changes(self, remedy: Remedy) -> dict[str, Any]:
        """An edit in mid-run would undo the remedy if it set the same field, so those parts of the edits go."""
        undoing = tuple(remedy.changes)
        kept = [
            {"step": edit.step, "set": {path: new for path, new in edit.set.items() if not path.startswith(undoing)}}
            for edit in self.case.learner.spec.edits
        ]
        return {"title": remedy.title, "edits": [edit for edit in kept if edit["set"]], **deepcopy(remedy.changes)}
