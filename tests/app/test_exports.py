"""Frames, weights, calls, scripts and offline pages, and what they keep private."""

import base64
import csv
import io
import json
import re
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

from app.client import Client, RavineError
from app.exports import limits
from tests.app.exporting import MOONS, NASTY, RUNS, answers_in, export, imported, opened
from tests.app.test_own_data import LINEAR, ROWS, SIZES, upload
from tests.support import ROOT, answer, inline, start


def arrays_in(content):
    with np.load(io.BytesIO(content), allow_pickle=False) as arrays:
        return dict(arrays)


@pytest.mark.parametrize("name", RUNS)
def test_every_kind_exports_its_frames_and_weights(client, name):
    run = start(client, **RUNS[name])
    frames = answer(client.get(f"/runs/{run['id']}/frames"))
    rows = list(csv.DictReader(io.StringIO(export(client, run, "frames.csv").decode())))
    for column in set(frames) - {"weights"}:
        assert [float(row[column]) for row in rows] == frames[column]
    if len(run["weights"]) <= 64:
        assert [float(rows[-1][f"w{k}"]) for k in range(len(run["weights"]))] == run["weights"]
    arrays = arrays_in(export(client, run, "weights.npz", step=1))
    assert {name: array.tolist() for name, array in arrays.items()} == json.loads(
        export(client, run, "weights.json", step=1)
    )
    assert arrays["weights"].tolist() == answer(client.get(f"/runs/{run['id']}/steps/1"))["weights"]
    parts = [array.ravel() for part, array in arrays.items() if part not in ("step", "weights", "members")]
    if name not in ("perceptron", "function", "hopfield", "general"):
        assert np.concatenate(parts).tolist() == arrays["weights"].tolist()


def test_the_layers_predict_as_the_run_does(client):
    run = start(client, data={"name": "linear"}, model={"hidden": [3]}, steps=30)
    w, x = arrays_in(export(client, run, "weights.npz", step=7)), np.array([0.3, -1.2])
    by_hand = w["layer2.weight"] @ np.tanh(w["layer1.weight"] @ x + w["layer1.bias"]) + w["layer2.bias"]
    found = answer(client.post(f"/runs/{run['id']}/predict", json={"rows": [x.tolist()], "step": 7}))
    assert by_hand == approx(found["predictions"])
    assert "from 0 to 30" in str(answer(client.get(f"/runs/{run['id']}/export/weights.npz?step=31"), 422))


@pytest.mark.parametrize("name", ["frames.csv", "weights.npz", "calls", "train.py", "run.ravine", "page.html"])
def test_a_missing_run_has_no_exports(client, name):
    answer(client.get(f"/runs/{'f' * 100}/export/{name}"), 404)


def test_the_calls_run_and_keep_text_as_text(client, stranger, tmp_path):
    data = inline([[0], [1], [2]], [NASTY, "b", "b"], names=["$HOME", "\x1b[2J"])
    run = start(client, title=NASTY, data=data, steps=5)
    calls = json.loads(export(stranger, run, "calls"))
    assert (calls["curl"] + calls["python"]).isascii()
    by_curl = subprocess.run(["sh"], input=calls["curl"], cwd=tmp_path, capture_output=True, text=True, check=True)
    by_python = subprocess.run([sys.executable], input=calls["python"], cwd=ROOT, capture_output=True, text=True)
    link = by_python.stdout.split()[0]
    for again in (json.loads(by_curl.stdout), answer(client.get(f"/runs/{link.rpartition('/')[2]}"))):
        assert again["id"] != run["id"]
        assert (again["spec"], again["weights"]) == (run["spec"], run["weights"])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("name", [*RUNS, "upload"])
def test_every_kind_s_call_trains_it_again(client, stranger, name):
    run = start(client, **RUNS.get(name) or {"data": {"id": upload(client)["id"]}, "stop": {"steps": 20}})
    body = "".join(json.loads(export(stranger, run, "calls"))["curl"].splitlines()[1:-1])
    assert start(stranger, **json.loads(body))["weights"] == run["weights"]


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        (RUNS["function"] | {"data": None, "model": None}, "for dense networks"),
        ({"model": {"hidden": [3], "dropout": 0.5}}, "other masks"),
        ({"model": {"convolution": {"size": 1}}}, "dense layers only"),
        ({"ensemble": {"members": 2}}, "one network"),
        ({"optimizer": {"name": "newton"}}, "has no newton"),
        ({"optimizer": {"name": "rprop", "schedule": {"name": "cosine"}}}, "never changes"),
        ({"optimizer": {"name": "rprop"}, "loss": "hinge"}, "sign of rounding errors"),
    ],
)
def test_what_pytorch_would_do_otherwise_is_refused_with_the_reason(client, changes, reason):
    run = start(client, **{name: value for name, value in (MOONS | changes).items() if value})
    assert reason in str(answer(client.get(f"/runs/{run['id']}/export/train.py"), 422))
    assert reason in json.loads(export(client, run, "calls"))["no_script"]


def test_the_script_is_short_and_has_no_text_of_the_user_s(client):
    run = start(client, title=NASTY, **RUNS["network"])
    script = export(client, run, "train.py").decode()
    compile(script, "train.py", "exec")
    assert len(script.splitlines()) < 100
    assert "pwned" not in script


def test_a_page_keeps_a_bounded_number_of_exact_moments(client):
    run = start(client, title=NASTY, rate=0.01, steps=5000, data={"points": 10})
    body = {"runs": [run["id"]], "show": ["update"], "pictures": [], "view": {"options": {NASTY: NASTY}}}
    page = client.post("/exports/page", json=body).content
    assert b"<img src=x" not in page
    answers = answers_in(page)
    assert run["id"] not in json.dumps(answers)
    steps = [moment["step"] for moment in answers["moments"]]
    assert (steps[0], steps[-1], len(steps)) == (0, 5000, limits.MAX_MOMENTS)
    asked = {"run": run["id"], "steps": [steps[200]], "show": ["update"]}
    assert answer(client.post("/preview/moments", json=asked))["items"] == [answers["moments"][200]]
    assert "this kind of run has" in str(answer(client.post("/exports/page", json=body | {"show": ["no"]}), 422))
    assert "below 1" in str(answer(client.post("/exports/page", json=body | {"selected": 1}), 422))


def everything_in(client, run, name):
    """An export as text, with its packed parts unpacked."""
    content = export(client, run, name)
    if name == "run.ravine":
        description, arrays = opened(content)
        return json.dumps([description, {name: array.tolist() for name, array in arrays.items()}])
    if name in ("train.py", "weights.npz"):
        packed = base64.b64decode(re.findall(rb'ARRAYS = "(.*)"', content)[0]) if name == "train.py" else content
        return str({name: array.tolist() for name, array in arrays_in(packed).items()})
    return json.dumps(answers_in(content)) if name == "page.html" else content.decode()


def test_only_the_owner_s_run_file_has_the_test_rows(client, stranger):
    table = "secret,size,town,price\n" + "".join(f"hidden{k},{s},town{s},{k}\n" for k, s in enumerate(SIZES))
    data = {"id": upload(client, table)["id"], "features": ["size", "town"], "target": "price", "scale": "none"}
    run = start(client, data=data, model=LINEAR, steps=3, rate=1e-9)
    description, arrays = opened(export(client, run, "run.ravine"))
    sealed = arrays["x"][arrays["parts"] == 2, 0]
    assert (len(arrays["x"]), len(sealed)) == (ROWS, 4)
    assert run["id"] not in str(description)
    assert data["id"] not in str(description)
    shown = {}
    for name in ("frames.csv", "weights.json", "weights.npz", "calls", "train.py", "page.html"):
        shown[name] = everything_in(client, run, name) + everything_in(stranger, run, name)
    shown["run.ravine"] = everything_in(stranger, run, "run.ravine")
    for name, text in shown.items():
        assert not [word for word in (*map(str, sealed), "secret", "hidden0", "private") if word in text], name
    for name in ("train.py", "page.html", "run.ravine"):  # The search does find the rows that may be shown.
        assert sum(str(size) in shown[name] for size in SIZES) >= 32

    copy = imported(stranger, export(stranger, run, "run.ravine"))
    assert answer(stranger.post(f"/runs/{copy['id']}/fork?wait=30"), 201)["weights"] == run["weights"]
    test = answer(client.post(f"/runs/{run['id']}/unseal"))["test"]
    assert answers_in(export(stranger, run, "page.html"))["runs"][0]["test"] == test
    assert not imported(stranger, export(stranger, run, "run.ravine"))["unsealed"]
    whole = imported(client, export(client, run, "run.ravine"))
    assert answer(client.get(f"/runs/{whole['id']}/evaluation"))["test"] == test


def test_a_page_lacks_the_test_rows_of_inline_data(client):
    run = start(client, data=inline(SIZES[:, None], np.arange(ROWS), split=[0.8, 0.1, 0.1]), steps=3)
    shown = everything_in(client, run, "page.html")
    assert sum(str(size) in shown for size in SIZES) == 36


def test_the_client_writes_each_file_and_imports(server, tmp_path):
    with Client(server.url) as ravine:
        run = ravine.start(MOONS).wait(progress=False)
        assert arrays_in(run.export(tmp_path / "w.npz", step=2).read_bytes())["step"] == 2
        assert run.layers(2)["layer1.weight"].shape == (3, 2)
        page = run.export(tmp_path / "run.html", panels=["error"]).read_bytes()
        assert answers_in(page)["view"]["panels"] == {"any": ["error"]}
        assert ravine.import_run(run.export(tmp_path / "run.ravine")).metrics == run.metrics
        assert run.calls()["curl"].startswith("curl ")
        with pytest.raises(RavineError, match="ends in one of"):
            run.export(tmp_path / "run.pkl")


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"\| ([0-9,]+)( MiB)? \|$", (ROOT / "docs/exports.md").read_text("utf-8"), re.MULTILINE)
    real = [value for name, value in vars(limits).items() if name.startswith("MAX_")]
    assert [int(number.replace(",", "")) * (2**20 if unit else 1) for number, unit in stated] == real
