"""All about a run that does not change from step to step."""

from zlib import crc32

import numpy as np

from engine.data.catalog import data_set
from engine.data.input_space import InputSpace, evenly
from engine.data.prepared import VALIDATION
from engine.geometry.curvature import WHOLE_UP_TO, spectrum
from engine.geometry.objective import Objective
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.optimizers.theory import best_settings
from engine.recording import Recording
from engine.spec.data import BuiltinData, InlineData
from engine.spec.run import NetworkSpec
from engine.views import View

MOST_COLUMNS = 64
MOST_LINES = 60
NO_DATA: View = {"names": [], "features": [], "classes": None, "count": 0, "training": 1, "rows": [], "x": [], "y": []}
NO_NETWORK: View = {"layers": [], "bias": False, "loss": None, "data": NO_DATA, "image": None, "entropy": None}


def overview(recording: Recording) -> View:
    learner = recording.learner
    objectives = list({id(each): each for each in map(learner.objective_at, learner.landmarks)}.values())
    is_small = learner.size <= WHOLE_UP_TO
    has_bowls = is_small and all(objective.optimum is not None for objective in objectives)
    phases = [
        {
            "step": phase.step,
            "rate": phase.rule.rate,
            "batch": phase.rule.batch,
            "stable_rate": learner.stable_rate(phase.step),
            "bowl": [id(each) for each in objectives].index(id(learner.objective_at(phase.step))),
        }
        for phase in learner.phases
    ]
    return {
        "kind": learner.spec.kind,
        "size": learner.size,
        "settings": _settings(recording),
        "planned_steps": learner.last_step,
        "loss_scale": objectives[0].scale,
        "start": recording.experiment.start if is_small else None,
        "phases": phases,
        "bowls": [_bowl(objective) for objective in objectives] if has_bowls else None,
        **(_network(recording, learner.spec, has_bowls) if isinstance(learner.spec, NetworkSpec) else NO_NETWORK),
    }


def _settings(recording: Recording) -> View:
    """The resolved spec, with a checksum in place of each part that can be large."""
    spec, table = recording.experiment.spec, recording.experiment.table
    settings = spec.model_dump(exclude={"title": True, "data": {"x", "y"}, "model": {"weights"}})
    if isinstance(spec, NetworkSpec) and table:
        if isinstance(spec.data, InlineData):
            settings["data"]["rows"] = (
                f"{len(table.x)} (checksum {crc32(table.y.tobytes(), crc32(table.x.tobytes())):08x})"
            )
        if given := spec.model.weights:
            settings["model"]["weights"] = (
                given if len(given) <= 8 else f"checksum {crc32(np.array(given).tobytes()):08x}"
            )
    return settings


def _network(recording: Recording, spec: NetworkSpec, has_bowls: bool) -> View:
    learner = recording.network
    model = learner.model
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
        "layers": layers,
        "bias": spec.model.bias,
        "loss": spec.loss,
        "data": _data(recording.input_space, has_bowls and model.outputs == 1 and not learner.data.table.classes),
        "image": data_set(spec.data.name).image if isinstance(spec.data, BuiltinData) else None,
        "entropy": _entropy(learner) if spec.loss == "cross_entropy" else None,
    }


def _bowl(objective: Objective) -> View:
    optimum = objective.optimum
    assert optimum is not None
    whole = spectrum(objective, optimum)
    return {
        "optimum": optimum,
        "lowest": objective.scale * objective.values(optimum[None])[0],
        "eigenvalues": whole.eigenvalues,
        "axes": whole.axes,
        "condition_number": whole.condition_number,
        "best": best_settings(whole.eigenvalues),
    }


def _entropy(learner: NetworkDescent) -> float:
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
