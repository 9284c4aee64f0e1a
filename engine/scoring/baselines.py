"""What a network has to beat: always giving the same answer, and a linear model. Both see the training rows only."""

from collections.abc import Callable

import numpy as np
import scipy
from scipy.special import softmax

from engine.allowance import spend
from engine.arrays import Floats
from engine.data.input_space import evenly
from engine.data.prepared import PreparedData
from engine.data.scaling import fit_inputs
from engine.network.dense import Dense
from engine.network.layout import parameters
from engine.network.passes import Examples
from engine.spec.model import Model
from engine.spec.network import NetworkSpec

MOST_PRODUCTS = 4_000_000  # rows × weights that one pass of fitting a softmax may take, if that leaves enough rows
FEWEST_ROWS, MOST_ITERATIONS = 2000, 100
FITTING_EFFORT = 3e9  # nanoseconds, past which a softmax gets fewer iterations
RIDGE = 1e-10  # It only settles what equal or constant inputs leave open.
SOFTMAX = NetworkSpec(model=Model(output="softmax"), loss="cross_entropy")

Predictor = Callable[[Floats], Floats]  # from rows of the table to predictions


def constant(data: PreparedData) -> Predictor:
    """The mean target. For classes that is their shares, so the commonest is chosen."""
    y, classes = data.table.y[data.training_rows], len(data.table.classes or ())
    mean = np.bincount(y[:, 0].astype(int), minlength=classes) / len(y) if classes else y.mean(axis=0)
    return lambda x: np.broadcast_to(mean, (len(x), len(mean)))


def linear(data: PreparedData) -> Predictor:
    """Least squares or softmax regression, on the standardized inputs without any terms."""
    table, rows, classes = data.table, data.training_rows, len(data.table.classes or ())
    if classes:
        rows = evenly(rows, max(FEWEST_ROWS, MOST_PRODUCTS // (classes * table.x.shape[1])))
    scaling = fit_inputs(table.x[rows], "standardize")
    x, y = scaling.apply(table.x[rows]), table.y[rows]
    if classes:
        W, b = _softmax_regression(Examples(x, np.eye(classes)[y[:, 0].astype(int)]))
        return lambda x: softmax(scaling.apply(x) @ W.T + b, axis=1)
    spend(0.03 * x.shape[1] ** 2 * (len(x) + x.shape[1]), "data", "fitting the linear baseline")
    mean = y.mean(axis=0)
    slopes = np.linalg.solve(x.T @ x / len(x) + RIDGE * np.eye(x.shape[1]), x.T @ (y - mean) / len(x))
    return lambda x: scaling.apply(x) @ slopes + mean


def _softmax_regression(examples: Examples) -> tuple[Floats, Floats]:
    """With an L2 penalty of 1/rows, without which classes that a plane separates would have no best weights."""
    model, l2 = Dense.from_spec(SOFTMAX, examples.inputs.shape[1], examples.targets.shape[1]), 1 / len(examples.inputs)

    def value_and_gradient(weights: Floats) -> tuple[float, Floats]:
        w = weights * model.penalised
        return model.measure(examples, weights[None])[0][0] + l2 / 2 * w @ w, model.gradient(examples, weights) + l2 * w

    each = 1.4 * model.update_effort(len(examples.inputs)) + 100 * model.size
    iterations = int(np.clip(FITTING_EFFORT / each, 3, MOST_ITERATIONS))
    spend(iterations * each, "data", "fitting the linear baseline")
    options = {"maxiter": iterations, "maxfun": 2 * iterations}
    found = scipy.optimize.minimize(
        value_and_gradient, np.zeros(model.size), jac=True, method="L-BFGS-B", options=options
    )
    return parameters(model.layers[0], found.x)


BASELINES = {"constant": constant, "linear": linear}
