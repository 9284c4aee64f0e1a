"""Weight space has too many directions to draw. A plane picks two: origin + x·u + y·v."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.errors import require
from engine.geometry.objective import Objective
from engine.randomness import Stream, generator

FEW_NUMBERS, LEADING = 100_000, 3


@dataclass(frozen=True)
class Plane:
    origin: Floats
    directions: Floats  # the rows u and v

    def points(self, coordinates: Floats) -> Floats:
        return np.insert(coordinates, 0, 1, axis=-1) @ np.vstack([self.origin, self.directions])

    @cached_property
    def _inverse(self) -> Floats:
        return np.linalg.pinv(self.directions)

    def places(self, path: Floats) -> Floats:
        return (path - self.origin) @ self._inverse

    def project(self, path: Floats) -> tuple[Floats, Floats]:
        """The coordinates of the plane's nearest point to each row, and the distance to it."""
        coordinates = self.places(path)
        return coordinates, np.linalg.norm(path - self.points(coordinates), axis=1)

    def variance_explained(self, path: Floats) -> float:
        """The share of the path's variance that its shadow on the plane keeps."""
        variance = path.var(axis=0).sum()
        places = self.places(path)
        places -= places.mean(axis=0)
        kept = np.sum(places @ (self.directions @ self.directions.T) * places) / len(path)
        return float(kept / variance) if variance > 0 else np.nan


def of_two_weights(weights: Floats, i: int, j: int) -> Plane:
    """x and y are the values of weights i and j themselves. The others are held where they are."""
    for name, index in (("i", i), ("j", j)):
        require(index < len(weights), name, f"expected a weight's index, from 0 to {len(weights) - 1}")
    require(i != j, "j", "expected an index other than i")
    directions = np.zeros((2, len(weights)))
    directions[0, i] = directions[1, j] = 1
    return Plane(weights * (1 - directions.sum(axis=0)), directions)


def of_principal_components(weights: Floats, path: Floats) -> Plane:
    """Through these weights, along the two directions in which the path varies most."""
    # Two rows of zeros make sure that there are two directions, however short the path.
    centred = np.vstack([path - path.mean(axis=0), np.zeros((2, len(weights)))])
    if centred.size > FEW_NUMBERS and len(centred) < len(weights):  # The leading mixtures of the rows are enough.
        centred = np.linalg.eigh(centred @ centred.T)[1].T[-LEADING:] @ centred
    directions = np.linalg.svd(centred, full_matrices=False)[2][:2]
    return Plane(weights, directions * np.where(directions @ (weights - path[0]) < 0, -1, 1)[:, None])


def of_random_directions(objective: Objective, weights: Floats, seed: int) -> Plane:
    """Each unit's part of a direction is as long as the unit's own weights, and biases stay put (Li et al., 2018)."""
    random, directions = generator(seed, Stream.DIRECTIONS), np.zeros((2, len(weights)))
    for direction in directions:
        for part, own in zip(objective.filters(direction), objective.filters(weights), strict=True):
            part[:] = random.standard_normal(part.shape)
            lengths = np.linalg.norm(own, axis=1, keepdims=True) if own.any() else 1
            part *= lengths / np.linalg.norm(part, axis=1, keepdims=True)
    if np.linalg.matrix_rank(directions) < 2:  # one weight and one bias
        directions[1] = random.standard_normal(len(weights)) * np.linalg.norm(directions[0])
    return Plane(weights, directions)
