"""A run's frames as a table, and its weights by name."""

import io
from collections.abc import Iterator
from typing import Any

import numpy as np

from app.encoding import frame_columns
from engine.arrays import Arrays, Floats
from engine.averaging.committee import CommitteeDescent
from engine.boltzmann.contrastive import Contrastive
from engine.boltzmann.stack import Stack
from engine.hopfield.learner import Recall
from engine.learners.learner import Learner
from engine.learners.on_network import NetworkDescent
from engine.log import Log
from engine.network.layout import Layers, parameters
from engine.recording import Recording
from engine.recurrent.learner import RecurrentDescent
from engine.words.learner import WindowDescent


def frame_table(log: Log) -> tuple[list[str], Iterator[list[Any]]]:
    """A row for each frame. A small model's weights follow the metrics, in the frames that hold them."""
    columns = frame_columns(log, None)
    size = log.snapshots.shape[1] if "weights" in columns else 0
    weights = columns.pop("weights", [None] * len(log.steps))
    frames = zip(weights, *(column.tolist() for column in columns.values()), strict=True)
    rows = ([*metrics, *([None] * size if w is None else w.tolist())] for w, *metrics in frames)
    return [*columns, *(f"w{k}" for k in range(size))], rows


def named_weights(recording: Recording, step: int | None) -> dict[str, Any]:
    """The `step`, the flat `weights`, and the parts that the model has names for."""
    step, learner = recording.checked(step), recording.learner
    vector = recording.vector_at(step)
    return {"step": step, "weights": vector[: learner.size], **_parts(learner, vector)}


def as_npz(arrays: dict[str, Any]) -> bytes:
    np.savez(file := io.BytesIO(), allow_pickle=False, **arrays)
    return file.getvalue()


def _parts(learner: Learner, vector: Floats) -> Arrays:
    weights = vector[: learner.size]
    match learner:
        case CommitteeDescent():
            return {**_by_layer(learner.model.layers, weights), "members": learner.committee(vector)}
        case NetworkDescent():
            return _by_layer(learner.model.layers, weights)
        case Stack():
            return _by_layer(learner.network.model.layers, weights)
        case WindowDescent():
            return {**_by_layer(learner.model.dense.layers, weights), "vectors": learner.model.vectors(weights)}
        case RecurrentDescent():
            return learner.model.net.named(weights)._asdict()
        case Contrastive():
            return learner.machine(weights)._asdict()
        case Recall():
            return {"W": learner.net.weights, "b": learner.net.biases}
    return {}


def _by_layer(layers: Layers, weights: Floats) -> Arrays:
    return {
        f"layer{depth}.{name}": array
        for depth, layer in enumerate(layers, 1)
        for name, array in zip(("weight", "bias"), parameters(layer, weights), strict=True)
        if array.size
    }
