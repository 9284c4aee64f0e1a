"""Training a remedy on a budget, and judging it beside the original."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError

from engine.arrays import Arrays, Integers
from engine.diagnosis.case import FEWEST_STEPS, POOR, TAIL, Case, column, level
from engine.diagnosis.suspicion import Measure, Remedy, Suspicion, number, updates
from engine.errors import InputError
from engine.experiment import prepare
from engine.recording import record
from engine.spec.run import RunSpec, with_changes

# Nanoseconds of effort for all the trials of one diagnosis. A long or large run gets more, up to the second number.
USUAL_BUDGET, LARGEST_BUDGET = 170e6, 2e9
FEWEST_TRIALS = 5  # that the budget must suffice for
TAIL_FRAMES = 7
KEPT = 0.8  # A remedy may leave at most this share of the loss that could be removed.
NAMES = {"value": "loss", "train_loss": "training loss", "validation_loss": "validation loss"}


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
        table, given = case.recording.experiment.table, len(case.setting("model.weights") or [])
        cells = max(table.x.size, learner.rows * learner.model.inputs) + table.y.size
        copied = given + (table.x.size + 5 * len(table.y) if case.setting("data.source") == "inline" else 0)
        self.preparing = 1e6 + 15 * cells + 300 * len(table.y) + 100 * copied + 30 * learner.size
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
        experiment = prepare(with_changes(self.case.spec, self._changes(remedy)))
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
        if not np.isfinite(list(metrics.values())).all() or verdicts["diverged"].any():
            return None
        return Trial(remedy, experiment.spec, journey.steps, metrics, whole or journey.reason is not None)

    def _changes(self, remedy: Remedy) -> dict[str, Any]:
        """An edit in mid-run would undo the remedy if it set the same field, so those parts of the edits go."""
        undoing = tuple(remedy.changes)
        kept = [
            {"step": edit.step, "set": {path: new for path, new in edit.set.items() if not path.startswith(undoing)}}
            for edit in self.case.spec.edits
        ]
        return {"title": remedy.title, "edits": [edit for edit in kept if edit["set"]], **remedy.changes}

    def helps(self, trial: Trial, suspicion: Suspicion) -> bool:
        case, measure = self.case, suspicion.measure
        after = trial.level(measure)
        if case.diverged:
            return max(after, trial.final(measure)) < column(case.log.metrics, measure)[0]
        step = self._rival_step(trial, suspicion)
        before, floor = case.level(measure, step), (case.lowest or 0) if measure == "value" else 0
        if not trial.final(measure) < self._original(measure, step):
            return False
        if suspicion.proven:
            return after - floor < 0.95 * (before - floor)
        exactly_known = measure == "value" and case.lowest is not None
        matters = exactly_known or before - after > 0.8 * POOR * case.baseline
        return matters and after - floor < KEPT * (before - floor) and self._generalises(trial, measure)

    def _generalises(self, trial: Trial, measure: Measure) -> bool:
        """A lower training loss is no gain if it comes from learning the noise."""
        if not self.case.validated or (measure == "value" and self.case.lowest is not None):
            return True
        return trial.level("validation_loss") < self.case.level("validation_loss")

    def _rival_step(self, trial: Trial, suspicion: Suspicion) -> int | None:
        """A trial that was cut short must beat the original's end, unless the cause is beyond doubt."""
        return int(trial.steps[-1]) if suspicion.proven and not trial.whole else None

    def _original(self, measure: Measure, step: int | None) -> float:
        values, steps = column(self.case.log.metrics, measure), self.case.log.steps
        return float(values[-1 if step is None else min(len(steps) - 1, np.searchsorted(steps, step))])

    def result(self, trial: Trial, suspicion: Suspicion) -> str:
        case, measure, step = self.case, suspicion.measure, self._rival_step(trial, suspicion)
        name = "loss plus penalty" if measure == "value" and np.any(trial.metrics.get("penalty")) else NAMES[measure]
        name = "squared error" if "loss" in trial.remedy.changes else name
        reached = f"{'In' if trial.whole else 'In its first'} {updates(int(trial.steps[-1]))} the {name} reaches"
        reached += f" {number(trial.final(measure))}"
        if case.diverged:
            return f"{reached}, and nothing diverges."
        frame = min(len(case.values) - 1, int(np.searchsorted(case.log.steps, case.steps if step is None else step)))
        when = "" if case.log.steps[frame] == trial.steps[-1] else f" after {case.log.steps[frame]:,}"
        return f"{reached}, against {number(self._original(measure, step))}{when}."
