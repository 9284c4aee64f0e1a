"""A single layer's weights, as they would be on the data as it was given."""

import numpy as np

from engine.arrays import Floats
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.network.layout import parameters


def coefficients(learner: NetworkDescent, weights: Floats) -> Floats | None:
    """A slope for each input and then the intercept; a row of these each, if there are several outputs.

    They give the prediction of a linear output, and the sum that goes into any other.
    """
    data, layers = learner.data, learner.model.layers
    if len(layers) > 1:
        return None
    W, b = parameters(layers[0], weights)
    slopes, intercepts = data.input_scaling.pull_back(W, b if len(b) else np.zeros(len(W)))
    if layers[0].activation == Activation.linear:
        slopes, intercepts = slopes * data.target_scaling.deviation[:, None], data.target_scaling.undo(intercepts)
    rows = np.column_stack([slopes, intercepts])
    return rows[0] if len(rows) == 1 else rows
