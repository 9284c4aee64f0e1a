"""A ravine: so much steeper across than along that no one rate suits both directions."""

import numpy as np

from engine.diagnosis.case import RAVINE, Case, Goal
from engine.diagnosis.network_case import CLOSED_FORM_WORK, NetworkCase
from engine.diagnosis.suspicion import (
    FULL_BATCH,
    RATE,
    STANDARDIZED,
    Remedy,
    Suspicion,
    at_rate,
    number,
    with_optimizer,
)
from engine.optimizers.theory import best_settings

UNEVEN_INPUTS = 100  # the condition number of their second moments


def ill_conditioned(case: Case) -> Suspicion | None:
    if not case.short_of_goal or not (case.had_time or case.diverged):
        return None
    if not case.goal:
        return _uneven_inputs(case) if isinstance(case, NetworkCase) else None
    ratio, planned, name = case.goal.condition_number, case.learner.last_step, case.learner.method.name
    if ratio < max(RAVINE, planned / 4) or name == "newton":
        return None
    standing = "exact" if case.goal.exact else "an estimate from its minimum"
    # At the best rate, the distance to the optimum shrinks by (κ − 1)/(κ + 1) in each update.
    message = (
        f"The surface is a ravine, with the condition number λmax/λmin = {number(ratio)} ({standing}). Even at its "
        f"best rate, plain descent needs about {number(np.log(10) * ratio / 2, 2)} updates to come ten times closer."
    )
    remedies = _rescalings(case) if isinstance(case, NetworkCase) else []
    remedies += _other_methods(case, case.goal)
    proven = case.goal.exact and name == "sgd" and ratio > planned
    return Suspicion("ill_conditioned", message, remedies, case.goal.exact, proven)


def _rescalings(case: NetworkCase) -> list[Remedy]:
    """Standardized inputs have λmax ≤ their number, and whitened ones λmax = 1, but for the penalty."""
    remedies = []
    for scale, title in {"standardize": "standardized inputs", "whiten": "whitened inputs"}.items():
        steepest = (1 if scale == "whiten" and case.full_batch else case.model.inputs) + case.rule.penalty.l2
        calm = 0.5 if case.full_batch else min(0.2, 0.05 * case.rule.batch) * (1 - case.rule.tuning.momentum)
        rate = at_rate(calm / steepest).changes[RATE] if case.learner.optimizer.rate == "factor" else case.rate
        if scale != case.spec.data.scale:
            remedies.append(Remedy(title, {"data.scale": scale, RATE: rate}))
    return remedies


def _other_methods(case: Case, goal: Goal) -> list[Remedy]:
    remedies = [with_optimizer("conjugate_gradient", 1), with_optimizer("newton", 1)]
    if goal.exact and (best := best_settings(goal.curvatures)):
        # The best rate lies at the very edge of stability, so step back from it before rounding.
        rate, momentum = 0.8 * best["momentum"]["learning_rate"], best["momentum"]["momentum"]
        remedies.insert(0, with_optimizer("momentum", rate, momentum=min(0.999, round(momentum, 3))))
    return remedies if case.full_batch else [remedy.plus(FULL_BATCH) for remedy in remedies]


def _uneven_inputs(case: NetworkCase) -> Suspicion | None:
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
    return Suspicion("ill_conditioned", message, [STANDARDIZED, STANDARDIZED.plus(at_rate(2 * case.usual_rate))])
