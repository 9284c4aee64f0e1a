"""The Hessian's eigenvalues say how steep the walls are. Gradient descent is stable below the rate 2/λmax."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats
from engine.geometry.objective import Objective
from engine.randomness import Stream, generator

WHOLE_UP_TO = 64  # weights, for which every eigenvalue is found
TOP_FEW = 6
TOLERANCE, GLANCE = 1e-7, 1e-3
MAX_PRODUCTS = 120


@dataclass(frozen=True)
class Spectrum:
    eigenvalues: Floats  # largest first
    axes: Floats  # a row for each of the first eigenvalues
    whole: bool

    @property
    def condition_number(self) -> float:
        """How much steeper the steepest direction is than the shallowest. It exists only in a bowl."""
        return float(self.eigenvalues[0] / self.eigenvalues[-1]) if self.whole and self.eigenvalues[-1] > 0 else np.nan

    @property
    def max_stable_rate(self) -> float:
        return 2 / float(self.eigenvalues[0]) if self.eigenvalues[0] > 0 else np.nan


def spectrum(objective: Objective, weights: Floats) -> Spectrum:
    if quadratic := objective.quadratic:
        count = objective.size if objective.size <= WHOLE_UP_TO else TOP_FEW
        return Spectrum(quadratic.eigenvalues, _oriented(quadratic.axes(count)), whole=True)
    if objective.size > WHOLE_UP_TO:
        return top_of_spectrum(objective, weights, TOP_FEW)
    times = objective.hessian_product(weights)
    hessian = np.array([times(unit) for unit in np.eye(objective.size)])
    if not np.isfinite(hessian).all():
        return _overflowed(objective.size, objective.size)
    eigenvalues, axes = np.linalg.eigh(hessian)
    return Spectrum(eigenvalues[::-1], _oriented(axes.T[::-1]), whole=True)


def top_of_spectrum(objective: Objective, weights: Floats, count: int, tolerance: float = TOLERANCE) -> Spectrum:
    """The largest eigenvalues, from Hessian-vector products alone. The starts are seeded, so the answer repeats."""
    times, random = objective.hessian_product(weights), generator(0, Stream.DIRECTIONS)
    found = _lanczos(times, random, np.zeros((0, objective.size)), count, tolerance)
    # One search sees a repeated eigenvalue once, and symmetric starts repeat them, so look at what it left.
    for _ in range(count - 1 if count < objective.size else 0):
        bar = found.eigenvalues[-1] + tolerance * abs(found.eigenvalues[0])
        if not _lanczos(times, random, found.axes, 1, GLANCE).eigenvalues[0] > bar:
            break
        missed = _lanczos(times, random, found.axes, 1, tolerance)
        eigenvalues, axes = np.append(found.eigenvalues, missed.eigenvalues), np.vstack([found.axes, missed.axes])
        top = np.argsort(-eigenvalues, kind="stable")[:count]
        found = Spectrum(eigenvalues[top], axes[top], whole=False)
    return found


def _lanczos(
    times: Callable[[Floats], Floats], random: np.random.Generator, known: Floats, count: int, tolerance: float
) -> Spectrum:
    """The Hessian, seen within the span of v, Hv, H²v, …, soon has the same top eigenvalues. `known` axes stay out.

    SciPy's `eigsh` fails on a zero Hessian, which dead units give, and cannot be held to a number of products.
    """
    size: int = known.shape[1]
    rest: Floats = np.zeros(size)
    most = min(size - len(known), MAX_PRODUCTS, max(4 * count, 40_000_000 // size))
    basis, seen = np.empty((most, size)), np.zeros((most, most))
    for k in range(most):
        if not rest.any():
            rest = _orthogonal_to(known, _orthogonal_to(basis[:k], random.standard_normal(size)))
        basis[k] = rest / np.linalg.norm(rest)
        image = times(basis[k])
        if not np.isfinite(np.linalg.norm(image)):
            return _overflowed(count, size)
        seen[k, : k + 1] = basis[: k + 1] @ image
        rest = _orthogonal_to(known, _orthogonal_to(basis[: k + 1], image))
        eigenvalues, vectors = np.linalg.eigh(seen[: k + 1, : k + 1])
        if np.linalg.norm(rest) <= 1e-12 * np.linalg.norm(image):
            rest[:] = 0
        if k >= count and np.linalg.norm(rest) * abs(vectors[-1, -count:]).max() <= tolerance * abs(eigenvalues[-1]):
            break
    return Spectrum(eigenvalues[::-1][:count], _oriented(vectors.T[::-1][:count] @ basis[: k + 1]), whole=False)


def _orthogonal_to(basis: Floats, vector: Floats) -> Floats:
    """Twice, because rounding leaves a little of the basis behind the first time."""
    if len(basis) == 0:
        return vector
    once = vector - basis @ vector @ basis
    return once - basis @ once @ basis


def _overflowed(count: int, size: int) -> Spectrum:
    return Spectrum(np.full(count, np.nan), np.eye(count, size), whole=False)


def _oriented(axes: Floats) -> Floats:
    """An axis has no sign of its own. Make its largest entry positive, so that pictures do not flip."""
    return axes * np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, None]
