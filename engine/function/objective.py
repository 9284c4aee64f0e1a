"""A typed expression as an objective, whose weights are x and y, or x alone."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Integers
from engine.function.parser import Expression
from engine.function.tape import GRADIENT, HESSIAN, jets_at


@dataclass(frozen=True)
class FunctionObjective:
    expression: Expression
    size: int
    scale: float = 1.0
    quadratic: None = None  # That closed form is least squares'. See `optimum` for this one's.

    @property
    def effort(self) -> float:
        return 30.0 * len(self.expression.tape.operations)

    def jets(self, points: Floats) -> Floats:
        return jets_at(self.expression.tape, points)

    def values(self, points: Floats) -> Floats:
        return self.jets(points)[:, 0]

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        return self.jets(weights[None])[0, GRADIENT : GRADIENT + self.size]

    def slope(self, weights: Floats, direction: Floats) -> float:
        return float(self.gradient(weights) @ direction)

    def steepest_slope(self, weights: Floats) -> float:
        return float(np.linalg.norm(self.gradient(weights)))

    def hessian(self, weights: Floats) -> Floats:
        xx, xy, yy = self.jets(weights[None])[0, HESSIAN:]
        return np.array([[xx, xy], [xy, yy]])[: self.size, : self.size]

    def hessian_product(self, weights: Floats) -> Callable[[Floats], Floats]:
        return self.hessian(weights).dot

    def filters(self, vector: Floats) -> list[Floats]:
        return [vector[None]]

    @property
    def optimum(self) -> Floats | None:
        """The lowest point, if the expression is a quadratic that curves upward in every direction."""
        origin = np.zeros(self.size)
        hessian = self.hessian(origin)
        if not self.expression.is_quadratic or not np.isfinite(hessian).all():
            return None
        eigenvalues = np.linalg.eigvalsh(hessian)
        is_bowl = eigenvalues[0] > 1e-14 * abs(eigenvalues[-1])
        return np.linalg.solve(hessian, -self.gradient(origin)) + 0.0 if is_bowl else None
