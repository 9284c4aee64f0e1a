"""Dropout and convolution, against a network in plain NumPy and SciPy, and against finite differences."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy import signal, special

from engine.errors import InputError
from engine.optimizers.catalog import OPTIMIZERS
from tests import reference
from tests.engine.test_derivatives import check_hessian, derivative, directions
from tests.support import inline, last_metrics, prepared, train, trained

CIRCLE = {"name": "circle", "points": 100}


def convolved(convolution, x, W, b):
    """By example, filter and position."""
    if len(convolution.shape) == 1:
        z = [sum(w * np.roll(x, -k, axis=1) for k, w in enumerate(taps)) for taps in W]
    else:
        images, size = x.reshape(-1, *convolution.shape), convolution.size
        z = [signal.correlate(images, taps.reshape(1, size, size), "valid", "direct") for taps in W]
    return np.reshape(z, (len(W), len(x), -1)).transpose(1, 0, 2) + b[:, None]


def reference_loss(experiment, weights, rows=slice(None), masks=None):
    """Of tanh units with biases, under a softmax or a linear output."""
    model, (y, t) = experiment.spec.model, (part[rows] for part in experiment.learner.data.training)
    masks = iter(masks or [np.ones((1, 1))] * 9)
    if convolution := model.convolution:
        taps = convolution.size ** len(convolution.shape)
        W, b, weights = np.split(weights, np.cumsum([taps * convolution.filters, convolution.filters]))
        y = np.tanh(convolved(convolution, y, W.reshape(-1, taps), b)).reshape(len(t), -1) * next(masks).T
        y = y.reshape(len(t), convolution.filters, -1).mean(axis=2) if convolution.pool else y
    for depth, units in enumerate([*model.hidden, t.shape[1]]):
        W, b, weights = np.split(weights, np.cumsum([units * y.shape[1], units]))
        y = y @ W.reshape(units, -1).T + b
        y = np.tanh(y) * next(masks).T if depth < len(model.hidden) else y
    assert len(weights) == 0
    return np.sum(-t * special.log_softmax(y, axis=1) if model.output == "softmax" else (y - t) ** 2 / 2) / len(t)


def convolutional(shape, rows, hidden=(), dropout=0, more=None, **convolution):
    x = np.random.default_rng(0).normal(size=(rows, np.prod(shape)))
    data = inline(x, np.arange(rows) % 3, task="classification") if rows > 2 else inline(x, x[:, 0])
    model = {"hidden": list(hidden), "dropout": dropout, "convolution": {"shape": shape, **convolution}}
    return prepared(data=data, model=model, **{"rate": 0.1, **(more or {})})


@settings(max_examples=40)
@given(
    st.sampled_from([[1], [5], [16], [4, 6], [8, 8]]),
    st.sampled_from([1, 9, 70]),
    st.sampled_from([[], [3], [20, 2]]),
    st.sampled_from([1, 3, 13]),
    st.integers(1, 4),
    st.booleans(),
)
def test_a_convolutions_loss_gradient_and_hessian(shape, rows, hidden, filters, size, pool):
    experiment = convolutional(shape, rows, hidden, filters=filters, size=min(size, *shape), pool=pool)
    objective = experiment.learner.objective_at(0)
    weights = experiment.start + 0.1 * np.random.default_rng(1).normal(size=objective.size)
    assert objective.values(weights[None])[0] == approx(reference_loss(experiment, weights), rel=1e-11)
    for direction in directions(len(weights)):
        expected = derivative(lambda at: reference_loss(experiment, at), weights, direction)
        assert objective.gradient(weights) @ direction == approx(expected, rel=1e-6, abs=2e-8)
    check_hessian(objective, weights, objective.hessian_product(weights))


def test_a_pooled_convolution_on_a_ring_ignores_shifts():
    experiment = convolutional([16], 9, [3])
    x, learner = experiment.learner.data.training.inputs, experiment.learner
    outputs = [learner.outputs(experiment.start, np.roll(x, shift, axis=1)) for shift in (0, 5)]
    assert np.ptp(outputs[0], axis=1).min() > 1e-3
    np.testing.assert_allclose(*outputs, atol=1e-14)


@pytest.mark.parametrize("name", OPTIMIZERS)
def test_every_optimizer_learns_with_a_convolution_and_with_dropout(name):
    optimizer = {"name": name, "learning_rate": 1 if OPTIMIZERS[name].rate == "start" else 0.02}
    spec = {"optimizer": optimizer, "steps": 40, "batch_size": "full"}
    runs = [trained(**spec, data=CIRCLE, model={"hidden": [6], "dropout": 0.05})]
    shared = {"data": {"name": "shifted", "points": 30}, "model": {"convolution": {"filters": 2}}}
    if name == "perturb_activity":
        with pytest.raises(InputError, match=r"does not work with model\.convolution"):
            prepared(**spec, **shared)
    else:
        runs.append(trained(**spec, **shared))
    for run in runs:
        assert last_metrics(run)["train_loss"] < run.log.metrics["train_loss"][0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: prepared(data={"name": "wave"}, model={"hidden": [5, 3], "dropout": 0.4}, rate=0.1, batch_size=9),
        lambda: prepared(data={"name": "iris"}, model={"hidden": [7], "dropout": 0.5}, rate=0.1, batch_size="full"),
        lambda: convolutional([6], 20, [3], 0.3, {"batch_size": 1}, filters=2),
    ],
)
def test_each_update_follows_the_reference_with_the_same_masks(make):
    run = train(make())
    learner = run.learner
    for step in (0, 1, 37):
        weights, rows = run.weights_at(step), learner.batch_at(step)
        masks, followed = (
            learner.model.masks(rows, learner.dropout_at(step)),
            (weights - run.weights_at(step + 1)) / 0.1,
        )
        assert {*np.concatenate(masks).ravel()} == {0, 1 / (1 - learner.dropout)}
        assert learner.batch_gradient(step, weights) == approx(followed, abs=1e-12)
        for direction in directions(len(weights)):
            masked = lambda at, rows=rows, masks=masks: reference_loss(run.experiment, at, rows, masks)  # noqa: E731
            assert followed @ direction == approx(derivative(masked, weights, direction), rel=1e-6, abs=2e-8)


def test_masks_are_independent_and_have_the_share_asked_for():
    def off(seed, step):
        learner = prepared(data=CIRCLE, model={"hidden": [200], "dropout": 0.3}, seed=seed, rate=0.1).learner
        return learner.model.masks(np.arange(200), learner.dropout_at(step))[0] == 0

    first = off(0, 0)
    assert np.array_equal(first, off(0, 0))
    assert first.mean() == approx(0.3, abs=0.01)  # The deviation of such a mean is 0.002.
    for other in (off(0, 1), off(1, 0), np.roll(first, 1, axis=0), np.roll(first, 1, axis=1)):
        assert np.mean(first & other) == approx(0.09, abs=0.006)


def test_nothing_is_dropped_at_evaluation_and_slicing_changes_nothing():
    spec = {"data": CIRCLE, "model": {"hidden": [8, 4], "dropout": 0.5}, "rate": 0.1, "steps": 200}
    run = trained(**spec)
    assert last_metrics(run)["train_loss"] == approx(reference.loss(run.experiment, run.state.frame_weights))
    assert np.array_equal(train(prepared(**spec), (3, 1, 17)).state.frame_weights, run.state.frame_weights)


@pytest.mark.parametrize(
    ("convolution", "complaint"),
    [({"shape": [7, 9]}, "shape.*64 inputs"), ({"size": 9}, "size.*at most 8")],
)
def test_a_convolution_that_does_not_fit_is_refused(convolution, complaint):
    with pytest.raises(InputError, match=complaint):
        prepared(data={"name": "digits"}, model={"convolution": convolution})
