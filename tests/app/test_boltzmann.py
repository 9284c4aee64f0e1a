"""Boltzmann machines through the API: their own patterns, their pictures, refusals, and the manual."""

import json
import re
from pathlib import Path

import pytest
from pytest import approx

from engine.boltzmann import limits
from engine.kinds.boltzmann import KIND
from tests.support import answer, start

MANUAL = (Path(__file__).parents[2] / "docs" / "boltzmann.md").read_text("utf-8")
OF_LAYERS = {"filters", "reconstructions", "samples"}
MACHINES = {
    "general": ({}, set(KIND.parts) - OF_LAYERS),
    "restricted": ({"rule": "pcd"}, OF_LAYERS),
    "stack": ({"pretraining": {"steps": 10}, "model": {"hidden": [8, 4]}}, OF_LAYERS),
}
REFUSED = [
    ({"data": {"x": [[0, 1], [1, 0.5]]}}, "data.x.1", "0.5 in place 2"),
    ({"data": {"x": ["0110", "01?0"]}}, "data.x.1", "'?' in place 3"),
    ({"data": {"x": ["0110", "011"]}}, "data.x.1", "expected 4 units, as in the first pattern, not 3"),
    ({"data": {"x": [["01", "10"], "0110"]}}, "data.x.1", "expected 2×2 units"),
    ({"data": {"x": [""]}}, "data.x.0", "empty"),
    ({"data": {"x": [0, 1]}}, "data.x.0", "a pattern"),
    ({"data": {"x": []}}, "data.x", "at least 1"),
    ({"data": {"x": ["1" * 1025]}}, "data.x.0", "1,024"),
    ({"data": {"x": ["011"], "width": 2}}, "data.width", "divides"),
    ({"data": {"x": ["01"], "name": "bars"}}, "data.name", "not both"),
    ({"data": {"source": "inline"}}, "data.source", "data.x"),
    ({"data": {"x": ["01", "10"], "y": ["a"]}}, "data.y", "one per pattern"),
    ({"data": {"x": ["01", "10"], "y": ["a", 1]}}, "data.y", "not a mix"),
    ({"data": {"x": ["01", "10"]}, "machine": "stack"}, "data.y", "two classes"),
    ({"data": {"name": "digits", "side": 3}}, "data.side", "'bars'"),
    ({"data": {"name": "digits"}, "machine": "general"}, "data", "at most 12 units"),
    ({"machine": "general", "model": {"hidden": [10]}}, "model.hidden", "at most 12 units"),
    ({"machine": "restricted", "model": {"hidden": [0]}}, "model.hidden", "at least one"),
    ({"machine": "restricted", "model": {"hidden": [4, 4]}}, "model.hidden", "'stack'"),
    ({"machine": "restricted", "temperature": 2}, "temperature", "'general'"),
    ({"machine": "general", "rule": "cd"}, "rule", "'sampled' or 'exact'"),
    ({"rule": "exact", "sweeps": 2}, "sweeps", "samples nothing"),
    ({"temperature": 0}, "temperature", "0.01"),
    ({"model": {"weights": [1, 2]}}, "model.weights", "expected 21"),
    ({"learning_rate": 50, "weight_decay": 0.5}, "weight_decay", "at most 1"),
    ({"fine_tuning": {"labels": 1500}}, "fine_tuning.labels", "only 1,438"),
    ({"stop": {"steps": 10**9}}, "stop.steps", "3,600"),
    ({"data": {"name": "digits"}, "model": {"hidden": [1000]}, "sweeps": 999, "batch_size": 999}, "sweeps", "limit"),
]


@pytest.mark.parametrize("machine", MACHINES)
def test_each_machine_runs_again_from_its_resolved_spec_and_has_its_pictures(client, machine):
    fields, parts = MACHINES[machine]
    run = start(client, kind="boltzmann", steps=30, **fields)
    assert (run["spec"]["machine"], run["stop_reason"], run["step"]) == (machine, "steps", 30)
    assert start(client, **run["spec"])["weights"] == run["weights"]
    assert answer(client.get(f"/runs/{run['id']}/steps/17"))["agrees"]
    request = {"run": run["id"], "steps": [17], "show": list(KIND.parts), "focus": {"boltzmann": {"layer": 3}}}
    [moment] = answer(client.post("/preview/moments", json=request))["items"]
    assert {name for name in KIND.parts if moment[name]} == parts


def test_every_way_of_writing_patterns_gives_the_same_run(client):
    ways = [
        [[1, 0, 0, 1], [0, 1, 1, 1]],
        ["1001", "0111"],
        [["#.", ".#"], [".#", "##"]],
        [[1, -1, -1, 1], [-1, 1, 1, 1]],
    ]
    first, *others = (start(client, kind="boltzmann", data={"x": x}, steps=5)["weights"] for x in ways)
    assert others == [first] * 3


def test_epochs_end_a_run(client):
    run = start(client, kind="boltzmann", data={"name": "bars", "points": 100}, batch_size=30, stop={"epochs": 3})
    assert (run["stop_reason"], run["step"], run["metrics"]["epoch"]) == ("epochs", 6, 3)


@pytest.mark.parametrize(
    "fields",
    [
        {"temperature": 0.01, "learning_rate": 100, "model": {"init_scale": 100}},
        {"rule": "pcd", "learning_rate": 100, "model": {"init_scale": 100}},
        {"machine": "restricted", "data": {"x": ["1"], "held_out": 0.9}, "model": {"hidden": [1]}},
        {"data": {"x": ["0"]}, "model": {"hidden": [0]}},
        {"data": {"x": ["01", "10"], "y": ["a", "b"]}, "pretraining": {"steps": 5}},
    ],
)
def test_extreme_settings_give_finite_numbers(client, fields):
    run = start(client, kind="boltzmann", steps=20, **fields)
    assert run["stop_reason"] == "steps"
    shown = answer(
        client.post("/preview", json={"runs": [run["id"]], "moment": {"steps": [20], "show": list(KIND.parts)}})
    )
    assert "null" not in json.dumps([shown["moment"][name] or "" for name in KIND.parts])


@pytest.mark.parametrize(("fields", "field", "cause"), REFUSED)
def test_a_refusal_names_the_field_and_the_cause(client, fields, field, cause):
    [error] = answer(client.post("/runs", json={"kind": "boltzmann", **fields}), 422)["detail"]
    assert ".".join(map(str, error["loc"])).endswith(field)
    assert cause in error["msg"]


def test_the_manuals_limits_are_the_real_ones():
    stated = [
        int(text.replace(",", "")) for text in re.findall(r"\| ([0-9][0-9,]*) \|\n", MANUAL.partition("## Limits")[2])
    ]
    assert stated == [value for name, value in vars(limits).items() if name.startswith("MAX_")]


def test_the_manuals_examples_run(client):
    table, own = (start(client, **json.loads(text)) for text in re.findall(r"```json(.*?)```", MANUAL, re.DOTALL))
    request = {"run": table["id"], "steps": [0], "show": ["distribution"]}
    [moment] = answer(client.post("/preview/moments", json=request))["items"]
    assert moment["distribution"]["exact"] == approx([0.084, 0.144, 0.305, 0.466], abs=0.0015)
    assert -2 < own["metrics"]["train_likelihood"] < -1.0986  # three patterns: log ⅓ at best
