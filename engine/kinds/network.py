"""The kind `network`: descent on a feed-forward network, from one neuron up."""

import numpy as np

from engine.arrays import Floats
from engine.data.prepared import PreparedData
from engine.data.sources import draw_rows
from engine.defaults import with_model_defaults
from engine.errors import at_most, require
from engine.experiment import Experiment
from engine.kinds import Kind
from engine.learners.on_network import NetworkDescent
from engine.learners.settling import settle
from engine.limits import MAX_PASS
from engine.network.dense import Dense
from engine.network.starts import draw_weights
from engine.spec.network import NetworkSpec
from engine.supplies import Supplies
from engine.views import backprop, pictures, scoring, updates
from engine.views.network import network_overview


def _prepare(spec: NetworkSpec, supplies: Supplies) -> Experiment:
    """The length and the rate are settled without early stopping, so they are those of the same run without it."""
    patience = spec.stop.patience
    plain = settle(_with_patience(spec, None), lambda spec: _draw(spec, supplies))
    if not patience:
        return plain
    assert isinstance(plain.spec, NetworkSpec)
    assert isinstance(plain.learner, NetworkDescent)
    learner = plain.learner.with_spec(_with_patience(plain.spec, patience))
    return Experiment(learner.spec, plain.table, plain.parts, plain.start).with_learner(learner)


def _with_patience(spec: NetworkSpec, patience: int | None) -> NetworkSpec:
    return spec.model_copy(update={"stop": spec.stop.model_copy(update={"patience": patience})})


def _draw(spec: NetworkSpec, supplies: Supplies) -> tuple[Experiment, NetworkDescent]:
    resolved, table, parts = draw_rows(spec.data, spec.seed, supplies)
    spec = with_model_defaults(spec.model_copy(update={"data": resolved}), table)
    data = PreparedData(spec, table, parts)
    model = _model(spec, data)
    at_most(model.size * len(parts), MAX_PASS, "model.hidden", "weights × rows")
    start = _starting_weights(spec, model)
    return Experiment(spec, table, parts, start), NetworkDescent(spec, data, model, start)


def _model(spec: NetworkSpec, data: PreparedData) -> Dense:
    return Dense.from_spec(spec, data.training.inputs.shape[1], data.training.targets.shape[1])


def _starting_weights(spec: NetworkSpec, model: Dense) -> Floats:
    if spec.model.weights is None:
        return draw_weights(model.layers, spec.model.init, spec.model.init_scale, spec.seed)
    given = len(spec.model.weights)
    require(given == model.size, "model.weights", f"expected {model.size} numbers, biases included, not {given}")
    return np.array(spec.model.weights, dtype=np.float64)


def _learner(experiment: Experiment) -> NetworkDescent:
    spec = experiment.spec
    assert isinstance(spec, NetworkSpec)
    assert experiment.table
    data = PreparedData(spec, experiment.table, experiment.parts)
    return NetworkDescent(spec, data, _model(spec, data), experiment.start)


KIND = Kind(
    prepare=_prepare,
    learner=_learner,
    overview=network_overview,
    parts={
        "update": updates.next_update,
        "forces": updates.forces,
        "fit": pictures.fit,
        "decision": pictures.decision,
        "diagram": pictures.diagram,
        "hidden": pictures.hidden,
        "backprop": backprop.one_example,
        **scoring.PARTS,
    },
    views=scoring.VIEWS,
)
