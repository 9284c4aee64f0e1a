"""Data made from a formula. Row n does not depend on how many rows follow, so a slider adds to a picture."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Flags, Floats
from engine.data.table import Table, labelled, numbers
from engine.randomness import Stream, generator

PRICES = np.array([150.0, 50.0, 100.0])
MENU = ["fish", "chips", "ketchup", "price"]
REACH = 5.0  # points in the plane lie within about this distance of the origin
RING, PATTERNS = 16, np.array([[1.0, 1, 1, 0, 1, 0], [1, 0, 1, 1, 0, 1]])


def _uniform(seed: int, *shape: int) -> Floats:
    return generator(seed, Stream.INPUTS).random(shape)


def _noise(seed: int, deviation: float, *shape: int) -> Floats:
    return deviation * generator(seed, Stream.NOISE).standard_normal(shape) if deviation else np.zeros(shape)


def _polar(radius: Floats, angle: Floats) -> Floats:
    return np.column_stack([radius * np.cos(angle), radius * np.sin(angle)])


def linear(
    seed: int, points: int, noise: float, inputs: int, correlation: float, spread: float, offset: float
) -> Table:
    """t = w·x + noise. Each input has this correlation with the one before it."""
    x = generator(seed, Stream.INPUTS).standard_normal((points, inputs))
    for i in range(1, inputs):
        x[:, i] = correlation * x[:, i - 1] + np.sqrt(1 - correlation**2) * x[:, i]
    x[:, 0] *= spread
    x += offset
    true_weights = np.resize([1.0, 0.6, -0.8], inputs)
    return numbers(x, x @ true_weights + _noise(seed, noise, points))


def cashier(seed: int, points: int, noise: float) -> Table:
    """Hinton's example: learn three prices from the totals of meals. The first meal is the one in his lecture."""
    portions = np.floor(6 * _uniform(seed, points, 3))
    portions[0] = 2, 5, 3
    return numbers(portions, portions @ PRICES + _noise(seed, 100 * noise, points), MENU)


def cashier_together(seed: int, points: int, noise: float) -> Table:
    """All but every tenth meal has as much ketchup as chips, so the totals hardly tell their prices apart."""
    portions = np.floor(6 * _uniform(seed, points, 3))
    portions[:, 2] = portions[:, 1] + (np.arange(points) % 10 == 4)
    return numbers(portions, portions @ PRICES + _noise(seed, 100 * noise, points), MENU)


def _two_dimensional(x: Floats, labels: Floats | Flags, seed: int, noise: float, classes: int = 2) -> Table:
    """Every class exists, even if the points are too few to include one of each."""
    return labelled(x + _noise(seed, 2 * noise, *x.shape), labels.astype(int).tolist(), classes=range(classes))


def circle(seed: int, points: int, noise: float) -> Table:
    (depth, turn), inside = _uniform(seed, points, 2).T, np.arange(points) % 2.0
    radius = REACH * np.where(inside, 0.5 * np.sqrt(depth), 0.7 + 0.3 * depth)
    return _two_dimensional(_polar(radius, 2 * np.pi * turn), inside, seed, noise)


def xor(seed: int, points: int, noise: float) -> Table:
    x = (REACH - 0.3) * (2 * _uniform(seed, points, 2) - 1)
    return _two_dimensional(x + 0.3 * np.sign(x), x[:, 0] * x[:, 1] > 0, seed, noise)


def gaussians(seed: int, points: int, noise: float) -> Table:
    labels = np.arange(points) % 2.0
    x = 0.8 * generator(seed, Stream.INPUTS).standard_normal((points, 2)) + (4 * labels - 2)[:, None]
    return _two_dimensional(x, labels, seed, noise)


def moons(seed: int, points: int, noise: float) -> Table:
    labels = np.arange(points) % 2.0
    upper = _polar(np.full(points, 3.2), np.pi * _uniform(seed, points)) - [1.6, 0.8]
    return _two_dimensional(upper * (1 - 2 * labels)[:, None], labels, seed, noise)


def spiral(seed: int, points: int, noise: float, arms: int) -> Table:
    """The arms lie equally far apart whatever their number, so more arms make fewer turns."""
    labels, along = np.arange(points) % float(arms), 0.06 + 0.94 * _uniform(seed, points)
    return _two_dimensional(_polar(REACH * along, 2 * np.pi * (3.5 * along + labels) / arms), labels, seed, noise, arms)


def shifted(seed: int, points: int, noise: float) -> Table:
    """One of two patterns, anywhere on a ring of pixels. Both light four, so no weighted sum tells them apart."""
    labels, shifts = np.arange(points) % 2, np.floor(RING * _uniform(seed, points, 1)).astype(int)
    x = np.pad(PATTERNS, [(0, 0), (0, RING - PATTERNS.shape[1])])[labels[:, None], (np.arange(RING) - shifts) % RING]
    return labelled(x + _noise(seed, noise, points, RING), labels.tolist(), classes=range(2))


def _regression(inputs: int, function: Callable[..., Floats]) -> Callable[[int, int, float], Table]:
    def make(seed: int, points: int, noise: float) -> Table:
        x = REACH * (2 * _uniform(seed, points, inputs) - 1)
        return numbers(x, function(*x.T) + _noise(seed, noise, points))

    return make


def _six_bumps(x: Floats, y: Floats) -> Floats:
    centres = [(column, row) for column in (-1, 0, 1) for row in (-1, 1)]
    heights = [(-1) ** c * r * np.exp(-((x - 3.4 * c) ** 2 + (y - 2.3 * r) ** 2) / 3) for c, r in centres]
    return np.sum(heights, axis=0)


plane = _regression(2, lambda x, y: (x + y) / (2 * REACH))
bumps = _regression(2, _six_bumps)
wave = _regression(1, np.sin)
step = _regression(1, np.sign)
vee = _regression(1, lambda x: 2 * np.abs(x) / REACH - 1)
