"""Ensembles against their members trained one by one, and the sampler against posteriors that are known exactly."""

import numpy as np
import pytest
from pytest import approx
from scipy import special

from engine.averaging.ensemble import SEEDS_APART
from engine.errors import InputError
from engine.views.predicting import predict
from tests import reference
from tests.support import inline, last_metrics, prepared, train, trained

WAVE = {"name": "wave", "points": 30, "noise": 0.3, "seed": 0, "scale_target": "standardize"}
MOONS, IRIS = {"name": "moons", "points": 60, "seed": 0}, {"name": "iris", "seed": 0}


@pytest.mark.parametrize(
    ("data", "output", "loss"),
    [
        (WAVE, "linear", "squared"),
        (WAVE, "tanh", "squared"),
        (MOONS, "sigmoid", "cross_entropy"),
        (MOONS, "tanh", "squared"),
        (IRIS, "softmax", "cross_entropy"),
    ],
)
def test_an_ensemble_predicts_and_is_scored_as_the_mean_of_separate_runs(data, output, loss):
    spec = {"data": data, "model": {"hidden": [4], "output": output}, "loss": loss, "steps": 60}
    spec["optimizer"] = {"name": "adam", "learning_rate": 0.05}
    run = train(prepared(**spec, ensemble={"members": 3}), (7, 1))
    apart = [trained(**spec, seed=k * SEEDS_APART) for k in range(3)]
    prepared_data, metrics = run.learner.data, last_metrics(run)
    mean = np.mean([predict(each, 60, prepared_data.validation.inputs) for each in apart], axis=0)
    assert predict(run, 60, prepared_data.validation.inputs) == approx(mean, abs=1e-12)
    assert np.array_equal(run.state.frame_weights, apart[0].state.frame_weights)

    y = prepared_data.table.y[prepared_data.validation_rows, 0]
    if loss == "cross_entropy":
        expected = -np.log(mean[np.arange(len(y)), y.astype(int)]).mean()
        assert metrics["validation_accuracy"] == approx(np.mean(mean.argmax(axis=1) == y))
    else:
        expected = np.mean((mean[:, -1] - y) ** 2) / 2 * (4 if data is MOONS else 1)  # tanh's targets lie 2 apart
    assert metrics["validation_loss"] == approx(expected)
    own = np.mean([last_metrics(each)["validation_loss"] for each in apart])
    assert metrics["validation_loss"] < metrics["members_validation_loss"] == approx(own)


def test_bootstrap_members_scatter_as_the_standard_error_of_a_mean_says():
    y = np.random.default_rng(0).normal(size=400)
    data, ensemble = inline(np.ones((400, 1)), y), {"members": 32, "over": "bootstrap"}
    run = trained(data=data, model={"bias": False}, ensemble=ensemble, rate=1, steps=2)
    means = run.learner.committee(run.state.frame_vector)[:, 0]
    assert means[0] == approx(y.mean())
    assert means[1:].std() == approx(y.std() / 20, rel=0.35)


def test_an_ensemble_stops_early_as_a_whole():
    spec = {"data": WAVE, "model": {"hidden": [12]}, "batch_size": "full", "ensemble": {"members": 3}, "steps": 1500}
    spec["optimizer"] = {"name": "adam", "learning_rate": 0.05}
    run = trained(**spec, stop={"patience": 30})
    [best] = trained(**spec).open([last_metrics(run)["best_step"]])
    assert (run.state.stop_reason, run.last_step) == ("patience", best.step + 30)
    assert last_metrics(run)["validation_loss"] == approx(best.metrics["validation_loss"], rel=1e-12)


@pytest.mark.parametrize(("method", "steps", "l2"), [("hamiltonian", 8000, 0), ("langevin", 200_000, 0.5)])
def test_samples_follow_the_exact_posterior_of_a_linear_model(method, steps, l2):
    """It is Gaussian, with the precision (XᵀX + N l2 I)/noise² (Bishop, 2006, section 3.3.1)."""
    data = {"points": 12, "correlation": 0.8, "offset": 0.5, "scale_target": "standardize"}
    posterior = {"method": method, "samples": 2000, "noise": 0.7}
    run = trained(data=data, posterior=posterior, penalty={"l2": l2}, steps=steps)
    X, t, scaling = (
        reference.design(run.experiment),
        run.learner.data.training.targets[:, 0],
        run.learner.data.target_scaling,
    )
    variance = (0.7 / scaling.deviation[0]) ** 2
    covariance = variance * np.linalg.inv(X.T @ X + 12 * l2 * np.diag([1, 1, 0]))
    mean = covariance @ X.T @ t / variance

    samples = run.learner.samples(run.state.frame_vector)
    whitened = np.linalg.solve(np.linalg.cholesky(covariance), (samples - mean).T)
    assert whitened.shape == (3, 2000)
    assert whitened.mean(axis=1) == approx(0, abs=0.1)  # Independent samples would leave a deviation of 0.02.
    assert np.cov(whitened) == approx(np.eye(3), abs=0.12)
    assert predict(run, steps, X[:, :2]) == approx(scaling.undo(X @ samples.mean(axis=0)[:, None]))
    assert 0.4 < last_metrics(run)["acceptance"] < 0.95


def test_samples_follow_a_logistic_neurons_posterior_found_by_quadrature():
    x, labels = np.array([-2, -1, 0.5, 1, 2, -0.3]), np.array([0, 0, 0, 1, 1, 0])
    spec = {"data": inline(x[:, None], labels, task="classification"), "model": {"bias": False}}
    run = trained(**spec, penalty={"l2": 0.02}, posterior={"samples": 2000}, steps=8000)
    w = np.linspace(-10, 20, 3001)
    density = special.expit(np.outer(w, x * (2 * labels - 1))).prod(axis=1) * np.exp(-6 * 0.02 * w**2 / 2)
    density /= density.sum()
    samples = run.learner.samples(run.state.frame_vector)[:, 0]
    assert samples.mean() == approx(density @ w, abs=0.12)
    assert samples.std() == approx(np.sqrt(density @ w**2 - (density @ w) ** 2), rel=0.1)
    assert predict(run, 8000, np.ones((1, 1)))[0, 1] == approx(density @ special.expit(w), abs=0.01)


def test_a_chain_does_not_depend_on_slicing_and_can_be_replayed():
    spec = {"data": WAVE, "model": {"hidden": [3]}, "penalty": {"l2": 0.01}, "posterior": {"samples": 7}, "steps": 90}
    spec["optimizer"] = {"name": "line_search"}
    whole, sliced = trained(**spec), train(prepared(**spec), (1, 6, 15))
    assert np.array_equal(whole.memories, sliced.memories)
    assert last_metrics(whole) == last_metrics(sliced)
    assert np.array_equal(whole.learner.replay(0, whole.vector_at(0), np.array([90]))[0], whole.state.frame_vector)


@pytest.mark.parametrize(
    ("more", "field"),
    [
        ({"model": {"hidden": [3]}}, "penalty.l2"),
        ({"batch_size": 2}, "batch_size"),
        ({"ensemble": {}}, "ensemble"),
        ({"steps": 20}, "posterior.samples"),
        ({"data": IRIS, "loss": "hinge"}, "loss"),
        ({"stop": {"min_change": 0.1}}, "stop.min_change"),
        ({"edits": [{"step": 3, "set": {"penalty.l2": 1}}]}, "edits"),
    ],
)
def test_what_sampling_cannot_do_is_refused(more, field):
    with pytest.raises(InputError) as refusal:
        prepared(posterior={}, **more)
    assert refusal.value.field == field
