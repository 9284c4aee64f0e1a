"""The objective of any model that can give its loss and its gradient. Curvature comes from differences of gradients."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from engine.arrays import Floats, Integers
from engine.network import penalties
from engine.network.penalties import Penalty

NUDGE = 1e-5  # about the cube root of a rounding, which is best for a central difference


class GradientModel(Protocol):
    """A model with its training data. Several threads may use one at once."""

    @property
    def size(self) -> int:
        """The number of weights."""

    @property
    def effort(self) -> float:
        """About how many nanoseconds `loss` takes."""

    @property
    def measured_rows(self) -> int:
        """How many of the training rows `loss` looks at: all of them, or a fixed sample."""

    def loss(self, weights: Floats) -> float:
        """The mean over the measured rows."""

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        """A new array with the gradient of the mean loss on these training rows. Without rows, that of `loss`."""

    def gradient_effort(self, batch: int) -> float:
        """About how many nanoseconds `gradient` takes on this many rows."""

    def filters(self, vector: Floats) -> list[Floats]:
        """Views of the vector with a row for each unit's incoming weights. Only these are penalised."""


@dataclass(frozen=True)
class GradientObjective:
    model: GradientModel
    penalty: Penalty  # without L1
    scale: float = 1.0
    quadratic: None = None
    optimum: None = None

    @property
    def size(self) -> int:
        return self.model.size

    @property
    def effort(self) -> float:
        return self.model.effort

    @property
    def curvature_rows(self) -> int:
        return self.model.measured_rows

    def filters(self, vector: Floats) -> list[Floats]:
        return self.model.filters(vector)

    def cost(self, weights: Floats) -> float:
        """Of the penalty alone."""
        if not any(self.penalty):
            return 0.0
        return float(sum(penalties.cost(self.penalty, w).sum() for w in self.filters(weights)))

    def values(self, points: Floats) -> Floats:
        return np.array([self.model.loss(weights) + self.cost(weights) for weights in np.ascontiguousarray(points)])

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        gradient = self.model.gradient(weights, rows)
        if any(self.penalty):
            for g, w in zip(self.filters(gradient), self.filters(weights), strict=True):
                g += penalties.slope(self.penalty, w)
        return gradient

    def slope(self, weights: Floats, direction: Floats) -> float:
        return float(self.gradient(weights) @ direction)

    def steepest_slope(self, weights: Floats) -> float:
        return float(np.linalg.norm(self.gradient(weights)))

    def hessian_product(self, weights: Floats) -> Callable[[Floats], Floats]:
        """Hv ≈ (g(w + hv) − g(w − hv)) / 2h."""

        def times(direction: Floats) -> Floats:
            h = NUDGE / (np.linalg.norm(direction) or 1.0)
            return (self.gradient(weights + h * direction) - self.gradient(weights - h * direction)) / (2 * h)

        return times
