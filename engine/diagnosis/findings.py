"""From suspicions to findings: try the remedies in turn, and report what is proven or has been cured."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce
from itertools import zip_longest

import numpy as np

from engine.diagnosis import fit, step_size, units
from engine.diagnosis.case import POOR, Case
from engine.diagnosis.conditioning import ill_conditioned
from engine.diagnosis.judging import KEPT, helps, is_enough, result
from engine.diagnosis.network_case import NetworkCase
from engine.diagnosis.surface_case import SurfaceCase, plateau
from engine.diagnosis.suspicion import Remedy, Suspicion
from engine.diagnosis.trials import Trial, Trials
from engine.errors import InputError, require
from engine.learners.on_function import FunctionDescent
from engine.recording import Recording
from engine.spec.network import NetworkSpec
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
    case = _case(recording)
    trials, suspicions = Trials(case), [suspicion for suspicion in _suspicions(case) if suspicion]
    cures = _cures(trials, suspicions)
    found = [(each, cure) for each, cure in zip(suspicions, cures, strict=True) if cure or each.proven]
    # A model is too simple only if nothing else holds it back.
    if not found and isinstance(case, NetworkCase) and (simple := fit.underfitting(case)):
        found = [(simple, cure) for cure in _cures(trials, [simple]) if cure and _is_the_model(trials, cure)]
    return [_finding(case, suspicion, cure) for suspicion, cure in found]


def _case(recording: Recording) -> Case:
    if isinstance(learner := recording.learner, FunctionDescent):
        return SurfaceCase(recording, learner)
    if not isinstance(spec := recording.experiment.spec, NetworkSpec):
        raise InputError("kind", "only runs of the kinds 'network' and 'function' can be diagnosed")
    require(not spec.posterior, "posterior", "a sampler is not meant to settle, so it is not diagnosed")
    return NetworkCase(recording, spec)


def _suspicions(case: Case) -> Iterator[Suspicion | None]:
    """A cause comes before those that it often explains: a high rate saturates units, and then they learn slowly."""
    yield step_size.rate_too_high(case)
    if isinstance(case, NetworkCase):
        yield from units.unit_suspicions(case)
        yield fit.penalty_too_high(case)
        yield fit.overfitting(case)
    if isinstance(case, SurfaceCase):
        yield plateau(case)
    yield ill_conditioned(case)
    yield step_size.rate_too_low(case)


def _cures(trials: Trials, suspicions: list[Suspicion]) -> list[Trial | None]:
    """The best remedy for each. They take turns, so that each gets its likeliest tried before the budget runs out."""
    cures: list[Trial | None] = [None] * len(suspicions)
    for remedies in zip_longest(*(suspicion.remedies for suspicion in suspicions)):
        for index, (suspicion, remedy) in enumerate(zip(suspicions, remedies, strict=True)):
            best = cures[index]
            if not remedy or (best and is_enough(trials.case, best, suspicion)):
                continue
            trial = trials.run(remedy)
            better = trial and (not best or trial.level(suspicion.measure) < best.level(suspicion.measure))
            if trial and better and helps(trials.case, trial, suspicion):
                cures[index] = trial
    return [cure or _joint_cure(trials, each, suspicions) for each, cure in zip(suspicions, cures, strict=True)]


def _joint_cure(trials: Trials, suspicion: Suspicion, suspicions: list[Suspicion]) -> Trial | None:
    """One cause can hide another. Its remedy counts if the others' do clearly better with it than without."""
    others = [other for other in suspicions if other is not suspicion and other.remedies]
    if not suspicion.remedies or not others:
        return None
    theirs = reduce(Remedy.plus, (other.remedies[0] for other in others))
    joint = trials.run(suspicion.remedies[0].plus(theirs))
    if not joint or not helps(trials.case, joint, suspicion):
        return None
    without, measure = trials.run(theirs), suspicion.measure
    needed = without and without.level(measure) - joint.level(measure) > 2 * POOR * trials.case.baseline
    return joint if needed or suspicion.proven else None


def _is_the_model(trials: Trials, cure: Trial) -> bool:
    """A larger model may have won by its other settings, or by learning the noise. Rule both out."""
    case = trials.case
    settings = {path: new for path, new in cure.remedy.changes.items() if not path.startswith("model.")}
    control = trials.run(Remedy("same model", settings)) if settings else None
    if control and control.level("train_loss") < KEPT * max(case.level("train_loss"), cure.level("train_loss")):
        return False
    if getattr(case.learner.spec.stop, "patience", None):  # It levelled off where it stopped, by held-out rows.
        return cure.metrics["validation_loss"].min() < 0.75 * case.log.metrics["validation_loss"].min()
    if case.validated:
        return True
    if case.learner.rows < FEWEST_TO_HOLD_OUT:
        return case.level("train_loss") > 0.7 * case.baseline
    split = Remedy("held out", {"data.split": [0.6, 0.4, 0]})
    larger, original = trials.run(cure.remedy.plus(split)), trials.run(split)
    if not larger or not original:
        return False
    return larger.level("validation_loss") < 0.6 * min(original.level("validation_loss"), case.level("train_loss"))


def _finding(case: Case, suspicion: Suspicion, cure: Trial | None) -> Finding:
    if not cure:
        return Finding(suspicion.code, suspicion.message, bool(suspicion.exact), None, None, None)
    fix, title = cure.spec, cure.remedy.title
    return Finding(suspicion.code, suspicion.message, bool(suspicion.exact), fix, title, result(case, cure, suspicion))
