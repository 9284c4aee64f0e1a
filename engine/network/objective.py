"""What training minimises: the mean loss over the training rows plus the penalty, as a function of the weights."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers
from engine.geometry.quadratic import Quadratic
from engine.network import penalties
from engine.network.activations import Activation
from engine.network.dense import Dense
from engine.network.hessian import HessianProduct
from engine.network.layout import parameters
from engine.network.losses import Loss
from engine.network.passes import Examples
from engine.network.penalties import Penalty

MAX_TRACED = 4_000_000  # rows × units that a Hessian product may hold in memory


@dataclass(frozen=True)
class NetworkObjective:
    model: Dense
    examples: Examples
    penalty: Penalty
    scale: float  # turns values into the data's own units
    offsets: Floats  # that centring took off the inputs

    @property
    def size(self) -> int:
        return self.model.size

    @property
    def effort(self) -> float:
        return self.model.forward_effort(len(self.examples.inputs)) + self.size

    def penalties(self, points: Floats) -> Floats:
        if not any(self.penalty):
            return np.zeros(len(points))
        return np.sum(penalties.cost(self.penalty, points * self.model.penalised), axis=1)

    def values(self, points: Floats) -> Floats:
        return self.model.measure(self.examples, points)[0] + self.penalties(points)

    def gradient(self, weights: Floats, rows: Integers | None = None, dropout: Floats | None = None) -> Floats:
        """Of the loss and the smooth part of the penalty."""
        gradient = self.model.gradient(self.examples, weights, rows, dropout)
        return (
            gradient + penalties.slope(self.penalty, weights * self.model.penalised) if any(self.penalty) else gradient
        )

    def slope(self, weights: Floats, direction: Floats) -> float:
        growth = np.where(weights == 0, abs(direction), np.sign(weights) * direction)  # of each |w|
        return float(self.gradient(weights) @ direction + self.penalty.l1 * self.model.penalised @ growth)

    def steepest_slope(self, weights: Floats) -> float:
        """The length of the gradient, L1 included. At a weight of zero, L1 cancels any pull weaker than itself."""
        gradient, l1 = self.gradient(weights), self.penalty.l1 * self.model.penalised
        return float(np.linalg.norm(gradient + np.where(weights == 0, -gradient.clip(-l1, l1), l1 * np.sign(weights))))

    @property
    def curvature_rows(self) -> int:
        return min(len(self.examples.inputs), MAX_TRACED // self.model.height)

    def hessian_product(self, weights: Floats) -> Callable[[Floats], Floats]:
        rows = np.linspace(0, len(self.examples.inputs) - 1, self.curvature_rows).round().astype(int)
        of_loss = HessianProduct(self.model, self.examples, weights, rows)
        of_penalty = penalties.bend(self.penalty, weights) * self.model.penalised
        return lambda direction: of_loss(direction) + of_penalty * direction

    def filters(self, vector: Floats) -> list[Floats]:
        """Views of the vector with a row for each unit's incoming weights."""
        return [parameters(layer, vector)[0] for layer in self.model.layers]

    @property
    def optimum(self) -> Floats | None:
        return self.quadratic.optimum if self.quadratic else None

    @cached_property
    def quadratic(self) -> Quadratic | None:
        """The closed form, which a linear layer with squared error has."""
        network = self.model.network
        linear = len(network.layers) == 1 and network.layers[0].activation == Activation.linear and not network.softmax
        if not linear or network.loss != Loss.squared or self.penalty.l1 or self.penalty.elimination:
            return None
        return Quadratic(*self.examples, self.offsets, bias=bool(network.layers[0].biases), l2=self.penalty.l2)
