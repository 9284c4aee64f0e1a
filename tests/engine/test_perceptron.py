"""The perceptron against published numbers, the theorems, and the rule written out plainly."""

from itertools import product

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydantic import ValidationError
from pytest import approx
from scipy.optimize import linprog

from engine.errors import InputError
from engine.perceptron import views
from engine.perceptron.geometry import Contradiction, Separation, examine
from engine.randomness import Stream, generator
from engine.views.focus import Focus
from tests.support import inline, last_metrics, prepared, train, trained

BITS = [[0, 0], [0, 1], [1, 0], [1, 1]]
PAIRS = [f"x{k + 1}*x{(k + 1) % 16 + 1}" for k in range(16)]
OR_AND = [[1, 1, -0.5], [1, 1, -1.5]]
SMALL = arrays(float, st.tuples(st.integers(2, 9), st.integers(1, 4)), elements=st.integers(-4, 4), fill=st.nothing())


def learned(**fields):
    return trained(kind="perceptron", **fields)


def in_turn(x):
    return inline(x, np.arange(len(x)) % 2)


def signed_of(run):
    return run.learner.examples.signed


def is_separable(signed):
    return linprog(np.zeros(signed.shape[1]), -signed, -np.ones(len(signed)), bounds=(None, None)).success


# Caltech's Learning From Data, homework 1, as worked in homefish/edX_Learning_From_Data_2017. Each update corrects a
# mistake drawn at random. The updates are heavy-tailed, hence the wide tolerance.
@pytest.mark.parametrize(("points", "updates", "disagreement"), [(10, 9.916, 0.106529), (100, 109.843, 0.013158)])
def test_caltechs_homework_and_novikoffs_bound(points, updates, disagreement):
    fresh = np.column_stack([np.random.default_rng(0).uniform(-1, 1, (4000, 2)), np.ones(4000)])
    counts, errors = [], []
    for seed in range(1000):
        data = {"name": "random_line", "points": points}
        learner = prepared(kind="perceptron", seed=seed, data=data, pick="random", steps=10**6).learner
        journey = learner.travel(learner.start(), np.array([learner.last_step]))
        ends = np.column_stack([generator(seed, Stream.INPUTS).uniform(-1, 1, (2, 2)), [1, 1]])
        line, signed = np.cross(*ends), learner.examples.signed
        margin, radius = np.min(signed @ line) / np.linalg.norm(line), np.linalg.norm(signed, axis=1).max()
        assert journey.reason == "converged"
        assert journey.end.step <= (radius / margin) ** 2  # Novikoff, 1962
        counts.append(journey.end.step)
        errors.append(np.mean((fresh @ line > 0) != (fresh @ journey.path[0, :3] > 0)))
    assert np.mean(counts) == approx(updates, rel=0.4)
    assert np.mean(errors) == approx(disagreement, rel=0.1)


def test_hintons_patterns_have_equal_sums_until_pairs_are_counted():
    """Neural Networks for Machine Learning, lecture 2, slides 29 and 30."""
    run = learned(data={"name": "shifts"})
    table, proof = run.experiment.table, views.overview(run)["contradiction"]
    assert [np.flatnonzero(row).tolist() for row in table.x[:2]] == [[2, 5, 6, 9], [2, 3, 7, 8]]
    assert len(np.unique(table.x, axis=0)) == proof["count"] == 32
    assert [sums[:16].tolist() for sums in proof["sums"]] == [[4] * 16] * 2
    assert run.state.stop_reason == "cycled"
    solved = learned(data={"name": "shifts", "terms": PAIRS})
    assert solved.learner.examples.training.inputs[:2].sum(axis=1).tolist() == [1, 2]
    assert (solved.state.stop_reason, last_metrics(solved)["mistakes"]) == ("converged", 0)


def test_hintons_same_bits_are_one_of_two_functions_in_sixteen_that_cannot_be_learned():
    """Neural Networks for Machine Learning, lecture 2, slide 27."""
    functions = list(product([0, 1], repeat=4))
    found = [examine((2 * np.array(y)[:, None] - 1.0) * np.column_stack([BITS, [1] * 4])) for y in functions]
    assert sum(isinstance(each, Separation) for each in found) == 14
    endings = {y: learned(data=inline(BITS, y)).state.stop_reason for y in functions[1:-1]}
    assert {y: why for y, why in endings.items() if why != "converged"} == dict.fromkeys(
        [(0, 1, 1, 0), (1, 0, 0, 1)], "cycled"
    )
    assert learned(data={"name": "same_bits"}).experiment.table.y[:, 0].tolist() == [1, 0, 0, 1]


@pytest.mark.parametrize("order", [{}, {"shuffle": True}, {"pick": "random"}, {"pocket": True}])
@pytest.mark.parametrize("data", [{"name": "xor"}, inline(0.1 + 0.6 * np.array(BITS), ["no", "yes", "yes", "no"])])
def test_xor_cycles(data, order):
    run = learned(data=data, **order)
    assert run.state.stop_reason == "cycled"
    assert last_metrics(run)["mistakes"] > 0


@pytest.mark.parametrize("outlier", [1e13, 1e20, 9.97e36])
def test_an_outlier_does_not_make_separable_data_seem_to_cycle(outlier):
    run = learned(data=inline([[18], [22], [17], [23], [outlier]], [0, 1, 0, 1, 1]))
    assert (run.state.stop_reason, last_metrics(run)["mistakes"]) == ("converged", 0)


# Cover's count, 1965: n points in general position in the plane have n² − n + 2 labellings that a line separates.
@pytest.mark.parametrize("points", [2, 3, 4, 5])
def test_the_labellings_that_a_line_separates_are_as_many_as_cover_counted(points):
    x = 10 + generator(points, Stream.INPUTS).standard_normal((points, 2))
    found = views.labellings(learned(data={**in_turn(x), "scale": "standardize"}), Focus())
    separated = [case for case in found["cases"] if case["separable"]]
    assert (len(found["cases"]), len(separated)) == (2**points, points**2 - points + 2)
    for case in separated:
        assert np.sign(np.column_stack([x, np.ones(points)]) @ case["line"]).tolist() == case["targets"]


@pytest.mark.parametrize(("shape", "cause"), [((6, 2), "examples to label"), ((3, 3), "two inputs")])
def test_labellings_are_refused_for_more_than_can_be_pictured(shape, cause):
    with pytest.raises(InputError, match=cause):
        views.labellings(learned(data=in_turn(np.ones(shape))), Focus())


def test_xor_is_solved_by_a_feature_and_by_wired_units():
    with_product = learned(data={"name": "xor", "terms": ["x1", "x2", "x1*x2"]})
    with_units = learned(data={"name": "xor"}, model={"wired": OR_AND})
    by_hand = learned(data={"name": "xor"}, model={"wired": OR_AND, "weights": [1, -1, -0.5]})
    assert {run.state.stop_reason for run in (with_product, with_units, by_hand)} == {"converged"}
    assert by_hand.last_step == 0
    assert by_hand.learner.examples.training.inputs.tolist() == [[0, 0], [1, 0], [1, 0], [1, 1]]


@pytest.mark.parametrize("gap", [1e-3, 1e-6])
def test_a_small_margin_is_learned_to_the_end(gap):
    run = learned(data=inline([[1], [1 + gap]], [-1, 1]))
    w, b = run.state.frame_weights
    assert run.state.stop_reason == "converged"
    assert run.last_step > 1 / gap
    assert w + b < 0 < w * (1 + gap) + b


@given(SMALL, st.booleans())
def test_it_follows_the_plain_rule_to_the_right_ending(x, bias):
    run = learned(data=in_turn(x), model={"bias": bias})
    signed = np.resize([-1, 1], (1, len(x))).T * (np.column_stack([x, np.ones(len(x))]) if bias else x)
    w, row, states = np.zeros(signed.shape[1]), 0, []
    while len(states) < run.last_step + 1 and np.any(signed @ w <= 0):
        if signed[row] @ w <= 0:
            states.append((w.tolist(), row))
            w = w + signed[row] * (len(states) <= run.last_step)
        row = (row + 1) % len(x)
    assert run.state.frame_weights.tolist() == w.tolist()
    assert last_metrics(run)["mistakes"] == np.sum(signed @ w <= 0)
    assert run.state.stop_reason == ("converged" if is_separable(signed) else "cycled")
    assert run.state.stop_reason == "converged" or states[-1] in states[:-1]


@given(SMALL, st.sampled_from([1e-6, 0.1, 1, 1e6]))
def test_the_geometry_agrees_with_a_linear_program(whole, unit):
    signed = unit * whole
    found = examine(signed)
    assert isinstance(found, Separation if is_separable(whole) else Contradiction)
    if isinstance(found, Contradiction):
        assert found.multipliers.min() > 0
        assert found.multipliers @ whole[found.rows] == approx(0, abs=1e-9)
    else:
        assert np.min(signed @ found.generous / np.sum(signed**2, axis=1)) == approx(1)
        rivals = found.direction + 0.01 * np.random.default_rng(0).standard_normal((200, len(found.direction)))
        assert np.max(np.min(rivals @ signed.T, axis=1) / np.linalg.norm(rivals, axis=1)) <= found.margin * (1 + 1e-9)


@pytest.mark.parametrize("flipped", [0, 1])
def test_one_row_among_thousands_decides_the_geometry(flipped):
    rows = np.random.default_rng(0).standard_normal((5000, 4))
    signed = rows * np.sign(rows[:, :1])
    signed[1234] = [-1, 0, 0, 0] if flipped else signed[1234]
    found = examine(signed)
    if flipped:
        assert 1234 in found.rows
    else:
        assert signed[:, 0].min() <= found.margin == approx(np.sort(signed @ found.direction)[3])


@given(SMALL, st.integers(-9, 9), st.booleans())
def test_both_proofs_hold_at_every_update(x, start, shuffle):
    run = learned(data=in_turn(x), model={"weights": [start] + [1] * x.shape[1]}, shuffle=shuffle, steps=2000)
    assume(run.state.stop_reason == "converged")
    found, curves = run.learner.examples.geometry, views.proof(run, Focus())
    updates = np.sum(np.diff(run.snapshots, axis=0) ** 2, axis=1)
    assert np.all(np.diff(curves["generous"]) <= -updates + 1e-9 * curves["generous"][0])
    assert np.all(np.diff(curves["along"]) >= found.margin - 1e-9)
    assert run.last_step <= found.bound(run.experiment.start) + 1e-9


def test_the_bound_is_met_exactly_by_inputs_at_right_angles():
    run = learned(data=in_turn(np.eye(9)), model={"bias": False})
    found = run.learner.examples.geometry
    assert (found.radius, found.margin, found.bound(np.zeros(9)), run.last_step) == approx((1, 1 / 3, 9, 9))


def test_the_distance_to_a_barely_feasible_vector_can_rise():
    run = learned()
    assert np.all(signed_of(run) @ run.learner.examples.geometry.barely > 0)
    assert np.diff(views.proof(run, Focus())["barely"]).max() > 0


def test_the_pocket_holds_the_first_of_the_best_weights():
    noisy = {"data": {"points": 80, "noise": 0.5, "split": [0.75, 0.25, 0]}, "steps": 300}
    plain, pocket = learned(**noisy), learned(**noisy, pocket=True)
    wrong = plain.log.metrics["mistakes"]
    assert pocket.log.metrics["latest_mistakes"].tolist() == wrong.tolist()
    assert pocket.log.metrics["mistakes"].tolist() == np.minimum.accumulate(wrong).tolist()
    assert pocket.state.frame_weights.tolist() == plain.snapshots[wrong.argmin()].tolist()
    table, held_out = pocket.experiment.table, pocket.experiment.parts == 1
    *w, b = pocket.state.frame_weights
    assert last_metrics(pocket)["validation_loss"] == np.mean((table.x @ w + b > 0)[held_out] != table.y[held_out, 0])


@pytest.mark.parametrize("order", [{}, {"shuffle": True}, {"pick": "random"}, {"pocket": True, "shuffle": True}])
@pytest.mark.parametrize("data", [{"points": 30, "noise": 0.6}, {"name": "shifts"}, {"margin": 0.01, "points": 99}])
def test_slicing_and_replaying_change_nothing(data, order):
    experiment = prepared(kind="perceptron", data=data, steps=150, **order)
    whole, cut = train(experiment), train(experiment, (1, 7, 40))
    assert (whole.state.stop_reason, whole.last_step) == (cut.state.stop_reason, cut.last_step)
    assert np.array_equal(whole.memories, cut.memories)
    again = experiment.learner.replay(1, whole.vector_at(1), np.array([whole.last_step]))
    assert np.array_equal(again[0], whole.state.frame_vector)


def test_the_other_ways_to_stop():
    noisy = {"points": 50, "noise": 0.6}
    whole = learned(data=noisy, steps=200).log.metrics
    by_epochs, by_loss = learned(data=noisy, stop={"epochs": 3}), learned(data=noisy, stop={"target_loss": 0.3})
    assert (by_epochs.state.stop_reason, by_epochs.last_step) == ("epochs", np.argmax(whole["epoch"] >= 3))
    assert (by_loss.state.stop_reason, by_loss.last_step) == ("target_loss", np.argmax(whole["train_loss"] <= 0.3))
    assert learned(data=noisy).state.stop_reason == "steps"


@pytest.mark.parametrize("data", [{"scale": "whiten"}, {"degree": 2}, inline([[1], [3], [4]], [0, 1, 1])])
def test_the_pictured_boundary_is_the_units(data):
    run = learned(data=data)
    x, (opened,) = run.experiment.table.x, run.open([run.last_step])
    found, examples = views.boundary(run, opened, Focus()), run.learner.examples
    if "line" in found:
        shown = x @ found["line"][: x.shape[1]] + found["line"][2]
    else:
        x, shown = found["ranges"].T, found["scores"][[0, -1], [0, -1]]
    assert shown == approx(examples.with_bias(examples.encode(x)) @ opened.weights, rel=1e-5)
    assert len(found["wrong"]) == 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"data": inline(BITS, [0, 1, 2, 0])}, "data.y: a perceptron tells two classes apart, and this data has 3"),
        ({"data": inline(BITS, [1, 1, 1, 1])}, "data.y: .* has 1"),
        ({"data": {"name": "engel"}}, "data.name: .* has numbers to predict"),
        ({"data": {"name": "nand"}}, "data.name: expected one of separable"),
        ({"data": {"task": "regression"}}, "data.task"),
        ({"data": {"name": "and", "points": 9}}, "data.points: the data set 'and' takes no settings"),
        ({"data": {"name": "moons", "margin": 0.1}}, "data.margin"),
        ({"model": {"weights": [1, 2]}}, "model.weights: expected 3 numbers, with the bias last, not 2"),
        ({"model": {"wired": [[1, 1, 0], [1]]}}, "model.wired.1: expected 3 numbers"),
        ({"data": {"points": 5000}, "steps": 10**9}, "stop.steps: updates × rows × weights"),
        ({"optimizer": {"name": "adam"}}, "optimizer"),
    ],
)
def test_refusals_name_the_cause(fields, message):
    with pytest.raises((InputError, ValidationError), match=message):
        prepared(kind="perceptron", **fields)
