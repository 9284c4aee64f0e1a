"""All about a network that does not change from step to step."""

import numpy as np

from engine.data.catalog import data_set
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.recording import Recording
from engine.spec.data import BuiltinData
from engine.spec.network import NetworkSpec
from engine.views import View
from engine.views.overview import descent_overview
from engine.views.rows import shown_data


def network_overview(recording: Recording) -> View:
    learner, spec, descent = recording.network, recording.experiment.spec, descent_overview(recording)
    assert isinstance(spec, NetworkSpec)
    model, has_bowls = learner.model, descent["bowls"] is not None
    layers = [
        {
            "inputs": layer.inputs,
            "units": layer.units,
            "activation": Activation(layer.activation).name,
            "first_weight": layer.first_weight,
            "positions": layer.positions,
        }
        for layer in model.layers
    ]
    if model.network.softmax:
        layers[-1]["activation"] = "softmax"
    return {
        **descent,
        "layers": layers,
        "bias": spec.model.bias,
        "loss": spec.loss,
        "data": shown_data(recording.input_space, has_bowls and model.outputs == 1 and not learner.data.table.classes),
        "image": data_set(spec.data.name).image if isinstance(spec.data, BuiltinData) else None,
        "entropy": _entropy(learner) if spec.loss == "cross_entropy" else None,
    }


def _entropy(learner: NetworkDescent) -> float:
    """Of the targets. Cross-entropy is this plus the KL divergence, so no model can get below it."""
    t = learner.data.training.targets[0]
    outcomes = t if learner.model.network.softmax else np.concatenate([t, 1 - t])
    return float(-np.sum(outcomes * np.log(np.where(outcomes > 0, outcomes, 1)))) + 0.0
