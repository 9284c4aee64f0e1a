"""Worked examples that others have published."""

import numpy as np
import pytest
from pytest import approx

from engine.geometry.curvature import top_of_spectrum
from engine.views import landscape
from tests.support import inline, last_metrics, prepared, trained


def test_hintons_cashier_step():
    """Hinton, Neural Networks for Machine Learning, lecture 3."""
    model = {"bias": False, "weights": [50, 50, 50]}
    run = trained(data={"name": "cashier"}, model=model, rate=1 / 35, steps=1, batch_size=1, shuffle=False)
    assert run.state.frame_weights == approx([70, 100, 80], abs=1e-9)


def test_the_cashiers_true_prices_are_the_optimum():
    for name in ("cashier", "cashier_together"):
        optimum = landscape.curvature(trained(data={"name": name}, steps=0), None)["optimum"]
        assert optimum["coefficients"] == approx([150, 50, 100, 0], abs=1e-8)


def test_learning_from_data_example_7_1():
    """Abu-Mostafa, Magdon-Ismail and Lin, e-chapter 7. Their error has no ½, so their δ is twice ours."""
    weights = [0.3, 0.4, 0.1, 0.2, 1, -3, 0.2, 2, 1]
    experiment = prepared(data=inline([[2]], [1]), model={"hidden": [2, 1], "output": "tanh", "weights": weights})
    model, examples = experiment.learner.model, experiment.learner.data.training
    sheet = model.trace(examples, experiment.start, np.arange(1))
    assert sheet.sums[1:, 0] == approx([0.7, 1, -1.48041469, -0.80309131], abs=1e-8)
    assert sheet.activities[-1, 0] == approx(-0.66576144, abs=1e-8)
    assert 2 * sheet.deltas[1:, 0] == approx([-0.44083838, 0.87503983, -0.69451848, -1.85486437], abs=1e-8)
    first = [-0.88167675, 1.75007965, -0.44083838, 0.87503983]
    rest = [-0.41974459, -0.52894122, -0.69451848, 1.67224491, -1.85486437]
    assert 2 * model.gradient(examples, experiment.start) == approx(first + rest, abs=1e-8)


def test_mazurs_backpropagation_step():
    """Matt Mazur, A Step by Step Backpropagation Example. He leaves the biases as they are."""
    weights = [0.15, 0.2, 0.25, 0.3, 0.35, 0.35, 0.4, 0.45, 0.5, 0.55, 0.6, 0.6]
    model = {"hidden": [2], "activation": "sigmoid", "output": "sigmoid", "weights": weights}
    run = trained(data=inline([[0.05, 0.1]], [[0.01, 0.99]]), model=model, rate=0.5, steps=1)
    assert run.log.metrics["train_loss"][0] == approx(0.298371109, abs=1e-8)
    assert run.state.frame_weights[:4] == approx([0.149780716, 0.19956143, 0.24975114, 0.29950229], abs=1e-8)
    assert run.state.frame_weights[6:10] == approx([0.35891648, 0.408666186, 0.51130127, 0.561370121], abs=1e-8)


@pytest.mark.parametrize(("loss", "published"), [("hinge", 1.58), ("cross_entropy", 1.04)])
def test_cs231n_softmax_beside_hinge(loss, published):
    """Stanford's CS231n notes on linear classification. The other two rows only make three classes exist."""
    weights = [0.01, -0.05, 0.1, 0.05, 0.7, 0.2, 0.05, 0.16, 0, -0.45, -0.2, 0.03, 0, 0.2, -0.3]
    data = inline([[-15, 22, -44, 56]] * 3, [2, 0, 1], task="classification")
    learner = prepared(data=data, model={"weights": weights}, loss=loss, steps=0).learner
    first = type(learner.data.training)(*(part[:1] for part in learner.data.training))
    assert learner.model.measure(first, np.array([weights]))[0] == approx([published], abs=1e-3)


def test_scikit_learns_lasso():
    """From the docstring of Lasso. The columns are equal, so only the weights' sum is determined."""
    run = trained(data=inline([[0, 0], [1, 1], [2, 2]], [0, 1, 2]), penalty={"l1": 0.1}, rate=0.2, steps=2000)
    weights = run.state.frame_weights
    assert [weights[:2].sum(), weights[2]] == approx([0.85, 0.15], abs=1e-9)


def test_engels_least_squares_line():
    """The fit that the quantile regression example of statsmodels prints beside its own."""
    run = trained(data={"name": "engel", "split": [1, 0, 0]}, steps=0)
    assert landscape.curvature(run, None)["optimum"]["coefficients"] == approx([0.485178, 147.475389], abs=1e-6)


def test_distills_best_plain_rate():
    """Goh, Why Momentum Really Works: at the rate 2/(λ₁ + λₙ) the error shrinks by (κ − 1)/(κ + 1) a step."""
    data = inline(np.sqrt(2) * np.diag([1, 10]), [0, 0])
    run = trained(data=data, model={"bias": False, "weights": [1, 1]}, rate=2 / 101, steps=50)
    assert abs(run.state.frame_weights) == approx([0.9801980198019802**50] * 2)


@pytest.mark.parametrize("rate", [0.15, 0.2])
def test_sharpness_settles_at_the_edge_of_stability(rate):
    """Cohen et al., ICLR 2021: under full-batch descent the top eigenvalue climbs to about 2/rate and stays."""
    random, x = np.random.default_rng(0), np.linspace(-1, 1, 20)
    weights = np.append(random.uniform(-1, 1, 64), random.uniform(-1, 1, 33) / np.sqrt(32))
    model = {"hidden": [32], "weights": weights.tolist()}
    run = trained(
        data=inline(x[:, None], np.cos(4 * np.arccos(x))), model=model, rate=rate, steps=20_000, batch_size="full"
    )
    objective = run.learner.objective_at(0)
    tops = [top_of_spectrum(objective, run.weights_at(step), 1).eigenvalues[0] for step in range(15_000, 20_000, 499)]
    assert top_of_spectrum(objective, weights, 1).eigenvalues[0] * rate / 2 < 0.9
    assert np.median(tops) * rate / 2 == approx(1, abs=0.05)


def test_caltechs_logistic_regression_homework():
    """Learning From Data, homework 5, as a student worked it: 337 epochs on average until one moves less than 0.01."""
    random, epochs = np.random.default_rng(0), []
    while len(epochs) < 40:
        x, (a, b) = random.uniform(-1, 1, (100, 2)), random.uniform(-1, 1, (2, 2))
        above = (x - a) @ [a[1] - b[1], b[0] - a[0]] > 0
        if 0 < above.sum() < 100:
            data, stop = inline(x, above.astype(int), task="classification"), {"epochs": 2000, "min_change": 0.01}
            run = trained(data=data, model={"init": "zeros"}, rate=0.01, batch_size=1, stop=stop)
            assert run.state.stop_reason == "min_change"
            epochs.append(last_metrics(run)["epoch"])
    assert np.mean(epochs) == approx(337.43, rel=0.1)
