"""Runs on an upload: what others get to see, the sealed test, and predictions."""

import csv
import io
import json

import numpy as np
import pytest
from pytest import approx

from tests.support import ENDLESS, answer, start

ROWS, LINEAR = 40, {"hidden": []}
# Each row's size is a number that appears nowhere else, so a leak can be searched for.
SIZES = 7001.25 + 13 * np.arange(ROWS)
TABLE = "secret,size,=kind,price\n" + "".join(
    f"hidden{k},{size},{'@a' if k % 3 else 'b'},{2 * size + 100 * bool(k % 3)}\n" for k, size in enumerate(SIZES)
)


def upload(client, text=TABLE, **fields):
    dataset = answer(client.post("/datasets", files={"file": ("private.csv", text)}, data=fields), 201)
    if "owner_token" in dataset:
        client.headers["Authorization"] = f"Bearer {dataset['owner_token']}"
    return dataset


@pytest.fixture
def run(client):
    return start(client, data={"source": "upload", "id": upload(client)["id"]}, model=LINEAR)


def all_that_shows(client, reference):
    show = ["update", "fit", "decision", "backprop", "mistakes", "coefficients"]
    texts = [
        client.post("/preview", json={"runs": [reference], "moment": {"steps": [1], "show": show}}),
        client.post("/preview/diagnosis", json={"run": reference}),
    ]
    if isinstance(reference, str):
        texts += [client.get(f"/runs/{reference}{path}") for path in ("", "/evaluation", "/frames", "/curvature")]
    return json.dumps([answer(each) for each in texts])


def sizes_in(text):
    return {size for size in SIZES if str(size) in text}


def test_a_link_and_its_forks_show_the_chosen_columns_and_no_test_row(client, stranger, run):
    shown = all_that_shows(stranger, run["id"])
    assert len(sizes_in(shown)) == 36
    everything = {"data.split": [1, 0, 0], "data.seed": 5}
    fork = answer(stranger.post(f"/runs/{run['id']}/fork?wait=30", json={"set": everything}), 201)
    stranger.headers["Authorization"] = f"Bearer {fork['owner_token']}"
    shown += all_that_shows(stranger, fork["id"]) + all_that_shows(stranger, run["spec"])
    all_that_shows(client, whole := run["spec"] | {"data": run["spec"]["data"] | {"split": [1, 0, 0]}})
    shown += all_that_shows(stranger, whole)  # The owner's preview of the same spec is not theirs.
    assert len(sizes_in(shown)) == 36
    assert not any(word in shown for word in ("secret", "hidden0", "private"))
    assert run["id"] not in json.dumps(fork["spec"])


def test_a_stranger_s_fork_trains_alike_but_cannot_reach_further(client, stranger, run):
    fork = answer(stranger.post(f"/runs/{run['id']}/fork?wait=30"), 201)
    stranger.headers["Authorization"] = f"Bearer {fork['owner_token']}"
    assert fork["weights"] == run["weights"]
    assert "no test rows" in stranger.post(f"/runs/{fork['id']}/unseal").text
    answer(stranger.post(f"/runs/{run['id']}/unseal"), 403)
    assert "secret" not in str(
        answer(stranger.post(f"/runs/{run['id']}/fork", json={"set": {"data.features": [0]}}), 422)
    )
    data = {"source": "upload", "id": run["spec"]["data"]["id"]}
    answer(stranger.post("/runs", json={"data": data}), 404)
    answer(stranger.post("/preview", json={"runs": [{"data": data}]}), 404)
    other = start(stranger, data={"source": "upload", "id": upload(stranger)["id"]})
    answer(stranger.post("/runs", json={"data": data | {"run": other["id"]}}), 404)


def test_the_test_score_is_sealed_until_the_owner_asks(client, stranger, run):
    path = f"/runs/{run['id']}"
    sealed = answer(client.get(f"{path}/evaluation"))
    assert (sealed["test"], sealed["test_rows"], run["unsealed"]) == (None, 4, False)
    answer(stranger.post(f"{path}/unseal"), 401)
    test = answer(client.post(f"{path}/unseal"))["test"]
    assert test["model"]["rmse"] < 1e-3 * test["constant"]["rmse"]
    assert answer(stranger.get(f"{path}/evaluation?step=0"))["test"] == test
    assert len(sizes_in(all_that_shows(stranger, run["id"]))) == ROWS


def test_an_unfinished_run_stays_sealed(client):
    run = start(client, wait=0, data={"name": "iris"}, **ENDLESS)
    assert "finished run" in str(answer(client.post(f"/runs/{run['id']}/unseal"), 422))
    assert not answer(client.get(f"/runs/{run['id']}"))["unsealed"]


def test_a_run_outlives_its_upload(client, run):
    data = run["spec"]["data"]
    assert answer(client.delete(f"/datasets/{data['id']}"))["saved_runs"] == 1
    fork = answer(client.post(f"/runs/{run['id']}/fork?wait=30"), 201)
    assert fork["weights"] == run["weights"]
    assert answer(client.post(f"/runs/{fork['id']}/unseal"))["test"]["rows"] == 4
    client.delete(f"/runs/{run['id']}")
    assert "gone too" in answer(client.post("/runs", json=run["spec"]), 404)["detail"]


def test_rows_are_predicted_at_any_step(stranger, run):
    path, rows = f"/runs/{run['id']}/predict", [[7000, "b"], {"size": 7100, "=kind": "@A"}]
    assert answer(stranger.post(path, json={"rows": rows}))["predictions"] == approx([14_000, 14_300])
    early = answer(stranger.post(path, json={"rows": rows, "step": 1}))
    assert early["step"] == 1
    assert early["predictions"] != approx([14_000, 14_300])
    for bad in ([], [[True, "b"]], [[7000]], ["7000"]):
        answer(stranger.post(path, json={"rows": bad}), 422)


@pytest.mark.parametrize("text", ["note;=kind;size\n=1+1;@a;7000,5\n", "7000.5,@a\n", "size,=kind\r\n7000.5,@a"])
def test_a_file_is_predicted_and_downloaded_as_text(stranger, run, text):
    path, files = f"/runs/{run['id']}/predict/file", {"file": ("new.csv", text)}
    assert answer(stranger.post(path, files=files))["predictions"] == approx([14_101])
    header, row = csv.reader(io.StringIO(stranger.post(path, files=files, headers={"Accept": "text/csv"}).text))
    assert header[-1] == "predicted price"
    assert float(row[-1]) == approx(14_101)
    assert "'@a" in row
    assert not any(cell.startswith(("=", "@")) for cell in header + row)


def test_what_stood_for_a_missing_value_does_so_in_new_rows(client):
    run = start(client, data={"id": upload(client, missing_values="-200")["id"]})
    path = f"/runs/{run['id']}/predict"
    assert answer(client.post(path, json={"rows": [[-200, "b"]]}))["filled"] == {"size": [0]}
    assert answer(client.post(f"{path}/file", files={"file": "size,=kind\n-200,b\n"}))["filled"] == {"size": [0]}


def test_a_spec_is_predicted_with_before_it_is_saved(client, run):
    form = {"run": json.dumps({"data": {"id": run["spec"]["data"]["id"]}, "model": LINEAR})}
    found = answer(client.post("/preview/predict", data=form, files={"file": "size,=kind\n7000,b"}))
    assert found["predictions"] == approx([14_000])
    lacking = client.post("/preview/predict", data=form, files={"file": "size,other\n7000,b"})
    assert "expected the column '=kind'" in str(answer(lacking, 422))


def test_a_word_that_was_kept_as_a_label_is_one_in_new_rows(client):
    dataset = upload(client, "region,t\n" + "EU,1.5\nNA,2.5\nSA,4\n" * 9, kept_labels="NA")
    run = start(client, data={"id": dataset["id"]}, model=LINEAR)
    found = answer(client.post(f"/runs/{run['id']}/predict/file", files={"file": "region\nNA\nEU\n"}))
    assert (found["predictions"], found["filled"]) == (approx([2.5, 1.5]), {})
