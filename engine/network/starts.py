"""Starting weights. Xavier's and He's scales keep the activities about the same size from layer to layer."""

from collections.abc import Callable

import numpy as np

from engine.arrays import Floats
from engine.network.layout import Layers, listed, parameters, weight_count
from engine.randomness import Stream, generator

VARIANCES: dict[str, Callable[[int, int], float]] = {
    "xavier": lambda inputs, units: 2 / (inputs + units),
    "he": lambda inputs, units: 2 / inputs,
    "gaussian": lambda inputs, units: 1.0,
    "zeros": lambda inputs, units: 0.0,
}


def draw_weights(layers: Layers, method: str, scale: float, seed: int) -> Floats:
    weights, random = np.zeros(weight_count(layers)), generator(seed, Stream.START)
    for layer in listed(layers):
        W, _ = parameters(layer, weights)
        W[:] = random.normal(0, scale * np.sqrt(VARIANCES[method](layer.inputs, layer.units)), W.shape)
    return weights
