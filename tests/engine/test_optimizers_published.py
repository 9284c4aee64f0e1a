"""Rates, limits and single steps of optimizers that others have published."""

import numpy as np
import pytest
from pytest import approx

from engine.geometry.curvature import top_of_spectrum
from engine.views import landscape
from tests.support import inline, on_surface, prepared, trained

EIGENVALUES_1_AND_100 = "(x^2 + 100*y^2)/2"


def shrinking(run, first, last):
    """The factor for each update by which the distance from the origin falls."""
    return (np.linalg.norm(run.weights_at(last)) / np.linalg.norm(run.weights_at(first))) ** (1 / (last - first))


def converges(spec):
    run = trained(**spec)
    assert run.state.stop_reason == "diverged" or run.log.metrics["train_loss"][-1] < 1e-12
    return run.state.stop_reason == "steps"


def test_goh_best_rates_with_and_without_momentum():
    """Goh, Why Momentum Really Works, Distill, 2017. His formulas, at the eigenvalues 1 and 100."""
    plain = trained(**on_surface(EIGENVALUES_1_AND_100, [1, 1], 1000, rate=0.019801980198019802))
    heavy = trained(
        **on_surface(EIGENVALUES_1_AND_100, [1, 1], 1500, "momentum", 0.03305785123966942, momentum=0.6694214876033058)
    )
    assert shrinking(plain, 500, 1000) == approx(0.9801980198019802, abs=1e-9)
    assert shrinking(heavy, 1000, 1500) == approx(0.8181818181818182, abs=1e-3)  # The error goes as t × rateᵗ.
    best = landscape.curvature(plain, 0)["best_settings"]
    assert best["sgd"] == approx({"learning_rate": 0.019801980198019802, "factor": 0.9801980198019802})
    assert best["momentum"] == approx(
        {"learning_rate": 0.03305785123966942, "momentum": 0.6694214876033058, "factor": 0.8181818181818182}
    )


@pytest.mark.parametrize("beta", [0, 0.6694214876033058, 0.9])
def test_goh_momentum_is_stable_while_rate_times_curvature_is_below_2_plus_2_beta(beta):
    limit = (2 + 2 * beta) / 100
    below, above = (
        on_surface(EIGENVALUES_1_AND_100, [1, 1], 5000, "momentum", share * limit, momentum=beta)
        for share in (0.99, 1.01)
    )
    assert (converges(below), converges(above)) == (True, False)
    assert prepared(**below).learner.stable_rate(0) == approx(limit)


def test_on_a_quadratic_descent_diverges_once_the_curvature_passes_2_over_the_rate():
    """Cohen et al., Gradient Descent on Neural Networks Typically Occurs at the Edge of Stability, ICLR 2021."""
    specs = (on_surface(EIGENVALUES_1_AND_100, [1, 1], 5000, rate=product / 100) for product in (1.98, 2.02))
    assert list(map(converges, specs)) == [True, False]


@pytest.mark.parametrize(("rate", "at_first"), [(0.15, 0.581), (0.2, 0.774)])
def test_a_networks_sharpness_climbs_to_the_edge_of_stability_and_stays(rate, at_first):
    """The same paper's finding, on a 1-32-1 network that fits a Chebyshev polynomial."""
    random, x = np.random.default_rng(0), np.linspace(-1, 1, 20)
    weights = [*random.uniform(-1, 1, 64), *random.uniform(-1, 1, 33) / np.sqrt(32)]
    model = {"hidden": [32], "weights": weights}
    run = trained(
        rate=rate, steps=20_000, data=inline(x[:, None], np.cos(4 * np.arccos(x))), model=model, batch_size=20
    )

    def share_of_limit(step):
        return top_of_spectrum(run.learner.objective_at(0), run.weights_at(step), 1).eigenvalues[0] * rate / 2

    assert share_of_limit(0) == approx(at_first, abs=0.001)
    assert np.median([share_of_limit(step) for step in range(15_000, 20_000, 251)]) == approx(1, abs=0.05)
    late = run.log.metrics["train_loss"][run.log.steps >= 15_000]
    assert np.median(late) < 0.01
    assert (np.diff(late) > 0).any()  # It learns, though not at every step.


def steps_with(gradient, weights, memory, optimizer, first=0, count=1):
    """Each weight in turn, on a slope of this gradient, from a given memory."""
    ends = []
    for slope, *vector in zip(gradient, weights, *memory, strict=True):
        learner = prepared(kind="function", expression=f"{slope}*x", optimizer=optimizer).learner
        ends.append(learner.replay(first, np.array(vector, dtype=float), np.array([first + count]))[0, 0])
    return ends


def first_five(low, high):
    return np.linspace(low, high, 20)[:5]


@pytest.mark.parametrize(
    ("name", "rate", "memory", "expected"),
    [
        # Their velocity is ours times −rate.
        ("momentum", 1e-3, [first_five(0.6, 0.9) / -1e-3], [0.1406, 0.20738947, 0.27417895, 0.34096842, 0.40775789]),
        ("rmsprop", 1e-2, [first_five(0.6, 0.9)], [-0.39223849, -0.34037513, -0.28849239, -0.23659121, -0.18467247]),
        (
            "adam",
            1e-2,
            [first_five(0.6, 0.9), first_five(0.7, 0.5)],
            [-0.40094747, -0.34836187, -0.29577703, -0.24319299, -0.19060977],
        ),
    ],
)
def test_cs231n_steps(name, rate, memory, expected):
    """The check values of Stanford's CS231n, assignment 2. Five updates have been made before."""
    optimizer = {"name": name, "learning_rate": rate}
    assert steps_with(first_five(-0.6, 0.4), first_five(-0.4, 0.6), memory, optimizer, 5) == approx(expected, abs=2e-8)


def test_tensorflows_adagrad():
    """TensorFlow's unit test of AdaGrad: three updates, from an accumulator of 0.1."""
    ends = steps_with([0.1, 0.1, 0.01, 0.01], [1, 2, 3, 4], [[0.1] * 4], {"name": "adagrad", "learning_rate": 3}, 0, 3)
    assert ends == approx([-1.6026098728179932, -0.6026098728179932, 2.715679168701172, 3.715679168701172], abs=1e-6)


def test_caltechs_gradient_descent():
    """Learning From Data, homework 5, as worked in the repository homefish/edX_Learning_From_Data_2017."""
    run = trained(**on_surface("(x e^y - 2y e^-x)^2", [1, 1], 100) | {"stop": {"target_loss": 1e-14}})
    assert (run.last_step, run.state.stop_reason) == (10, "target_loss")
    assert run.state.frame_weights == approx([0.04473629, 0.02395871], abs=1e-8)
