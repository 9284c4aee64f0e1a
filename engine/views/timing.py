"""A forward pass's weighted sums, timed as Python loops and as matrix products.

Both ways get each layer's inputs from the engine's own pass, so they do the same multiplications and nothing else.
"""

from collections.abc import Callable, Sequence
from time import perf_counter
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.errors import at_most
from engine.network.layout import parameters, rows_of
from engine.recording import Recording
from engine.views import View
from engine.views.focus import Focus

BATCHES = (1, 4, 16, 64, 256)
MOST_PRODUCTS = 600_000  # weights × examples in one pass. Larger batches are left out.
REPEATS = 3  # The quickest counts: other work can only slow a pass down.


def by_loops(W: list[list[float]], b: list[float], X: list[list[float]]) -> list[list[float]]:
    Z = []
    for x in X:
        sums = []
        for w, z in zip(W, b, strict=True):
            for i in range(len(x)):
                z += w[i] * x[i]
            sums.append(z)
        Z.append(sums)
    return Z


def by_matrices(W: Floats, b: Floats, X: Floats) -> Floats:
    return X @ W.T + b


def operands(recording: Recording, examples: int) -> list[tuple[Floats, Floats, Floats]]:
    """Each layer's final W and b, and its inputs X with a row for each example and position."""
    learner, weights = recording.network, recording.weights_at(recording.last_step)
    sheet = learner.model.trace(learner.data.training, weights, np.arange(examples) % learner.rows)
    found = []
    for layer in learner.model.layers:
        W, b = parameters(layer, weights)
        X = sheet.activities[rows_of(layer)[0]].reshape(layer.inputs, -1).T.copy()
        found.append((W, b if layer.biases else np.zeros(layer.units), X))
    return found


def _timed(way: Callable[..., Any], layers: Sequence[Sequence[Any]]) -> tuple[float, Floats]:
    """The seconds for all layers, and all their sums."""
    seconds = []
    for _ in range(REPEATS):
        start = perf_counter()
        sums = [way(*layer) for layer in layers]
        seconds.append(perf_counter() - start)
    return min(seconds), np.concatenate([np.ravel(each) for each in sums])


@np.errstate(over="ignore", invalid="ignore")  # A diverged run's sums may overflow.
def both_ways(recording: Recording, _: Focus) -> View:
    work = recording.network.model.work
    at_most(work, MOST_PRODUCTS, "model.hidden", "the number of multiplications for Python's loops")
    batches = [examples for examples in BATCHES if examples * work <= MOST_PRODUCTS]
    loops, matrices, differences = [], [], []
    for examples in batches:
        layers = operands(recording, examples)
        slow, looped = _timed(by_loops, [[part.tolist() for part in layer] for layer in layers])
        fast, multiplied = _timed(by_matrices, layers)
        loops.append(slow)
        matrices.append(fast)
        differences.append(abs(looped - multiplied).max())
    return {"examples": batches, "loops": loops, "matrices": matrices, "difference": np.max(differences)}
