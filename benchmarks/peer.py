"""The same work in JAX, as fast as it is usually written: float64, `jit`, `scan` and `vmap`.

JAX is given every advantage: it is compiled beforehand, gets its batches ready cut, and records nothing.
"""

from collections.abc import Callable, Sequence
from itertools import pairwise
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from engine.arrays import Floats

jax.config.update("jax_enable_x64", True)

ACTIVATIONS = {"tanh": jnp.tanh, "relu": jax.nn.relu, "sigmoid": jax.nn.sigmoid}
Layers = list[tuple[Any, Any]]


def unflatten(weights: Any, sizes: Sequence[int]) -> Layers:
    layers, first = [], 0
    for inputs, units in pairwise(sizes):
        middle = first + inputs * units
        layers.append((weights[first:middle].reshape(units, inputs).T, weights[middle : middle + units]))
        first = middle + units
    return layers


def loss(layers: Layers, x: Any, t: Any, activation: str) -> Any:
    """Squared error for one output, and softmax cross-entropy for more."""
    for W, b in layers[:-1]:
        x = ACTIVATIONS[activation](x @ W + b)
    z = x @ layers[-1][0] + layers[-1][1]
    return 0.5 * jnp.mean((z - t) ** 2) if t.shape[1] == 1 else -jnp.sum(t * jax.nn.log_softmax(z)) / len(x)


def trainer(
    sizes: Sequence[int], activation: str, start: Floats, x: Floats, t: Floats, batch: int, rate: float
) -> Callable[[int], Floats]:
    """A function that trains for some epochs from the start, and returns the flat weights."""

    def update(layers: Layers, examples: tuple[Any, Any]) -> tuple[Layers, None]:
        gradient = jax.grad(loss)(layers, *examples, activation)
        return jax.tree.map(lambda w, g: w - rate * g, layers, gradient), None

    @jax.jit
    def train(weights: Any, batches: Any, epochs: int) -> Any:
        first = unflatten(weights, sizes)
        last = jax.lax.fori_loop(0, epochs, lambda _, layers: jax.lax.scan(update, layers, batches)[0], first)
        return jnp.concatenate([jnp.append(W.T, b) for W, b in last])

    batches = tuple(jnp.asarray(part.reshape(-1, batch, part.shape[1])) for part in (x, t))
    return lambda epochs: np.asarray(train(start, batches, epochs))


def surveyors(
    sizes: Sequence[int], activation: str, x: Floats, t: Floats, surface: dict[str, Any]
) -> list[Callable[[], Floats]]:
    """Ways to compute this surface's z: point by point, and a row at a time."""
    origin, u, v, across, up = (jnp.asarray(surface[name]) for name in ("origin", "u", "v", "x", "y"))

    def height(a: Any, b: Any) -> Any:
        return loss(unflatten(origin + a * u + b * v, sizes), x, t, activation)

    def way(row: Callable[[Any, Any], Any]) -> Callable[[], Floats]:
        grid = jax.jit(lambda across, up: jax.lax.map(lambda b: row(across, b), up))
        return lambda: np.asarray(grid(across, up))

    return [way(lambda across, b: jax.lax.map(lambda a: height(a, b), across)), way(jax.vmap(height, (0, None)))]
