"""From suspicions to findings: try the remedies in turn, and report what is proven or has been cured."""

from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from engine.diagnosis import fit, step_size, units
from engine.diagnosis.case import POOR, Case
from engine.diagnosis.suspicion import Remedy, Suspicion
from engine.diagnosis.trials import Trial, Trials
from engine.recording import Recording
from engine.spec.run import RunSpec

FEWEST_TO_HOLD_OUT = 15  # rows


@dataclass(frozen=True)
class Finding:
    code: str
    message: str
    exact: bool
    fix: RunSpec | None
    fix_title: str | None
    fix_result: str | None


@np.errstate(all="ignore")
def diagnose(recording: Recording) -> list[Finding]:
    """Causes in the model and its start come before those in the rate, which they often explain."""
    case = Case(recording)
    trials = Trials(case)
    raised = [
        *units.unit_suspicions(case),
        fit.penalty_too_high(case),
        step_size.rate_too_high(case),
        step_size.ill_conditioned(case),
        step_size.rate_too_low(case),
        fit.overfitting(case),
    ]
    suspicions = [suspicion for suspicion in raised if suspicion]
    cures = _cures(trials, suspicions)
    found = [(each, cure) for each, cure in zip(suspicions, cures, strict=True) if cure or each.proven]
    # A model is too simple only if nothing else holds it back.
    if not found and (simple := fit.underfitting(case)):
        found = [(simple, cure) for cure in _cures(trials, [simple]) if cure and _holds_out(trials, cure)]
    return [_finding(trials, suspicion, cure) for suspicion, cure in found]


def _cures(trials: Trials, suspicions: list[Suspicion]) -> list[Trial | None]:
    """The best remedy for each. They take turns, so that each gets its likeliest tried before the budget runs out."""
    cures: list[Trial | None] = [None] * len(suspicions)

    def attempt(index: int, remedy: Remedy) -> None:
        suspicion, best = suspicions[index], cures[index]
        if best and _is_enough(trials.case, best, suspicion):
            return
        trial = trials.run(remedy)
        better = trial and (not best or trial.level(suspicion.measure) < 0.9 * best.level(suspicion.measure))
        if trial and better and trials.helps(trial, suspicion):
            cures[index] = replace(trial, remedy=remedy)

    for turn in range(max((len(each.remedies) for each in suspicions), default=0)):
        for index, suspicion in enumerate(suspicions):
            if turn < len(suspicion.remedies):
                attempt(index, suspicion.remedies[turn])
    # Two causes at once can defeat the remedy for either.
    for index, suspicion in enumerate(suspicions):
        for other in suspicions:
            if suspicion.proven and not cures[index] and other is not suspicion and other.remedies:
                attempt(index, reduce(Remedy.plus, [*suspicion.remedies[:1], other.remedies[0]]))
    return cures


def _is_enough(case: Case, trial: Trial, suspicion: Suspicion) -> bool:
    if suspicion.measure == "value" and case.lowest is not None:
        return trial.level("value") - case.lowest < POOR * min(
            case.lowest + 0.01 * case.baseline, case.last - case.lowest
        )
    return trial.level(suspicion.measure) < POOR * case.baseline


def _holds_out(trials: Trials, cure: Trial) -> bool:
    """Without validation rows, a larger model may only have learned the noise. So try it with some rows held out."""
    case = trials.case
    if case.validated:
        return True
    if case.learner.rows < FEWEST_TO_HOLD_OUT:
        return case.stuck or case.level("train_loss") > 0.7 * case.baseline
    split = Remedy("held out", {"data.split": [0.6, 0.4, 0]})
    larger, original = trials.run(cure.remedy.plus(split)), trials.run(split)
    if not larger or not original:
        return False
    return larger.level("validation_loss") < 0.6 * min(original.level("validation_loss"), case.level("train_loss"))


def _finding(trials: Trials, suspicion: Suspicion, cure: Trial | None) -> Finding:
    if not cure:
        return Finding(suspicion.code, suspicion.message, bool(suspicion.exact), None, None, None)
    title = cure.remedy.title
    fix = cure.spec.model_copy(update={"title": title})
    return Finding(suspicion.code, suspicion.message, bool(suspicion.exact), fix, title, trials.result(cure, suspicion))
