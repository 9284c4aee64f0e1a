"""What a unit does with its input sum z. Each rule stands beside its first and second derivative."""

from enum import IntEnum

from engine.arrays import Floats
from engine.compiled.elementary import sigmoid, sin_and_cos, softplus, tanh
from engine.compiled.jit import inner
from engine.compiled.lanes import LANES, WIDE, Lanes, as_matrix, like, load, load_wide, store, where
from engine.compiled.products import in_wide_sets

LEAK = 0.01


class Activation(IntEnum):
    linear = 0
    sigmoid = 1
    tanh = 2
    relu = 3
    leaky_relu = 4
    softplus = 5
    sine = 6
    sign = 7


# Activations that level off at both ends, with their steepest slope; and those that switch off below zero.
SATURATING = {Activation.sigmoid: 0.25, Activation.tanh: 1.0, Activation.sign: 1.0}
RECTIFYING = {Activation.relu, Activation.leaky_relu, Activation.softplus}


@inner
def activate(kind: int, z: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """The activity y, its slope dy/dz and its bend d²y/dz²."""
    zero = like(z, 0.0)
    if kind == Activation.tanh:
        y = tanh(z)
        return y, 1.0 - y * y, -2.0 * y * (1.0 - y * y)
    if kind == Activation.sigmoid:
        y = sigmoid(z)
        return y, y * (1.0 - y), y * (1.0 - y) * (1.0 - 2.0 * y)
    if kind == Activation.relu:
        return where(z < 0.0, 0.0, z), where(z > 0.0, 1.0, 0.0), zero
    if kind == Activation.leaky_relu:
        return where(z > 0.0, z, LEAK * z), where(z > 0.0, 1.0, LEAK), zero
    if kind == Activation.softplus:
        slope = sigmoid(z)
        return softplus(z), slope, slope * (1.0 - slope)
    if kind == Activation.sine:
        y, slope = sin_and_cos(z)
        return y, slope, -y
    if kind == Activation.sign:
        # Flat on both sides of its jump, so no gradient passes through: the weights below it never learn.
        return where(z < 0.0, -1.0, 1.0), zero, zero
    return z, like(z, 1.0), zero


@inner
def activate_all(kind: int, Z: Floats, Y: Floats, S: Floats, with_slopes: bool) -> None:
    """From a layer's sums, fill in its activities and perhaps their slopes."""
    z, y, s = as_matrix(Z, 1, Z.size), as_matrix(Y, 1, Z.size), as_matrix(S, 1, Z.size)
    wide = in_wide_sets(Z.size)
    for first in range(0, wide, WIDE):
        _keep(activate(kind, load_wide(z, 0, first)), y, s, first, with_slopes)
    for first in range(wide, Z.size, LANES):
        _keep(activate(kind, load(z, 0, first)), y, s, first, with_slopes)


@inner
def _keep(found: tuple[Lanes, Lanes, Lanes], y: Floats, s: Floats, first: int, with_slopes: bool) -> None:
    store(y, 0, first, found[0])
    if with_slopes:
        store(s, 0, first, found[1])
