"""The perceptron through the API, and its page in the manual."""

import json
import re
from pathlib import Path

from engine.kinds.perceptron import HOPELESS_WORK, UNSURE_STEPS, USUAL_STEPS
from engine.perceptron.geometry import MAX_EXAMINED
from engine.perceptron.sets import SETS
from engine.spec.perceptron import MAX_WIRED_UNITS
from tests.support import answer, inline, start

MANUAL = (Path(__file__).parents[2] / "docs" / "perceptron.md").read_text("utf-8")


def test_a_stored_run_opens_at_any_step_and_forks(client):
    run = start(client, kind="perceptron", data=inline([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0]))
    assert (run["stop_reason"], run["metrics"]["mistakes"]) == ("cycled", 4)
    steps = [answer(client.get(f"/runs/{run['id']}/steps/{step}"))["weights"] for step in range(5)]
    assert steps == [[0, 0, 0], [0, 0, -1], [0, 1, 0], [1, 1, 1], [0, 0, 0]]
    [preview] = answer(client.post("/preview", json={"runs": [run["id"]]}))["items"]
    assert preview["about"]["contradiction"]["sums"] == [[1, 1, 2], [1, 1, 2]]
    assert start(client, **run["spec"])["step"] == run["step"]
    assert "gradient descent" in client.get(f"/runs/{run['id']}/curvature").text


def test_it_learns_an_upload_with_text_and_gaps(client):
    start(client, kind="perceptron")
    rows = [f"{size if size != 3 else ''},{'red' if size > 9 else 'blue'},{size > 9}" for size in range(20)]
    table = "\n".join(["size,colour,ripe", *rows])
    upload = answer(client.post("/datasets", files={"file": ("fruit.csv", table)}), 201)
    run = start(client, kind="perceptron", data={"source": "upload", "id": upload["id"], "target": "ripe"})
    assert (run["stop_reason"], run["metrics"]["mistakes"]) == ("converged", 0)
    moment = {"steps": [run["step"]], "show": ["boundary", "correction"]}
    assert answer(client.post("/preview", json={"runs": [run["id"]], "moment": moment}))["moment"]["boundary"]["line"]


def test_the_manuals_example_runs_and_its_numbers_are_the_real_ones(client):
    [example] = re.findall(r"```json(.*?)```", MANUAL, re.DOTALL)
    assert start(client, **json.loads(example))["weights"] == [3, 2, -4]
    for limit in (USUAL_STEPS, UNSURE_STEPS, HOPELESS_WORK, MAX_EXAMINED, MAX_WIRED_UNITS):
        assert f" {limit:,}" in MANUAL
    for name, data_set in SETS.items():
        [row] = re.findall(rf"^\| `{name}` .*", MANUAL, re.MULTILINE)
        assert {knob: float(value) for knob, value in re.findall(r"`(\w+)` \(([0-9.]+)\)", row)} == data_set.knobs
