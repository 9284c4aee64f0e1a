"""What a unit does with its input sum z. Each rule stands beside its first and second derivative."""

from enum import IntEnum

from engine.compiled.elementary import sigmoid, sin_and_cos, softplus, tanh
from engine.compiled.jit import inner
from engine.compiled.lanes import Lanes, spread, where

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
    zero = spread(0.0)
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
    return z, spread(1.0), zero
