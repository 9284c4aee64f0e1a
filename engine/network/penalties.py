"""Costs on the size of the weights. Biases are never penalised."""

from typing import Any, NamedTuple

from engine.arrays import Floats
from engine.compiled.jit import anywhere, inner
from engine.network.layout import Layers


class Penalty(NamedTuple):
    l2: float = 0.0
    l1: float = 0.0
    elimination: float = 0.0


@anywhere
def cost(penalty: Penalty, w: Any) -> Any:
    return 0.5 * penalty.l2 * w * w + penalty.l1 * abs(w) + penalty.elimination * w * w / (1 + w * w)


@anywhere
def slope(penalty: Penalty, w: Floats) -> Floats:
    """The derivative of the smooth part. L1 has a corner at zero, and `shrink` deals with it."""
    return penalty.l2 * w + penalty.elimination * 2 * w / ((1 + w * w) * (1 + w * w))


def bend(penalty: Penalty, w: Floats) -> Floats:
    return penalty.l2 + penalty.elimination * (2 - 6 * w * w) / (1 + w * w) ** 3


@inner
def add_slopes(penalty: Penalty, layers: Layers, weights: Floats, gradient: Floats) -> None:
    if penalty.l2 == 0 and penalty.elimination == 0:
        return
    for layer in layers:
        w, g = weights[layer.first_weight :], gradient[layer.first_weight :]
        for k in range(layer.units * layer.inputs):
            g[k] += slope(penalty, w[k])


@inner
def shrink(amount: float, layers: Layers, weights: Floats) -> None:
    """L1's proximal step: move each weight towards zero, and stop there. A strong gradient lifts it off again."""
    if amount == 0:
        return
    for layer in layers:
        w = weights[layer.first_weight :]
        for k in range(layer.units * layer.inputs):
            w[k] -= max(-amount, min(amount, w[k]))


@inner
def total_cost(penalty: Penalty, layers: Layers, weights: Floats) -> float:
    total = 0.0
    if penalty.l2 or penalty.l1 or penalty.elimination:
        for layer in layers:
            for k in range(layer.first_weight, layer.first_weight + layer.units * layer.inputs):
                total += cost(penalty, weights[k])
    return total
