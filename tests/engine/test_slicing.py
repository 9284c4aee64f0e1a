"""A run is the same, bit for bit, however it is cut up, and any of its steps can be opened."""

import pickle

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pytest import approx

from engine.network.activations import Activation
from engine.network.passes import Examples
from engine.recording import Recording
from engine.schedule import MOST_FRAMES, SHORT_RUN, thinned
from tests.support import prepared, spec_of, train, trained

rates = st.sampled_from([0.01, 0.1, 0.7, 3.0, 1e40])
batches = st.sampled_from([1, 2, 5, 9, 100, "full"])
changes = st.fixed_dictionaries(
    {"optimizer.learning_rate": rates},
    optional={"batch_size": batches, "penalty.l1": st.just(0.05), "model.weights.0": st.sampled_from([2.0, 1e40])},
)
rules = st.sampled_from([{}, {}, {"target_loss": 0.1}, {"min_gradient": 0.05}, {"min_change": 0.02}, {"epochs": 7}])
specs = st.builds(
    spec_of,
    rate=rates,
    steps=st.sampled_from([1, 40, 40, 300, 30_000]),
    stop=rules,
    seed=st.integers(0, 5),
    data=st.fixed_dictionaries({"name": st.sampled_from(["linear", "wave", "xor"]), "points": st.integers(4, 23)}),
    model=st.fixed_dictionaries(
        {
            "hidden": st.sampled_from([[], [], [3], [33, 32]]),
            "activation": st.sampled_from(list(Activation.__members__)),
        }
    ),
    batch_size=batches,
    shuffle=st.booleans(),
    edits=st.lists(st.fixed_dictionaries({"step": st.integers(0, 45), "set": changes}), max_size=3),
).filter(lambda spec: spec["stop"]["steps"] <= 300 or len(spec["model"]["hidden"]) < 2)
STOPS_AT_AN_EDIT = spec_of(0, 9, stop={"min_change": 0.1}, edits=[{"step": 1, "set": {"model.weights.0": 2.0}}])


@given(specs, st.lists(st.integers(1, 17), min_size=1, max_size=5))
def test_slicing_changes_nothing(spec, cuts):
    whole = trained(**spec)
    cuts = [*cuts, 1 + whole.last_step // 20]
    sliced = train(pickle.loads(pickle.dumps(prepared(**spec))), cuts)  # as it travels to a worker
    assert (sliced.last_step, sliced.state.stop_reason) == (whole.last_step, whole.state.stop_reason)
    np.testing.assert_equal(sliced.state.frame_weights, whole.state.frame_weights)
    np.testing.assert_equal(sliced.log.steps, whole.log.steps)
    np.testing.assert_equal(sliced.log.metrics, whole.log.metrics)
    np.testing.assert_equal(sliced.snapshots, whole.snapshots)
    assert np.isfinite(whole.snapshots).all()
    assert np.isfinite(list(whole.log.metrics.values())).all()


@given(specs, st.floats(0, 1))
@example(STOPS_AT_AN_EDIT, 1.0)
@np.errstate(all="ignore")
def test_any_step_opens_as_a_run_of_that_length_ends(spec, share):
    run = trained(**spec)
    step = round(share * run.last_step)
    [opened] = run.open([step])
    shorter = trained(**spec | {"stop": {"steps": step}})
    assert opened.agrees
    if shorter.last_step == step:  # Between a long run's frames, the loss may pass the ceiling and come back unseen.
        np.testing.assert_equal(opened.weights, shorter.state.frame_weights)
        assert opened.metrics == shorter.log.metrics_at(-1)


@given(specs)
def test_a_resolved_spec_gives_the_same_run_again(spec):
    first = trained(**spec | {"optimizer": {"learning_rate": "auto"}})
    again = trained(**first.experiment.spec.model_dump())
    assert again.experiment.spec == first.experiment.spec
    np.testing.assert_equal(again.log.metrics, first.log.metrics)


@given(st.integers(1, 12), batches, st.dictionaries(st.integers(0, 30), batches, max_size=4), st.integers(0, 6))
def test_batches_and_epochs_match_a_naive_loop(rows, batch, edits, epochs):
    """A full batch counts as an epoch, and leaves the place in the current one as it is."""
    listed = [{"step": step, "set": {"batch_size": size}} for step, size in edits.items()]
    fields = {"data": {"points": rows}, "batch_size": batch, "edits": listed, "stop": {"epochs": epochs}}
    run = trained(**fields, rate=0.05, shuffle=False)
    (x, t), w, seen, step = run.learner.data.training, run.experiment.start.copy(), [0], 0
    x = np.column_stack([x, np.ones(rows)])
    while seen[-1] < epochs * rows:
        batch = edits.get(step, batch)
        taken = np.arange(rows) if batch == "full" or batch >= rows else np.arange(seen[-1] % rows, rows)[:batch]
        assert run.learner.batch_at(step).tolist() == taken.tolist()
        w += 0.05 * (t[taken, 0] - x[taken] @ w) @ x[taken] / len(taken)
        seen.append(seen[-1] + len(taken))
        step += 1
    assert (run.last_step, run.state.stop_reason) == (step, "epochs")
    assert run.log.metrics["examples"].tolist() == seen
    assert run.log.metrics["epoch"] == approx(np.array(seen) / rows)
    assert run.state.frame_weights == approx(w)


def test_each_shuffled_epoch_visits_every_row_once_in_a_new_order():
    run = trained(data={"points": 11}, batch_size=4, rate=0.1, steps=9)
    epochs = np.concatenate([run.learner.batch_at(step) for step in range(9)]).reshape(3, 11)
    assert (np.sort(epochs) == np.arange(11)).all()
    assert len(np.unique(epochs, axis=0)) == 3
    for step in range(9):
        gradient = run.learner.objective_at(0).gradient(run.weights_at(step), run.learner.batch_at(step))
        assert run.weights_at(step + 1) == approx(run.weights_at(step) - 0.1 * gradient)


def test_a_short_run_keeps_every_step_and_a_long_one_is_bounded():
    assert trained(steps=SHORT_RUN).log.snapshot_steps.tolist() == list(range(SHORT_RUN + 1))
    steps = trained(steps=1_000_000).log.steps
    assert len(steps) <= MOST_FRAMES + 1
    assert [*steps[:100], steps[-1]] == [*range(100), 1_000_000]


@given(st.integers(0, 10**9), st.integers(12, MOST_FRAMES))
def test_thinning_keeps_both_ends_and_about_the_count(last, count):
    steps = thinned(last, count)
    assert (steps[0], steps[-1]) == (0, last)
    assert min(last, count / 5) <= len(steps) <= count + 32


@pytest.mark.parametrize("tampered", ["train_loss", "weights"])
def test_a_recomputed_step_says_when_it_disagrees_with_the_log(tampered):
    run = trained(steps=100_000, batch_size=1, rate=0.01)
    frame = int(np.searchsorted(run.log.steps, 50_001))
    assert run.log.steps[frame] > 50_001
    assert run.open([50_001])[0].agrees
    (run.log.metrics["train_loss"] if tampered == "train_loss" else run.snapshots)[frame] *= 1.001
    [opened] = Recording(run.experiment, run.log, run.state).open([50_001])
    assert (opened.recomputed, opened.agrees) == (True, False)


@given(
    st.integers(1, 18),
    st.lists(st.integers(1, 18), max_size=3),
    st.sampled_from([1, 2, 3, 9]),
    st.sampled_from(["tanh", "sigmoid", "relu"]),
    st.booleans(),
)
def test_a_batch_of_one_steps_along_the_numerical_gradient(inputs, hidden, classes, activation, bias):
    """One example has a layout of its own in the lanes."""
    random = np.random.default_rng(inputs)
    x, y = random.normal(size=(9, inputs)), [f"c{k % classes}" if classes > 1 else k / 2 for k in range(9)]
    model = {"hidden": hidden, "activation": activation, "bias": bias}
    run = trained(data={"x": x.tolist(), "y": y}, model=model, batch_size=1, shuffle=False, rate=0.1, steps=2)
    learner, weights = run.learner, run.weights_at(1)
    second = Examples(learner.data.training.inputs[1:2], learner.data.training.targets[1:2])
    nudges = 1e-6 * np.eye(learner.size)
    up, down = (learner.model.measure(second, weights + sign * nudges)[0] for sign in (1, -1))
    smooth = abs(up + down - 2 * learner.model.measure(second, weights[None])[0]) < 1e-9  # away from a ReLU's kink
    assert ((weights - run.weights_at(2)) / 0.1)[smooth] == approx(((up - down) / 2e-6)[smooth], abs=1e-6)
