"""The built-in data sets, and how rows are split, rescaled and turned into features."""

import numpy as np
import pytest
from pytest import approx

from engine.data.catalog import DATA_SETS
from tests.support import inline, last_metrics, prepared, trained

GENERATED = [name for name, data_set in DATA_SETS.items() if data_set.knobs]


def table(name, **knobs):
    return prepared(data={"name": name, **knobs}, rate=0).table


@pytest.mark.parametrize("hidden", [[], [8, 8]], ids=["one layer", "network"])
@pytest.mark.parametrize("name", DATA_SETS)
def test_every_data_set_trains_on_default_settings(name, hidden):
    run = trained(data={"name": name}, model={"hidden": hidden})
    assert run.state.stop_reason == "steps"
    assert last_metrics(run)["train_loss"] < run.log.metrics["train_loss"][0]
    assert len(run.experiment.table.names) == run.experiment.table.x.shape[1] + 1


@pytest.mark.parametrize("name", GENERATED)
def test_more_points_add_to_the_same_picture(name):
    few, many = table(name, points=10, noise=0.2), table(name, points=30, noise=0.2)
    assert few.x == approx(many.x[:10])
    assert few.y == approx(many.y[:10])
    assert not np.array_equal(few.x, table(name, points=10, noise=0.2, seed=1).x)


@pytest.mark.parametrize(
    ("name", "shape", "counts", "first_mean"),
    [
        ("iris", (150, 4), [50, 50, 50], 5.8433),
        ("penguins", (342, 4), [151, 68, 123], 43.9219),
        ("digits", (1797, 64), [178, 182, 177, 183, 181, 182, 181, 179, 174, 180], 0),
    ],
)
def test_real_data_sets_have_their_known_sizes_and_means(name, shape, counts, first_mean):
    found = table(name)
    assert found.x.shape == shape
    assert np.bincount(found.y[:, 0].astype(int)).tolist() == counts
    assert found.x[:, 0].mean() == approx(first_mean, abs=1e-4)


def test_the_generated_lines_sliders_do_what_they_say():
    found = table("linear", points=50_000, correlation=-0.7, spread=3, offset=2, noise=0.5)
    assert np.corrcoef(found.x.T)[0, 1] == approx(-0.7, abs=0.01)
    assert [*found.x.std(axis=0), *found.x.mean(axis=0)] == approx([3, 1, 2, 2], rel=0.02)
    assert np.std(found.y[:, 0] - found.x @ [1, 0.6]) == approx(0.5, rel=0.02)


@pytest.mark.parametrize("arms", [2, 3, 4, 5])
def test_a_spiral_has_a_class_for_each_arm(arms):
    assert table("spiral", arms=arms).classes == table("spiral", arms=arms, points=1).classes == list(range(arms))


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}},
        {"data": {"name": "circle", "terms": ["x1^2", "x2^2"]}},
        {"data": {"name": "xor", "terms": ["x1*x2"]}},
        {"data": {"name": "spiral", "arms": 3}, "model": {"hidden": [16, 16]}, "steps": 20_000},
        {"data": {"name": "digits"}, "model": {"hidden": [32]}},
    ],
    ids=["circle", "circle by squares", "xor by the product", "three-arm spiral", "digits"],
)
def test_the_classic_problems_are_solved_on_held_out_rows(fields):
    assert last_metrics(trained(**fields))["validation_accuracy"] >= 0.95


def test_a_split_has_its_shares_of_each_class():
    experiment = prepared(data={"name": "iris", "split": [0.6, 0.3, 0.1]}, rate=0)
    for label in range(3):
        assert np.bincount(experiment.parts[experiment.table.y[:, 0] == label]).tolist() == [30, 15, 5]


@pytest.mark.parametrize("scale", ["center", "standardize", "whiten"])
def test_held_out_rows_do_not_leak_into_training(scale):
    x = np.random.default_rng(0).normal(size=(20, 2))
    settings = {"split": [0.5, 0.25, 0.25], "scale": scale, "scale_target": "standardize"}
    first = trained(data=inline(x, x[:, 0], **settings), steps=5)
    x[first.experiment.parts > 0] += 100
    np.testing.assert_equal(trained(data=inline(x, x[:, 0], **settings), steps=5).snapshots, first.snapshots)


def test_standardizing_uses_the_population_deviation():
    inputs = prepared(data=inline([[1, 5], [3, 5]], [0, 0], scale="standardize")).learner.data.training.inputs
    assert inputs.tolist() == [[-1, 0], [1, 0]]


def test_losses_are_in_the_datas_own_units():
    data = inline([[0], [0]], [[100, 1], [300, 3]], scale_target="standardize")
    assert last_metrics(trained(data=data, steps=0))["train_loss"] == approx((100**2 + 1) / 2)


def test_terms_and_degrees():
    data = prepared(data=inline([[2, 3]], [0], terms=["x1^2*x2", "sin(x2)"], names=["a", "b", "t"])).learner.data
    assert data.training.inputs[0] == approx([12, np.sin(3)])
    assert data.names == ["a²·b", "sin(b)"]
    assert prepared(data=inline([[2, 3]], [0], degree=2)).learner.data.training.inputs.tolist() == [[2, 3, 4, 6, 9]]


def test_classes_are_in_sorted_order():
    assert prepared(data=inline([[0]] * 3, [10, 9, 2], task="classification")).table.classes == [2, 9, 10]
    assert prepared(data=inline([[0]] * 3, ["b", "é", "a"])).table.classes == ["a", "b", "é"]
    assert prepared(data=inline([[0]] * 2, ["9", "10"], task="classification")).table.classes == ["10", "9"]
