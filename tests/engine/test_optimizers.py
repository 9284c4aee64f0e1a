"""Optimizers and schedules against their closed forms."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from engine.errors import InputError
from tests.support import MODELS, inline, on_surface, prepared, trained

TILTED = "3x^2 + 2xy + y^2 - 4x + 2y"  # lowest at (1.5, −2.5)
STEPS = np.arange(40)


def changes(run):
    return np.diff(run.snapshots, axis=0)


@pytest.mark.parametrize(
    ("schedule", "shares"),
    [
        ({"name": "step", "period": 7, "factor": 0.1}, 0.1 ** (STEPS // 7)),
        ({"name": "step"}, 0.5 ** (STEPS // 10)),
        ({"name": "exponential", "period": 8}, np.exp(-np.log(2) * STEPS / 8)),
        ({"name": "cosine"}, np.cos(np.pi * STEPS / 80) ** 2),
        ({"name": "cosine", "period": 20}, np.cos(np.pi * STEPS / 40) ** 2 * (STEPS < 20)),
        ({"name": "inverse", "period": 1}, 1 / (STEPS + 1)),
        ({"warmup": 4}, np.array([0.25, 0.5, 0.75] + [1] * 37)),
        ({"name": "inverse", "period": 1, "warmup": 2}, np.array([0.5, *(1 / (STEPS[1:] + 1))])),
    ],
)
def test_on_a_slope_of_one_each_step_is_the_schedules_rate(schedule, shares):
    run = trained(**on_surface("-x", [0], 40, rate=3, schedule=schedule))
    assert changes(run)[:, 0] == approx(3 * shares, abs=1e-13)
    assert [run.learner.rate_at(step) for step in STEPS] == approx(3 * shares, abs=1e-13)


@pytest.mark.parametrize(("clip", "change"), [(1, [-0.6, -0.8]), (6, [-3, -4]), (0, [-3, -4])])
def test_clipping_shortens_only_a_longer_gradient_and_keeps_its_direction(clip, change):
    assert changes(trained(**on_surface("3x + 4y", [0, 0], 1, rate=1, clip=clip)))[0] == approx(change)


def test_clipping_walks_down_a_cliff_whose_slope_is_too_large_to_square():
    assert trained(**on_surface("exp(x^2)", [25], 10, rate=1, clip=2)).state.frame_weights == approx([5])


@pytest.mark.parametrize(
    ("name", "sizes"),
    [
        ("momentum", 7 * (1 - 0.9 ** (STEPS + 1)) / 0.1),
        ("nesterov", 7 * (1 - 0.9 ** (STEPS + 2)) / 0.1),
        ("adagrad", 1 / np.sqrt(STEPS + 1)),
        ("rmsprop", 1 / np.sqrt(1 - 0.99 ** (STEPS + 1))),
        ("adam", STEPS**0),
        ("rprop", np.minimum(1.2**STEPS, 500)),
        ("gains", 7 * (1 + 0.05 * STEPS)),
        ("bold_driver", 7 * 1.05**STEPS),
    ],
)
def test_the_steps_on_a_constant_slope(name, sizes):
    assert changes(trained(**on_surface("-7x", [0], 40, name, 0.1)))[:, 0] == approx(0.1 * sizes)


def test_adams_correction_holds_in_a_long_run():
    run = trained(**on_surface("-7x", [0], 50_000, "adam", 0.5))
    assert run.state.frame_weights == approx([25_000], rel=1e-8)


def test_adamw_decays_the_weights_apart_from_the_gradient():
    run = trained(**on_surface("7x + 0y", [2, 3], 39, "adamw", 0.1, weight_decay=0.5))
    kept = 0.95**STEPS
    assert run.snapshots == approx(np.column_stack([2 * kept - 2 * (1 - kept), 3 * kept]), abs=1e-7)


def test_after_an_overshoot_rprop_rests_gains_shrink_and_the_adaptive_rate_goes_back():
    def path(name, rate):
        return trained(**on_surface("x^2", [1], 3, name, rate)).snapshots[:, 0]

    assert path("rprop", 1.5) == approx([1, -0.5, -0.5, 0.25])
    assert path("gains", 0.75) == approx(
        [1, -0.5, -0.5 * (1 - 1.5 * 0.95), -0.5 * (1 - 1.5 * 0.95) * (1 - 1.5 * 0.95**2)]
    )
    assert path("bold_driver", 1.5) == approx([1, 1, -0.5, -0.5 * (1 - 1.5 * 1.05)])


@pytest.mark.parametrize("beta", [0.5, 0.9])
def test_nesterovs_stability_limit(beta):
    limit = 2 * (1 + beta) / (1 + 2 * beta) / 50
    below, above = (
        trained(**on_surface("x^2 + 25y^2", [1, 1], 5000, "nesterov", share * limit, momentum=beta))
        for share in (0.99, 1.01)
    )
    assert below.log.metrics["train_loss"][-1] < 1e-12
    assert above.state.stop_reason == "diverged"
    assert below.learner.stable_rate(0) == approx(limit)


@pytest.mark.parametrize("first_try", [1e-6, 1, 1e6])
def test_line_search_turns_at_right_angles(first_try):
    steps = changes(trained(**on_surface(TILTED, [-3, 4], 6, "line_search", first_try)))
    directions = steps / np.linalg.norm(steps, axis=1, keepdims=True)
    assert np.sum(directions[1:] * directions[:-1], axis=1) == approx(0, abs=1e-6)


def least_squares(inputs, name, steps, **settings):
    """The run's distance from the optimum at each step."""
    random = np.random.default_rng(inputs)
    x, t = random.normal(size=(40, inputs)) * np.geomspace(1, 4, inputs), random.normal(size=40)
    run = trained(data=inline(x, t), optimizer={"name": name, **settings}, steps=steps)
    return np.linalg.norm(run.snapshots - np.linalg.lstsq(np.column_stack([x, np.ones(40)]), t)[0], axis=1)


@pytest.mark.parametrize("inputs", [1, 2, 5])
def test_conjugate_gradient_needs_one_step_for_each_weight(inputs):
    *_, before, after = least_squares(inputs, "conjugate_gradient", inputs + 1)
    assert after < 1e-7 < 1e-4 < before


@pytest.mark.parametrize("inputs", [1, 5, 30])
def test_newton_needs_one_step(inputs):
    assert least_squares(inputs, "newton", 1, damping=0)[1] < 1e-7


def test_newtons_damping_is_added_to_the_curvature():
    run = trained(**on_surface(TILTED, [0, 0], 1, "newton", 1, damping=2))
    assert run.state.frame_weights == approx(np.linalg.solve([[8, 2], [2, 4]], [4, -2]))


def test_newton_leaves_a_saddle_instead_of_jumping_to_it():
    run = trained(kind="function", preset="saddle", optimizer={"name": "newton"})
    assert run.state.frame_weights == approx([0, 2], abs=1e-6)


def test_newton_is_for_small_models():
    with pytest.raises(InputError, match="at most 300 weights"):
        prepared(model={"hidden": [20, 20]}, optimizer={"name": "newton"})
    with pytest.raises(InputError, match=r"stop\.steps"):  # Solving would take hours, however small the batch.
        prepared(model={"hidden": [14, 14]}, optimizer={"name": "newton"}, batch_size=1, steps=10**7)


@pytest.mark.parametrize("name", ["bold_driver", "line_search", "conjugate_gradient", "newton"])
@pytest.mark.parametrize(
    "fields",
    [
        MODELS["network"] | {"penalty": {"l2": 0.01, "elimination": 0.01}},
        {"kind": "function", "preset": "rosenbrock"},
        {"kind": "function", "expression": "x - log(x)", "start": [9]},
    ],
    ids=["network", "rosenbrock", "undefined below zero"],
)
def test_those_that_try_their_steps_never_go_uphill(name, fields):
    run = trained(**fields, optimizer={"name": name, "learning_rate": 100}, steps=60)
    values = run.log.metrics["train_loss"] + run.log.metrics["penalty"]
    assert run.state.stop_reason == "steps"
    assert np.diff(values).max() < 1e-14
    assert values[-1] < 0.9 * values[0]


def estimates(name, count):
    """Of the gradient at one place, as the updates of different steps make them, and the true one."""
    fields = {"data": {"name": "iris"}, "model": {"hidden": [3, 3]}, "penalty": {"l2": 0.1}, "batch_size": "full"}
    learner = prepared(**fields, optimizer={"name": name, "learning_rate": 1, "perturbation": 1e-6}).learner
    vector, size = learner.start().vector, learner.size
    found = [(vector - learner.update_at(step, vector))[:size] for step in range(count)]
    return np.array(found), learner.objective_at(0).gradient(vector[:size])


def test_perturbation_is_unbiased_and_noisier_the_more_is_nudged():
    variances = []
    for name in ("perturb_activity", "perturb_all", "perturb_weight"):
        found, gradient = estimates(name, 1500)
        found *= len(gradient) if name == "perturb_weight" else 1  # Each weight has its turn once in so many.
        errors = 4.5 * stats.sem(found) + 1e-5
        assert (abs(found.mean(axis=0) - gradient) < errors).all()
        assert (abs(gradient) > errors).sum() >= 5  # so an estimate of zero would not pass
        variances.append(found.var(axis=0).sum())
    assert 10 * variances[0] < variances[1]
    assert variances[1] == approx((len(gradient) - 1) * gradient @ gradient, rel=0.15)


def test_gradient_noise_is_gaussian_with_the_stated_deviation():
    noise, other = (
        changes(trained(**on_surface("0x + 0y", [0, 0], 2000, rate=1), noise=3, seed=seed)) for seed in (0, 1)
    )
    assert noise.std() == approx(3, rel=0.04)
    assert stats.kstest(noise.ravel(), stats.norm(0, 3).cdf).pvalue > 0.001
    others = [noise[:, 1], np.roll(noise[:, 0], 1), other[:, 0]]
    assert np.corrcoef(noise[:, 0], others)[0, 1:] == approx(0, abs=0.08)
