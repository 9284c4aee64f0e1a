"""Surfaces, cuts and curvature, against direct evaluation of the reference network."""

import numpy as np
import pytest
from pytest import approx

from engine.geometry.curvature import TOP_FEW, top_of_spectrum
from engine.views import history, landscape
from engine.views.landscape import CutRequest, SurfaceRequest
from tests import reference
from tests.support import inline, trained

PLANES = ["weights", "pca", "random", "hessian"]
RUNS = {
    "neuron": {"data": {"inputs": 3}, "penalty": {"l2": 0.1}, "batch_size": 2},
    "neuron with scaled targets": {"data": {"name": "engel"}},
    "collinear neuron": {"data": {"correlation": 1}},
    "lasso": {"penalty": {"l1": 0.1}},
    "network": {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}, "penalty": {"elimination": 0.01}},
    "wide network": {"data": {"name": "iris"}, "model": {"hidden": [40, 30]}},
}


@pytest.fixture(scope="module", params=RUNS)
def run(request):
    return trained(**RUNS[request.param], rate=0.05, steps=60)


def direct(run, weights):
    return run.learner.data.loss_scale * reference.value(run.experiment, weights)


def dense_hessian(run, weights):
    gradient = run.learner.objective_at(0).gradient
    return (
        np.array([gradient(weights + nudge) - gradient(weights - nudge) for nudge in 1e-5 * np.eye(len(weights))])
        / 2e-5
    )


@pytest.mark.parametrize("plane", PLANES)
def test_a_surface_is_the_objective_on_its_plane(run, plane):
    found = landscape.surface(run, SurfaceRequest(plane=plane, resolution=5, step=30, i=1, j=0))
    expected = [
        [direct(run, found["origin"] + x * found["u"] + y * found["v"]) for x in found["x"]] for y in found["y"]
    ]
    assert found["z"] == approx(np.array(expected), rel=1e-9)


@pytest.mark.parametrize("plane", PLANES)
def test_a_projected_path_is_honest(run, plane):
    found = landscape.surface(run, SurfaceRequest(plane=plane, resolution=2))
    [path] = found["paths"]
    real = run.snapshots[path["step"]]
    shadow = found["origin"] + np.outer(path["x"], found["u"]) + np.outer(path["y"], found["v"])
    assert (real - shadow) @ np.array([found["u"], found["v"]]).T == approx(np.zeros((len(real), 2)), abs=1e-9)
    assert path["distance"] == approx(np.linalg.norm(real - shadow, axis=1), abs=1e-12)
    assert path["distance"][-1] == approx(0, abs=1e-9)
    assert path["true_value"] == approx([direct(run, weights) for weights in real])
    assert path["surface_value"] == approx([direct(run, weights) for weights in shadow])
    assert found["variance_explained"] == approx(shadow.var(axis=0).sum() / real.var(axis=0).sum())
    assert found["x"][0] < path["x"].min() <= path["x"].max() < found["x"][-1]


def test_principal_components_keep_the_most_variance(run):
    spreads = np.linalg.svd(run.snapshots - run.snapshots.mean(axis=0), compute_uv=False) ** 2
    found = landscape.surface(run, SurfaceRequest(plane="pca", resolution=2))
    assert found["variance_explained"] == approx(spreads[:2].sum() / spreads.sum())


def test_random_directions_are_as_long_as_each_units_weights():
    run = trained(**RUNS["network"], steps=50)
    first, again, other = (
        landscape.surface(run, SurfaceRequest(plane="random", seed=seed, resolution=2)) for seed in (0, 0, 1)
    )
    layers = (reference.layers(run.experiment, first[name]) for name in ("u", "origin"))
    for (U, biases), (W, _) in zip(*layers, strict=True):
        assert np.linalg.norm(U, axis=1) == approx(np.linalg.norm(W, axis=1))
        assert not biases.any()
    assert first["u"].tolist() == again["u"].tolist() != other["u"].tolist()


@pytest.mark.parametrize("along", ["weight", "axis", "gradient", "update"])
def test_a_cut_is_the_objective_on_its_line(run, along):
    found = landscape.cut(run, CutRequest(along=along, index=1, step=5, resolution=7))
    assert found["z"] == approx([direct(run, found["origin"] + t * found["direction"]) for t in found["t"]])
    before, here, after = (direct(run, found["origin"] + t * found["direction"]) for t in (-1e-3, 0, 1e-3))
    assert found["slope"] == approx((after - before) / 2e-3, rel=1e-4, abs=1e-7)
    assert found["curvature"] == approx((after - 2 * here + before) / 1e-6, rel=1e-3, abs=1e-8 * here)
    if along == "update":
        assert found["origin"] + found["direction"] == approx(run.weights_at(6))


def test_the_line_between_two_runs_joins_their_losses():
    first, second = (trained(**RUNS["network"] | {"data": {"name": "circle", "seed": 0}}, seed=seed) for seed in (1, 2))
    line = landscape.line_between(first, second)
    ends = [direct(run, run.state.frame_weights) for run in (first, second)]
    assert np.interp([0, 1], line["t"], line["z"]) == approx(ends)


def test_eigenvalues_match_the_dense_hessians_and_repeat(run):
    found = landscape.curvature(run, 20)
    hessian = dense_hessian(run, run.weights_at(20))
    count = len(found["eigenvalues"])
    assert count == (len(hessian) if len(hessian) <= 64 else TOP_FEW)
    assert found["eigenvalues"] == approx(np.linalg.eigvalsh(hessian)[::-1][:count], abs=1e-6)
    assert found["axes"] @ hessian == approx(found["eigenvalues"][:, None] * found["axes"], abs=1e-5)
    np.testing.assert_equal(landscape.curvature(run, 20), found)


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"name": "circle"}, "model": {"hidden": [9, 9], "init": "zeros", "bias": False}},
        {"data": {"name": "digits"}, "model": {"init": "zeros"}},
        {"data": {"name": "iris"}, "model": {"hidden": [12], "activation": "relu"}, "loss": "hinge"},
        {"data": {"name": "iris"}, "model": {"hidden": [12], "activation": "sign"}, "penalty": {"l2": 0.5}},
    ],
    ids=["zero Hessian", "one eigenvalue nine times", "indefinite", "few distinct eigenvalues"],
)
def test_lanczos_on_awkward_spectra(fields):
    run = trained(**fields, rate=0.1, steps=0)
    objective, weights = run.learner.objective_at(0), run.weights_at(0)
    times = objective.hessian_product(weights)
    exact = np.linalg.eigvalsh([times(unit) for unit in np.eye(len(weights))])[::-1]
    assert top_of_spectrum(objective, weights, TOP_FEW).eigenvalues == approx(exact[:TOP_FEW], abs=1e-6)


def test_sharpness_is_the_top_eigenvalue_beside_the_rates_limit():
    run = trained(**RUNS["network"], rate=0.1, steps=40, edits=[{"step": 20, "set": {"optimizer.learning_rate": 0.5}}])
    found = history.sharpness_history(run)
    exact = [np.linalg.eigvalsh(dense_hessian(run, run.weights_at(step)))[-1] for step in found["step"]]
    assert found["sharpness"] == approx(exact, rel=1e-2)
    assert found["limit"] == approx(np.where(found["step"] < 20, 20, 4))


def test_layer_history_finds_dead_and_saturated_units():
    relu, tanh, top = [1, 1, 1, 1, 0, 0, 0, -9], [0] * 8 + [9, 0], [1, 1, 0]
    model = {"hidden": [4, 2], "activation": ["relu", "tanh"], "weights": relu + tanh + top}
    run = trained(data=inline([[1], [2]], [0, 0]), model=model, steps=0)
    found = {name: np.ravel(rows) for name, rows in history.layer_history(run).items()}
    assert found["dead"].tolist() == [0.25, 0, 0]
    assert found["saturated"].tolist() == [0, 0.5, 0]
    assert found["weight_size"] == approx([1, 0, 1])
    assert found["activity_size"] == approx([(15 / 8) ** 0.5, 0.5**0.5, 1])
    gradient = run.learner.objective_at(0).gradient(run.weights_at(0))
    assert found["gradient_norm"] == approx([np.linalg.norm(part) for part in np.split(gradient, [8, 18])])
