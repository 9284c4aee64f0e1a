"""The Hopfield net through the API, and its page in the manual."""

import json
import re
from pathlib import Path

import pytest

from engine.hopfield.pictures import PICTURES
from engine.hopfield.views import MAX_LISTED_UNITS
from engine.spec import hopfield
from tests.support import answer, start

MANUAL = (Path(__file__).parents[2] / "docs" / "hopfield.md").read_text("utf-8")


@pytest.mark.parametrize("fields", [{"shape": [3, 3], "random_patterns": 2}, {"weights": [[0, 1], [1, 0]]}])
def test_a_stored_run_has_every_picture_and_forks(client, fields):
    run = start(client, kind="hopfield", **fields)
    assert (run["stop_reason"], run["metrics"]["unstable"]) == ("converged", 0)
    assert start(client, **run["spec"])["weights"] == run["weights"]
    views = {
        name: answer(client.post("/preview/view", json={"run": run["id"], "name": name}))
        for name in ("matrix", "states", "attractors", "capacity")
    }
    number = int("".join(str(int(unit == 1)) for unit in run["weights"]), 2)
    assert views["states"]["energy"][number] == run["metrics"]["train_loss"]
    assert round(views["capacity"]["critical_load"], 3) == 0.138


def test_a_bad_pattern_is_refused_by_name(client):
    refusal = client.post("/runs", json={"kind": "hopfield", "patterns": [["#.", "#."], ["#.", "#o"]]})
    assert refusal.status_code == 422
    assert "row 2 has 'o' in place 2" in refusal.text
    listing = client.post("/preview/view", json={"run": {"kind": "hopfield"}, "name": "states"})
    assert "up to 12 units" in str(answer(listing, 422))


def test_the_manuals_example_runs_and_its_numbers_are_the_real_ones(client):
    [example] = re.findall(r"```json(.*?)```", MANUAL, re.DOTALL)
    assert start(client, **json.loads(example))["metrics"]["overlap"] == 1
    limits = [value for name, value in vars(hopfield).items() if name.startswith("MAX_")]
    assert re.findall(r"\| ([0-9,]+) \|", MANUAL) == [f"{limit:,}" for limit in (*limits, MAX_LISTED_UNITS)]
    assert all(f"`{name}`" in MANUAL for name in PICTURES)
