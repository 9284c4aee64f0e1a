"""Backpropagation on one example, with every number that a student would write down."""

import numpy as np

from engine.arrays import Floats
from engine.network.layout import Layer, parameters, rows_of
from engine.network.passes import Examples
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus

NUDGE = 1e-6
MOST_CHECKED = 16  # incoming weights whose gradient is also found numerically


def one_example(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """All units' sums, activities and δ; and for one unit, its connections and their gradients, found both ways.

    A convolution is shown at the position where the chosen filter is most active. Its gradients sum over all positions.
    """
    model, data, weights = recording.network.model, recording.network.data, opened.weights
    index, depth = min(focus.example, len(data.training_rows) - 1), min(focus.layer, len(model.layers) - 1)
    layer = model.layers[depth]
    unit = min(focus.unit, layer.units - 1)
    example = Examples(data.training.inputs[index : index + 1], data.training.targets[index : index + 1])
    sheet, gradient = model.trace(example, weights, np.zeros(1, dtype=np.int64)), model.gradient(example, weights)

    first_bias = layer.first_weight + layer.units * layer.inputs
    incoming = layer.first_weight + unit * layer.inputs + np.arange(layer.inputs)
    places = np.append(incoming, first_bias + unit) if layer.biases else incoming
    checked = np.union1d(places[:MOST_CHECKED], places[-1:])
    numerical = np.full(len(places), np.nan)
    for place in checked:
        nudged = np.array([weights, weights])
        nudged[:, place] += NUDGE, -NUDGE
        up, down = model.measure(example, nudged)[0]
        numerical[places == place] = (up - down) / (2 * NUDGE)

    position = int(sheet.activities[rows_of(layer)[1]].reshape(layer.units, -1)[unit].argmax())
    own_rows = [_at(each, rows_of(each)[1], position) for each in model.layers]
    parts = {"sums": sheet.sums, "activities": sheet.activities, "slopes": sheet.slopes, "deltas": sheet.deltas}
    return {
        "example": index,
        "row": data.training_rows[index],
        "inputs": example.inputs[0],
        "targets": example.targets[0],
        "loss": model.measure(example, weights[None])[0][0],
        "layers": [{name: values[own, 0] for name, values in parts.items()} for own in own_rows],
        "layer": depth,
        "unit": unit,
        "places": places,
        "position": position,
        "below": sheet.activities[_at(layer, rows_of(layer)[0], position), 0],
        "weights": weights[places],
        "gradient": gradient[places],
        "numerical": numerical,
        "outgoing": _outgoing(layer, model.layers[depth + 1], weights, unit, position) if layer.hidden else [],
    }


def _at(layer: Layer, rows: slice, position: int) -> slice:
    return slice(rows.start + position % layer.positions, rows.stop, layer.positions)


def _outgoing(layer: Layer, above: Layer, weights: Floats, unit: int, position: int) -> Floats:
    """What the unit's activity is multiplied by on its way into each unit above."""
    W = parameters(above, weights)[0]
    return W[:, unit] / layer.positions if layer.pooled else W[:, unit * layer.positions + position]
