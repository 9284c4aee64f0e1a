"""Stop rules, edits, penalties and divergence."""

import numpy as np
import pytest
from pytest import approx

from engine.views.moments import MomentRequest, moments
from tests import reference
from tests.support import inline, last_metrics, prepared, trained

# E = ½ (w − 1)², so a step at rate r multiplies w − 1 by 1 − r.
PARABOLA = {"data": inline([[1]], [1]), "model": {"bias": False, "weights": [0]}}


@pytest.mark.parametrize("rate", [0.1, 1e-4])  # The slow run stops between two of its log's frames.
@pytest.mark.parametrize(
    ("rule", "closed_form"),
    [
        ("target_loss", lambda r: np.log(2 * 1e-6) / 2 / np.log(1 - r)),
        ("min_gradient", lambda r: np.log(1e-6) / np.log(1 - r)),
        ("min_change", lambda r: np.log(1e-6 / r) / np.log(1 - r) + 1),
    ],
)
def test_a_stop_rule_ends_the_run_at_the_exact_step(rule, closed_form, rate):
    run = trained(**PARABOLA, rate=rate, steps=1_000_000, stop={rule: 1e-6})
    assert (run.state.stop_reason, run.last_step) == (rule, np.ceil(closed_form(rate)))
    assert run.state.frame_weights == approx([1 - (1 - rate) ** run.last_step])


def test_steps_alone_are_all_made_even_at_the_optimum():
    run = trained(**PARABOLA, rate=1, steps=500)
    assert (run.state.stop_reason, run.last_step) == ("steps", 500)


def test_a_run_that_starts_at_its_target_makes_no_update():
    run = trained(**PARABOLA, stop={"target_loss": 0.5})
    assert (run.state.stop_reason, run.last_step) == ("target_loss", 0)


@pytest.mark.parametrize("rate", [3, 2.001])
def test_a_run_diverges_at_the_step_that_passes_the_ceiling(rate):
    run = trained(**PARABOLA, rate=rate, steps=1_000_000)
    assert (run.state.stop_reason, run.last_step) == ("diverged", np.ceil(np.log(2e12) / 2 / np.log(rate - 1)))


def test_an_overflow_keeps_the_last_finite_state():
    run = trained(data=inline([[1e50]], [0]), model={"bias": False, "weights": [1e50]}, rate=1e50, steps=9)
    assert (run.state.stop_reason, run.last_step, run.state.frame_weights.tolist()) == ("diverged", 0, [1e50])


def test_an_edit_governs_the_updates_after_its_step():
    edits = [{"step": 3, "set": {"model.weights": [5]}}, {"step": 2, "set": {"optimizer.learning_rate": 0.25}}]
    run = trained(**PARABOLA, rate=0.5, steps=4, edits=edits)
    assert run.snapshots[:, 0].tolist() == [0, 0.5, 0.75, 5, 4]


def test_an_edited_penalty_changes_the_surface_from_its_step_on():
    run = trained(**PARABOLA, rate=0.5, steps=100, edits=[{"step": 50, "set": {"penalty.l2": 1}}])
    assert [run.learner.objective_at(step).quadratic.optimum[0] for step in (49, 50)] == approx([1, 0.5])
    assert run.state.frame_weights == approx([0.5])
    assert last_metrics(run)["train_loss"] == last_metrics(run)["penalty"] == approx(0.125)


@pytest.mark.parametrize(("l1", "minimum"), [(0.5, 0.5), (2, 0)])
def test_l1_reaches_its_minimum_and_exact_zero(l1, minimum):
    fields = {"data": inline([[1]], [1]), "model": {"bias": False, "weights": [-3]}, "penalty": {"l1": l1}}
    run = trained(**fields, rate=0.1, steps=2000, stop={"min_gradient": 1e-9})
    assert run.state.stop_reason == "min_gradient"
    assert run.state.frame_weights == approx([minimum], rel=1e-8, abs=0)


def test_biases_are_not_penalised():
    run = trained(data=inline([[1], [-1]], [7, 7]), penalty={"l1": 1, "l2": 1, "elimination": 1}, rate=0.1)
    assert run.state.frame_weights == approx([0, 7])


@pytest.mark.parametrize(
    ("init", "deviation"), [("xavier", (2 / 300) ** 0.5), ("he", 0.1), ("gaussian", 1), ("zeros", 0)]
)
def test_starting_weights_have_their_methods_spread(init, deviation):
    model = {"hidden": [100], "init": init, "init_scale": 3}
    experiment = prepared(data={"inputs": 200}, model=model, rate=0.1)
    W, b = next(reference.layers(experiment, experiment.start))
    assert W.std() == approx(3 * deviation, rel=0.02)
    assert not b.any()


@pytest.mark.parametrize("threshold", [0.2, 0.5, 0.9])
@pytest.mark.parametrize(("output", "weights"), [("sigmoid", [1]), ("tanh", [0.5]), ("softmax", [0, 1])])
def test_accuracy_follows_the_threshold(output, weights, threshold):
    x = np.linspace(-3, 3, 20)
    model, labels = {"output": output, "bias": False, "weights": weights}, np.where(x > 0, "yes", "no")
    run = trained(data=inline(x[:, None], labels), model=model, threshold=threshold, steps=0)
    assert last_metrics(run)["train_accuracy"] == np.mean((1 / (1 + np.exp(-x)) > threshold) == (x > 0))


def test_smoothed_cross_entropy_falls_to_the_targets_entropy():
    run = trained(data=inline(np.eye(3), ["a", "b", "c"]), label_smoothing=0.3, rate=1)
    assert last_metrics(run)["train_loss"] == approx(-0.8 * np.log(0.8) - 0.2 * np.log(0.1))


def test_a_wrong_logistic_neuron_sits_on_a_plateau_under_squared_error_only():
    fields = {"data": inline([[-1], [1]], ["a", "b"]), "model": {"weights": [-10, 0]}, "rate": 1, "steps": 50}
    assert last_metrics(trained(**fields, loss="squared"))["train_accuracy"] == 0
    assert last_metrics(trained(**fields, loss="cross_entropy"))["train_accuracy"] == 1


class TestCasesThatTripOtherPlaygrounds:
    @pytest.mark.parametrize(
        "fields",
        [
            {"data": {"name": "bumps", "noise": 0.5}, "rate": 1, "batch_size": 1},
            {"data": {"name": "spiral"}, "rate": 0.3, "penalty": {"l2": 10}},
        ],
    )
    @np.errstate(all="ignore")
    def test_a_blow_up_ends_as_diverged_with_usable_pictures(self, fields):
        run = trained(**fields, model={"hidden": [8]})
        assert run.state.stop_reason == "diverged"
        assert np.isfinite([*run.state.frame_weights, *last_metrics(run).values()]).all()
        [moment] = moments(run, MomentRequest(steps=[run.last_step], show=["decision", "diagram"]))
        assert len(set(moment["diagram"]["layers"][0]["units"]["levels"])) > 1
        assert np.isfinite(moment["decision"]["values"]["scale"])

    def test_running_again_gives_identical_losses(self):
        fields = {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}}
        first, _, again = trained(**fields), trained(**fields, seed=1), trained(**fields)
        np.testing.assert_equal(again.log.metrics, first.log.metrics)

    def test_a_weight_that_l1_took_to_zero_comes_back(self):
        fields = {"data": inline([[1]], [1]), "model": {"bias": False, "weights": [1]}, "penalty": {"l1": 2}}
        run = trained(**fields, rate=0.1, steps=400, edits=[{"step": 50, "set": {"penalty.l1": 0.5}}])
        assert run.weights_at(50).tolist() == [0]
        assert run.state.frame_weights == approx([0.5])

    def test_a_batch_larger_than_the_data_is_the_full_batch(self):
        large, full = (trained(batch_size=batch, rate=0.1, steps=50) for batch in (10**9, "full"))
        np.testing.assert_equal(large.snapshots, full.snapshots)
        assert last_metrics(large)["train_loss"] < large.log.metrics["train_loss"][0]

    def test_a_2_2_1_output_follows_from_the_numbers_shown(self):
        run = trained(data={"name": "xor"}, model={"hidden": [2]}, steps=100)
        [moment] = moments(run, MomentRequest(steps=[100], show=["diagram", "backprop"]))
        hidden, output = (layer["weights"] for layer in moment["diagram"]["layers"])
        y = np.tanh(hidden["matrix"] @ moment["backprop"]["inputs"] + hidden["biases"])
        expected = 1 / (1 + np.exp(-(output["matrix"] @ y + output["biases"])))
        assert moment["backprop"]["layers"][1]["activities"] == approx(expected)
        assert moment["backprop"]["gradient"] == approx(moment["backprop"]["numerical"], abs=1e-7)
