"""The kind `hopfield`: store patterns, and recall one from a damaged cue."""

import numpy as np

from engine.data.table import Table
from engine.experiment import NO_PARTS, Experiment
from engine.hopfield import views
from engine.hopfield.learner import Recall
from engine.hopfield.memories import draw_cue, stored_patterns, with_defaults
from engine.kinds import Kind
from engine.recording import record
from engine.spec.hopfield import HopfieldSpec


def _prepare(spec: HopfieldSpec) -> Experiment:
    spec = with_defaults(spec)
    patterns = stored_patterns(spec)
    return Experiment(spec, Table(patterns, np.zeros((len(patterns), 0)), []), NO_PARTS, draw_cue(spec, patterns))


def _learner(experiment: Experiment) -> Recall:
    assert isinstance(experiment.spec, HopfieldSpec)
    assert experiment.table
    return Recall(experiment.spec, experiment.table.x, experiment.start)


def _warm_up() -> None:
    recording = record(_prepare(HopfieldSpec()), 1e6)
    _learner(recording.experiment).unit_after(0)


KIND = Kind(
    prepare=lambda spec, _: _prepare(spec),
    learner=_learner,
    overview=views.overview,
    parts={"visit": views.visit},
    views={
        "matrix": views.matrix,
        "states": views.every_state,
        "attractors": views.attractors,
        "capacity": views.capacity,
    },
    catalog=views.catalog,
    warm_up=_warm_up,
)
