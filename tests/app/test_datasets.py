"""Uploads through the API."""

import re
from pathlib import Path
from typing import get_args

import numpy as np
import pytest
from pytest import approx

from app.settings import ASSETS, MAX_BODY_BYTES, MAX_UPLOAD_BYTES
from app.store import uploads
from app.store.database import Database
from app.store.runs import NotFoundError
from app.uploads import Uploads, read_file
from engine.limits import MAX_ROWS
from engine.tables import limits
from engine.tables.options import Reading, Separator

HOUSES = "id;area;town;price\n1;50,5;Ulm;101\n2;70;ulm ;140\n3;-999;Bonn;170\n4;100;Bonn;200\n5;;Ulm;90\n6;60;Ulm;120\n"


def send(client, content=HOUSES, name="houses.csv", **fields):
    response = client.post("/datasets", files={"file": (name, content)}, data=fields)
    if token := response.json().get("owner_token"):
        client.headers["Authorization"] = f"Bearer {token}"
    return response


def test_the_answer_describes_the_table_and_its_reading(client):
    response = send(client)
    table = response.json()
    assert (response.status_code, table["rows"], table["target"], table["bytes"]) == (201, 6, "price", len(HOUSES))
    assert [(each["name"], each["type"], each["missing"], each["left_out"]) for each in table["columns"]] == [
        ("id", "number", 0, "an id"),
        ("area", "number", 1, None),
        ("town", "text", 0, None),
        ("price", "number", 0, None),
    ]
    assert table["columns"][2]["commonest"] == [{"label": "Ulm", "count": 4}, {"label": "Bonn", "count": 2}]
    assert table["columns"][3]["histogram"]["counts"] == np.histogram([101, 140, 170, 200, 90, 120], 16)[0].tolist()
    assert table["first_rows"][4] == [5, None, "Ulm", 90]
    assert {"separator": "semicolon", "decimal": "comma", "header": True}.items() <= table["reading"].items()
    del table["owner_token"]
    assert client.get(f"/datasets/{table['id']}").json() == table


def test_a_stand_in_can_be_counted_as_missing_before_training(client):
    [fix] = [note["fix"] for note in send(client).json()["notes"] if note["code"] == "stand_in"]
    data = {"id": send(client, **fix).json()["id"], "features": ["area"], "missing": "drop", "split": [1, 0, 0]}
    run = client.post("/runs?wait=30", json={"data": data, "model": {"hidden": []}, "stop": {"steps": 1}}).json()
    assert client.get(f"/runs/{run['id']}/curvature").json()["optimum"]["coefficients"] == approx([2, 0], abs=1e-6)


def test_an_upload_is_for_its_owner_alone(client, stranger):
    upload_id = send(client).json()["id"]
    for _ in ("without a token", "with one of their own"):
        for method, path in (("GET", ""), ("GET", "/file"), ("DELETE", "")):
            assert stranger.request(method, f"/datasets/{upload_id}{path}").status_code == 404
        assert upload_id not in stranger.get("/datasets").text
        send(stranger)
    assert [item["id"] for item in client.get("/datasets").json()["items"]] == [upload_id]


def test_deleting_says_what_saved_runs_keep(client):
    upload_id = send(client).json()["id"]
    spec = {"data": {"id": upload_id}, "stop": {"steps": 2}}
    run = client.post("/runs?wait=30", json=spec).json()
    client.post("/runs?wait=30&saved=false", json=spec)
    assert client.get("/datasets").json()["items"][0]["saved_runs"] == 1
    deleted = client.delete(f"/datasets/{upload_id}").json()
    assert deleted["saved_runs"] == 1
    assert "keep their own copy" in deleted["message"]
    assert client.get("/datasets").json() == {"items": []}
    assert client.get(f"/runs/{run['id']}/steps/2").json()["weights"] == run["weights"]
    assert client.post("/runs", json=spec).status_code == 404


def test_the_file_comes_back_as_it_was_sent_and_never_as_a_page(client):
    content = "<b>é</b>,y\r\n1,2\r\n".encode("utf-16")
    response = client.get(f"/datasets/{send(client, content, '表; <i>.html').json()['id']}/file")
    assert (response.content, response.headers["content-type"]) == (content, "application/octet-stream")
    assert response.headers["content-disposition"] == "attachment; filename*=UTF-8''%E8%A1%A8%3B%20%3Ci%3E.html"


def test_tagged_words_and_vectors_are_decoded_like_tables(client):
    assert send(client, "Köln B-LOC\nis O\n".encode("utf-16"), format="conll").json()["words"] == 2
    assert send(client, "a 1 2 3\rb 4 5 6\r", format="glove").json()["dimensions"] == 3


@pytest.mark.parametrize(
    ("content", "fields", "cause"),
    [
        ("a,b\n1,2\n3\n4,5\n", {}, "line 3 has 1 value"),
        ("", {}, "the file is empty"),
        (HOUSES, {"separator": "dots"}, "'semicolon'"),
        (HOUSES, {"seperator": "tab"}, "seperator"),
        (HOUSES, {"format": "json"}, "'conll'"),
        (HOUSES, {"encoding": "a\0"}, "is unknown"),
        ("a,b\n\\ud800,1\n", {"encoding": "unicode_escape"}, "encoding"),
    ],
)
def test_a_refusal_names_the_cause_and_keeps_nothing(client, content, fields, cause):
    send(client)
    response = send(client, content, **fields)
    assert (response.status_code, cause in response.text) == (422, True)
    assert len(client.get("/datasets").json()["items"]) == 1


def test_a_body_that_is_no_form_is_refused(client):
    assert client.post("/datasets", json={"file": "a,b"}).status_code == 422
    assert client.post("/datasets", data={"file": "a,b"}).status_code == 422
    broken = client.post("/datasets", content=b"a,b", headers={"Content-Type": "multipart/form-data"})
    assert (broken.status_code, "multipart form" in broken.text) == (422, True)


def test_uploads_may_be_larger_than_other_bodies(client):
    past_others = send(client, b"1" * (MAX_BODY_BYTES + 1), encoding="ascii")
    assert (past_others.status_code, "a line has more than" in past_others.text) == (422, True)
    too_large = send(client, b"1" * (MAX_UPLOAD_BYTES + 1))
    assert (too_large.status_code, too_large.json()["detail"]) == (413, "An upload may be at most 64 MiB.")


def test_an_upload_is_read_again_after_a_restart(tmp_path):
    database = Database(tmp_path)
    read = read_file(HOUSES.encode(), "table", Reading(missing_values=["-999"]))
    file = {"name": "a", "format": "table", "content": HOUSES.encode(), "reading": read.reading.model_dump()}
    upload_id = database.transact(uploads.add, "owner", file | {"summary": read.summary})
    files = Uploads(database)
    np.testing.assert_equal(files.contents(upload_id).columns[1].values, [50.5, 70, np.nan, 100, np.nan, 60])
    assert files.contents(upload_id) is files.contents(upload_id)
    database.transact(uploads.remove, "owner", upload_id)
    files.forget(upload_id)
    with pytest.raises(NotFoundError):
        files.contents(upload_id)
    database.close()


def test_the_manual_has_every_override_note_and_limit():
    root = Path(__file__).parents[2]
    page = (root / "docs/uploads.md").read_text("utf-8")
    source = "".join(path.read_text("utf-8") for path in (root / "engine/tables").glob("*.py"))
    names = {*Reading.model_fields, *get_args(Separator), *re.findall(r'Note\(\s*"(\w+)"', source)}
    assert names - set(re.findall(r"`(\w+)`", page)) == set()
    for count in (MAX_ROWS, limits.MAX_COLUMNS, limits.MAX_VALUES, limits.MAX_LINES, limits.MAX_LINE_LENGTH):
        assert f"{count:,}" in page
    for size in (MAX_UPLOAD_BYTES, limits.MAX_UNPACKED_BYTES, limits.MAX_WORKBOOK_MEMORY):
        assert f"{size // 2**20:,} MiB" in page
    assert f"MAX_UPLOAD_MIB = {MAX_UPLOAD_BYTES // 2**20};" in (ASSETS / "static/uploads/send.js").read_text("utf-8")
