"""The kind `network`: descent on a feed-forward network, from one neuron up."""

import numpy as np

from engine.arrays import Floats
from engine.averaging.ensemble import EnsembleDescent
from engine.averaging.posterior import PosteriorDescent
from engine.data.prepared import PreparedData
from engine.data.sources import draw_rows
from engine.defaults import with_model_defaults
from engine.errors import at_most, require
from engine.experiment import Experiment
from engine.kinds import Kind
from engine.learners.on_network import NetworkDescent
from engine.learners.settling import check_work, settle
from engine.limits import MAX_PASS
from engine.network.dense import Dense
from engine.network.starts import draw_weights
from engine.recording import record
from engine.remedies import EXCLUDED_BY, with_averaging_defaults, with_convolution_defaults
from engine.spec.fields import filled
from engine.spec.network import NetworkSpec
from engine.supplies import NO_SUPPLIES, Supplies
from engine.views import backprop, pictures, remedies, scoring, timing, updates
from engine.views.network import network_overview


def _prepare(spec: NetworkSpec, supplies: Supplies) -> Experiment:
    """The length and the rate are settled for one network that trains to the end, as without the remedies."""
    alone = filled(spec, batch_size="full").alone if spec.posterior else spec.alone
    drawn = settle(alone, lambda spec: _draw(spec, supplies))
    if not (spec.stop.patience or spec.ensemble or spec.posterior):
        return drawn
    plain = drawn.learner
    assert isinstance(plain, NetworkDescent)
    assert isinstance(plain.spec, NetworkSpec)
    patience = spec.stop.patience or (None if spec.posterior else plain.patience)  # Uploads have one by default.
    stop = plain.spec.stop.model_copy(update={"patience": patience})
    spec = plain.spec.model_copy(update={"stop": stop, "ensemble": spec.ensemble, "posterior": spec.posterior})
    spec = with_averaging_defaults(spec, plain)
    check_work(learner := _descent(spec, plain.data, plain.model, drawn.start))
    return Experiment(spec, drawn.table, drawn.parts, drawn.start).with_learner(learner)


def _descent(spec: NetworkSpec, data: PreparedData, model: Dense, start: Floats) -> NetworkDescent:
    learner = EnsembleDescent if spec.ensemble else PosteriorDescent if spec.posterior else NetworkDescent
    return learner(spec, data, model, start)


def _draw(spec: NetworkSpec, supplies: Supplies) -> tuple[Experiment, NetworkDescent]:
    resolved, table, parts = draw_rows(spec.data, spec.seed, supplies)
    spec = with_model_defaults(spec.model_copy(update={"data": resolved}), table, parts)
    data = PreparedData(spec, table, parts)
    spec = with_convolution_defaults(spec, data.training.inputs.shape[1])
    model = _model(spec, data)
    at_most(model.work * len(parts), MAX_PASS, "model.hidden", "weights × rows")
    start = _starting_weights(spec, model)
    return Experiment(spec, table, parts, start), NetworkDescent(spec, data, model, start)


def with_seed(experiment: Experiment, seed: int) -> Experiment:
    """What `prepare` gives under another seed, for a plain network with a set rate whose rows follow the seed."""
    spec, learner = experiment.spec, experiment.learner
    assert isinstance(spec, NetworkSpec)
    assert isinstance(learner, NetworkDescent)
    data, table, parts = draw_rows(spec.data.model_copy(update={"seed": seed}), seed, NO_SUPPLIES)
    spec = spec.model_copy(update={"seed": seed, "data": data})
    start = _starting_weights(spec, learner.model)
    twin = NetworkDescent(spec, PreparedData(spec, table, parts), learner.model, start)
    return Experiment(spec, table, parts, start).with_learner(twin)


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
    return _descent(spec, data, _model(spec, data), experiment.start)


def _warm_up() -> None:
    """The kernels that only remedies use."""
    for remedy in ({"model": {"convolution": {"size": 1}, "dropout": 0.5}}, {"posterior": {"samples": 1}}):
        spec = NetworkSpec.model_validate({**remedy, "optimizer": {"learning_rate": 0.01}, "stop": {"steps": 2}})
        record(_prepare(spec, NO_SUPPLIES), 1e9).network.masks_at(0, 1)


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
        **remedies.PARTS,
        **scoring.PARTS,
    },
    views={**scoring.VIEWS, "timing": timing.both_ways},
    catalog=lambda: {"excluded_by": EXCLUDED_BY},
    warm_up=_warm_up,
)
