"""Theory's edge of stability, to draw over a map of rate against momentum."""

from typing import Any

import numpy as np

from engine.learners.descent import Descent
from engine.optimizers.theory import limit_over_plain
from engine.sweeps.plan import Plan

RATE, MOMENTUM = "optimizer.learning_rate", "optimizer.momentum"
FORMULAS = {"momentum": "ε = 2(1 + β)/λmax", "nesterov": "ε = 2(1 + β)/((1 + 2β) λmax)"}


def stability_boundary(plan: Plan) -> dict[str, Any] | None:
    """A curve, by field. None unless this is full-batch descent on a quadratic, with nothing else in play."""
    if set(plan.axes) != {RATE, MOMENTUM} or not all(isinstance(beta, int | float) for beta in plan.axes[MOMENTUM]):
        return None
    learner = plan.experiment(0).learner
    if not isinstance(learner, Descent) or len(learner.phases) > 1 or learner.stable_rate(0) is None:
        return None
    rule, limit, name = learner.phases[0].rule, learner.plain_stable_rate(0), learner.method.name
    if rule.batch < learner.rows or rule.clip or rule.timetable.decay or not limit or limit == np.inf:
        return None
    momenta = np.linspace(min(plan.axes[MOMENTUM]), max(plan.axes[MOMENTUM]), 33).tolist()
    rates = [limit * (limit_over_plain(name, beta) or 0) for beta in momenta]
    return {"formula": FORMULAS[name], "values": {RATE: rates, MOMENTUM: momenta}}
