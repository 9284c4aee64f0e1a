"""Lanczos's method: the top eigenvalues of a Hessian that is known only by its products with vectors."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats

GLANCE = 1e-3  # the tolerance at which a search has settled
MAX_PRODUCTS = 120  # in one search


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


def lanczos(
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
            return overflowed(count, size), k + 1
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
    return Spectrum(eigenvalues[::-1][:count], oriented(axes), whole=False, settled=bool(settled)), k + 1


def _orthogonal_to(basis: Floats, vector: Floats) -> tuple[Floats, Floats]:
    """What is left of it, and its parts along the basis. If little is left, rounding is much of that: do it again."""
    parts = basis @ vector
    rest = vector - parts @ basis
    if np.linalg.norm(rest) < 0.7 * np.linalg.norm(vector):
        rest -= basis @ rest @ basis
    return rest, parts


def overflowed(count: int, size: int) -> Spectrum:
    return Spectrum(np.full(count, np.nan), np.eye(count, size), whole=False)


def oriented(axes: Floats) -> Floats:
    """An axis has no sign of its own. Make its largest entry positive, so that pictures do not flip."""
    return axes * np.sign(axes[np.arange(len(axes)), abs(axes).argmax(axis=1)])[:, None]
