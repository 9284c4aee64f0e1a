"""The Hessian's eigenvalues say how steep the walls are. Gradient descent is stable below the rate 2/λmax."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from engine.arrays import Floats
from engine.geometry.objective import Objective
from engine.randomness import Stream, generator

WHOLE_UP_TO = 64  # weights, for which every eigenvalue is found
TOP_FEW = 6
TOLERANCE, GLANCE = 1e-7, 1e-3
MAX_PRODUCTS = 120  # in one search
MAX_HELD = 40_000_000  # numbers in a search's basis


@dataclass(frozen=True)
class Spectrum:
    eigenvalues: Floats  # largest first
    axes: Floats  # a row for each of the first eigenvalues
    whole: bool
    settled: bool = True  # If the search was cut short, the true eigenvalues are at least these.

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


def top_of_spectrum(
    objective: Objective, weights: Floats, count: int, tolerance: float = TOLERANCE, products: float = np.inf
) -> Spectrum:
    """The largest eigenvalues, from at most this many Hessian-vector products. Seeded starts make the answer repeat."""
    times, random = objective.hessian_product(weights), generator(0, Stream.DIRECTIONS)

    def search(known: Floats, count: int, tolerance: float) -> Spectrum:
        nonlocal products
        most = min(objective.size - len(known), MAX_PRODUCTS, max(4 * count, MAX_HELD // objective.size))
        found, taken = _lanczos(times, random, known, count, tolerance, int(min(most, max(count, products))))
        products -= taken
        return found

    found = search(np.zeros((0, objective.size)), count, tolerance)
    # One search sees a repeated eigenvalue once, and symmetric starts repeat them, so look at what it left.
    for _ in range(count - 1 if count < objective.size else 0):
        if products < 2:
            return replace(found, settled=False)
        bar = found.eigenvalues[-1] + tolerance * abs(found.eigenvalues[0])
        if not search(found.axes, 1, GLANCE).eigenvalues[0] > bar:
            break
        missed = search(found.axes, 1, tolerance)
        eigenvalues, axes = np.append(found.eigenvalues, missed.eigenvalues), np.vstack([found.axes, missed.axes])
        top = np.argsort(-eigenvalues, kind="stable")[:count]
        found = Spectrum(eigenvalues[top], axes[top], whole=False, settled=found.settled and missed.settled)
    return found


def _lanczos(
    times: Callable[[Floats], Floats],
    random: np.random.Generator,
    known: Floats,
    count: int,
    tolerance: float,
    most: int,
) -> tuple[Spectrum, int]:
    """The Hessian, seen within the span of v, Hv, H²v, …, soon has the same top eigenvalues. `known` axes stay out.

    SciPy's `eigsh` fails on a zero Hessian, which dead units give, and cannot be held to a number of products.
    Returns how many it took, too.
    """
    size: int = known.shape[1]
    rest: Floats = np.zeros(size)
    basis, seen = np.empty((len(known) + most, size)), np.zeros((most, most))
    basis[: len(known)], own = known, basis[len(known) :]
    for k in range(most):
        if not rest.any():
            rest = _orthogonal_to(basis[: len(known) + k], random.standard_normal(size))[0]
        own[k] = rest / np.linalg.norm(rest)
        image = times(own[k])
        if not np.isfinite(np.linalg.norm(image)):
            return _overflowed(count, size), k + 1
        # But for rounding, only the last two vectors have a part in the image.
        latest = slice(max(0, k - 1), k + 1)
        seen[k, latest] = own[latest] @ image
        rest, parts = _orthogonal_to(basis[: len(known) + k + 1], image - seen[k, latest] @ own[latest])
        seen[k, : k + 1] += parts[len(known) :]
        eigenvalues, vectors = np.linalg.eigh(seen[: k + 1, : k + 1])
        if np.linalg.norm(rest) <= 1e-12 * np.linalg.norm(image):
            rest[:] = 0
        error = np.linalg.norm(rest) * abs(vectors[-1, -count:]).max()
        if k >= count and error <= tolerance * abs(eigenvalues[-1]):
            break
    axes, settled = vectors.T[::-1][:count] @ own[: k + 1], error <= max(tolerance, GLANCE) * abs(eigenvalues[-1])
    return Spectrum(eigenvalues[::-1][:count], _oriented(axes), whole=False, settled=bool(settled)), k + 1


def _orthogonal_to(basis: Floats, vector: Floats) -> tuple[Floats, Floats]:
    """What is left of it, and its parts along the basis. If little is left, rounding is much of that: do it again."""
    parts = basis @ vector
    rest = vector - parts @ basis
    if np.linalg.norm(rest) < 0.7 * np.linalg.norm(vector):
        rest -= basis @ rest @ basis
    return rest, parts


def _overflowed(count: int, size: int) -> Spectrum:
    return Spectrum(np.full(count, np.nan), np.eye(count, size), whole=False)


def _oriented(axes: Floats) -> Floats:
    """An axis has no sign of its own. Make its largest entry positive, so that pictures do not flip."""
    return axes * np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, None]
