"""Sweeps through the API."""

import csv
import io
import json
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from app.routes.sweep_answers import Cell, PresetList, Sweep, SweepList, SweepNews
from app.work import planning, sweeper
from tests.app.sweeping import ENDLESS_CELLS, LONG_CELLS, outcomes, start_sweep, table_csv, upload
from tests.support import answer, eventually, on_surface, start

RATE, MOMENTUM = "optimizer.learning_rate", "optimizer.momentum"
PAGE = (Path(__file__).parents[2] / "docs" / "sweeps-api.md").read_text("utf-8")
ROWS = np.random.default_rng(0).normal(size=(50, 4)).round(3)


@pytest.fixture(scope="module")
def bowl(server):
    """Ten steps on x² + y² from (1, 1) at the rate ε leave 2(1 − 2ε)²⁰."""
    with server.client() as client:
        rates = [*np.linspace(0.01, 0.41, 199).tolist(), 1e6]
        return start_sweep(client, base=on_surface("x^2 + y^2", [1, 1], 10), vary={RATE: rates})


def test_cells_give_the_closed_form(bowl, server):
    *stable, wild = outcomes(bowl)
    for result in stable:
        assert result["metrics"]["train_loss"] == approx(2 * (1 - 2 * result["values"][RATE]) ** 20)
        assert (result["stop_reason"], result["step"]) == ("steps", 10)
    assert wild["stop_reason"] == "diverged"
    assert [bowl[name] for name in ("cells", "done", "diverged", "progress", "seconds_left")] == [200, 200, 1, 1, 0]
    assert (bowl["best"]["values"], bowl["best"]["metric"]) == ({RATE: 0.41}, "train_loss")
    assert bowl["url"] == f"{server.url}/s/{bowl['id']}"
    assert set(Sweep.model_validate(bowl).model_fields_set) == set(bowl) == set(Sweep.model_fields)


def test_the_manual_has_an_example_that_runs_and_the_real_numbers(client):
    [example] = re.findall(r"```json(.*?)```", PAGE, re.DOTALL)
    sweep = start_sweep(client, **json.loads(example))
    assert [list(each["values"].values()) for each in outcomes(sweep)[1:3]] == [[0.01, 1], [0.1, 0]]
    assert set(Sweep.model_fields) - set(re.findall(r"`(\w+)`", PAGE)) == {"owner_token"}
    for figure in (
        f"{sweeper.PIECE / 1e6:.0f} ms",
        f"{sweeper.PACE_WINDOW} s",
        f"{planning.MAX_VALUES_BYTES >> 20} MiB",
    ):
        assert figure in PAGE


def test_anyone_can_open_a_cell_as_that_very_run(client, stranger):
    base = {"data": {"name": "circle", "split": [0.6, 0.2, 0.2]}, "stop": {"steps": 50}}
    sweep = start_sweep(client, base=base, vary={"model.hidden": [[2], [3, 3]], RATE: [0.1, "auto"], "seed": [4, 5]})
    assert sweep["best"]["metric"] == "validation_loss"
    for result in outcomes(sweep)[::3]:
        cell = answer(stranger.get(f"/sweeps/{sweep['id']}/cells/{result['cell']}"))
        assert Cell.model_validate(cell).values == result["values"]
        assert start(stranger, **cell["spec"])["metrics"] == approx(result["metrics"], rel=1e-9)
    for cell in (-1, 8, 10**30):
        assert "0 to 7" in answer(stranger.get(f"/sweeps/{sweep['id']}/cells/{cell}"), 404)["detail"]


def test_a_follower_gets_every_cell_once(client):
    sweep = start_sweep(client, wait=0, **LONG_CELLS)
    at, news, seen, shares = f"/sweeps/{sweep['id']}", sweep, list(sweep["results"]), []
    while news["status"] != "finished":
        news = answer(client.get(f"{at}/results", params={"after": news["done"], "wait": 60}))
        assert SweepNews.model_validate(news).results or news["status"] == "finished"
        seen += news["results"]
        shares.append(news["progress"])
    assert shares == sorted(shares)
    assert sorted(seen, key=lambda result: result["cell"]) == outcomes(answer(client.get(at)))


@settings(max_examples=10)
@given(after=st.integers(0, 210))
def test_any_cursor_gives_the_rest(bowl, server, after):
    with server.client() as client:
        whole, rest = (answer(client.get(f"/sweeps/{bowl['id']}/results?after={n}"))["results"] for n in (0, after))
    assert len(whole) == 200
    assert rest == whole[after:]


def test_cancelling_keeps_finished_cells_and_runs_go_first(client):
    sweep = start_sweep(client, wait=0, base=ENDLESS_CELLS["base"], vary={"stop.steps": [1, *range(10**9 - 3, 10**9)]})
    at = f"/sweeps/{sweep['id']}"
    going = eventually(lambda: (now := answer(client.get(at)))["done"] and now["seconds_left"] and now)
    assert (going["status"], going["done"]) == ("running", 1)
    assert 0 < going["progress"] < 1
    assert start(client)["status"] == "finished"
    ended = answer(client.post(f"{at}/cancel"))
    assert (ended["status"], ended["stop_reason"], ended["best"]["cell"]) == ("finished", "cancelled", 0)
    assert ended["results"] == going["results"]
    assert answer(client.post(f"{at}/cancel")) == answer(client.get(f"{at}?wait=60")) == ended


def test_only_the_owner_lists_and_changes_a_sweep(client, stranger):
    first, second = (start_sweep(client, wait=0, title=title, **ENDLESS_CELLS) for title in "ab")
    at = f"/sweeps/{first['id']}"
    for status in (401, 403):
        for refused in (stranger.delete(at), stranger.post(f"{at}/cancel"), stranger.patch(at, json={"title": "x"})):
            assert "sweep's owner" in answer(refused, status)["detail"]
        assert answer(stranger.get("/sweeps"))["items"] == []
        start(stranger)
    assert not answer(stranger.get(at))["owned"]
    renamed = answer(client.patch(at, json={"title": "c"}))
    assert renamed["title"] == renamed["spec"]["title"] == "c"
    page = SweepList.model_validate(answer(client.get("/sweeps?limit=1")))
    assert [item.title for item in page.items + SweepList.model_validate(answer(client.get(page.next))).items] == [
        "b",
        "c",
    ]
    for sweep in (first, second):
        assert client.delete(f"/sweeps/{sweep['id']}").status_code == 204
    for path in ("", "?wait=9", "/results", "/results.csv", "/cells/0"):
        assert "no sweep" in answer(client.get(at + path), 404)["detail"]


@pytest.mark.parametrize(
    ("vary", "cause"),
    [
        ({RATE: [0.1, -1]}, "-1"),
        ({"model.wieghts": [[1]]}, "wieghts"),
        ({"model.weights": [[1, 2], [1] * 7]}, "expected"),
        ({RATE: []}, "at least 1"),
        ({RATE: [10**30]}, "18 digits"),
        ({"title": ["\ud800"]}, "valid"),
        ({RATE: [float("nan")]}, "finite"),
        ({"seed": list(range(1000)), "data.seed": list(range(1000))}, "limit"),
        ({"seed": list(range(1000)), "model.weights": [[0.123456] * 5000]}, "bytes of all cells"),
    ],
    ids=range(9),
)
def test_one_bad_cell_refuses_the_whole_sweep(client, vary, cause):
    start(client, steps=1)
    body = json.dumps({"base": {}, "vary": vary})
    [error, *_] = answer(client.post("/sweeps", content=body, headers={"Content-Type": "application/json"}), 422)[
        "detail"
    ]
    assert error["loc"][:2] == ["body", "vary"]
    assert cause in error["msg"]
    assert answer(client.get("/sweeps"))["items"] == []


def test_the_download_has_the_results_and_no_formula(client):
    vary = {"title": ["=1+1", 'é,"\n'], "start": [[-1, 2]]}
    sweep = start_sweep(client, base=on_surface("x^2 + y^2", [1, 1], 1, rate=0.25), vary=vary)
    rows = list(
        csv.DictReader(io.StringIO(client.get(f"/sweeps/{sweep['id']}/results.csv").content.decode("utf-8-sig")))
    )
    assert [row["title"] for row in rows] == ["'=1+1", 'é,"\n']
    assert [(json.loads(row["start"]), row["step"], row["train_loss"]) for row in rows] == [([-1, 2], "1", "1.25")] * 2


def test_a_preset_can_be_posted_and_a_quadratic_gets_its_boundary(client):
    presets = answer(client.post("/sweeps/presets", json={"base": {"data": {"points": 8}, "stop": {"steps": 5}}}))
    assert len(PresetList.model_validate(presets).items) == 5
    preset = presets["items"][0]
    small = {field: span | {"count": 3} for field, span in preset["sweep"]["vary"].items()}
    sweep = start_sweep(client, **preset["sweep"] | {"vary": small})
    run = start(client, **answer(client.get(f"/sweeps/{sweep['id']}/cells/0"))["spec"])
    sharpest, curve = answer(client.get(f"/runs/{run['id']}/curvature"))["eigenvalues"][0], sweep["boundary"]["values"]
    assert curve[RATE] == approx([2 * (1 + beta) / sharpest for beta in curve[MOMENTUM]])


@pytest.mark.parametrize(
    ("data", "vary"),
    [({"features": [0, 1], "target": 3}, {RATE: [0.01, 0.1]}), ({"target": "y"}, {"data.features": [["a"], ["b"]]})],
)
def test_the_link_opens_cells_on_the_chosen_columns_without_test_rows(client, stranger, data, vary):
    upload_id = upload(client, table_csv(ROWS))
    sweep = start_sweep(client, base={"data": {"id": upload_id, **data}, "stop": {"steps": 20}}, vary=vary)
    assert answer(client.get("/runs"))["items"] == []
    assert client.delete(f"/datasets/{upload_id}").is_success
    for result in outcomes(sweep):
        spec = answer(stranger.get(f"/sweeps/{sweep['id']}/cells/{result['cell']}"))["spec"]
        assert start(stranger, **spec)["metrics"] == approx(result["metrics"], rel=1e-9)

    def changed(**data):
        return spec | {"data": spec["data"] | data, "batch_size": "full", "stop": {"steps": 1}}

    assert "'a', 'b'" in stranger.post("/runs", json=changed(features=["secret"])).text
    assert start(stranger, **changed(split=[1, 0, 0]))["metrics"]["examples"] == 45
    client.delete(f"/sweeps/{sweep['id']}")
    assert "gone" in answer(stranger.post("/runs", json=spec), 404)["detail"]


def test_a_sweep_over_splits_lends_no_rows(client, stranger):
    base = {"data": {"id": upload(client, table_csv(ROWS))}, "stop": {"steps": 1}}
    at = f"/sweeps/{start_sweep(client, base=base, vary={'data.seed': [0, 1]})['id']}/cells/1"
    mine, theirs = answer(client.get(at)), answer(stranger.get(at))
    assert mine["note"] is None
    assert start(client, **mine["spec"])["status"] == "finished"
    assert "keeps no copy" in theirs["note"]
    assert stranger.post("/runs", json=theirs["spec"]).status_code == 404


def test_no_cell_can_use_another_owners_upload(client, stranger):
    theirs, mine = upload(stranger, table_csv(ROWS)), upload(client, table_csv(ROWS))
    assert client.post("/sweeps", json={"base": {"data": {"id": theirs}}, "vary": {"seed": [0]}}).status_code == 404
    assert client.post("/sweeps/presets", json={"base": {"data": {"id": theirs}}}).status_code == 404
    for base in ({}, {"data": {"id": mine}}):
        for vary in ({"data.id": [mine, theirs]}, {"data": [{"id": theirs}]}):
            assert client.post("/sweeps", json={"base": base, "vary": vary}).status_code == 422
