"""A network in a few lines of plain NumPy and SciPy. It shares no code with the engine, which is judged against it."""

from itertools import pairwise

import numpy as np
from scipy import special

ACTIVATIONS = {
    "linear": lambda z: z,
    "sigmoid": special.expit,
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "leaky_relu": lambda z: np.maximum(z, 0.01 * z),
    "softplus": lambda z: np.logaddexp(0, z),
    "sine": np.sin,
    "sign": lambda z: np.where(z < 0, -1.0, 1.0),
    "softmax": lambda z: special.softmax(z, axis=1),
}


def layers(experiment, weights):
    """Each layer's (W, b), from a flat vector in PyTorch's order."""
    model, (x, t) = experiment.spec.model, experiment.learner.data.training
    sizes, rest = [x.shape[1], *model.hidden, t.shape[1]], np.asarray(weights)
    for inputs, units in pairwise(sizes):
        W, b, rest = np.split(rest, [units * inputs, units * (inputs + model.bias)])
        yield W.reshape(units, inputs), b if model.bias else 0


def loss(experiment, weights):
    spec, (y, t) = experiment.spec, experiment.learner.data.training
    hidden = spec.model.activation
    names = [hidden] * len(spec.model.hidden) if isinstance(hidden, str) else hidden
    for (W, b), name in zip(layers(experiment, weights), [*names, spec.model.output], strict=True):
        z = y @ W.T + b
        y = ACTIVATIONS[name](z)
    if spec.loss == "squared":
        each = 0.5 * (y - t) ** 2
    elif spec.loss == "hinge":
        each = (1 - t) * np.maximum(0, spec.margin + z - z[t == 1][:, None])
    elif spec.model.output == "softmax":
        each = -t * special.log_softmax(z, axis=1)
    else:
        each = -t * special.log_expit(z) - (1 - t) * special.log_expit(-z)
    return each.sum(axis=1).mean()


def value(experiment, weights, with_l1=True):
    """Loss plus penalty."""
    w, penalty = np.concatenate([W.ravel() for W, _ in layers(experiment, weights)]), experiment.spec.penalty
    costs = penalty.l2 / 2 * w**2 + with_l1 * penalty.l1 * abs(w) + penalty.elimination * w**2 / (1 + w**2)
    return loss(experiment, weights) + costs.sum()


def design(experiment):
    """The training inputs, with a column of ones for a bias."""
    x = experiment.learner.data.training.inputs
    return np.column_stack([x, np.ones(len(x))]) if experiment.spec.model.bias else x
