"""Every remedy through the API: stored, opened at any step, and under every picture."""

import re
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine import limits
from engine.kinds import kind_named
from engine.network.dense import MAX_CONVOLVED
from engine.spec import remedies
from tests.support import answer, start

SMALL = {"optimizer": {"name": "adam", "learning_rate": 0.03}, "steps": 120}
MOONS = {**SMALL, "data": {"name": "moons", "points": 40, "noise": 0.6}, "model": {"hidden": [6]}}
RUNS = {
    "stopping": {**MOONS, "stop": {"patience": 3}},
    "dropout": {**MOONS, "model": {"hidden": [20, 3], "dropout": 0.3}},
    "ring": {**SMALL, "data": {"name": "shifted"}, "model": {"convolution": {}, "dropout": 0.1}},
    "image": {**SMALL, "data": {"name": "digits"}, "model": {"convolution": {"filters": 1, "size": 6}, "hidden": [3]}},
    "ensemble": {**SMALL, "data": {"name": "iris"}, "model": {"hidden": [3]}, "ensemble": {"over": "bootstrap"}},
    "posterior": {**SMALL, "data": {"name": "engel"}, "posterior": {"samples": 10}},
}
OWN_PART = {"dropout": "masks", "ring": "filters", "image": "filters", "ensemble": "tiles", "posterior": "members"}


@pytest.mark.parametrize("name", RUNS)
def test_a_stored_run_has_every_picture(client, name):
    run = start(client, **RUNS[name])
    assert run["stop_reason"] == ("patience" if name == "stopping" else "steps")
    last = answer(client.get(f"/runs/{run['id']}/steps/{run['step']}"))
    assert (last["weights"], last["metrics"], last["warning"]) == (run["weights"], run["metrics"], None)
    assert start(client, **run["spec"])["metrics"] == run["metrics"]

    for view in ("surface?plane=pca&resolution=3", "surface?plane=random&resolution=3", "cut?along=update", "layers"):
        answer(client.get(f"/runs/{run['id']}/{view}"))
    assert answer(client.get(f"/runs/{run['id']}/curvature"))["eigenvalues"][0] > 0
    diagnosis = answer(client.get(f"/runs/{run['id']}/diagnosis"), 422 if name == "posterior" else 200)
    assert not {finding["code"] for finding in diagnosis.get("findings", [])} & {"symmetric_start", "rate_too_high"}

    for part in kind_named("network").parts:
        body = {"run": run["id"], "steps": [run["step"] - 1], "show": [part], "focus": {"gradients": True, "unit": 2}}
        [moment] = answer(client.post("/preview/moments", json=body))["items"]
        assert moment["agrees"]
        assert moment[part] or part != OWN_PART.get(name, "histogram")
        if part == "backprop":
            checked = [k for k, value in enumerate(moment[part]["numerical"]) if value is not None]
            numerical, exact = (np.array(moment[part][key])[checked].astype(float) for key in ("numerical", "gradient"))
            assert exact == approx(numerical, abs=1e-7)


def test_the_histogram_counts_the_weights_and_draws_the_penalty(client):
    spec = {"model": {"weights": [-1, 0.004, 5]}, "penalty": {"elimination": 2}, "stop": {"steps": 0}}
    body = {"run": spec, "steps": [0], "show": ["histogram"], "focus": {"reach": 3}}
    found = answer(client.post("/preview/moments", json=body))["items"][0]["histogram"]
    assert found["counts"] == np.histogram([-1, 0.004], 41, (-3, 3))[0].tolist()
    assert (found["w"][-1], found["cost"][-1], found["near_zero"]) == (3, approx(1.8), 1)


@pytest.mark.parametrize(
    ("spec", "field"),
    [
        ({"model": {"dropout": 1}}, "model.dropout"),
        ({"ensemble": {"members": 1}}, "ensemble.members"),
        ({"ensemble": {"members": 32}, "model": {"hidden": [300, 300]}}, "ensemble.members"),
        ({"data": {"inputs": 4096}, "model": {"convolution": {"filters": 64}}}, "model.convolution"),
        ({"kind": "function", "stop": {"patience": 3}}, "patience"),
    ],
)
def test_bad_settings_are_refused_by_name(client, spec, field):
    assert field in str(answer(client.post("/runs", json=spec), 422)).replace("', '", ".")


def test_the_manual_states_the_real_limits():
    text = (Path(__file__).parents[2] / "docs" / "remedies.md").read_text("utf-8")
    stated = re.findall(r"(?:[Uu]p to|From 2 to|may\sbe|may\shold)\s([\d,]+\d)\b", text.split("## The pictures")[0])
    real = [remedies.MAX_FILTERS, remedies.MAX_FILTER_SIZE, MAX_CONVOLVED, remedies.MAX_MEMBERS, limits.MAX_WEIGHTS]
    real += [limits.MAX_CELLS, remedies.MAX_LEAPS, remedies.MAX_SAMPLES, limits.MAX_WEIGHTS]
    assert stated == [f"{limit:,}" for limit in real]
