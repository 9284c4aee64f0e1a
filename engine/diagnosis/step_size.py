"""Causes in the step: a rate that overshoots or crawls, and a ravine in which no one rate suits every direction."""

from typing import NamedTuple

import numpy as np

from engine.diagnosis.case import CLOSED_FORM_WORK, POOR, Case
from engine.diagnosis.suspicion import RATE, Remedy, Suspicion, at_rate, number, updates

FAR_BELOW = 8  # times below the limit, a rate may be too low
RAVINE, UNEVEN_INPUTS = 30, 100  # condition numbers of the surface, and of a network's inputs


class Limit(NamedTuple):
    """The largest stable rate. Not a number if the surface or the method has none."""

    rate: float
    formula: str

    def __str__(self) -> str:
        return f"{self.formula} = {number(self.rate)}"


def limit_at(case: Case, sharpness: float) -> Limit:
    return Limit(2 / sharpness, "2/λmax")


def _is_exact(case: Case) -> bool:
    return case.quadratic is not None and case.batch == case.learner.rows


def _standing(case: Case, where: str) -> str:
    if _is_exact(case):
        return "an exact limit on this quadratic surface"
    return "an estimate for small batches" if case.quadratic else f"an estimate from the curvature {where}"


def _jumps(case: Case) -> bool:
    """Whether the loss rose by more than the jitter of small batches, and ended higher than that explains."""
    rise = np.max(case.values - np.minimum.accumulate(case.values))
    return bool(min(rise, 2 * (case.last - (case.lowest or 0))) > POOR * case.baseline)


def _course(case: Case) -> str:
    if case.diverged:
        return f"The run diverged after {updates(case.steps)}."
    if case.steps == 0:
        return "The run will not settle."
    peak = case.values[1:].max()
    through = f", and was as high as {number(peak)}" if peak > max(case.first, case.values[-1]) else ""
    return f"The loss went from {number(case.first)} to {number(case.values[-1])}{through}."


def rate_too_high(case: Case) -> Suspicion | None:
    if not case.short_of_goal and not _is_exact(case):
        return None
    rate = max(case.settings(RATE)) if case.short_of_goal else case.rate  # The harm can outlast an edit.
    limit, where = limit_at(case, case.first_sharpness), "at the start"
    if not case.diverged and not rate >= limit.rate:
        limit, where = limit_at(case, case.last_sharpness), "at the end"
    above = rate >= limit.rate
    certain = above and _is_exact(case)
    swings = _is_exact(case) and rate > 0.9 * limit.rate
    if not (certain or case.diverged or (case.short_of_goal and (above or swings or _jumps(case)))):
        return None
    if above:
        relation = "at" if number(rate) == number(limit.rate) else "above"
        message = f"The rate {number(rate)} is {relation} {limit}, {_standing(case, where)}. {_course(case)}"
    elif swings:
        message = (
            f"The rate {number(rate)} is so near {limit}, {_standing(case, where)}, that the weights swing from wall "
            f"to wall. {_course(case)}"
        )
    else:
        small = f"on batches of {case.batch:,} " if case.batch < case.learner.rows else ""
        message = f"Steps {small}at the rate {number(rate)} overshoot, to judge by the loss. {_course(case)}"
    safe = np.fmin(rate / 2, limit_at(case, case.first_sharpness).rate / 2)
    rungs = (1,) if certain else (1 / 4, 1 / 20, 1, 1 / 200)
    remedies = [at_rate(safe * rung) for rung in rungs]
    # Saturated or kinked units hide the curvature, but the size of the inputs still says what is safe.
    if not case.quadratic and (modest := 0.5 / (1 + np.mean(np.sum(case.sample.inputs**2, axis=1)))) < safe / 200:
        remedies.insert(1, at_rate(modest))
    return Suspicion("rate_too_high", message, remedies, exact=certain or swings, proven=certain or case.diverged)


def rate_too_low(case: Case) -> Suspicion | None:
    if not case.short_of_goal or not case.had_time or case.diverged or case.last > 1.05 * case.first:
        return None
    limit = limit_at(case, case.last_sharpness)
    if case.rate * FAR_BELOW > limit.rate:
        return None
    first, last = number(case.first), number(case.values[-1])
    change = f"stayed at {last}" if first == last else f"went only from {first} to {last}"
    course = f"In {updates(case.steps)} the loss {change}."
    if case.rate == 0:
        message = f"The rate is 0, so nothing moves. The loss is {number(case.values[-1])}."
    elif np.isnan(limit.rate):
        message = f"Steps at the rate {number(case.rate)} are too short, to judge by the loss. {course}"
    else:
        times = number(limit.rate / case.rate, 2)
        message = (
            f"The rate {number(case.rate)} is {times} times below {limit}, {_standing(case, 'at the end')}. {course}"
        )
    top = limit.rate / 2 if case.quadratic else np.fmin(limit.rate / 2, max(1.0, 10 * case.rate))
    rates = [top] if _is_exact(case) else [top / 3, top / 15, top, top / 100]
    remedies = [at_rate(rate) for rate in rates if rate > 2.5 * case.rate]
    return Suspicion("rate_too_low", message, remedies, exact=_is_exact(case), proven=case.rate == 0)


def ill_conditioned(case: Case) -> Suspicion | None:
    if not case.short_of_goal or not (case.had_time or case.diverged):
        return None
    if not case.quadratic:
        return _uneven_inputs(case)
    curvatures = case.quadratic.eigenvalues[case.quadratic.eigenvalues > 0]
    ratio = curvatures[0] / curvatures[-1] if len(curvatures) else 1.0
    if ratio < max(RAVINE, case.learner.last_step / 4):
        return None
    # At the best rate, the distance to the optimum shrinks by (κ − 1)/(κ + 1) in each update.
    message = (
        f"The surface is a ravine, with the exact condition number λmax/λmin = {number(ratio)}. Even at its best rate, "
        f"plain descent needs about {number(np.log(10) * ratio / 2, 2)} updates to come ten times closer."
    )
    remedies = [_rescaled(case, scale) for scale in ("standardize", "whiten") if scale != case.spec.data.scale]
    return Suspicion("ill_conditioned", message, remedies, exact=True, proven=ratio > case.learner.last_step)


def _uneven_inputs(case: Case) -> Suspicion | None:
    """The first layer's curvature inherits the shape of the inputs' second moments."""
    inputs = case.sample.inputs
    if case.spec.data.scale not in ("none", "center") or inputs.size * min(inputs.shape) > CLOSED_FORM_WORK:
        return None
    design = np.column_stack([inputs, np.ones(len(inputs))]) if case.spec.model.bias else inputs
    spreads = np.linalg.svd(design, compute_uv=False)
    spreads = spreads[spreads > 1e-12 * spreads[0]]
    if len(spreads) == 0 or (ratio := (spreads[0] / spreads[-1]) ** 2) < UNEVEN_INPUTS:
        return None
    message = (
        f"The inputs are far from zero or uneven in scale: their second moments have the condition number "
        f"{number(ratio)}. That is an estimate of how narrow a ravine they make."
    )
    standardized = Remedy("standardized inputs", {"data.scale": "standardize"})
    return Suspicion("ill_conditioned", message, [standardized, standardized.plus(at_rate(0.1))])


def _rescaled(case: Case, scale: str) -> Remedy:
    """Standardized inputs have λmax ≤ their number, and whitened ones λmax = 1, but for the penalty."""
    inputs, full = case.learner.model.inputs, case.batch == case.learner.rows
    steepest = (1 if scale == "whiten" and full else inputs) + case.setting("penalty.l2")
    rate = at_rate((0.5 if full else min(0.2, 0.05 * case.batch)) / steepest)
    return Remedy(f"{scale.removesuffix('e')}ed inputs", {"data.scale": scale, RATE: rate.changes[RATE]})
