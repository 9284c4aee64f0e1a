"""The diagnosis names the cause, states true numbers, and offers only fixes that help."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.diagnosis import rates, verdicts
from benchmarks.recipes import RECIPES
from engine.diagnosis import trials
from engine.diagnosis.findings import diagnose
from engine.diagnosis.suspicion import number
from engine.errors import InputError
from engine.experiment import prepare
from engine.optimizers.catalog import OPTIMIZERS
from engine.recording import record
from engine.spec.run import parse_spec
from tests.support import inline, last_metrics, prepared, train, trained

CIRCLE = {"data": {"name": "circle"}, "model": {"hidden": [6, 4]}}
RAVINE = {"kind": "function", "expression": "x^2 + 25*y^2 - 7", "start": [-4, 1]}  # λmax = 50


def found(**fields):
    return {finding.code: finding for finding in diagnose(trained(**fields))}


def rerun(finding):
    return train(prepare(parse_spec(json.loads(finding.fix.model_dump_json()))))


@pytest.fixture(scope="module")
def family():
    return verdicts(range(1000, 1005))


def test_the_cause_is_right_and_alarms_are_rare(family):
    assert len(family) >= 200
    right, false_alarms = rates(family)
    assert right >= 0.9
    assert false_alarms <= 0.05
    assert {each.label for each in family if each.right} == set(RECIPES)
    assert len(RECIPES) == 11


def test_a_fix_ends_as_promised_when_trained_in_full(family):
    fixed = [finding for each in family[: len(family) // 5] for finding in each.findings if finding.fix]
    assert len(fixed) > 25
    for finding in fixed:
        again = rerun(finding)
        assert again.state.stop_reason == "steps"
        if "its first" not in finding.fix_result and "squared error" not in finding.fix_result:
            last = last_metrics(again)
            value = last["train_loss"] + (last["penalty"] if "plus penalty" in finding.fix_result else 0)
            value = last["validation_loss"] if "validation" in finding.fix_result else value
            assert f"reaches {number(value)}," in finding.fix_result


@pytest.mark.parametrize(
    ("name", "limit", "text"),
    [
        ("sgd", 2 / 50, "2/λmax = 0.04"),
        ("momentum", 3.8 / 50, "(2 + 2β)/λmax = 0.076"),
        ("nesterov", 3.8 / 2.8 / 50, "(2 + 2β)/((1 + 2β) λmax) = 0.0271"),
    ],
)
def test_each_method_is_held_to_its_own_exact_limit(name, limit, text):
    above = found(**RAVINE, optimizer={"name": name, "learning_rate": 1.01 * limit})["rate_too_high"]
    assert above.exact
    assert f"above {text}, an exact limit" in above.message
    assert last_metrics(rerun(above))["train_loss"] == pytest.approx(-7, abs=1e-4)
    assert found(**RAVINE, optimizer={"name": name, "learning_rate": 0.9 * limit}) == {}


@pytest.mark.parametrize("name", sorted(set(OPTIMIZERS) - {"sgd", "momentum", "nesterov"}))
def test_no_limit_is_claimed_for_a_method_that_has_none(name):
    for rate in (1e-9, 1e3):
        findings = found(**RAVINE, optimizer={"name": name, "learning_rate": rate})
        assert not any("/λmax" in finding.message for finding in findings.values())


def test_a_limit_is_an_estimate_on_a_network_and_with_small_batches():
    for fields in (CIRCLE, {"batch_size": 2}):
        finding = found(**fields, rate=50)["rate_too_high"]
        assert not finding.exact
        assert "an estimate" in finding.message


def test_the_ravine_of_two_examples_has_its_closed_form():
    """Hinton's lecture 6b: the inputs (0.1, 10) and (0.1, −10) give the curvatures 0.01 and 100."""
    data = inline([[0.1, 10], [0.1, -10]], [2, 2])
    [finding] = found(data=data, model={"bias": False}, rate=0.01).values()
    assert (finding.code, finding.exact) == ("ill_conditioned", True)
    assert "λmax/λmin = 10,000" in finding.message
    assert rerun(finding).weights_at(2000) == pytest.approx([20, 0], abs=1e-3)


def test_causes_that_hide_each_other_are_all_found():
    findings = found(**CIRCLE | {"model": {"hidden": [6, 4], "init": "zeros"}}, penalty={"l2": 1}, rate=1e-5)
    assert set(findings) == {"symmetric_start", "penalty_too_high", "rate_too_low"}
    assert all(last_metrics(rerun(finding))["train_accuracy"] > 0.95 for finding in findings.values())


def test_a_fix_drops_the_edit_that_did_the_harm_and_keeps_the_others():
    edits = [{"step": 50, "set": {"optimizer.learning_rate": 9, "penalty.l2": 0.001}}]
    finding = found(rate=0.1, edits=edits)["rate_too_high"]
    assert finding.message.startswith("The rate 9 is above")
    assert [edit.set for edit in finding.fix.edits] == [{"penalty.l2": 0.001}]


def test_another_loss_is_judged_by_the_original_one():
    model = {"weights": [-10, -10, 0]}
    finding = found(data={"name": "gaussians"}, loss="squared", model=model, rate=0.5, steps=300)["saturated"]
    weights = rerun(finding).weights_at(300).tolist()
    squared = trained(data={"name": "gaussians"}, loss="squared", model={"weights": weights}, steps=0)
    assert f"squared error reaches {number(last_metrics(squared)['train_loss'])}," in finding.fix_result


@pytest.mark.parametrize(
    "fields",
    [
        {},
        CIRCLE | {"rate": 0.1, "steps": 30},  # only just begun
        {"data": {"noise": 3, "points": 40}},  # a larger model would only learn the noise
        {"kind": "function", "expression": "x^2 - y^2", "rate": 0.1},  # no bottom
        {"kind": "function", "expression": "sqrt(x)", "rate": 0.1},  # the way down leads off the edge
    ],
)
def test_what_is_nobodys_fault_gets_no_alarm(fields):
    assert found(**fields) == {}


def test_without_a_trial_there_is_no_fix(monkeypatch):
    monkeypatch.setattr(trials, "LARGEST_BUDGET", 0)
    assert found(rate=3)["rate_too_high"].fix is None
    assert found(rate=1e-6) == {}


EXTREMES = st.sampled_from([0, 1e-300, 1e-6, 0.1, 3, 1e6, 1e50])
NETWORKS = st.fixed_dictionaries(
    {
        "data": st.sampled_from(
            [
                {"name": "xor", "points": 12},
                {"name": "iris", "scale": "none"},
                {"name": "wave", "degree": 9, "points": 9},
                {"points": 1},
                inline([[0], [0]], [0, 0]),
                inline([[1e50, 1], [-1e49, 1]], [1e50, 0]),
            ]
        ),
        "model": st.fixed_dictionaries(
            {
                "hidden": st.sampled_from([[], [1], [3, 2]]),
                "activation": st.sampled_from(["tanh", "sigmoid", "relu", "sign", "linear"]),
                "init": st.sampled_from(["xavier", "zeros"]),
                "init_scale": st.sampled_from([1e-9, 1, 1e6]),
                "bias": st.booleans(),
            }
        ),
        "penalty": st.sampled_from([{}, {"l2": 1e6}, {"elimination": 1}]),
        "batch_size": st.sampled_from([1, "full"]),
    }
)
SURFACES = st.fixed_dictionaries(
    {
        "kind": st.just("function"),
        "expression": st.sampled_from(["3", "x", "abs(x)", "log(x)", "1/x", "exp(x^2)", "x*y", "(x-y)^2", "tan(x)"]),
        "start": st.sampled_from([[0, 0], [2, -1], [1e-300, 1e50]]),
        "noise": st.sampled_from([0, 1e6]),
    }
)
OPTIMIZING = st.fixed_dictionaries(
    {
        "name": st.sampled_from(["sgd"] * 8 + list(OPTIMIZERS)),
        "learning_rate": EXTREMES,
        "clip": st.sampled_from([0, 0, 1e-9]),
        "schedule": st.sampled_from([{}, {}, {"name": "step", "factor": 0}, {"warmup": 1000}]),
    }
)
STOPS = st.sampled_from([{"steps": 0}, {"steps": 1}, {"steps": 40}, {"epochs": 12}, {"steps": 40, "min_gradient": 0.1}])


@settings(max_examples=250)
@given(NETWORKS | SURFACES, OPTIMIZING, STOPS)
def test_any_run_gets_the_same_readable_answer_twice(fields, optimizer, stop):
    try:
        recording = record(prepared(**fields, optimizer=optimizer, stop=stop), 1e8)
    except InputError:
        return
    findings = diagnose(recording)
    assert findings == diagnose(recording)
    for finding in findings:
        words = (
            f"{finding.message} {finding.fix_title} {finding.fix_result}".replace(",", " ").replace(".", " ").split()
        )
        assert not {"nan", "inf", "-inf", "nan%"} & set(words)
        assert not finding.fix or rerun(finding).state.stop_reason not in ("diverged", "undefined")
