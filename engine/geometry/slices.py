"""The objective's values over a plane or along a line, in the data's own units."""

import numpy as np

from engine.arrays import Floats
from engine.geometry.objective import Objective
from engine.geometry.planes import Plane

MAX_HELD = 100_000  # numbers in the weight vectors that are evaluated together, few enough for the processor's cache


def heights(objective: Objective, plane: Plane, coordinates: Floats) -> Floats:
    """The value at each row of coordinates. A plane with one direction is a line."""
    if quadratic := objective.quadratic:
        hessian = quadratic.hessian_between(np.vstack([plane.directions, plane.origin - quadratic.optimum]))[:-1]
        if np.isfinite(hessian).all():
            # Expand about the slice's lowest point, where no large terms cancel.
            curvature, pull = hessian[:, :-1], hessian[:, -1]
            lowest = np.linalg.lstsq(curvature, -pull)[0]
            bottom, offsets = plane.points(lowest), coordinates - lowest
            slope = plane.directions @ objective.gradient(bottom)
            rise = offsets @ slope + 0.5 * np.sum(offsets @ curvature * offsets, axis=1)
            return objective.scale * np.maximum(0, objective.values(bottom[None]) + rise)
    parts = np.array_split(coordinates, min(len(coordinates), 1 + len(coordinates) * objective.size // MAX_HELD))
    return objective.scale * np.concatenate([objective.values(plane.points(part)) for part in parts])


def surface(objective: Objective, plane: Plane, x: Floats, y: Floats) -> Floats:
    """z[r][c] is the value at origin + x[c]·u + y[r]·v."""
    coordinates = np.stack(np.meshgrid(x, y), axis=-1).reshape(-1, 2)
    return heights(objective, plane, coordinates).reshape(len(y), len(x))


def cut(objective: Objective, origin: Floats, direction: Floats, t: Floats) -> Floats:
    """The values at origin + t·direction."""
    return heights(objective, Plane(origin, direction[None]), t[:, None])


def parabola(objective: Objective, origin: Floats, direction: Floats) -> tuple[float, float]:
    """The slope and the curvature of a cut at its origin. For a quadratic they describe all of it."""
    if quadratic := objective.quadratic:
        curvature = quadratic.hessian_between(direction[None])[0, 0]
    else:
        curvature = direction @ objective.hessian_product(origin)(direction)
    return objective.scale * objective.slope(origin, direction), objective.scale * float(curvature)
