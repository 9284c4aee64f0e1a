"""Sick and healthy runs, whose fault is known by construction.

Each recipe takes a set-up that trains well and breaks it in one way, or leaves it alone. No run is dropped for how it
turns out, so a fault that happens to do no harm counts as a miss.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from engine.experiment import prepare
from engine.geometry.curvature import spectrum
from engine.network.layout import parameters
from engine.recording import Recording, record
from engine.spec.run import parse_spec

Fields = dict[str, Any]  # dotted
Random = np.random.Generator
RATE = "optimizer.learning_rate"

# Data set: hidden layers, rate, updates.
NETWORKS = {
    "circle": ([6, 4], 0.1, 2000),
    "xor": ([8, 4], 0.1, 2000),
    "moons": ([8], 0.1, 3000),
    "gaussians": ([4], 0.1, 1000),
    "wave": ([10], 0.05, 10000),
    "vee": ([8], 0.03, 5000),
    "plane": ([6], 0.03, 2000),
    "iris": ([8], 0.1, 2000),
    "penguins": ([8, 6], 0.1, 1500),
    "digits": ([24], 0.1, 1500),
}
OTHER_RATES = {
    **dict.fromkeys(["momentum", "nesterov", "adam", "adamw", "rprop"], 0.01),
    **dict.fromkeys(["adagrad", "gains", "bold_driver", "line_search", "conjugate_gradient"], 0.1),
    "rmsprop": 0.005,
}
FULL_BATCH = ("rprop", "gains", "bold_driver", "line_search", "conjugate_gradient")
FIXED_RATE = ("momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw")
CURVED = ("circle", "xor", "wave", "vee")


def pick(random: Random, *options: Any) -> Any:
    return options[random.integers(len(options))]


def between(random: Random, low: float, high: float) -> float:
    """Evenly on a logarithmic scale."""
    return float(f"{np.exp(random.uniform(np.log(low), np.log(high))):.3g}")


def nested(fields: Fields) -> Fields:
    spec: Fields = {}
    for path, value in fields.items():
        group, _, name = path.rpartition(".")
        (spec.setdefault(group, {}) if group else spec)[name] = value
    return spec


def trained(fields: Fields) -> Recording:
    return record(prepare(parse_spec(nested(fields))), 1e12)


def network(random: Random, *names: str) -> Fields:
    name = pick(random, *(names or NETWORKS))
    hidden, rate, steps = NETWORKS[name]
    fields = {"data.name": name, "model.hidden": hidden, RATE: rate * between(random, 0.7, 1.3), "stop.steps": steps}
    return fields | {"batch_size": pick(random, 10, 16, 32), "seed": int(random.integers(2**31))}


def rectified(random: Random) -> Fields:
    fields = network(random, "circle", "xor", "moons", "iris", "penguins")
    return fields | {"model.activation": "relu", "model.init": "he", "model.hidden": [12, 8], RATE: 0.05}


def layer(random: Random) -> Fields:
    fields = {"data.name": pick(random, "gaussians", "iris", "penguins"), RATE: between(random, 0.3, 1)}
    return fields | {"stop.steps": 600, "seed": int(random.integers(2**31))}


def neuron(random: Random, share: float = 0.4, **data: Any) -> Fields:
    """A linear neuron on the full batch, at this share of its stability limit."""
    knobs = {"points": pick(random, 20, 50, 200), "noise": between(random, 0.05, 0.6), "inputs": pick(random, 2, 3, 5)}
    data = data or pick(random, knobs, knobs, {"name": "engel"}, {"name": "cashier", "scale": "standardize"})
    fields = {f"data.{name}": value for name, value in data.items()} | {"seed": int(random.integers(2**31))}
    start = trained(fields | {RATE: 0, "stop.steps": 0})
    limit = spectrum(start.descent.objective_at(0), start.weights_at(0)).max_stable_rate
    return fields | {RATE: share * limit, "stop.steps": pick(random, 200, 500)}


def scaled(fields: Fields, factor: float) -> Fields:
    return fields | {RATE: fields[RATE] * factor}


def started(fields: Fields, change: Callable[[Any, Any], None]) -> Fields:
    """With the drawn weights and biases of the first layer changed in place."""
    start = trained(fields | {"stop.steps": 0})
    weights = start.weights_at(0).copy()
    change(*parameters(start.network.model.layers[0], weights))
    return fields | {"model.weights": weights.tolist()}


def constant(fields: Fields, value: float) -> Fields:
    return fields | {"model.weights": [value] * trained(fields | {"stop.steps": 0}).learner.size}


def uneven(random: Random) -> Fields:
    """Two classes that only the small one of two inputs tells apart."""
    x = random.standard_normal((120, 2))
    y, stretch = (x[:, 1] > 0).astype(int), between(random, 100, 1000)
    data = {"data.x": (x * [stretch, 1]).tolist(), "data.y": y.tolist(), "data.task": "classification"}
    return data | {RATE: 2 / stretch**2, "stop.steps": 1000}


def memorising(random: Random) -> Fields:
    name = pick(random, "circle", "xor", "moons")
    data = {"data.points": 60, "data.noise": between(random, 0.6, 0.9), "data.split": [0.5, 0.5, 0]}
    return network(random, name) | data | {"model.hidden": [16, 16], "stop.steps": 6000, "batch_size": 10}


def noisy(random: Random) -> Fields:
    data = {"data.noise": between(random, 0.2, 0.5), "data.points": 1000}
    return network(random, "circle", "xor", "gaussians", "plane") | data


def deep(random: Random, layers: int) -> Fields:
    return network(random, "circle", "xor", "moons", "iris") | {"model.hidden": [8] * layers, RATE: 0.03}


def optimized(random: Random, *names: str) -> Fields:
    """A network under another optimizer, at a rate that suits it."""
    name = pick(random, *(names or OTHER_RATES))
    fields = network(random, "circle", "xor", "moons", "gaussians", "plane", "penguins")
    fields |= {"optimizer.name": name, RATE: OTHER_RATES[name] * between(random, 0.7, 1.3)}
    return fields | ({"batch_size": "full", "stop.steps": 300} if name in FULL_BATCH else {})


def surface(random: Random, share: float = 0.4, ratio: float = 4, **more: Any) -> Fields:
    """A bowl whose bottom lies below zero, at this share of plain descent's stability limit."""
    a, depth = between(random, 0.2, 5), between(random, 0.1, 100)
    expression = f"{a}*(x - 1)^2 + {a * ratio}*y^2 - {depth}"
    start = [-between(random, 1, 4), between(random, 0.5, 2)]
    return {"kind": "function", "expression": expression, "start": start, RATE: share / (a * ratio), **more}


def preset(random: Random, name: str, rate: float, **more: Any) -> Fields:
    return {"kind": "function", "preset": name, RATE: rate * between(random, 0.8, 1.2), **more}


def with_momentum(fields: Fields) -> Fields:
    return fields | {"optimizer.name": "momentum", "optimizer.momentum": 0.8}


RECIPES: dict[str, list[Callable[[Random], Fields]]] = {
    "healthy": [
        network,
        network,
        network,
        rectified,
        layer,
        neuron,
        noisy,
        lambda r: deep(r, 5),
        lambda r: network(r) | {"penalty.l2": between(r, 1e-5, 1e-3)},
        lambda r: network(r) | {RATE: "auto"},
        lambda r: neuron(r) | {RATE: "auto", "batch_size": pick(r, 1, 4)},
        lambda r: neuron(r, noise=between(r, 0.7, 2), points=pick(r, 20, 100)),
        optimized,
        optimized,
        lambda r: optimized(r, *FIXED_RATE) | {"optimizer.schedule": {"name": pick(r, "cosine", "step"), "warmup": 50}},
        lambda r: with_momentum(neuron(r, between(r, 1.05, 1.5))),
        lambda r: neuron(r) | {"optimizer.name": pick(r, "newton", "perturb_weight", "perturb_all"), RATE: "auto"},
        lambda r: surface(r, noise=pick(r, 0, 0.1)),
        lambda r: preset(r, *pick(r, ("himmelblau", 0.01), ("bumpy", 0.05), ("saddle", 0.1), ("bowl", 0.1))),
    ],
    "rate_too_high": [
        lambda r: neuron(r, between(r, 1.02, 5)),
        lambda r: neuron(r, between(r, 1.5, 5)) | {"batch_size": pick(r, 1, 4)},
        lambda r: scaled(network(r, *CURVED, "moons", "plane"), between(r, 100, 500)),
        lambda r: scaled(optimized(r, *FIXED_RATE), between(r, 500, 5000)),
        lambda r: with_momentum(pick(r, neuron, surface)(r, between(r, 1.85, 5))),
        lambda r: preset(r, pick(r, "rosenbrock", "himmelblau", "ravine"), 0.2),
    ],
    "rate_too_low": [
        lambda r: neuron(r, between(r, 1e-6, 3e-4)),
        lambda r: scaled(network(r), between(r, 1e-5, 1e-3)),
        lambda r: scaled(layer(r), between(r, 1e-5, 1e-3)),
        lambda r: scaled(optimized(r, *FIXED_RATE), between(r, 1e-5, 1e-3)),
        lambda r: surface(r, between(r, 1e-6, 1e-3)) | {"optimizer.name": pick(r, "sgd", "adam", "rmsprop")},
    ],
    "penalty_too_high": [
        lambda r: network(r) | {"penalty.l2": between(r, 0.5, 3)},
        lambda r: pick(r, network, layer)(r) | {"penalty.l1": between(r, 0.3, 1)},
        lambda r: neuron(r) | {"penalty.l2": between(r, 5, 20), RATE: 0.02},
        lambda r: optimized(r, "adamw") | {"optimizer.weight_decay": between(r, 5, 20)},
    ],
    "ill_conditioned": [
        lambda r: neuron(r, spread=between(r, 50, 1000), noise=0.1, points=50),
        lambda r: neuron(r, offset=between(r, 30, 300), noise=0.1, points=50),
        uneven,
        lambda r: surface(r, ratio=between(r, 500, 1e5)),
    ],
    "saturated": [
        lambda r: (
            network(r, *CURVED, "digits")
            | {"model.init_scale": between(r, 30, 300), "model.activation": pick(r, "tanh", "sigmoid")}
        ),
        lambda r: (
            layer(r) | {"data.name": "gaussians", "loss": "squared", "model.weights": [-between(r, 6, 20)] * 2 + [0]}
        ),
    ],
    "dead_units": [
        lambda r: started(rectified(r), lambda W, b: b.fill(-between(r, 20, 50))),
        lambda r: started(rectified(r) | {"data.name": pick(r, "circle", "xor")}, lambda W, b: b[1:].fill(-30)),
    ],
    "symmetric_start": [
        lambda r: pick(r, network, rectified)(r) | {"model.init": "zeros"},
        lambda r: constant(network(r), between(r, 0.05, 1)),
        lambda r: optimized(r) | {"model.init": "zeros"},
    ],
    "vanishing_gradient": [
        lambda r: deep(r, pick(r, 5, 6, 8)) | {"model.activation": "sigmoid"},
        lambda r: deep(r, pick(r, 4, 6)) | {"model.init_scale": between(r, 0.01, 0.1)},
        lambda r: preset(r, "plateau", 0.1, start=[-between(r, 2.5, 3), between(r, 1, 1.5)]),
    ],
    "overfitting": [
        memorising,
        lambda r: (
            neuron(r, inputs=25, points=60, noise=between(r, 2, 4), correlation=0, split=[0.5, 0.5, 0])
            | {"stop.steps": 2000}
        ),
    ],
    "underfitting": [
        lambda r: network(r, *CURVED) | {"model.hidden": [], "batch_size": "full"},
        lambda r: network(r, *CURVED) | pick(r, {"model.hidden": [1]}, {"model.activation": "linear", RATE: 0.01}),
    ],
}
