"""An objective is a function of one flat weight vector. This is all that the geometry knows about a model."""

from collections.abc import Callable
from typing import Protocol

from engine.arrays import Floats, Integers
from engine.geometry.quadratic import Quadratic


class Objective(Protocol):
    @property
    def size(self) -> int:
        """The number of weights."""

    @property
    def scale(self) -> float:
        """The factor that turns values into the data's own units."""

    @property
    def effort(self) -> float:
        """About how many nanoseconds one value takes."""

    @property
    def quadratic(self) -> Quadratic | None:
        """The closed form, if there is one."""

    def values(self, points: Floats) -> Floats:
        """The value at each row of `points`."""

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        """On these training rows, or on all."""

    def steepest_slope(self, weights: Floats) -> float: ...

    @property
    def optimum(self) -> Floats | None:
        """The lowest point, if the surface is a quadratic bowl."""

    def slope(self, weights: Floats, direction: Floats) -> float:
        """How fast the value rises on setting out in this direction, which a corner does not make ambiguous."""

    def hessian_product(self, weights: Floats) -> Callable[[Floats], Floats]:
        """The function v ↦ Hv at these weights."""

    def filters(self, vector: Floats) -> list[Floats]:
        """Views of the vector whose rows are groups of weights that belong together."""
