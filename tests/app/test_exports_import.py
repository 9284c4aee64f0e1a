"""Run files: they come back whole, and a bad one is refused before it reaches a kernel."""

import io
import json
from http.client import HTTPConnection
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

from app.exports import limits, run_file
from engine.errors import InputError
from tests.app.exporting import NASTY, RUNS, closed, export, imported, opened, refusal, zipped
from tests.app.test_own_data import LINEAR, upload
from tests.support import SECONDS_LONG, answer, eventually, start

STORED = Path(__file__).with_name("stored") / "format_1.ravine"
TAGGED = "Anna B-PER\nsleeps O\n\nin O\nOslo B-LOC\n\nAnna B-PER\nin O\nOslo B-LOC\n\n" * 4
VECTORS = "anna 1 0\nin 0 1\noslo 1 1\n"


def spec_named(client, name):
    if name == "table":
        return {"data": {"id": upload(client)["id"]}, "stop": {"steps": 20, "patience": 2, "min_change": 1e-9}}
    if name == "two classes":
        return {"kind": "perceptron", "data": {"id": upload(client)["id"], "target": "=kind"}}
    if name in ("text", "vectors"):
        data = {"vectors": upload(client, VECTORS, format="glove")["id"]}
        data |= {"id": upload(client, TAGGED, format="conll")["id"]} if name == "text" else {}
        return {"kind": "window", "data": data, "stop": {"steps": 5}}
    return {"optimizer": {"learning_rate": 1e6}} if name == "diverged" else RUNS[name]


@pytest.fixture(scope="module")
def file_of(server):
    files = {}

    def file(name):
        if name not in files:
            with server.client() as client:
                files[name] = export(client, start(client, **spec_named(client, name)), "run.ravine")
        return files[name]

    return file


@pytest.mark.parametrize("name", [*RUNS, "table", "two classes", "text", "vectors", "diverged"])
def test_a_run_comes_back_whole(client, stranger, name):
    run = start(client, **spec_named(client, name))
    client.patch(f"/runs/{run['id']}", json={"title": NASTY})
    content = export(client, run, "run.ravine")
    copy = imported(stranger, content)
    assert (copy["title"], copy["owned"], copy["saved"]) == (NASTY, True, True)
    for field in ("status", "stop_reason", "step", "planned_steps", "metrics", "weights"):
        assert copy[field] == run[field]
    for path in ("/frames?weights=true", "/steps/1"):
        assert answer(stranger.get(f"/runs/{copy['id']}{path}")) == answer(client.get(f"/runs/{run['id']}{path}"))
    assert answer(stranger.post(f"/runs/{copy['id']}/fork?wait=30"), 201)["weights"] == run["weights"]
    assert opened(export(stranger, copy, "run.ravine"))[0] == opened(content)[0]


def test_an_unfinished_run_resumes_to_the_same_end(client, stranger):
    run = start(client, wait=0, **SECONDS_LONG | {"steps": 150_000})
    eventually(lambda: answer(client.get(f"/runs/{run['id']}"))["step"])
    assert answer(client.post(f"/runs/{run['id']}/pause"))["status"] == "paused"
    copy = imported(stranger, export(client, run, "run.ravine"))
    assert copy["status"] == "paused"
    ends = []
    for who, each in ((client, run), (stranger, copy)):
        who.post(f"/runs/{each['id']}/resume")
        ends.append(answer(who.get(f"/runs/{each['id']}?wait=60"))["weights"])
        ends.append(answer(who.get(f"/runs/{each['id']}/frames")))
    assert ends[:2] == ends[2:]
    assert ends[1]["step"][-1] == 150_000


def test_a_file_of_the_released_format_opens_and_goes_on(client):
    """The cashier's one meal, from an upload, at the rate 1/35. After one of two updates it asks 30 too much."""
    run = imported(client, STORED.read_bytes())
    assert (run["status"], run["step"], run["weights"]) == ("paused", 1, approx([70, 100, 80]))
    client.post(f"/runs/{run['id']}/resume")
    assert answer(client.get(f"/runs/{run['id']}?wait=30"))["weights"] == approx(
        np.array([70, 100, 80]) - 30 / 35 * np.array([2, 5, 3])
    )


def test_the_ids_in_a_file_reach_nothing_here(client, stranger):
    private = start(client, data={"id": upload(client)["id"]}, model=LINEAR, steps=2)
    description, arrays = opened(export(stranger, private, "run.ravine"))
    ids = {"id": private["spec"]["data"]["id"], "run": private["id"]}
    description["spec"]["data"] |= ids
    for who in (stranger, client):
        copy = imported(who, closed(description, arrays))
        assert not set(ids.values()) & set(map(str, copy["spec"]["data"].values()))
        fork = who.post(f"/runs/{copy['id']}/fork", json={"set": {"data.features": ["secret"]}})
        assert "the run's copy has only" in str(answer(fork, 422))
        assert "no test rows" in who.post(f"/runs/{copy['id']}/unseal").text
    assert answer(client.delete(f"/datasets/{ids['id']}"))["saved_runs"] == 1


def test_a_bad_file_gets_its_cause(client, file_of):
    content = file_of("network")
    description, arrays = opened(content)
    flipped = bytearray(content)
    flipped[len(content) // 2] ^= 1
    causes = [
        (b"", "not a run file"),
        (b"a,b\n1,2\n", "not a run file"),
        (zipped({"sheet.xml": ""}), "not a run file"),
        (zipped({"run.json": "[]"}), "not a run file"),
        (content[:-30], "truncated"),
        (bytes(flipped), "damaged"),
        (zipped({"run.json": "{"}), "damaged"),
        (zipped({"run.json": json.dumps(description)}), "arrays.safetensors is missing"),
        (zipped({"run.json": json.dumps(description), "arrays.safetensors": "x" * 20}), "arrays cannot be read"),
        (zipped({"run.json": bytes(limits.MAX_DESCRIPTION_BYTES + 1)}), "too large"),
        (zipped({"run.json": b"[]," * (limits.MAX_DESCRIPTION_VALUES // 2) + b"["}), "limit is 10,000,000"),
        (zipped(dict.fromkeys(map(str, range(10_001)), "")), "more than 10,000 files"),
        (closed(description | {"version": 2, "spec": 0}, arrays), "newer Ravine: its format is 2"),
        (closed(description | {"spec": {"novelty": 1}}, arrays), "newer Ravine: spec.novelty"),
        (closed(description | {"stop_reason": "<b>"}, arrays), "inconsistent: stop_reason"),
        (closed(description | {"stop_reason": None}, arrays), "checkpoint_step"),
        (closed(description | {"labels": None}, arrays), "expected a table"),
        (closed(description | {"spec": description["spec"] | {"model": {"hidden": [90]}}}, arrays), "start"),
    ]
    for bad, cause in causes:
        assert cause in refusal(client, bad)
    assert "Authorization" not in client.headers


def test_an_oversized_file_is_refused_before_it_is_read(server):
    connection = HTTPConnection(server.url.removeprefix("http://"))
    connection.request("POST", "/api/v1/runs/import", headers={"Content-Length": limits.MAX_FILE_BYTES + 1})
    response = connection.getresponse()
    assert (response.status, b"at most 256 MiB" in response.read()) == (413, True)
    connection.close()


@pytest.mark.parametrize(
    ("name", "array", "place", "value", "cause"),
    [
        ("network", "y", (0, 0), 2, "y: the spec gives other"),
        ("network", "steps", 3, 2, "rising"),
        ("network", "steps", -1, 21, "from 0 to 20"),
        ("network", "snapshots", (2, 0), np.nan, "snapshots"),
        ("network", "metrics.train_loss", 1, np.inf, "train_loss"),
        ("network", "frame", 0, 5, "last snapshot"),
        ("rnn", "x", (0, 0), 4, "x: the spec gives other"),
        ("perceptron", "snapshots", (1, -1), 1e9, "wrong row"),
        ("perceptron", "checkpoint", -2, -5, "examples seen"),
        ("posterior", "snapshots", (1, 5), 4, "samples"),
        ("general", "checkpoint", -1, 2**20, "particles"),
        ("hopfield", "snapshots", (1, 0), 0.5, "units that are"),
        ("table", "x", (0, 1), 2, "categories"),
        ("table", "parts", 0, 3, "parts"),
        ("table", "lines", 1, 1, "lines"),
        ("table", "y", (0, 0), np.nan, "y: expected"),
        ("two classes", "y", (0, 0), -1, "y: expected"),
        ("text", "x", (0, 0), 99, "the words"),
        ("text", "x", (-1, 2), 1e12, "sentence"),
        ("text", "y", (0, 0), 3, "y: expected"),
    ],
)
def test_a_wrong_index_or_value_is_refused(client, file_of, name, array, place, value, cause):
    description, arrays = opened(file_of(name))
    arrays[array][place] = value
    assert cause in refusal(client, closed(description, arrays))


def test_a_log_that_would_take_hours_to_replay_is_refused(client, file_of):
    description, arrays = opened(file_of("network"))
    description["spec"]["stop"]["steps"] = 10**9
    for name in ("steps", "snapshot_steps", "checkpoint_step"):
        arrays[name][-1] = 10**9
    assert "snapshot_steps: the updates after one of them would be 999,999,981" in refusal(
        client, closed(description, arrays)
    )


@pytest.mark.parametrize("name", ["function", "table", "text"])
def test_every_array_is_checked_for_its_shape_and_type(client, file_of, name):
    description, arrays = opened(file_of(name))
    for each, array in arrays.items():
        longer = np.concatenate([array, np.zeros((*array.shape[:-1], 1), array.dtype)], axis=-1)
        for wrong in ({each: longer}, {each: array[None]}, {each: array.astype(np.float32)}, {}):
            others = {name: array for name, array in arrays.items() if name != each}
            assert "inconsistent" in refusal(client, closed(description, others | wrong)), (each, wrong)


@pytest.mark.parametrize("name", ["table", "text"])
def test_every_label_is_checked(client, file_of, name):
    description, arrays = opened(file_of(name))
    labels = description["labels"]
    changes = [{field: odd} for field in labels for odd in ([], [1], ["a"], 7)]
    changes += [{"notes": labels["notes"] | {note: odd}} for note in labels["notes"] for odd in ({}, 7, [[]])]
    for change in changes:
        assert "inconsistent" in refusal(client, closed(description | {"labels": labels | change}, arrays)), change


@given(st.data())
def test_a_flipped_bit_is_refused_or_changes_nothing(data):
    content = bytearray(STORED.read_bytes())
    content[data.draw(st.integers(0, len(content) - 1))] ^= 1 << data.draw(st.integers(0, 7))
    try:
        found = run_file.read(io.BytesIO(content))
    except InputError:
        return
    assert {name: array.tolist() for name, array in found.arrays.items()} == {
        name: array.tolist() for name, array in opened(STORED.read_bytes())[1].items()
    }
