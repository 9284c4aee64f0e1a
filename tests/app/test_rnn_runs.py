"""Recurrent runs through the API."""

import json
import re
from pathlib import Path

import pytest
from pytest import approx

from engine.recurrent.limits import MAX_TEXT
from tests.support import answer, start

PARTS = ["unrolled", "lags", "matrix", "sample"]


def moment(client, run, step, **focus):
    body = {"run": run, "steps": [step], "show": PARTS, "focus": {"rnn": focus}}
    return answer(client.post("/preview/moments", json=body))["items"][0]


def test_the_manuals_example_learns_its_text_and_a_fork_repeats_it(client):
    page = (Path(__file__).parents[2] / "docs" / "rnn.md").read_text("utf-8")
    spec, request = map(json.loads, re.findall(r"```json(.*?)```", page, re.DOTALL))
    run = start(client, **spec)
    [found] = answer(client.post("/preview/moments", json={**request, "run": run["id"]}))["items"]
    assert found["sample"]["text"] == " not to be. to be or"
    assert found["agrees"]
    assert start(client, **answer(client.get(f"/runs/{run['id']}"))["spec"])["weights"] == run["weights"]
    assert moment(client, run["id"], 7, prompt="to €")["sample"]["unknown"] == ["€"]


def test_the_geometry_of_a_truncated_run_is_that_of_its_whole_loss(client):
    run = start(client, kind="rnn", data={"task": "addition"}, model={"units": 3}, truncation=2, steps=20)
    cut = answer(client.post("/preview/cut", json={"run": run["id"], "t_min": -1e-3, "t_max": 1e-3, "resolution": 3}))
    below, here, above = cut["z"]
    assert here == approx(run["metrics"]["train_loss"])
    assert cut["slope"] == approx((above - below) / 2e-3, rel=1e-5)
    assert cut["curvature"] == approx((above - 2 * here + below) / 1e-6, rel=1e-3)
    assert len(answer(client.get(f"/runs/{run['id']}/curvature"))["eigenvalues"]) == 32
    for plane in ("weights", "pca", "random", "hessian"):
        assert answer(client.get(f"/runs/{run['id']}/surface", params={"plane": plane, "resolution": 3}))["z"]


@pytest.mark.parametrize(
    "fields",
    [
        {"data": {"text": "ab" * 10, "length": 1}, "model": {"units": 1}, "batch_size": 1},
        {"data": {"task": "memory", "delay": 250, "sequences": 10}, "model": {"gain": 100}, "batch_size": "full"},
        {"data": {"task": "memory", "delay": 1, "held_out": 1e-9}, "model": {"cell": "lstm", "gain": 0, "units": 70}},
        {"data": {"text": "abc" * 10}, "optimizer": {"name": "sgd", "learning_rate": 1e50, "clip": 0}},
        {"data": {"text": "abc" * 10}, "optimizer": {"name": "sgd", "learning_rate": 1e6, "clip": 0}},
    ],
)
def test_every_picture_of_an_odd_run_comes(client, fields):
    run = start(client, kind="rnn", steps=3, **fields)
    assert run["stop_reason"] in ("steps", "diverged")
    found = moment(client, run["id"], run["step"], sequence=10**6, matrix="input")
    assert len(found["lags"]["norms"]) == len(found["unrolled"]["inputs"])
    assert answer(client.post("/preview/view", json={"run": run["id"], "name": "lags"}))["step"][0] == 0


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a" * (MAX_TEXT + 1), "500000"), ("ab\ud800" * 9, "unicode"), (7, "string")],
    ids=["long", "broken", "number"],
)
def test_a_bad_text_is_refused(client, text, cause):
    body = json.dumps({"kind": "rnn", "data": {"text": text}})
    refusal = client.post("/runs", content=body, headers={"Content-Type": "application/json"})
    assert refusal.status_code == 422
    assert cause in refusal.text
