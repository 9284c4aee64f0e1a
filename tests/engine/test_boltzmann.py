"""Boltzmann machines against the lecture's table, sums over every state, and numerical gradients."""

from itertools import combinations, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from scipy.special import expit, logsumexp

from engine.boltzmann import pictures, restricted
from engine.data.table import TRAINING
from engine.views.focus import Focus
from tests.support import last_metrics, prepared, train, trained

# Geoffrey Hinton, Neural Networks for Machine Learning, lecture 11, slide 35: v1–h1 = 2, v2–h2 = 1, h1–h2 = −1.
# The slide adds up rounded terms, hence the tolerances.
LECTURE = {"data": {"name": "pair"}, "model": {"hidden": [2], "bias": False, "weights": [0, 2, 0, 0, 1, -1]}}
LECTURE_Z, LECTURE_P = 39.7, [0.466, 0.305, 0.144, 0.084]  # for v = 11, 10, 01, 00

PATTERNS = [[1, 1, 0], [1, 1, 0], [0, 1, 1], [1, 0, 1], [0, 0, 0]]
SMALL_STACK = {"model": {"hidden": [9, 5]}, "pretraining": {"steps": 13}, "batch_size": 7}
LEARNERS = {
    "sampled": {},
    "exact": {"rule": "exact", "weight_decay": 0.01},
    "cd": {"rule": "cd", "sweeps": 2, "data": {"points": 60}, "model": {"hidden": [5]}, "batch_size": 7},
    "pcd": {"rule": "pcd", "data": {"points": 60}, "model": {"hidden": [5]}, "batch_size": 7},
    "stack": SMALL_STACK,
    "persistent stack": {**SMALL_STACK, "rule": "pcd"},
}


def run(**fields):
    return trained(kind="boltzmann", **fields)


def part(recording, name, step=None, **focus):
    [opened] = recording.open([recording.checked(step)])
    return getattr(pictures, name)(recording, opened, Focus(boltzmann=focus))


def every_state(units):
    return np.array(list(product([0, 1], repeat=units)), dtype=float)


def general_likelihood(weights, hidden, temperature):
    units = 3 + hidden
    pairs = [*combinations(range(units), 2), *((i, i) for i in range(units))]
    states = every_state(units)
    goodness = sum(w * states[:, i] * states[:, j] for w, (i, j) in zip(weights, pairs, strict=True)) / temperature
    return np.mean([logsumexp(goodness[(states[:, :3] == v).all(axis=1)]) for v in PATTERNS]) - logsumexp(goodness)


def restricted_logarithms(weights, visible, hidden):
    """log p(v) for each visible state, from the energy of every joint state."""
    W, b, a = np.split(np.asarray(weights), [visible * hidden, visible * hidden + hidden])
    v, h = every_state(visible), every_state(hidden)
    goodness = (v @ a)[:, None] + h @ b + v @ W.reshape(hidden, visible).T @ h.T
    return logsumexp(goodness, axis=1) - logsumexp(goodness)


def numbered(patterns):
    return (np.array(patterns) @ 2 ** np.arange(len(patterns[0]))[::-1]).astype(int)


def numerical_gradient(function, weights):
    return np.array(
        [(function(weights + nudge) - function(weights - nudge)) / 2e-5 for nudge in 1e-5 * np.eye(len(weights))]
    )


def test_the_lecture_table():
    recording = run(**LECTURE, steps=0)
    table, shown = part(recording, "states"), part(recording, "distribution", draws=100_000)
    assert np.exp(table["log_z"]) == approx(LECTURE_Z, abs=0.02)
    assert table["visible"][::4] == approx(LECTURE_P, abs=0.0015)
    assert table["joint"].sum() == approx(1)
    assert shown["exact"][::-1] == approx(LECTURE_P, abs=0.0015)
    assert shown["sampled"][::-1] == approx(LECTURE_P, abs=0.008)


def test_heat_flattens_the_distribution_and_sampling_follows():
    recording = run(**LECTURE, steps=0)
    halved = run(**LECTURE | {"model": LECTURE["model"] | {"weights": [0, 1, 0, 0, 0.5, -0.5]}}, steps=0)
    warm = part(recording, "distribution", temperature=2, draws=100_000)
    assert warm["exact"] == approx(part(halved, "distribution")["exact"])
    assert warm["sampled"] == approx(warm["exact"], abs=0.008)
    assert part(recording, "distribution", temperature=1000)["exact"] == approx([0.25] * 4, abs=0.001)


@settings(max_examples=15)
@given(st.integers(0, 3), st.floats(0.3, 3), st.integers(0, 1000))
def test_the_two_phase_rule_climbs_the_gradient_of_the_likelihood(hidden, temperature, seed):
    fields = {"data": {"x": PATTERNS}, "model": {"hidden": [hidden]}, "temperature": temperature, "seed": seed}
    recording = run(**fields, rule="exact", learning_rate=0.5, steps=1)
    before, after = recording.weights_at(0), recording.weights_at(1)
    gradient = numerical_gradient(lambda w: general_likelihood(w, hidden, temperature), before)
    assert (after - before) / 0.5 == approx(gradient, abs=1e-7)
    assert last_metrics(recording)["train_loss"] == approx(-general_likelihood(after, hidden, temperature))


def test_the_sampled_phases_follow_that_gradient_on_average():
    recording = run(data={"x": PATTERNS}, temperature=0.8, learning_rate=1e-7, steps=2500)
    before, after = recording.weights_at(0), recording.weights_at(2500)
    gradient = numerical_gradient(lambda w: general_likelihood(w, 3, 0.8), before)
    assert abs(gradient).max() > 0.2
    assert (after - before) / 2500e-7 == approx(gradient, abs=0.025)


def test_the_pictured_phases_are_those_of_the_next_update():
    recording = run(temperature=2, learning_rate=0.4, steps=20)
    shown = part(recording, "phases", 7)
    assert recording.weights_at(8) - shown["weights"] == approx(0.2 * (shown["clamped"] - shown["free"]))


def test_parity_needs_hidden_units():
    assert last_metrics(run(model={"hidden": [0]}, rule="exact", steps=500))["train_loss"] == approx(
        np.log(8), abs=1e-3
    )
    assert np.log(4) < last_metrics(run())["train_loss"] < np.log(5)


@settings(max_examples=20)
@given(st.integers(1, 7), st.integers(1, 7), st.sampled_from([0.1, 2, 100]), st.integers(0, 1000))
def test_a_restricted_machines_measures_agree_with_the_sum_over_every_state(visible, hidden, scale, seed):
    random = np.random.default_rng(seed)
    weights, x = random.normal(0, scale, visible * hidden + visible + hidden), random.integers(2, size=(9, visible))
    model = {"hidden": [hidden], "weights": weights.tolist()}
    metrics = last_metrics(run(machine="restricted", data={"x": x.tolist()}, model=model, steps=0))
    logarithms, own = restricted_logarithms(weights, visible, hidden), numbered(x)[:, None]
    given_the_rest = logarithms[own] - np.logaddexp(logarithms[own], logarithms[own ^ 2 ** np.arange(visible)])
    assert metrics["train_likelihood"] == approx(logarithms[own].mean(), abs=1e-9)
    assert metrics["train_loss"] == approx(-given_the_rest.sum(axis=1).mean(), abs=1e-9)


def mean_update(rule, sweeps, weights):
    model = {"hidden": [2], "weights": weights.tolist()}
    fields = {"data": {"x": PATTERNS}, "rule": rule, "sweeps": sweeps, "learning_rate": 1e-8, "stop": {"steps": 20_000}}
    learner = prepared(kind="boltzmann", model=model, **fields).learner
    return (learner.replay(0, learner.start().vector, np.array([20_000]))[0, :11] - weights) / 20_000e-8


def test_long_and_persistent_chains_follow_the_gradient_and_cd_1_is_biased():
    weights = np.array([3, 2, -3, -2, 3, 2, -1, -2, 0.5, -2, 1])
    gradient = numerical_gradient(lambda w: restricted_logarithms(w, 3, 2)[numbered(PATTERNS)].mean(), weights)
    assert mean_update("cd", 25, weights) == approx(gradient, abs=0.008)
    assert mean_update("pcd", 1, weights) == approx(gradient, abs=0.008)
    assert abs(mean_update("cd", 1, weights) - gradient).max() > 0.03


def test_cd_1_makes_the_update_that_its_definition_gives():
    weights = np.random.default_rng(0).normal(0, 2, 11)
    W, b, a = weights[:6].reshape(2, 3), weights[6:8], weights[8:]
    v, h = every_state(3), every_state(2)
    up = np.prod(np.where(h, expit(v @ W.T + b)[:, None], expit(-v @ W.T - b)[:, None]), axis=2)
    down = np.prod(np.where(v, expit(h @ W + a)[:, None], expit(-h @ W - a)[:, None]), axis=2)
    data = np.bincount(numbered(PATTERNS), minlength=8) / 5
    gap, chances = data - data @ up @ down, expit(v @ W.T + b)
    assert mean_update("cd", 1, weights) == approx(
        [*(chances.T * gap @ v).ravel(), *gap @ chances, *gap @ v], abs=0.008
    )


def test_weight_decay_shrinks_the_links_and_spares_the_biases():
    for fields, links in (({"rule": "cd"}, 16 * 12), ({"rule": "exact"}, 15)):
        plain, decayed = (run(**fields, learning_rate=0.1, weight_decay=each, steps=1) for each in (0, 0.5))
        start = plain.weights_at(0)
        assert decayed.weights_at(1) - plain.weights_at(1) == approx(-0.05 * start * (np.arange(len(start)) < links))


def test_dreams_come_from_the_machines_distribution():
    weights = np.random.default_rng(1).normal(0, 1.5, 19)
    machine = restricted.machine_in(weights, 4, 3)
    on = restricted.visible_chances(machine, restricted.dream(machine, 20_000, 30, 0)).mean(axis=0)
    assert on == approx(np.exp(restricted_logarithms(weights, 4, 3)) @ every_state(4), abs=0.01)


def test_bars_are_learned_nearly_as_well_as_can_be():
    recording = run(machine="restricted")
    best = pictures.overview(recording)["boltzmann"]["best_likelihood"]
    assert best == approx(7 / 8 * np.log(1 / 32) + 1 / 8 * np.log(1 / 16), abs=0.06)
    assert best - 1 < last_metrics(recording)["train_likelihood"] < best


def test_a_large_machine_has_no_exact_likelihood():
    assert "train_likelihood" in last_metrics(run(data={"name": "digits"}, model={"hidden": [16]}, steps=0))
    assert "train_likelihood" not in last_metrics(run(data={"name": "digits"}, model={"hidden": [17]}, steps=0))


@pytest.mark.parametrize("name", LEARNERS)
def test_slicing_and_replaying_change_nothing(name):
    whole, cut = (train(prepared(kind="boltzmann", steps=40, **LEARNERS[name]), cuts) for cuts in ([99], [1, 7, 3]))
    assert np.array_equal(whole.snapshots, cut.snapshots)
    assert all(np.array_equal(column, cut.log.metrics[metric]) for metric, column in whole.log.metrics.items())
    assert np.array_equal(whole.learner.replay(5, whole.vector_at(5), np.array([40]))[0], whole.vector_at(40))
    assert not np.array_equal(run(steps=40, seed=1, **LEARNERS[name]).weights_at(40), whole.weights_at(40))


def test_a_stack_trains_one_layer_at_a_time_and_then_all():
    recording = run(**SMALL_STACK, steps=30)
    moved = [
        np.split(recording.weights_at(end) != recording.weights_at(begin), [65 * 9, 65 * 9 + 10 * 5])
        for begin, end in ((0, 13), (13, 26), (26, 30))
    ]
    assert [[layer.any() for layer in stage] for stage in moved] == [[1, 0, 0], [0, 1, 0], [1, 1, 1]]


def test_a_stacks_first_layer_is_the_restricted_machine():
    shared = {"data": {"name": "digits"}, "rule": "cd", "sweeps": 1, "learning_rate": 0.1, "steps": 50}
    stack, alone = (run(machine=machine, model={"hidden": [6]}, **shared) for machine in ("stack", "restricted"))
    assert stack.weights_at(50)[: 65 * 6] == approx(alone.weights_at(50)[: 65 * 6])


def test_fine_tuning_is_a_networks_descent_on_the_few_labels_alone():
    stack = run(**SMALL_STACK | {"batch_size": 30}, fine_tuning={"labels": 30, "learning_rate": 0.5}, steps=46)
    rows, table = stack.learner.network.data.training_rows, stack.experiment.table
    assert np.all(stack.experiment.parts[rows] == TRAINING)
    assert np.bincount(table.y[rows, 0].astype(int)).tolist() == [3] * 10
    data = {"x": table.x[rows].tolist(), "y": table.y[rows, 0].astype(int).tolist(), "task": "classification"}
    model = {"hidden": [9, 5], "activation": "sigmoid", "weights": stack.weights_at(26).tolist()}
    network = trained(data=data, model=model, batch_size="full", rate=0.5, steps=20)
    assert stack.weights_at(46) == approx(network.weights_at(20))


def test_pre_training_beats_the_default_random_start():
    def accuracy(seed, **fields):
        learner = prepared(kind="boltzmann", machine="stack", seed=seed, **fields).learner
        end = learner.replay(0, learner.start().vector, np.array([learner.last_step]))[0]
        return learner.measure(learner.last_step, end)["validation_accuracy"]

    gains = [accuracy(seed) - accuracy(seed, pretraining={"steps": 0}) for seed in range(3)]
    assert np.mean(gains) > 0.01
