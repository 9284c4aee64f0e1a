"""The linear neuron's exact geometry, also on inputs that are hard on arithmetic."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.data.scaling import fit_inputs
from engine.learners import auto_rate
from engine.views import landscape
from tests import reference
from tests.support import inline, last_metrics, prepared, trained

SCALES = ["none", "center", "standardize", "whiten"]
A, B, NOISE = np.random.default_rng(0).normal(size=(3, 40))
T = 2 * A - 3 * B + 1 + 0.1 * NOISE
AWKWARD = {
    "plain": [A, B],
    "repeated": [A, B, A],
    "summed": [A, B, 0.1 * A + 0.7 * B],
    "constant": [A, B, np.full(40, 0.1)],
    "zero": [A, B, 0 * A],
    "offset": [A + 1e6, B - 1e6],
    "offset and collinear": [A + 1e6, B, 0.3 * A + 7e5],
    "far offset and collinear": [A + 1e9, B, 0.3 * A + 7e8],
    "badly scaled": [1e-9 * A, 1e9 * B],
    "extremely scaled": [1e-100 * A, 1e40 * B],
    "badly scaled and collinear": [1e-6 * A, 1e6 * B, 3e-6 * A],
    "collinear across scales": [1e-9 * A, B, 1e9 * A],
    "small beside large collinear": [1e-9 * A, 1e9 * B, 3e9 * B],
}


def curvature(**fields):
    return landscape.curvature(trained(**fields, rate=0, steps=0), None)


@pytest.mark.parametrize("scale", SCALES)
@pytest.mark.parametrize("name", AWKWARD)
def test_the_optimum_is_the_same_fit_however_the_inputs_are_disguised(name, scale):
    plain, x = np.column_stack([A, B, np.ones(40)]), np.column_stack(AWKWARD[name])
    fit = plain @ np.linalg.lstsq(plain, T)[0]
    optimum = curvature(data=inline(x, T, scale=scale, scale_target="standardize"))["optimum"]
    assert x @ optimum["coefficients"][:-1] + optimum["coefficients"][-1] == approx(fit, abs=1e-5)
    assert optimum["train_loss"] == approx(np.mean((fit - T) ** 2) / 2, rel=1e-5)


def test_collinear_inputs_leave_a_flat_valley_and_share_their_weight():
    found = curvature(data=inline(np.column_stack([A, 2 * A]), 5 * A))
    assert found["optimum"]["weights"] == approx([1, 2, 0])
    assert found["eigenvalues"][-1] == 0
    assert np.isnan(found["condition_number"])


def test_fewer_rows_than_inputs_are_fitted_by_the_smallest_weights():
    x = np.random.default_rng(1).normal(size=(3, 7))
    found = curvature(data=inline(x, [1, 2, 3]), model={"bias": False})
    assert found["optimum"]["weights"] == approx(np.linalg.pinv(x) @ [1, 2, 3])
    assert np.count_nonzero(found["eigenvalues"]) == 3


def test_wamplers_quintic():
    """NIST's Wampler1 is y = 1 + x + … + x⁵ at x = 0, …, 20, and every certified coefficient is 1."""
    x = np.arange(21.0)
    found = curvature(data=inline(x[:, None], np.polyval(np.ones(6), x), degree=5))
    assert found["optimum"]["coefficients"] == approx(np.ones(6), rel=1e-8)


@given(st.integers(1, 5), st.integers(1, 3), st.integers(1, 12), st.booleans(), st.sampled_from([0, 0.3]))
def test_the_gradient_vanishes_at_the_optimum_and_the_axes_are_the_hessians(inputs, outputs, rows, bias, l2):
    random = np.random.default_rng(rows)
    data = inline(random.normal(1, 1, (rows, inputs)), random.normal(size=(rows, outputs)))
    run = trained(data=data, model={"bias": bias}, penalty={"l2": l2}, steps=0)
    found, objective = landscape.curvature(run, None), run.learner.objective_at(0)
    weights, axes = found["optimum"]["weights"], found["axes"]
    assert objective.gradient(weights) == approx(0 * weights, abs=1e-10)
    images = np.array([objective.gradient(weights + axis) for axis in axes])
    assert images == approx(found["eigenvalues"][:, None] * axes, abs=1e-9)
    assert axes @ axes.T == approx(np.eye(len(weights)))


def test_eigenvalues_condition_and_limit_in_closed_form():
    found = curvature(data=inline([[3, 0], [0, 1]], [0, 0]), model={"bias": False})
    assert found["eigenvalues"] == approx([4.5, 0.5])
    assert (found["condition_number"], found["max_stable_rate"]) == approx((9, 2 / 4.5))


@pytest.mark.parametrize("name", AWKWARD)
def test_whitening_leaves_two_unit_directions_and_no_blown_up_noise(name):
    x = np.column_stack(AWKWARD[name])
    white = fit_inputs(x, "whiten").apply(x)
    assert np.linalg.eigvalsh(white.T @ white / 40)[::-1] == approx([1, 1, 0][: x.shape[1]], abs=1e-6)
    assert white.mean(axis=0) == approx(0 * x[0], abs=1e-5)


def test_each_scaling_improves_the_condition_until_the_bowl_is_round():
    data = {"points": 200, "correlation": 0.9, "spread": 5, "offset": 4}
    conditions = [curvature(data=data | {"scale": scale})["condition_number"] for scale in SCALES]
    assert conditions == sorted(conditions, reverse=True)
    assert conditions[-1] == approx(1)


@pytest.mark.parametrize(("share", "reason"), [(0.99, "steps"), (1.01, "diverged")])
@pytest.mark.parametrize("l2", [0, 2])
def test_the_full_batch_limit_is_sharp(l2, share, reason):
    limit = curvature(penalty={"l2": l2})["method_stable_rate"]
    assert trained(penalty={"l2": l2}, rate=share * limit, steps=5000).state.stop_reason == reason


def test_the_online_limit_comes_from_the_longest_example():
    longest = np.max(np.sum(reference.design(prepared()) ** 2, axis=1))
    assert curvature(batch_size=1)["method_stable_rate"] == approx(2 / longest)


@given(st.integers(1, 19), st.integers(0, 99), st.sampled_from([0, 3]))
def test_no_batch_is_unstable_below_its_limit(batch, seed, offset):
    fields = {"data": {"offset": offset}, "batch_size": batch, "seed": seed}
    limit, learner = curvature(**fields)["method_stable_rate"], prepared(**fields, rate=0).learner
    x = reference.design(prepared(**fields, rate=0))
    for step in range(40):
        rows = x[learner.batch_at(step)]
        assert limit * np.linalg.eigvalsh(rows.T @ rows / len(rows))[-1] <= 2 + 1e-9


@pytest.mark.parametrize("batch", ["full", 8, 1])
@pytest.mark.parametrize(
    "data",
    [
        {"name": "linear"},
        {"name": "linear", "points": 300, "inputs": 5},
        {"name": "linear", "offset": 3, "correlation": 0.9},
        {"name": "linear", "spread": 8, "noise": 0.02},
        {"name": "engel"},
        {"name": "cashier", "noise": 0.2},
        {"name": "cashier_together", "noise": 0.2},
        {"name": "wave"},
    ],
    ids=lambda data: " ".join(map(str, data.values())),
)
def test_auto_ends_within_five_percent_of_the_optimum(data, batch):
    for seed in range(5):
        run = trained(data=data, batch_size=batch, seed=seed)
        found = landscape.curvature(run, None)
        assert run.experiment.spec.optimizer.learning_rate < found["method_stable_rate"]
        assert last_metrics(run)["train_loss"] <= 1.05 * found["optimum"]["train_loss"]


@pytest.mark.parametrize("batch", ["full", 1])
@pytest.mark.parametrize("name", ["cashier", "cashier_together"])
def test_auto_finds_the_cashiers_exact_prices(name, batch):
    run = trained(data={"name": name}, batch_size=batch)
    assert run.state.frame_weights == approx([150, 50, 100, 0], abs=0.01)


@pytest.mark.parametrize("penalty", [{}, {"l1": 0.1}, {"elimination": 5}, {"l2": 1000}], ids=str)
@pytest.mark.parametrize("batch", ["full", 1])
@pytest.mark.parametrize("name", AWKWARD)
def test_auto_never_diverges(name, batch, penalty):
    run = trained(data=inline(np.column_stack(AWKWARD[name]), T), batch_size=batch, penalty=penalty, steps=3000)
    values = run.log.metrics["train_loss"] + run.log.metrics["penalty"]
    assert run.state.stop_reason == "steps"
    assert values[-1] < values[0]


@pytest.mark.parametrize("size", [0, 1e-200, 1e50])
@pytest.mark.parametrize("batch", [1, 4])
def test_auto_trains_on_inputs_of_any_size_even_where_the_surface_is_flat(size, batch):
    run = trained(data={"x": [[size]] * 4, "y": [1, 2, 3, 4]}, model={"bias": False}, batch_size=batch)
    losses = run.log.metrics["train_loss"]
    assert np.isfinite(losses).all()
    assert losses[-1] <= losses[0]


def test_auto_makes_its_trials_once_for_a_class_that_runs_one_spec(monkeypatch):
    by_trial, tried = auto_rate._by_trial, []
    monkeypatch.setattr(auto_rate, "_by_trial", lambda learner: tried.append(learner.spec.seed) or by_trial(learner))
    runs = [prepared(seed=seed, title=title, batch_size=2) for seed, title in [(901, "a"), (901, "b"), (902, "a")]]
    assert tried == [901, 902]
    assert [run.spec.optimizer.learning_rate for run in runs] == [by_trial(run.learner) for run in runs]


@pytest.mark.parametrize("l2", [0, 0.3])
@pytest.mark.parametrize(("rows", "inputs"), [(5, 90), (60, 90), (400, 70)])
def test_wide_and_tall_tables_agree_with_the_normal_equations(rows, inputs, l2):
    random = np.random.default_rng(rows)
    x, t = random.normal(1, 1, (rows, inputs)), random.normal(size=rows)
    found = curvature(data=inline(x, t), penalty={"l2": l2})
    design = np.column_stack([x, np.ones(rows)])
    hessian = design.T @ design / rows + np.diag([l2] * inputs + [0])
    assert found["eigenvalues"] == approx(np.linalg.eigvalsh(hessian)[::-1], abs=1e-10)
    assert found["axes"] @ hessian == approx(found["eigenvalues"][: len(found["axes"]), None] * found["axes"], abs=1e-9)
    assert hessian @ found["optimum"]["weights"] == approx(design.T @ t / rows, abs=1e-9)


@pytest.mark.parametrize("batch", ["full", 7])
@pytest.mark.parametrize("bias", [True, False])
@pytest.mark.parametrize("name", ["plain", "repeated", "zero", "offset", "badly scaled"])
def test_a_model_too_dear_to_solve_gets_a_stable_rate_from_its_top_eigenvalue_alone(name, bias, batch, monkeypatch):
    x = np.column_stack(AWKWARD[name])
    fields = {"data": inline(x, T), "model": {"bias": bias}, "penalty": {"l2": 0.5}, "batch_size": batch}
    exact = prepared(**fields).learner.stable_rate(0)
    monkeypatch.setattr("engine.geometry.quadratic.CLOSED_FORM_EFFORT", 0)
    monkeypatch.setattr(np.linalg, "svd", None)
    run = trained(**fields)
    assert run.learner.stable_rate(0) == approx(exact, rel=1e-3)
    assert run.state.stop_reason == "steps"
