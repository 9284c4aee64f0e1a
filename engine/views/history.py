"""Measurements along a whole run, taken at its snapshots."""

import numpy as np

from engine.allowance import left, spend
from engine.arrays import Floats
from engine.data.input_space import MOST_SHOWN, evenly
from engine.geometry.curvature import top_of_spectrum
from engine.geometry.lanczos import GLANCE, MAX_PRODUCTS
from engine.geometry.objective import Objective
from engine.network.activations import RECTIFYING, SATURATING
from engine.network.layout import Layer, Worksheet, parameters, rows_of
from engine.network.objective import MAX_TRACED
from engine.optimizers.theory import limit_over_plain
from engine.recording import Recording
from engine.views import View, costs

EFFORT = 150e6  # nanoseconds that a history aims for
MOST_EFFORT, PRODUCT_EFFORT = 4e9, 10e6  # that the sharpness may take, and that one of its products aims for
FLAT, MOSTLY = 0.1, 0.9  # a unit is saturated if its slope is below FLAT of its steepest on MOSTLY all examples
USUAL_PRODUCTS = 15  # that Lanczos's method needs for the top eigenvalue


def _count(each: float, most: int) -> int:
    return int(np.clip(EFFORT / each, 6, most))


def layer_history(recording: Recording) -> View:
    """For each measure, a row per layer and a column per step. Taken on at most 1,000 of the training rows."""
    learner = recording.network
    model = learner.model
    rows = evenly(np.arange(learner.rows), min(MOST_SHOWN, MAX_TRACED // model.height))
    steps, path = recording.path(_count(6 * model.update_effort(len(rows)) + 1e5 * len(model.layers), 120))
    spend(
        len(steps) * (2 * model.update_effort(len(rows)) + 20 * len(rows) * model.height), "run", "its layers' history"
    )
    columns = []
    for step, weights in zip(steps, path, strict=True):
        sheet, gradient = (
            model.trace(learner.data.training, weights, rows),
            learner.objective_at(step).gradient(weights, rows),
        )
        columns.append([_measures(layer, sheet, weights, gradient) for layer in model.layers])
    return {
        "step": steps,
        **{name: [[at[depth][name] for at in columns] for depth in range(len(model.layers))] for name in columns[0][0]},
    }


def _measures(layer: Layer, sheet: Worksheet, weights: Floats, gradient: Floats) -> View:
    own = rows_of(layer)[1]
    flat = sheet.slopes[own] < FLAT * SATURATING.get(layer.activation, -np.inf)
    return {
        "gradient_norm": np.linalg.norm(np.append(*parameters(layer, gradient))),
        "weight_size": np.sqrt(np.mean(parameters(layer, weights)[0] ** 2)),
        "activity_size": np.sqrt(np.mean(sheet.activities[own] ** 2)),
        "saturated": np.mean(flat.mean(axis=1) >= MOSTLY),
        "dead": np.mean((sheet.sums[own] <= 0).all(axis=1)) if layer.activation in RECTIFYING else 0.0,
    }


def _sampled(recording: Recording, step: int) -> Objective:
    return costs.for_products(recording.descent.objective_at(step), PRODUCT_EFFORT)


def sharpness_history(recording: Recording) -> View:
    """The Hessian's top eigenvalue, beside the sharpest that the method can settle on: for plain descent, 2/rate."""
    learner = recording.descent
    product = 6 * learner.gradient_effort(min(learner.rows, MOST_SHOWN)) + 1e5
    steps, path = recording.path(_count(USUAL_PRODUCTS * product / 2, 60), readable=True)
    each = costs.searching_effort(_sampled(recording, 0))
    affordable = min(MOST_EFFORT, left()) / each
    if len(steps) * USUAL_PRODUCTS > affordable:
        steps, path = recording.path(max(1, int(affordable / USUAL_PRODUCTS)), readable=True)
    products = np.clip(affordable // len(steps), USUAL_PRODUCTS // 2, MAX_PRODUCTS)
    spend(len(steps) * min(products, 2 * USUAL_PRODUCTS) * each, "run", "its sharpness")
    tops = [
        top_of_spectrum(_sampled(recording, step), weights, 1, GLANCE, products).eigenvalues[0]
        for step, weights in zip(steps, path, strict=True)
    ]
    limits = [
        limit_over_plain(learner.method.name, learner.phase_at(step).rule.tuning.momentum) or np.nan for step in steps
    ]
    rates = np.array([learner.rate_at(step) for step in steps]) / limits
    return {"step": steps, "sharpness": tops, "limit": 2 / rates, "rows": costs.rows_of(_sampled(recording, 0))}
