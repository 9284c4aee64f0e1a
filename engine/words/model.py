"""A window classifier: look up the vectors of a word and its neighbours, join them, and put them through a network.

    x = [v₋₂, v₋₁, v₀, v₁, v₂]        s = U f(W x + b) + c        or, without a hidden layer,  s = W x + b

Backpropagation goes one step further than in a plain network. ∂E/∂x = Wᵀδ is cut into a piece for each place in the
window, and each piece is added to the gradient of the word that stood there. A word that is in no window gets none.

The flat weight vector holds the network's layers and then, if they are retrained, the word vectors row by row.
"""

from abc import ABC, abstractmethod

import numpy as np

from engine.arrays import Floats, Integers
from engine.errors import at_most
from engine.limits import MAX_INPUTS, MAX_WEIGHTS
from engine.network import passes
from engine.network.dense import Dense
from engine.network.layout import new_worksheet, parameters, rows_of, stack_layers
from engine.network.losses import Loss
from engine.network.passes import Examples, Network
from engine.spec.window import WindowSpec
from engine.words.text import Text

AT_ONCE = 512  # windows, so that memory does not grow with the batch


class WindowModel(ABC):
    """A subclass says what the scores are trained for."""

    windows_per_row = 1  # that go forward for each row's loss

    def __init__(self, spec: WindowSpec, text: Text, outputs: int, loss: Loss) -> None:
        self.text, self.retrain = text, bool(spec.model.retrain)
        inputs, hidden = spec.model.width * text.vectors.shape[1], [spec.model.hidden] if spec.model.hidden else []
        at_most(inputs, MAX_INPUTS, "model.width", "the window's words × dimensions")
        layers = stack_layers([inputs, *hidden, outputs], [spec.model.activation] * len(hidden) + ["linear"], bias=True)
        self.dense = Dense(Network(layers, int(loss), loss == Loss.cross_entropy, 1.0, 0.0))
        self.size = self.dense.size + self.retrain * text.vectors.size
        at_most(self.size, MAX_WEIGHTS, "model.retrain", "with the vectors, the number of weights")
        self.measured_rows = len(text.measured["train"])
        self.effort = self.windows_per_row * self.scoring_effort(self.measured_rows)

    @abstractmethod
    def losses(self, weights: Floats, rows: Integers, scores: Floats) -> Floats:
        """One for each of these rows of the text, whose windows have these scores."""

    @abstractmethod
    def mean_gradient(self, weights: Floats, rows: Integers) -> Floats:
        """Of the mean loss over a few rows of the text."""

    @abstractmethod
    def thresholds(self, weights: Floats, scores: Floats | None = None) -> Floats:
        """What to take off each score before they are compared. It may be given the measured training rows' scores."""

    def leads(self, scores: Floats, thresholds: Floats) -> Floats:
        """A column for each class. The word is given the class with the highest."""
        return scores - thresholds

    def vectors(self, weights: Floats) -> Floats:
        return weights[self.dense.size :].reshape(self.text.vectors.shape) if self.retrain else self.text.vectors

    def inputs(self, weights: Floats, windows: Integers) -> Floats:
        return self.vectors(weights).take(windows, axis=0).reshape(len(windows), -1)

    def forward(self, weights: Floats, x: Floats) -> Floats:
        """A row of scores for each row of x."""
        return self.dense.activities(x, weights[: self.dense.size], self.dense.output_rows)[0].T

    def scores(self, weights: Floats, rows: Integers) -> Floats:
        return np.vstack([self.forward(weights, self.inputs(weights, self.text.windows(few))) for few in _cut(rows)])

    def backward(self, weights: Floats, windows: Integers, x: Floats, targets: Floats) -> Floats:
        """The gradient of the network's own loss, as a mean over these windows."""
        dense, count, gradient = self.dense, len(windows), np.zeros(self.size)
        sheet, of_layers = new_worksheet(dense.inputs + dense.units, dense.outputs, count), np.zeros((2, dense.size))
        own = weights[: dense.size]
        passes.batch_gradient(dense.network, Examples(x, targets), np.arange(count), own, sheet, of_layers)
        gradient[: dense.size] = of_layers[0]
        if self.retrain:
            W, _ = parameters(dense.layers[0], own)
            delta = sheet.deltas[rows_of(dense.layers[0])[1], :count]
            dimensions = self.text.vectors.shape[1]
            components = windows[:, :, None] * dimensions + np.arange(dimensions)  # where each input came from
            np.add.at(gradient[dense.size :], components.ravel(), (delta.T @ W).ravel())
        return gradient

    def loss(self, weights: Floats) -> float:
        rows = self.text.measured["train"]
        return float(self.losses(weights, rows, self.scores(weights, rows)).mean())

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        rows = self.text.measured["train"] if rows is None else self.text.training[rows]
        if len(rows) <= AT_ONCE:
            return self.mean_gradient(weights, rows)
        return sum((len(few) / len(rows) * self.mean_gradient(weights, few) for few in _cut(rows)), np.zeros(self.size))

    def filters(self, vector: Floats) -> list[Floats]:
        return [parameters(layer, vector)[0] for layer in self.dense.layers]

    def scoring_effort(self, rows: int) -> float:
        return self.dense.forward_effort(rows) + rows * (1.5 * self.dense.inputs + 500) + 50_000

    def gradient_effort(self, batch: int) -> float:
        windows = batch * self.windows_per_row
        layers = self.dense.update_effort(windows) + windows * self.dense.inputs * (3 + 5 * self.retrain)
        return layers + -(-batch // AT_ONCE) * (
            0.3 * self.size + (25_000 + 25_000 * self.retrain) * self.windows_per_row
        )


def _cut(rows: Integers) -> list[Integers]:
    return [rows[first : first + AT_ONCE] for first in range(0, len(rows), AT_ONCE)]
