"""Weight space. Each example is a hyperplane through the origin, and weights on its right side have t (w·x) > 0.

Either some weights lie on the right side of every plane, or some of the signed examples t x, with positive
multipliers, add up to zero (Gordan's theorem). One least-squares problem finds whichever it is.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.optimize import nnls

from engine.arrays import Floats, Integers
from engine.data.input_space import evenly

MAX_EXAMINED = 100_000_000  # rows × weights × the lesser of the two
BARELY = 0.1  # of the generously feasible vector
CANCELLED = 1e-12  # of the sizes of a sum's terms


@dataclass(frozen=True)
class Separation:
    direction: Floats  # u: the unit vector with the widest margin
    margin: float  # γ: the least t (u·x)
    radius: float  # R: the greatest ‖x‖
    generous: Floats  # the shortest w with t (w·x) ≥ ‖x‖² for every example
    tight: Integers  # the examples that hold those two vectors in place

    @property
    def barely(self) -> Floats:
        """Feasible, but so near the cone's tip that an update can jump past it."""
        return BARELY * self.generous

    def bound(self, start: Floats) -> float:
        """The most updates that the rule can make (Novikoff). From zero weights it is (R/γ)².

        Each update adds at least γ to w·u and at most R² to ‖w‖². But w·u ≤ ‖w‖, so after k updates
        start·u + kγ ≤ √(‖start‖² + kR²), which fails beyond the larger root in k.
        """
        along = float(start @ self.direction)
        across_squared = max(0, float(start @ start) - along**2)
        half = self.radius**2 / 2 - along * self.margin
        return float((half + np.sqrt(half**2 + self.margin**2 * across_squared)) / self.margin**2)


@dataclass(frozen=True)
class Contradiction:
    """Σ multiplier · t x = 0 over these rows, so their t (w·x) cannot all be positive, whatever w is."""

    rows: Integers
    multipliers: Floats


def _least_distance(signed: Floats, floors: Floats) -> tuple[Floats, Floats]:
    """The shortest w with signed·w ≥ floors, if there is one, and each row's multiplier.

    This is Lawson and Hanson's least-distance method. The rows with a multiplier are those that w just satisfies.
    If there is no such w, they are rows that cancel.
    """
    unit = abs(signed).max() or 1.0
    system = np.vstack([signed.T / unit, floors / floors.max()])
    multipliers, _ = nnls(system, np.eye(len(system))[-1], maxiter=100 * len(system))
    tight = multipliers > 0
    return np.linalg.lstsq(signed[tight], floors[tight])[0], multipliers


def shortest_with(signed: Floats, floors: Floats) -> tuple[Floats, Floats]:
    """The same for many rows. Few of them matter, so it starts with a few and adds those that w fails most."""
    batch = 2 * signed.shape[1] + 100
    rows = evenly(np.arange(len(signed)), batch)
    while True:
        w, own = _least_distance(signed[rows], floors[rows])
        reached = signed @ w / floors
        failed = np.setdiff1d(np.flatnonzero(reached < 1 - 1e-9), rows)
        if len(failed) == 0 or not reached[rows].min() > 0.5:
            return w, np.bincount(rows, own, minlength=len(signed)).astype(np.float64)
        rows = np.union1d(rows, failed[np.argsort(reached[failed])[:batch]])


def _cancelling(signed: Floats, multipliers: Floats) -> Contradiction | None:
    rows = np.flatnonzero(multipliers > CANCELLED * multipliers.max())
    shares = multipliers[rows] / multipliers[rows].min()
    cancels = np.all(abs(shares @ signed[rows]) <= CANCELLED * (shares @ abs(signed[rows])))
    return Contradiction(rows, shares) if cancels else None


def _examine(signed: Floats) -> Separation | Contradiction | None:
    ones, squares = np.ones(len(signed)), np.sum(signed**2, axis=1)
    widest, multipliers = shortest_with(signed, ones)
    if not np.min(signed @ widest) > 0.5:
        # Units do not matter to a contradiction, and even ones make it accurate.
        even = signed / np.maximum(abs(signed).max(axis=0), np.finfo(float).tiny)
        return _cancelling(signed, shortest_with(even, ones)[1])
    generous, others = shortest_with(signed, squares)
    generous = generous if np.min(signed @ generous) > 0 else widest
    direction = widest / np.linalg.norm(widest)
    return Separation(
        direction,
        margin=float(np.min(signed @ direction)),
        radius=np.sqrt(squares.max()),
        generous=generous * np.max(squares / (signed @ generous)),  # This takes up the solver's rounding.
        tight=np.flatnonzero(multipliers + others),
    )


@np.errstate(all="ignore")
def examine(signed: Floats) -> Separation | Contradiction | None:
    """Either answer is checked against every example. None means too much data, or a margin lost in rounding."""
    # Where the two classes have equal sums, that is the plainest proof: Minsky and Papert's, for shifted patterns.
    if equal_sums := _cancelling(signed, np.ones(len(signed))):
        return equal_sums
    if signed.size * min(signed.shape) > MAX_EXAMINED or abs(signed).max() < 1e-100:
        return None
    try:
        return _examine(signed)
    except RuntimeError:  # The solver ran out of iterations.
        return None


def every_labelling(inputs: Floats) -> dict[tuple[int, ...], Separation | Contradiction | None]:
    """For each way to give these rows targets of ±1. If all can be separated, the unit *shatters* the rows."""
    return {t: examine(np.array(t)[:, None] * inputs) for t in product((-1, 1), repeat=len(inputs))}
