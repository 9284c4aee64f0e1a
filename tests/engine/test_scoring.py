"""Baselines, scores and predictions, against closed forms and against working them out by hand."""

import numpy as np
import pytest
from pytest import approx

from engine.errors import InputError
from engine.scoring.new_rows import columns_of_rows
from engine.views.scoring import evaluation, predictions
from tests.support import inline, on_sheet, sheet_of, train, trained

RANDOM = np.random.default_rng(1)
AREA, CITY = RANDOM.uniform(30, 200, 80), RANDOM.choice(["Bern", "Oslo"], 80)
HOUSES = sheet_of(area=AREA, city=CITY, price=3000 * AREA + 50_000 * (CITY == "Oslo") + 20_000)


def predicted(recording, rows, step=None):
    return predictions(recording, step, columns_of_rows(recording.network.data.source, rows), "rows")


@pytest.fixture(scope="module")
def houses():
    return train(on_sheet(HOUSES, model={"hidden": []}))


def test_coefficients_and_predictions_are_in_the_data_s_own_units(houses):
    found = evaluation(houses, None, False)["coefficients"]
    assert found["names"] == ["area", "city = Oslo", "intercept"]
    assert found["values"] == approx([3000, 50_000, 20_000])
    rows = [[100, " oslo"], {"city": "Bern", "AREA": 50, "extra": 1}]
    assert predicted(houses, rows)["predictions"] == approx([370_000, 170_000])
    assert predicted(houses, rows, step=0)["predictions"] != approx([370_000, 170_000], rel=0.01)


def test_gaps_and_unknown_categories_are_filled_and_named(houses):
    rows = houses.network.data.training_rows
    found = predicted(houses, [[None, "Bern"], [100, "Lima"]])
    assert found["predictions"] == approx(
        [3000 * AREA[rows].mean() + 20_000, 320_000 + 50_000 * np.mean(CITY[rows] == "Oslo")]
    )
    assert {name: rows.tolist() for name, rows in found["filled"].items()} == {"area": [0], "city": [1]}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([[1, "Bern"], [1]], "rows.1: expected 2 values, for 'area', 'city'"),
        ([{"area": 1}], "rows.0: expected the column 'city'"),
        ([[1, "Bern"], ["big", "Bern"]], "rows.1: expected a number or null for 'area'"),
        ([[1e60, "Bern"]], "beyond 1e50"),
    ],
)
def test_bad_rows_are_refused(houses, rows, message):
    with pytest.raises(InputError, match=message):
        predicted(houses, rows)


def test_a_gap_is_refused_where_training_had_none_to_fill():
    with pytest.raises(InputError, match="row 2 has no value for 'x₂'"):
        predicted(trained(steps=1), [{"x1": 0, "x2": 0}, [1, None]])


def test_the_regression_baselines_are_the_mean_and_least_squares():
    x, y = RANDOM.normal(size=(50, 3)), RANDOM.normal(size=50)
    recording = trained(data=inline(x, y, split=[0.6, 0.2, 0.2], degree=2), steps=5)
    found, parts = evaluation(recording, None, True), recording.experiment.parts
    ones = np.column_stack([x, np.ones(50)])
    line = ones @ np.linalg.lstsq(ones[parts == 0], y[parts == 0])[0]
    for part, name in enumerate(["train", "validation", "test"]):
        for baseline, guess in {"linear": line, "constant": y[parts == 0].mean()}.items():
            assert found[name][baseline]["rmse"] == approx(np.sqrt(np.mean((guess - y)[parts == part] ** 2)))
    assert found["validation"]["model"]["squared"] == approx(recording.log.metrics["validation_loss"][-1])
    assert evaluation(recording, None, False)["test"] is None


def test_the_linear_baseline_for_classes_is_where_descent_arrives():
    recording = trained(data={"name": "iris"}, penalty={"l2": 1 / 120}, rate=0.5, steps=5000)
    found = evaluation(recording, None, False)["train"]
    assert found["linear"] == approx(found["model"], rel=1e-3)
    assert found["constant"] == approx({"accuracy": 1 / 3, "cross_entropy": np.log(3)})


@pytest.mark.parametrize("more", [{}, {"threshold": 0.8}, {"loss": "hinge"}, {"model": {"output": "tanh"}}])
def test_the_confusion_matrix_and_worst_rows_agree_with_the_run(more):
    recording = trained(**{"data": {"name": "moons", "noise": 0.4}, "steps": 200} | more)
    found, data = evaluation(recording, 100, False), recording.network.data
    counts, worst = found["validation"]["confusion"], found["validation"]["worst"]
    assert counts.sum(axis=1).tolist() == np.bincount(data.table.y[data.validation_rows, 0].astype(int)).tolist()
    assert np.trace(counts) / counts.sum() == approx(recording.open([100])[0].metrics["validation_accuracy"])
    beliefs = predicted(recording, data.table.x[data.validation_rows].tolist(), 100)["probabilities"]
    truth = beliefs[np.arange(len(beliefs)), data.table.y[data.validation_rows, 0].astype(int)]
    assert (worst["row"] - 1).tolist() == data.validation_rows[np.argsort(truth)[:10]].tolist()
    assert found["best_step"] == recording.log.steps[np.argmin(recording.log.metrics["validation_loss"])]
