"""The kind `perceptron`: one threshold unit that learns from its mistakes."""

from typing import Any

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.catalog import DATA_SETS
from engine.data.sources import PLAIN, draw_rows, split_rows
from engine.data.table import Table
from engine.errors import at_most, require
from engine.experiment import Experiment
from engine.kinds import Kind
from engine.limits import MAX_CELLS, MAX_STEPS, MAX_WORK
from engine.perceptron import views
from engine.perceptron.examples import SignedExamples
from engine.perceptron.geometry import Contradiction
from engine.perceptron.learner import Perceptron
from engine.perceptron.sets import SETS
from engine.recording import record
from engine.spec.data import KNOBS
from engine.spec.fields import filled
from engine.spec.perceptron import PerceptronSpec, TeachingData
from engine.supplies import NO_SUPPLIES, Supplies

USUAL_STEPS = 100_000
HOPELESS_WORK = 10**10  # weights × rows × updates, by default, on data that cannot be separated
UNSURE_STEPS = 10_000_000


def _own_rows(data: TeachingData, seed: int) -> tuple[TeachingData, Table, Integers]:
    chosen = SETS[data.name]
    for knob in (*KNOBS, "margin"):
        takes = f"the data set {data.name!r} takes {', '.join(chosen.knobs) or 'no settings'}"
        require(knob in chosen.knobs or getattr(data, knob) is None, f"data.{knob}", takes)
    data = filled(data, **PLAIN, seed=seed, **chosen.knobs)
    table = chosen.make(data.seed, **{knob: getattr(data, knob) for knob in chosen.knobs})
    return data, table, split_rows(table, data.split or [], data.seed or 0)


def _two_classes(spec: PerceptronSpec, supplies: Supplies) -> tuple[Any, Table, Integers]:
    data = filled(spec.data, task="classification", scale_target="none")
    require(data.task == "classification", "data.task", "a perceptron learns classes, so it must be 'classification'")
    require(data.scale_target == "none", "data.scale_target", "for classes it must be 'none'")
    if isinstance(data, TeachingData):
        if data.name in SETS:
            return _own_rows(data, spec.seed)
        require(data.name in DATA_SETS, "data.name", f"expected one of {', '.join(SETS)}, or a shared two-class set")
        require(data.margin is None, "data.margin", "only the data set 'separable' takes a margin")
    resolved, table, parts = draw_rows(data, spec.seed, supplies)
    field = {"inline": "data.y", "builtin": "data.name", "upload": "data.target"}[data.source]
    has = len(table.classes) if table.classes else "numbers to predict"
    require(has == 2, field, f"a perceptron tells two classes apart, and this data has {has}")
    return resolved, table, parts


def _usual_steps(examples: SignedExamples, start: Floats) -> int:
    """Enough to converge, where the rule can."""
    found, one_pass = examples.geometry, examples.signed.size
    if isinstance(found, Contradiction):
        return min(USUAL_STEPS, HOPELESS_WORK // one_pass)
    enough = np.fmax(USUAL_STEPS, found.bound(start) + 1) if found else UNSURE_STEPS
    return int(min(enough, MAX_STEPS, MAX_WORK // one_pass))


def _prepare(spec: PerceptronSpec, supplies: Supplies) -> Experiment:
    data, table, parts = _two_classes(spec, supplies)
    at_most(len(parts) * len(spec.model.wired or ()), MAX_CELLS, "model.wired", "rows × units")
    spec = spec.model_copy(update={"data": data})
    examples = SignedExamples(spec, table, parts)
    rows, size = examples.signed.shape
    start = np.zeros(size) if spec.model.weights is None else np.array(spec.model.weights, dtype=np.float64)
    expected = f"expected {size} numbers{', with the bias last' if spec.model.bias else ''}, not {len(start)}"
    require(len(start) == size, "model.weights", expected)
    if spec.stop.steps is None:
        # An epoch has at most one update for each row, so the epochs run out first.
        by_epochs = None if spec.stop.epochs is None else min(spec.stop.epochs * rows, MAX_STEPS)
        steps = _usual_steps(examples, start) if by_epochs is None else min(by_epochs, MAX_WORK // (rows * size))
        spec = spec.model_copy(update={"stop": filled(spec.stop, steps=steps)})
    at_most((spec.stop.steps or 0) * rows * size, MAX_WORK, "stop.steps", "updates × rows × weights")
    return Experiment(spec, table, parts, start).with_learner(Perceptron(spec, examples, start))


def _learner(experiment: Experiment) -> Perceptron:
    spec = experiment.spec
    assert isinstance(spec, PerceptronSpec)
    assert experiment.table
    return Perceptron(spec, SignedExamples(spec, experiment.table, experiment.parts), experiment.start)


KIND = Kind(
    prepare=_prepare,
    learner=_learner,
    overview=views.overview,
    parts={"correction": views.next_update, "boundary": views.boundary},
    views={"proof": views.proof, "labellings": views.labellings},
    catalog=views.catalog,
    warm_up=lambda: record(_prepare(PerceptronSpec(), NO_SUPPLIES), 1e6),
)
