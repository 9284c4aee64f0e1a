"""The two ways to train a window's scores: softmax over the classes, and a margin over a corrupt window."""

import numpy as np
from scipy.special import log_softmax

from engine.arrays import Floats, Integers
from engine.network.losses import Loss
from engine.randomness import Stream, generator
from engine.spec.window import WindowSpec
from engine.words.model import WindowModel
from engine.words.scoring import best_threshold
from engine.words.text import Text


class SoftmaxWindow(WindowModel):
    """E = −log softmax(s)[the centre word's class]."""

    def __init__(self, spec: WindowSpec, text: Text) -> None:
        super().__init__(spec, text, len(text.classes), Loss.cross_entropy)
        self._targets = np.eye(len(text.classes))

    def losses(self, weights: Floats, rows: Integers, scores: Floats) -> Floats:
        return -log_softmax(scores, axis=1)[np.arange(len(rows)), self.text.tags[rows]]

    def mean_gradient(self, weights: Floats, rows: Integers) -> Floats:
        windows = self.text.windows(rows)
        return self.backward(weights, windows, self.inputs(weights, windows), self._targets[self.text.tags[rows]])

    def thresholds(self, weights: Floats, scores: Floats | None = None) -> Floats:
        return np.zeros(self.dense.outputs)


class MarginWindow(WindowModel):
    """E = max(0, 1 − s + s_corrupt), with a score for each class of entity.

    s is that score for a true window, which has such an entity in its centre, and s_corrupt for one that has not. Each
    row has a fixed partner of another class. An entity's row is the true window of its pair, and an O the corrupt one.
    """

    windows_per_row = 2

    def __init__(self, spec: WindowSpec, text: Text) -> None:
        # The slope of ½(s − t)² is s − t, so targets can make the network pass on any slope.
        super().__init__(spec, text, len(text.classes) - text.first_entity, Loss.squared)
        self.partners = _draw_partners(text, spec.data.seed)

    def pairs(self, rows: Integers) -> tuple[Integers, Integers, Integers]:
        """The true windows' rows, the corrupt ones', and the score on which they are compared."""
        is_true = self.text.tags[rows] >= self.text.first_entity
        true, corrupt = np.where(is_true, [rows, self.partners[rows]], [self.partners[rows], rows])
        return true, corrupt, self.text.tags[true] - self.text.first_entity

    def losses(self, weights: Floats, rows: Integers, scores: Floats) -> Floats:
        true, _, unit = self.pairs(rows)
        each = np.arange(len(rows))
        own, partners = scores[each, unit], self.scores(weights, self.partners[rows])[each, unit]
        s, s_corrupt = np.where(true == rows, [own, partners], [partners, own])
        return np.maximum(0, 1 - s + s_corrupt)

    def mean_gradient(self, weights: Floats, rows: Integers) -> Floats:
        """Where the margin is not met, ∂E/∂s = −1 and ∂E/∂s_corrupt = 1. Elsewhere there is nothing to learn."""
        true, corrupt, unit = self.pairs(rows)
        windows = self.text.windows(np.concatenate([true, corrupt]))
        x = self.inputs(weights, windows)
        scores = self.forward(weights, x)
        of_true, of_corrupt = (np.arange(len(rows)), unit), (len(rows) + np.arange(len(rows)), unit)
        unmet = 1 - scores[of_true] + scores[of_corrupt] > 0
        slopes = np.zeros(scores.shape)
        slopes[of_true], slopes[of_corrupt] = -1.0 * unmet, 1.0 * unmet
        return self.backward(weights, windows, x, np.ascontiguousarray(scores - 2 * slopes))  # two windows to a row

    def thresholds(self, weights: Floats, scores: Floats | None = None) -> Floats:
        """The loss only ranks windows, so the line between true and corrupt is drawn afterwards, on training rows."""
        rows = self.text.measured["train"]
        scores = self.scores(weights, rows) if scores is None else scores
        units = self.text.tags[rows] - self.text.first_entity
        return np.array([best_threshold(column, units == unit) for unit, column in enumerate(scores.T)])

    def leads(self, scores: Floats, thresholds: Floats) -> Floats:
        """O has no score. It is chosen if none of the others passes its threshold."""
        return np.hstack([np.zeros((len(scores), self.text.first_entity)), scores - thresholds])


def _draw_partners(text: Text, seed: int) -> Integers:
    """From the same part of the split, unless all the held-out words have one tag."""
    partners, random = np.zeros(len(text.tags), dtype=np.int64), generator(seed, Stream.DIRECTIONS)
    for rows in (text.training, text.validation):
        tags = text.tags[rows]
        for tag in np.unique(tags):
            own, others = rows[tags == tag], rows[tags != tag]
            others = others if len(others) else text.training[text.tags[text.training] != tag]
            partners[own] = others[random.integers(len(others), size=len(own))]
    return partners


MODELS: dict[str, type[SoftmaxWindow] | type[MarginWindow]] = {"softmax": SoftmaxWindow, "max_margin": MarginWindow}
