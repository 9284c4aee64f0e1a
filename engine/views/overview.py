"""All about a run that does not change from step to step."""

import numpy as np

from engine.data.catalog import data_set
from engine.data.input_space import InputSpace, evenly
from engine.data.prepared import VALIDATION
from engine.geometry.curvature import WHOLE_UP_TO, spectrum
from engine.learners.descent import Descent
from engine.network.activations import Activation
from engine.network.objective import NetworkObjective
from engine.recording import Recording
from engine.spec.data import BuiltinData
from engine.views import View

MOST_COLUMNS = 64
MOST_LINES = 60


def overview(recording: Recording) -> View:
    learner, spec = recording.learner, recording.experiment.spec
    model, objectives = learner.model, list(learner.objectives.values())
    neuron = model.outputs == 1 and model.size <= WHOLE_UP_TO and all(each.quadratic for each in objectives)
    phases = [
        {
            "step": phase.step,
            "rate": phase.rule.rate,
            "batch": phase.rule.batch,
            "stable_rate": stable_rate(learner, phase.step),
            "bowl": list(learner.objectives).index(phase.rule.penalty),
        }
        for phase in learner.phases
    ]
    layers = [
        {
            "inputs": layer.inputs,
            "units": layer.units,
            "activation": Activation(layer.activation).name,
            "first_weight": layer.first_weight,
        }
        for layer in model.layers
    ]
    if model.network.softmax:
        layers[-1]["activation"] = "softmax"
    return {
        "size": model.size,
        "layers": layers,
        "bias": spec.model.bias,
        "loss": spec.loss,
        "planned_steps": learner.last_step,
        "loss_scale": learner.data.loss_scale,
        "start": recording.experiment.start if model.size <= WHOLE_UP_TO else None,
        "phases": phases,
        "bowls": [_bowl(objective) for objective in objectives] if neuron else None,
        "data": _data(recording.input_space, neuron and not learner.data.table.classes),
        "image": data_set(spec.data.name).image if isinstance(spec.data, BuiltinData) else None,
        "entropy": _entropy(learner) if spec.loss == "cross_entropy" else None,
    }


def stable_rate(learner: Descent, step: int) -> float | None:
    """The limit for the method in use at this step, where the surface is a quadratic and so has a single one."""
    quadratic = learner.objective_at(step).quadratic
    return quadratic.stable_rate(learner.phase_at(step).rule.batch) if quadratic else None


def _bowl(objective: NetworkObjective) -> View:
    quadratic = objective.quadratic
    assert quadratic
    whole = spectrum(objective, quadratic.optimum)
    return {
        "optimum": quadratic.optimum,
        "lowest": objective.scale * objective.values(quadratic.optimum[None])[0],
        "eigenvalues": whole.eigenvalues,
        "axes": whole.axes,
        "condition_number": whole.condition_number,
    }


def _entropy(learner: Descent) -> float:
    """Of the targets. Cross-entropy is this plus the KL divergence, so no model can get below it."""
    t = learner.data.training.targets[0]
    outcomes = t if learner.model.network.softmax else np.concatenate([t, 1 - t])
    return float(-np.sum(outcomes * np.log(np.where(outcomes > 0, outcomes, 1)))) + 0.0


def _data(space: InputSpace, with_lines: bool) -> View:
    data, table = space.data, space.data.table
    lines = evenly(np.arange(len(data.training_rows)), MOST_LINES if with_lines else 0)
    return {
        "names": table.names,
        "features": data.names,
        "classes": table.classes,
        "count": len(table.x),
        "training": len(data.training_rows),
        "rows": space.shown,
        "x": space.x[:, :MOST_COLUMNS],
        "y": table.y[space.shown, 0],
        "held_out": data.parts[space.shown] == VALIDATION,
        "components": space.components if table.x.shape[1] > 2 and not with_lines else None,
        "lines": {"inputs": data.training.inputs[lines], "targets": data.training.targets[lines, 0]},
    }
