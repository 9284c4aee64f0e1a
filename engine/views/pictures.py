"""What a network computes, over its input space. Pictures come as bytes: 0 is −scale and 255 is +scale."""

import numpy as np

from engine.arrays import Floats
from engine.averaging.committee import MOST_AT_ONCE, CommitteeDescent
from engine.data.input_space import evenly, principal_axes
from engine.learners.on_network import NetworkDescent
from engine.network.layout import Layer, parameters, pooled_rows, rows_of
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.costs import full_gradient
from engine.views.focus import Focus
from engine.views.predicting import predict_each, predict_from, row_effort

CURVE_POINTS, DECISION_SIDE, UNIT_SIDE = 120, 80, 20
GRID_EFFORT, GRID_NUMBERS = 1e9, 8_000_000  # A decision surface that would take more is coarser.
MOST_PROJECTED = 2048  # of a layer's activities
NARROW = 16  # units, up to which a layer is drawn unit by unit
MATRIX_SIDE, MOST_CURVES = 64, 16


def picture(values: Floats, scale: float | None = None) -> View:
    scale = scale or float(np.nan_to_num(abs(values), posinf=0).max(initial=0)) or 1.0
    levels = np.nan_to_num(127.5 + 127.5 * values / scale, nan=127.5).clip(0, 255).round().astype(np.uint8)
    return {"shape": values.shape, "scale": scale, "levels": levels.tobytes()}


def _unit_rows(layer: Layer) -> slice:
    """A row for each unit. For a filter that is its mean if it is pooled, or else its first position."""
    own = pooled_rows(layer) if layer.pooled else rows_of(layer)[1]
    return slice(own.start, own.stop, 1 if layer.pooled else layer.positions)


def plane_axes(recording: Recording, focus: Focus) -> tuple[int, ...]:
    inputs = recording.network.data.table.x.shape[1]
    return tuple(range(inputs)) if inputs <= 2 else tuple(focus.axes) if focus.axes and max(focus.axes) < inputs else ()


def _predict(recording: Recording, inputs: Floats, opened: OpenStep) -> Floats:
    """The first output in the data's own units; for classes, the belief in the last one."""
    learner = recording.network
    return predict_from(learner, opened.vector, inputs)[:, -1 if learner.data.table.classes else 0].copy()


def fit(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """The prediction for each shown row, and along one input, with the share of each unit of the last hidden layer."""
    model, space = recording.network.model, recording.input_space
    ranges, line = space.grid((min(focus.input, space.x.shape[1] - 1),), CURVE_POINTS)
    shares, is_committee = np.zeros((0, CURVE_POINTS)), isinstance(recording.network, CommitteeDescent)
    if len(model.layers) > 1 and not space.data.table.classes and not is_committee:
        below = model.activities(line, opened.weights, rows_of(model.layers[-1])[0])[1]
        outgoing = parameters(model.layers[-1], opened.weights)[0][0] * space.data.target_scaling.deviation[0]
        shares = (outgoing[:, None] * below)[: 2 * NARROW]
    return {
        "range": ranges[0],
        "curve": _predict(recording, line, opened).astype(np.float32),
        "shares": shares.astype(np.float32),
        "predictions": _predict(recording, space.encoded, opened),
        **_members_along(recording.network, opened, line),
    }


def _members_along(learner: NetworkDescent, opened: OpenStep, line: Floats) -> View:
    """Some of a committee's own curves, and the deviation of all of them."""
    if not isinstance(learner, CommitteeDescent):
        return {}
    members, output = learner.committee(opened.vector), -1 if learner.data.table.classes else 0
    groups = np.array_split(members, 1 + len(members) * len(line) * learner.model.outputs // MOST_AT_ONCE)
    curves = np.vstack([predict_each(learner, group, line)[..., output].copy() for group in groups])
    shown = evenly(np.arange(len(curves)), MOST_CURVES)
    return {"members": curves[shown].astype(np.float32), "deviation": curves.std(axis=0).astype(np.float32)}


def _decision_side(learner: NetworkDescent) -> int:
    members = learner.observed // learner.size  # at most
    width = max(learner.model.inputs, learner.data.table.x.shape[1])
    points = min(GRID_EFFORT / row_effort(learner, members), GRID_NUMBERS / width)
    return int(np.clip(np.sqrt(points), UNIT_SIDE // 2, DECISION_SIDE))


def decision(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """The output over a plane. With more than two classes: the winner, and its lead over the runner-up.

    Winners come modulo 250, which fits a byte and leaves a cycle of ten colours as it is.
    """
    model, space, axes = recording.network.model, recording.input_space, plane_axes(recording, focus)
    if len(axes) == 1:
        return None
    side, table = _decision_side(recording.network), space.data.table
    ranges, grid = space.grid(axes, side, focus.window)
    if focus.pictured_unit:
        depth = min(focus.pictured_unit[0], len(model.layers) - 1)
        unit = min(focus.pictured_unit[1], model.layers[depth].units - 1)
        row = _unit_rows(model.layers[depth]).start + unit * _unit_rows(model.layers[depth]).step
        values = model.activities(grid, opened.weights, slice(row, row + 1))[1].reshape(side, side)
        return {"ranges": ranges, "values": picture(values), "unit": [depth, unit]}
    if len(table.classes or ()) > 2:
        leanings = predict_from(recording.network, opened.vector, grid).T
        second, first = np.partition(leanings, -2, axis=0)[-2:]
        winners = (leanings.argmax(axis=0) % 250).astype(np.uint8).tobytes()
        return {"ranges": ranges, "values": picture((first - second).reshape(side, side), 1), "winners": winners}
    low, high = (0, 1) if table.classes else (table.y[space.shown, 0].min(), table.y[space.shown, 0].max())
    values = _predict(recording, grid, opened).reshape(side, side)
    return {
        "ranges": ranges,
        "values": picture(values - (low + high) / 2, (high - low) / 2),
        "middle": (low + high) / 2,
    }


def diagram(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """Each layer's weights, and a small picture of what each input and unit of a narrow layer computes."""
    model, axes = recording.network.model, plane_axes(recording, focus)
    _, grid = recording.input_space.grid(axes, UNIT_SIDE)
    activities = model.activities(grid, opened.weights, slice(None))[1].reshape(model.height, -1, UNIT_SIDE)
    gradient = full_gradient(recording.network.objective_at(opened.step), opened.weights) if focus.gradients else None

    def units(rows: slice) -> View | None:
        shown = activities[rows]
        if len(shown) > NARROW:
            return None
        sizes = abs(shown).max(axis=(1, 2), keepdims=True)
        return picture(shown / np.maximum(sizes, 1), 1)

    def connections(depth: int, vector: Floats) -> View:
        W, b = parameters(model.layers[depth], vector)
        from_each_unit = depth == 0 or W.shape[1] == model.layers[depth - 1].units
        if max(W.shape) <= NARROW and from_each_unit:
            return {"matrix": W, "biases": b}
        rows, columns = (evenly(np.arange(count), MATRIX_SIDE) for count in W.shape)
        return {"picture": picture(W[np.ix_(rows, columns)]), "biases": b[:NARROW]}

    layers = [
        {
            "weights": connections(depth, opened.weights),
            "gradients": None if gradient is None else connections(depth, gradient),
            "units": units(_unit_rows(layer)),
        }
        for depth, layer in enumerate(model.layers)
    ]
    first, learner = model.layers[0], recording.network
    masks = learner.masks_at(opened.step, 1)
    return {
        "inputs": units(slice(0, first.first_row, first.positions)),
        "layers": layers,
        # For the next update's first example.
        "dropped": [
            np.flatnonzero(mask[:: layer.positions, 0] == 0) for layer, mask in zip(model.layers, masks, strict=False)
        ],
    }


def hidden(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """The shown rows as one hidden layer sees them.

    Past two units, along the principal components that the activities have at the run's end, so the view holds still.
    Of a large convolution's activities, evenly spaced ones count.
    """
    model, inputs = recording.network.model, recording.input_space.encoded
    if len(model.layers) == 1:
        return None
    depth = min(focus.hidden_layer, len(model.layers) - 2)
    passed_on = rows_of(model.layers[depth + 1])[0]
    own = slice(passed_on.start, passed_on.stop, -(-(passed_on.stop - passed_on.start) // MOST_PROJECTED))

    def frame() -> tuple[Floats, Floats, Floats]:
        final = np.nan_to_num(model.activities(inputs, recording.path(2, readable=True)[1][-1], own)[1].T)
        direct = final.shape[1] <= 2
        centre = np.zeros(final.shape[1]) if direct else final.mean(axis=0)
        axes = np.eye(2, final.shape[1]) if direct else principal_axes(final - centre)
        places = (final - centre) @ axes.T
        return centre, axes, np.column_stack([places.min(axis=0), places.max(axis=0)])

    centre, axes, ranges = recording.remember(("hidden", depth), frame)
    points = (model.activities(inputs, opened.weights, own)[1].T - centre) @ axes.T
    return {"layer": depth, "ranges": ranges, "points": points.T.astype(np.float32)}
