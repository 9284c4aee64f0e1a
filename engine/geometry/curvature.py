"""The Hessian's eigenvalues say how steep the walls are. Gradient descent is stable below the rate 2/λmax."""

from dataclasses import replace

import numpy as np

from engine.arrays import Floats
from engine.geometry.lanczos import GLANCE, MAX_PRODUCTS, Spectrum, lanczos, oriented, overflowed
from engine.geometry.objective import Objective
from engine.randomness import Stream, generator

WHOLE_UP_TO = 64  # weights, for which every eigenvalue is found
TOP_FEW = 6
TOLERANCE = 1e-7
MAX_HELD = 40_000_000  # numbers in a search's basis


def spectrum(objective: Objective, weights: Floats) -> Spectrum:
    if quadratic := objective.quadratic:
        count = objective.size if objective.size <= WHOLE_UP_TO else TOP_FEW
        return Spectrum(quadratic.eigenvalues, oriented(quadratic.axes(count)), whole=True)
    if objective.size > WHOLE_UP_TO:
        return top_of_spectrum(objective, weights, TOP_FEW)
    times = objective.hessian_product(weights)
    hessian = np.array([times(unit) for unit in np.eye(objective.size)])
    if not np.isfinite(hessian).all():
        return overflowed(objective.size, objective.size)
    eigenvalues, axes = np.linalg.eigh(hessian)
    return Spectrum(eigenvalues[::-1], oriented(axes.T[::-1]), whole=True)


def top_of_spectrum(
    objective: Objective, weights: Floats, count: int, tolerance: float = TOLERANCE, products: float = np.inf
) -> Spectrum:
    """The largest eigenvalues, from at most this many Hessian-vector products. Seeded starts make the answer repeat."""
    times, random = objective.hessian_product(weights), generator(0, Stream.DIRECTIONS)

    def search(known: Floats, count: int, tolerance: float) -> Spectrum:
        nonlocal products
        most = min(objective.size - len(known), MAX_PRODUCTS, max(4 * count, MAX_HELD // objective.size))
        found, taken = lanczos(times, random, known, count, tolerance, int(min(most, max(count, products))))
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
