"""The kind `window`: tagging each word from the vectors of the words around it."""

import numpy as np

from engine.arrays import Integers
from engine.data.table import Table
from engine.errors import at_most
from engine.experiment import Experiment, prepare
from engine.kinds import Kind
from engine.learners.on_gradient import GRADIENT_OPTIMIZERS
from engine.learners.settling import settle
from engine.network.starts import draw_weights
from engine.recording import record
from engine.spec.fields import filled
from engine.spec.training import Stop
from engine.spec.window import WindowSpec
from engine.supplies import Supplies
from engine.words import pictures, plane
from engine.words.learner import WindowDescent
from engine.words.losses import MODELS
from engine.words.model import WindowModel
from engine.words.sources import draw_text
from engine.words.text import Text

DEFAULT_STEPS = 2000
MARGIN_UNITS = 32
MAX_FRAME = 10**10  # the layers' weights × measured words, which every frame costs


def _with_defaults(spec: WindowSpec) -> WindowSpec:
    model = filled(spec.model, hidden=MARGIN_UNITS * (spec.loss == "max_margin"), retrain=not spec.data.vectors)
    stop = spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=DEFAULT_STEPS)
    return spec.model_copy(update={"model": model, "stop": stop, "penalty": filled(spec.penalty, l2=0.0)})


def _model(spec: WindowSpec, table: Table, parts: Integers) -> WindowModel:
    return MODELS[spec.loss](spec, Text(spec, table, parts))


def _draw(spec: WindowSpec, supplies: Supplies) -> tuple[Experiment, WindowDescent]:
    spec = _with_defaults(spec)
    table, parts = draw_text(spec.data, supplies)
    model = _model(spec, table, parts)
    measured = sum(map(len, model.text.measured.values()))
    at_most(model.dense.size * measured, MAX_FRAME, "model.hidden", "the layers' weights × measured words")
    # Only hidden units have a symmetry to break.
    start = draw_weights(model.dense.layers, "xavier" if spec.model.hidden else "zeros", 1.0, spec.seed)
    if model.retrain:
        start = np.append(start, model.text.vectors)
    return Experiment(spec, table, parts, start), WindowDescent(spec, model, len(model.text.training), start)


def _learner(experiment: Experiment) -> WindowDescent:
    spec = experiment.spec
    assert isinstance(spec, WindowSpec)
    assert experiment.table
    model = _model(spec, experiment.table, experiment.parts)
    return WindowDescent(spec, model, len(model.text.training), experiment.start)


KIND = Kind(
    prepare=lambda spec, supplies: settle(spec, lambda spec: _draw(spec, supplies)),
    learner=_learner,
    overview=pictures.overview,
    parts={
        "vectors": plane.vectors,
        "window": pictures.one_window,
        "sentences": pictures.sentences,
        "tally": pictures.tally,
    },
    catalog=lambda: {"optimizers": GRADIENT_OPTIMIZERS},
    warm_up=lambda: record(prepare(WindowSpec(stop=Stop(steps=1))), 1e6),
)
