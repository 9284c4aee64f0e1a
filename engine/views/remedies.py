"""Pictures of what the remedies for overfitting do. Each is None for a run that lacks its remedy."""

import numpy as np

from engine.allowance import spend
from engine.averaging.committee import CommitteeDescent
from engine.data.input_space import evenly
from engine.geometry.curvature import WHOLE_UP_TO
from engine.network import penalties
from engine.network.layout import parameters, rows_of
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus
from engine.views.pictures import picture, plane_axes
from engine.views.predicting import predict_each, predict_from

BINS, SHAPE_POINTS = 41, 121
MASK_SIDE = 64  # units of a layer, and examples
MOST_TILES, TILE_SIDE = 8, 24
MOST_FILTERS = 16


def histogram(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """How many weights have each value, and what the penalty charges for it. Biases are left out."""
    learner = recording.network
    is_weight, penalty = learner.model.penalised > 0, learner.phase_at(opened.step).rule.penalty
    weights = opened.weights[is_weight]
    # The run's own ends fix the range, so that it holds still during playback.
    ends = recording.path(2, readable=True)[1][:, is_weight]
    own_reach = 1.05 * float(abs(ends).max()) or 1.0
    reach = max(own_reach, focus.reach or 0)
    edges, w = np.linspace(-reach, reach, BINS + 1), np.linspace(-reach, reach, SHAPE_POINTS)
    return {
        "own_reach": own_reach,
        "strengths": penalty._asdict(),
        "edges": edges,
        "counts": np.histogram(weights.clip(-reach, reach), edges)[0],
        "w": w,
        "cost": penalties.cost(penalty, w),
        "typical": np.sqrt(np.mean(weights**2)),
        "near_zero": np.sum(abs(weights) < 0.01),
    }


def masks(recording: Recording, opened: OpenStep, _: Focus) -> View | None:
    """For each hidden layer, which units (rows) are on for which examples (columns) in the next update."""
    learner = recording.network
    if not (found := learner.masks_at(opened.step, MASK_SIDE)):
        return None
    return {
        "rows": learner.data.training_rows[learner.batch_at(opened.step)[:MASK_SIDE]],
        "on": [(mask[:MASK_SIDE] > 0).astype(np.uint8) for mask in found],
    }


def filters(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """A convolution's filters, and their activity at each position of one example."""
    model, data = recording.network.model, recording.network.data
    if not len(model.sources):
        return None
    index, layer = min(focus.example, len(data.training_rows) - 1), model.layers[0]
    example, (W, b) = data.training.inputs[index : index + 1], parameters(layer, opened.weights)
    responses = model.activities(example, opened.weights, rows_of(layer)[1])[1].reshape(layer.units, -1)
    return {
        "weights": W[:MOST_FILTERS],
        "biases": b[:MOST_FILTERS],
        "example": index,
        "row": data.training_rows[index],
        "target": data.table.y[data.training_rows[index], 0],
        "inputs": data.features(data.table.x[data.training_rows[index], None])[0].astype(np.float32),
        "responses": responses[:MOST_FILTERS].astype(np.float32),
    }


def members(recording: Recording, opened: OpenStep, _: Focus) -> View | None:
    """An ensemble's members or a posterior's samples so far: each one's own losses and, if small, its weights."""
    learner = recording.network
    if not isinstance(learner, CommitteeDescent):
        return None
    each, scale = learner.committee(opened.vector), learner.data.loss_scale
    spend(len(each) * learner.model.forward_effort(len(learner.data.parts)), "show", "measuring every member")
    return {
        "weights": each if learner.size <= WHOLE_UP_TO else None,
        **{f"{part}_loss": scale * learner.model.measure(rows, each)[0] for part, rows in learner.measured_parts},
    }


def tiles(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """Small pictures over the decision surface's plane: of some members, and last of the mean of all.

    With more than two classes a picture holds the winners modulo 250; else the output, scaled to run from −1 to 1.
    """
    learner, space, axes = recording.network, recording.input_space, plane_axes(recording, focus)
    if not isinstance(learner, CommitteeDescent) or len(axes) == 1:
        return None
    each, table, grid = learner.committee(opened.vector), learner.data.table, space.grid(axes, TILE_SIDE)[1]
    shown = evenly(np.arange(len(each)), MOST_TILES)
    found = np.vstack([predict_each(learner, each[shown], grid), predict_from(learner, opened.vector, grid)[None]])
    view = {"shown": shown, "count": len(each), "side": TILE_SIDE}
    if len(table.classes or ()) > 2:
        return {**view, "winners": (found.argmax(axis=2) % 250).astype(np.uint8).tobytes()}
    low, high = (0, 1) if table.classes else (table.y[space.shown, 0].min(), table.y[space.shown, 0].max())
    values = found[..., -1 if table.classes else 0] - (low + high) / 2
    return {**view, "values": picture(values, (high - low) / 2), "middle": (low + high) / 2}


PARTS = {"histogram": histogram, "masks": masks, "filters": filters, "members": members, "tiles": tiles}
