"""Losses against the reference network, and their first and second derivatives against finite differences."""

import numpy as np
import pytest
from pytest import approx

from engine.compiled.products import BLAS_FROM
from engine.defaults import OUTPUTS_FOR
from engine.network.activations import Activation
from engine.spec.training import Penalties
from tests import reference
from tests.support import inline, prepared

NUDGE = 1e-6
# Classes (0 for regression), loss and output: every combination that a spec accepts.
HEADS = [
    (classes, loss, output)
    for classes in (0, 2, 3)
    for loss, outputs in OUTPUTS_FOR.items()
    for output in outputs
    if classes or (loss == "squared" and output != "softmax")
]
PENALTIES = [{}, *({name: 0.3} for name in Penalties.model_fields), dict.fromkeys(Penalties.model_fields, 0.1)]
# Hidden units and rows. The second takes BLAS's products, and the last two have more rows than a worksheet holds.
SHAPES = {"lanes": ([4, 3], 5), "blas": ([37, 33], 301), "lanes in parts": ([3], 131), "one layer": ([], 9)}


def network(activation, head, shape, penalty, bias=True):
    (classes, loss, output), (hidden, rows), random = head, SHAPES[shape], np.random.default_rng(1)
    x = random.normal(size=(rows, 3))
    data = inline(x, np.arange(rows) % classes, task="classification") if classes else inline(x, x[:, :2] ** 2 / 4)
    model = {"hidden": hidden, "activation": activation, "output": output, "bias": bias}
    smoothing = 0.1 * (loss == "cross_entropy")
    experiment = prepared(data=data, model=model, loss=loss, penalty=penalty, label_smoothing=smoothing, rate=0.1)
    return experiment, experiment.start + 0.1 * random.normal(size=len(experiment.start))


def directions(size):
    """Random ones involve every weight, so an error in any one shows."""
    return np.random.default_rng(2).normal(size=(3, size)) / np.sqrt(size)


def derivative(function, weights, direction):
    return (function(weights + NUDGE * direction) - function(weights - NUDGE * direction)) / (2 * NUDGE)


def check_gradient(experiment, weights, gradient):
    for direction in directions(len(weights)):
        expected = derivative(lambda at: reference.value(experiment, at, with_l1=False), weights, direction)
        assert gradient @ direction == approx(expected, rel=1e-6, abs=2e-8)


def check_hessian(objective, weights, times):
    for direction in directions(len(weights))[:1]:
        expected = derivative(objective.gradient, weights, direction)
        np.testing.assert_allclose(times(direction), expected, rtol=1e-6, atol=2e-8)


def check_all(experiment, weights):
    objective = experiment.learner.objective_at(0)
    assert objective.values(weights[None])[0] == approx(reference.value(experiment, weights), rel=1e-12)
    check_gradient(experiment, weights, objective.gradient(weights))
    check_hessian(objective, weights, objective.hessian_product(weights))


@pytest.mark.parametrize("shape", ["lanes", "blas", "lanes in parts"])
@pytest.mark.parametrize("activation", Activation.__members__)
def test_every_activation_loss_and_penalty(activation, shape):
    for head in HEADS:
        for penalty in PENALTIES:
            check_all(*network(activation, head, shape, penalty))


@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("head", HEADS, ids=str)
def test_single_layers_and_mixed_activations(head, bias):
    check_all(*network("tanh", head, "one layer", PENALTIES[-1], bias))
    check_all(*network(["softplus", "sine"], head, "lanes", PENALTIES[-1], bias))


def test_the_shapes_reach_the_paths_that_they_are_named_for():
    def model(shape):
        return network("tanh", HEADS[0], shape, {})[0].learner.model

    assert max(model("lanes").layers.units * model("lanes").layers.inputs) < BLAS_FROM
    assert max(model("blas").layers.units * model("blas").layers.inputs) >= BLAS_FROM
    for shape in ("blas", "lanes in parts"):
        assert len(model(shape).worksheet(SHAPES[shape][1]).rows) < SHAPES[shape][1]


def test_the_checks_reject_an_error_in_any_one_weight():
    experiment, weights = network("tanh", HEADS[0], "lanes", {})
    objective = experiment.learner.objective_at(0)
    times = objective.hessian_product(weights)
    for error in 1e-4 * np.eye(len(weights)):
        with pytest.raises(AssertionError):
            check_gradient(experiment, weights, objective.gradient(weights) + error)
        with pytest.raises(AssertionError):
            check_hessian(objective, weights, lambda direction, error=error: times(direction) + error)


@pytest.mark.parametrize("batch", [1, 2, 3, 7, 8, 9, 16, 17, 32, 33, 48, 70, 300])
@pytest.mark.parametrize("shape", ["lanes in parts", "blas"])
def test_an_update_follows_its_batchs_gradient(shape, batch):
    experiment, weights = network("tanh", (3, "cross_entropy", "softmax"), shape, {"l2": 0.1, "elimination": 0.1})
    fields = experiment.spec.model_dump() | {"batch_size": batch}
    learner = prepared(**fields).learner
    rows = learner.batch_at(0)
    x, labels = experiment.table.x[rows], experiment.table.y[rows, 0]
    alone = prepared(**fields)
    alone.learner.data.training = type(learner.data.training)(x, 0.9 * np.eye(3)[labels.astype(int)] + 0.1 / 3)
    check_gradient(alone, weights, (weights - learner.update_at(0, weights)) / 0.1)


def test_no_gradient_passes_through_a_sign_unit():
    experiment, weights = network("sign", HEADS[0], "lanes in parts", {})
    (W, b), (top, _) = reference.layers(experiment, experiment.learner.objective_at(0).gradient(weights))
    assert not np.append(W, b).any()
    assert top.all()


@pytest.mark.parametrize("output", ["sigmoid", "softmax"])
def test_cross_entropy_stays_exact_when_the_model_is_very_wrong(output):
    weights = [-5000] if output == "sigmoid" else [2500, -2500]
    model = {"output": output, "bias": False, "weights": weights}
    experiment = prepared(data=inline([[-1], [1]], ["a", "b"]), model=model, rate=0.1)
    assert experiment.learner.objective_at(0).values(experiment.start[None]) == approx([5000])
