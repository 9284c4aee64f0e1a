"""Causes in the size of the step: a rate that overshoots, and one that crawls."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats
from engine.diagnosis.case import POOR, Case
from engine.diagnosis.suspicion import FULL_BATCH, Remedy, Suspicion, at_rate, number, updates
from engine.optimizers.theory import limit_over_plain
from engine.views.costs import for_values

SLOPE_EFFORT = 200e6  # nanoseconds of a pass over the rows on which the gradient is measured
FAR_BELOW = 8  # times below the limit, a rate may be too low
FORMULAS = {"sgd": "2/λmax", "momentum": "(2 + 2β)/λmax", "nesterov": "(2 + 2β)/((1 + 2β) λmax)"}


class Limit(NamedTuple):
    """The largest stable rate. Not a number if the method has none, or the surface does not curve upward."""

    rate: float
    exact: bool
    text: str


def limit_at(case: Case, weights: Floats, where: str) -> Limit:
    name = case.learner.method.name
    factor = limit_over_plain(name, case.rule.tuning.momentum)
    if factor is None or not 0 < (sharpness := case.top_eigenvalue(weights)) < np.inf:
        return Limit(np.nan, False, "")
    rate, exact = factor * 2 / sharpness, case.quadratic and case.full_batch
    standing = "an estimate for small batches" if case.quadratic else f"an estimate from the curvature {where}"
    standing = "an exact limit on this quadratic surface" if exact else standing
    return Limit(rate, exact, f"{FORMULAS[name]} = {number(rate)}, {standing}")


def _rates(case: Case, count: int = 64) -> list[float]:
    """At evenly spaced updates, with the schedule and the edits applied."""
    return [case.learner.rate_at(int(step)) for step in np.linspace(0, case.last_update, count)]


def _highest_rate(case: Case) -> float:
    peaks = [*case.learner.landmarks, int(case.rule.timetable.warmup) - 1]
    return max(*_rates(case, 8), *(case.learner.rate_at(step) for step in peaks if step <= case.last_update))


def _jumps(case: Case) -> bool:
    """Whether the loss rose by more than the jitter of small batches, and ended higher than that explains."""
    rise = float(np.max(case.values - np.minimum.accumulate(case.values)))
    return min(rise, 2 * (case.last - case.floor)) > POOR * case.baseline


def _course(case: Case) -> str:
    if case.diverged:
        fate = "reached a point where the function is undefined" if case.reason == "undefined" else "diverged"
        return f"The run {fate} {f'after {updates(case.steps)}' if case.steps else 'in its first update'}."
    if case.steps == 0:
        return "The run would not settle."
    first, last, peak = number(case.first), number(case.values[-1]), float(case.values.max())
    change = f"ended where it began, at {last}" if first == last else f"went from {first} to {last}"
    through = f", and was as high as {number(peak)}" if number(peak) not in (first, last) else ""
    return f"The {case.noun} {change}{through}."


def rate_too_high(case: Case) -> Suspicion | None:
    if case.learner.optimizer.rate == "start":
        return _searches_too_far(case)
    if not (case.short_of_goal or case.quadratic):
        return None
    latest = case.learner.rate_at(case.last_update)
    rate = _highest_rate(case) if case.short_of_goal else latest  # The harm can outlast the rate that did it.
    limit = first_limit = limit_at(case, case.start, "at the start")
    if not case.diverged and not rate >= limit.rate:
        limit = limit_at(case, case.end, "at the end")
    above, swings = rate >= limit.rate, limit.exact and rate > 0.9 * limit.rate
    certain = limit.exact and latest >= limit.rate and not case.rule.clip and case.reason != "target_loss"
    if not (certain or (case.short_of_goal and (case.diverged or above or swings or _jumps(case)))):
        return None
    if above or swings:
        relation = "at" if number(rate) == number(limit.rate) else "above" if above else "only just below"
        message = f"The rate {number(rate)} is {relation} {limit.text}. {_course(case)}"
    else:
        batches = "" if case.full_batch else f"on batches of {case.rule.batch:,} "
        message = f"Steps {batches}at the rate {number(rate)} overshoot, to judge by the {case.noun}. {_course(case)}"
    safe = np.fmin(rate, first_limit.rate) / 2
    rates = [safe * rung for rung in ((1, 1 / 10) if limit.exact else (1 / 4, 1 / 20, 1, 1 / 200))]
    if not limit.exact and case.cautious_rate < safe / 20:
        rates.insert(1, case.cautious_rate)
    proven = certain or case.reason == "diverged"
    remedies = [at_rate(each) for each in rates]
    if case.learner.method.name == "rprop" and not case.full_batch:  # It takes a batch's noise for a change of sign.
        remedies.insert(0, FULL_BATCH)
    return Suspicion("rate_too_high", message, remedies, limit.exact and swings, proven)


def _searches_too_far(case: Case) -> Suspicion | None:
    if case.full_batch or not (case.short_of_goal and _jumps(case)):
        return None
    message = (
        f"The optimizer finds its own rate on each batch of {case.rule.batch:,}, and what is best for one batch "
        f"overshoots for the others. {_course(case)}"
    )
    return Suspicion("rate_too_high", message, [FULL_BATCH])


def rate_too_low(case: Case) -> Suspicion | None:
    rose = case.last > case.first + POOR * case.baseline
    nearly_there = not case.goal and case.last - case.floor < 2 * POOR * case.baseline
    if not case.short_of_goal or not case.had_time or case.diverged or rose or nearly_there:
        return None
    rate, limit = float(np.mean(_rates(case))), limit_at(case, case.end, "at the end")
    first, last = number(case.first), number(case.values[-1])
    change = f"stayed at {last}" if first == last else f"went only from {first} to {last}"
    course = f"In {updates(case.steps)} the {case.noun} {change}."
    if case.rule.clip and (slope := _slope(case)) > FAR_BELOW * case.rule.clip:
        message = f"Clipping shortens a gradient of length {number(slope)} to {number(case.rule.clip)}. {course}"
        return Suspicion("rate_too_low", message, [Remedy("no clipping", {"optimizer.clip": 0})])
    if rate * FAR_BELOW > limit.rate:
        return None
    named = f"{'rate' if number(rate) == number(case.rate) else 'mean rate'} {number(rate)}"
    if rate == 0:
        message = f"The rate is 0, so nothing moves. The {case.noun} stays at {last}."
    elif np.isnan(limit.rate):
        message = f"Steps at the {named} are too short, to judge by the {case.noun}. {course}"
    else:
        gap = f"{number(limit.rate / rate, 2)} times" if limit.rate < 1e6 * rate else "far"
        message = f"The {named} is {gap} below {limit.text}. {course}"
    return Suspicion("rate_too_low", message, _faster(case, rate, limit), limit.exact or rate == 0, proven=rate == 0)


def _slope(case: Case) -> float:
    objective = for_values(case.learner.objective_at(case.last_update), SLOPE_EFFORT)
    return float(np.linalg.norm(objective.gradient(case.end)))


def _faster(case: Case, rate: float, limit: Limit) -> list[Remedy]:
    if case.learner.optimizer.rate == "start":
        rates = [1.0]
    elif limit.exact:
        rates = [limit.rate / 2, limit.rate / 20]
    else:
        # Where a network is nearly flat its limit is huge, and says little about the way ahead.
        bold = np.inf if case.goal and limit.rate > 0 else max(20 * case.usual_rate, 10 * rate)
        top = np.fmin(limit.rate / 2, bold)
        rates = [top / 3, top / 15, top, top / 100, 10 * rate]
    remedies = [at_rate(each) for each in rates if each > 2.5 * rate]
    if case.setting("optimizer.schedule.name") != "constant" or case.setting("optimizer.schedule.warmup"):
        steady = Remedy("no schedule", {"optimizer.schedule": {}})
        remedies = [steady, *(remedy.plus(steady) for remedy in remedies)] if rate < case.rate / 4 else remedies
    return remedies
