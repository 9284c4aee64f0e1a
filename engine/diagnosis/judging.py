"""Whether a trial did better than the original, and how to say so."""

import numpy as np

from engine.diagnosis.case import POOR, Case, column
from engine.diagnosis.suspicion import Suspicion, number, updates
from engine.diagnosis.trials import Trial

KEPT = 0.8  # A remedy may leave at most this share of the loss that could be removed.
NAMES = {"train_loss": "training loss", "validation_loss": "validation loss"}


def _rival_step(trial: Trial, suspicion: Suspicion) -> int | None:
    """A trial that was cut short must beat the original's end, unless the cause is beyond doubt."""
    return int(trial.steps[-1]) if suspicion.proven and not trial.whole else None


def helps(case: Case, trial: Trial, suspicion: Suspicion) -> bool:
    measure, step = suspicion.measure, _rival_step(trial, suspicion)
    original, after = column(case.log.metrics, measure), trial.level(measure)
    if case.diverged:
        return bool(max(after, trial.final(measure)) < original[0])
    if not trial.final(measure) < original[case.frame_from(step)]:
        return False
    before, floor = case.level(measure, step), case.floor if measure == "value" else 0
    if not after - floor < (0.95 if suspicion.proven else KEPT) * (before - floor):
        return False
    if suspicion.proven or (measure == "value" and case.goal):
        return True
    # A lower training loss is no gain if it comes from learning the noise.
    generalises = not case.validated or trial.level("validation_loss") < case.level("validation_loss")
    return generalises and before - after > KEPT * POOR * case.baseline


def is_enough(case: Case, trial: Trial, suspicion: Suspicion) -> bool:
    """Whether to look no further for a better remedy."""
    if suspicion.measure == "value" and case.goal:
        left = trial.level("value") - case.floor
        return left < POOR * min(case.last - case.floor, max(case.negligible, 0.01 * case.baseline))
    return trial.level(suspicion.measure) < POOR * case.baseline


def result(case: Case, trial: Trial, suspicion: Suspicion) -> str:
    measure, frame = suspicion.measure, case.frame_from(_rival_step(trial, suspicion))
    name = NAMES.get(measure, "loss plus penalty" if np.any(trial.metrics["penalty"]) else case.noun)
    name = "squared error" if "loss" in trial.remedy.changes else name
    within = f"{'In' if trial.whole else 'In its first'} {updates(int(trial.steps[-1]))}"
    reached = f"{within} the {name} reaches {number(trial.final(measure))}"
    if case.diverged:
        return f"{reached}, and nothing diverges."
    when = "" if case.log.steps[frame] == trial.steps[-1] else f" after {case.log.steps[frame]:,}"
    return f"{reached}, against {number(column(case.log.metrics, measure)[frame])}{when}."
