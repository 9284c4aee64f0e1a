"""From an upload's columns to a model's inputs."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from engine.data.roles import likely_target, likely_task, reason_to_leave_out
from engine.data.table import TEST, TRAINING
from engine.diagnosis.findings import diagnose
from engine.errors import InputError
from engine.experiment import prepare
from engine.spec.run import parse_spec, with_changes
from engine.supplies import Loan
from engine.views.scoring import evaluation, predictions
from tests.support import last_metrics, on_sheet, sheet_of, train, trained

RANDOM = np.random.default_rng(0)
N = 60
AGE = [None if k % 7 == 0 else float(age) for k, age in enumerate(RANDOM.integers(18, 80, N))]
PORT = [None if k == 5 else str(port) for k, port in enumerate(RANDOM.choice(["C", "Q", "S"], N))]
PEOPLE = sheet_of(
    PersonId=RANDOM.permutation(N) + 1000,
    Name=[f"person {k}" for k in range(N)],
    Sex=["female", "male"] * (N // 2),
    Age=AGE,
    Port=PORT,
    Year=[1912] * N,
    Outcome=RANDOM.integers(0, 2, N),
    Fare=RANDOM.random(N),
)


def test_the_defaults_pick_target_task_and_features():
    data = on_sheet(PEOPLE).spec.data
    assert (data.target, data.task, data.features) == ("Outcome", "classification", ["Sex", "Age", "Port", "Fare"])
    assert (data.split, data.scale, data.missing, data.scale_target) == ([0.8, 0.1, 0.1], "standardize", "mean", "none")
    assert on_sheet(PEOPLE, {"target": "Fare"}).spec.data.scale_target == "standardize"
    reasons = {column.name: reason_to_leave_out(column, PEOPLE) for column in PEOPLE.columns}
    assert {name: why for name, why in reasons.items() if why} == {
        "PersonId": "an id",
        "Name": "free text",
        "Year": "constant",
    }


@pytest.mark.parametrize(
    ("values", "task"),
    [
        (["a", "b", "a", "c"], "classification"),
        ([-1, 1] * 5, "classification"),
        ([0, 1, 2] * 5, "classification"),
        ([3, 4, 5, 6, 7] * 5, "regression"),
        ([1, 2, 3, 4], "regression"),
        ([0.5, 1.5, 2.5] * 5, "regression"),
    ],
)
def test_the_task_is_inferred(values, task):
    assert likely_task(sheet_of(t=values).columns[0]) == task


def test_a_column_that_counts_is_an_id_unless_it_is_the_only_feature():
    pair = sheet_of(x=range(12), t=RANDOM.random(12))
    assert on_sheet(pair).spec.data.features == ["x"]
    assert on_sheet(sheet_of(x=range(12), z=RANDOM.random(12), t=RANDOM.random(12))).spec.data.features == ["z"]
    assert likely_target(sheet_of(a=RANDOM.random(12), b=RANDOM.random(12), note=list("abcdefghijkl"))).name == "b"


def test_text_becomes_one_hot_and_gaps_get_the_training_mean():
    data = on_sheet(PEOPLE).learner.data
    assert data.names == ["Sex = male", "Age", "Port = C", "Port = Q", "Port = S", "Fare"]
    known = [AGE[row] for row in data.training_rows if AGE[row] is not None]
    assert data.table.x[::7, 1] == approx(np.mean(known))
    ports = [PORT[row] for row in data.training_rows if PORT[row]]
    assert data.table.x[5, 2:5] == approx([ports.count(port) / len(ports) for port in "CQS"])
    assert data.table.x[6, 2:5].tolist() == [PORT[6] == port for port in "CQS"]


@given(st.integers(0, 100))
def test_nothing_is_fitted_on_rows_that_are_held_out(seed):
    settings = {"target": "t", "seed": seed}
    x, kind, t = RANDOM.random(30), RANDOM.choice(["a", "b", "c"], 30).astype(object), RANDOM.random(30)
    x[::5] = np.nan
    first = on_sheet(sheet_of(x=x, kind=kind, t=t), settings, rate=0.1)
    held = first.parts != TRAINING
    x[held], kind[held], t[held] = 1e6, "new", -1e6
    second = on_sheet(sheet_of(x=x, kind=kind, t=t), settings, rate=0.1)
    assert np.array_equal(first.learner.data.training.inputs, second.learner.data.training.inputs)
    assert np.array_equal(first.learner.data.training.targets, second.learner.data.training.targets)


def test_rows_that_are_left_out_are_counted_and_keep_their_numbers():
    table = on_sheet(PEOPLE, {"target": "Age", "missing": "drop"}).table
    assert table.notes["left_out"] == {"without_target": 9, "without_feature": 1}
    assert table.lines.tolist() == [k + 1 for k in range(N) if k % 7 and k != 5]


def test_the_split_is_stratified_and_does_not_follow_the_seed():
    sheet = sheet_of(x=RANDOM.random(200), t=["rare"] * 20 + ["common"] * 180)
    parts = on_sheet(sheet).parts
    assert np.bincount(parts[:20]).tolist() == [16, 2, 2]
    assert np.array_equal(parts, on_sheet(sheet, seed=7).parts)


def test_a_loan_trains_as_the_original_does_and_has_no_test_rows():
    original = on_sheet(PEOPLE, model={"hidden": [3]}, steps=50)
    fork = prepare(original.spec, original.supplies)
    assert TEST in original.parts
    assert fork.table.lines.tolist() == original.table.lines[original.parts != TEST].tolist()
    assert np.array_equal(train(fork).state.frame_weights, train(original).state.frame_weights)
    resplit = prepare(
        with_changes(original.spec, {"data.split": [1, 0, 0], "data.features": ["Age"]}), original.supplies
    )
    assert resplit.table.lines.tolist() == fork.table.lines.tolist()


@pytest.mark.parametrize("changes", [{"data.features": ["Name"]}, {"data.features": [0]}, {"data.target": "Fare"}])
def test_a_loan_offers_no_other_column(changes):
    original = on_sheet(PEOPLE)
    with pytest.raises(InputError, match="the run's copy has only"):
        prepare(with_changes(original.spec, changes), original.supplies)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        ({"target": "outcome"}, "data.target: there is no column 'outcome': expected 'PersonId', 'Name'"),
        ({"target": 8}, "data.target: there is no column 8"),
        ({"features": ["Age", "Outcome"], "target": 6}, "'Outcome' is the target"),
        ({"features": ["Age", 3]}, "named twice"),
        ({"target": "Sex", "task": "regression"}, "holds text"),
        ({"target": "Year", "task": "classification"}, "only one value"),
    ],
)
def test_a_bad_choice_of_columns_is_refused(data, message):
    with pytest.raises(InputError, match=message):
        on_sheet(PEOPLE, data)


def test_without_a_server_an_upload_is_refused():
    with pytest.raises(InputError, match="needs one"):
        prepare(parse_spec({"data": {"id": "somewhere"}}))


def test_the_defaults_alone_learn_what_no_line_can_and_stop_at_the_best():
    x = RANDOM.normal(size=(400, 2))
    experiment = on_sheet(
        sheet_of(a=1e6 * x[:, 0], b=x[:, 1], t=500 + 30 * x[:, 0] * x[:, 1] + RANDOM.normal(size=400))
    )
    recording = train(experiment)
    found = evaluation(recording, None, True)["test"]
    assert found["model"]["rmse"] < 0.25 * found["linear"]["rmse"]
    assert last_metrics(recording)["validation_loss"] <= 1.05 * recording.log.metrics["validation_loss"].min()
    assert (experiment.spec.model.hidden, experiment.spec.optimizer.name) == ([32], "adam")


@pytest.mark.parametrize("seed", range(4))
def test_on_a_small_table_the_default_network_is_not_too_sure_of_its_classes(seed):
    """The classes follow a logistic model, which gives the lowest possible cross-entropy."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(2060, 3))
    p = 1 / (1 + np.exp(-3 * x[:, 0]))
    t, lowest = (random.random(len(x)) < p).astype(int), -np.mean(p * np.log(p) + (1 - p) * np.log(1 - p))
    sheet = sheet_of(a=x[:60, 0], b=x[:60, 1], c=x[:60, 2], label=t[:60])
    new_rows = sheet_of(a=x[60:, 0], b=x[60:, 1], c=x[60:, 2]).columns

    def cross_entropy(**fields):
        beliefs = predictions(train(on_sheet(sheet, **fields)), None, new_rows, "rows")["probabilities"]
        return -np.log(np.fmax(beliefs[np.arange(2000), t[60:]], 1e-15)).mean()

    assert cross_entropy() < 2.5 * lowest < cross_entropy(penalty={"l2": 0}, optimizer={"name": "adam"})


@pytest.mark.parametrize(
    ("fields", "l2"),
    [
        ({}, approx(0.3 / 48, rel=0.01)),
        ({"data": {"split": [0.5, 0.5, 0]}, "optimizer": {"name": "momentum"}}, 0.01),
        ({"penalty": {}}, 0),
        ({"model": {"hidden": [4]}}, 0),
        ({"model": {"hidden": []}, "penalty": {"l2": None}}, 0),
    ],
)
def test_the_default_decay_follows_the_training_rows_and_spares_a_linear_model(fields, l2):
    assert on_sheet(PEOPLE, **fields).spec.penalty.l2 == l2


@pytest.mark.parametrize("rows", [60, 105, 900])
@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"model": {"hidden": []}},
        {"ensemble": {}},
        {"posterior": {}, "penalty": {"l2": None}},
        {"kind": "perceptron"},
    ],
    ids=str,
)
def test_the_defaults_are_the_same_for_a_reader_who_lacks_the_test_rows(rows, fields):
    random = np.random.default_rng(rows)
    port, label = random.choice(list("CQS"), rows).tolist(), random.integers(0, 2, rows)
    sheet = sheet_of(a=random.normal(size=rows), port=port, label=label)
    spec = parse_spec({"data": {"id": "sheet"}, **fields})
    owners = prepare(spec, {"sheet": sheet})
    loan = Loan(owners.spec, owners.table, owners.parts).without_test_rows()
    assert prepare(spec, {"sheet": loan}).spec == owners.spec


@pytest.mark.parametrize("fields", [{"penalty": {"l1": 0.01}}, {"batch_size": "full"}, {"data": {"split": [1, 0, 0]}}])
def test_the_defaults_give_way_to_what_is_asked_for(fields):
    assert train(on_sheet(PEOPLE, **fields)).state.stop_reason in ("steps", "patience")


def test_a_run_that_stopped_early_is_too_simple_only_if_a_larger_one_does_better_on_held_out_rows():
    x, noise = np.random.default_rng(3).normal(size=(2, 1000, 11))
    t, rows = x[:, 0] + 0.5 * x[:, 1] * x[:, 2] + 0.8 * noise[:, 0], np.r_[0:1000, 0:300]  # Real tables repeat rows.
    noisy = train(on_sheet(sheet_of(**{f"x{k}": column[rows] for k, column in enumerate(x.T)}, t=t[rows])))
    assert (noisy.state.stop_reason, diagnose(noisy)) == ("patience", [])
    narrow = trained(data={"name": "circle"}, model={"hidden": [1]}, stop={"patience": 50})
    assert [finding.code for finding in diagnose(narrow)] == ["underfitting"]
