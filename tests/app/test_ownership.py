"""Owners, and the shares that they make."""

import pytest

from tests.support import answer, start

OWNER_ONLY = [("DELETE", ""), ("PATCH", ""), ("POST", "/pause"), ("POST", "/resume"), ("POST", "/cancel")]


@pytest.mark.parametrize(("method", "path"), OWNER_ONLY)
def test_anyone_may_read_and_only_the_owner_may_change(client, stranger, method, path):
    run = start(client)
    at = f"/runs/{run['id']}"
    assert stranger.request(method, at + path, json={"title": "Mine"}).status_code == 401
    start(stranger)
    assert stranger.request(method, at + path, json={"title": "Mine"}).status_code == 403
    seen = stranger.get(at)
    assert (answer(seen)["owned"], answer(seen)["title"]) == (False, "")
    assert run["owner_token"] not in seen.text
    assert client.request(method, at + path, json={"title": "Mine"}).is_success


def test_each_owner_lists_only_their_own(client, stranger):
    run = start(client)
    assert answer(stranger.get("/runs")) == {"items": [], "next": None}
    other = start(stranger)
    assert [each["id"] for each in answer(client.get("/runs"))["items"]] == [run["id"]]
    assert [each["id"] for each in answer(stranger.get("/runs"))["items"]] == [other["id"]]


def test_a_token_is_given_once_and_never_stored(client, server):
    token = start(client)["owner_token"]
    assert "owner_token" not in start(client)
    stored = [path.read_bytes() for path in server.data_dir.glob("ravine.sqlite*")]
    assert stored
    assert not any(token.encode() in content for content in stored)


@pytest.mark.parametrize("header", ["Bearer " + "0" * 64, "Bearer é".encode(), "Bearer", "Token abc"])
def test_a_mistyped_credential_is_refused_rather_than_made_a_new_owner(stranger, header):
    assert "Authorization" in answer(stranger.post("/runs", json={}, headers={"Authorization": header}), 401)["detail"]


def test_a_browser_gets_a_cookie_that_scripts_cannot_read(client, server):
    response = client.post("/runs", json={}, headers={"Origin": server.url})
    assert "owner_token" not in answer(response, 201)
    flags = response.headers["set-cookie"].lower().split("; ")
    assert {"httponly", "samesite=lax", f"max-age={400 * 24 * 3600}", "path=/"} <= set(flags)
    assert [run["id"] for run in answer(client.get("/runs"))["items"]] == [response.json()["id"]]


def test_a_share_saves_its_runs_and_opens_for_anyone(client, stranger, server):
    draft, view = start(client, query={"saved": False}), {"step": 3, "panels": ["<b>bowl</b>"]}
    share = answer(client.post("/shares", json={"runs": [draft["id"], {"seed": 5}], "view": view}), 201)
    assert share["url"] == f"{server.url}/r/{draft['id']}?view={share['id']}"
    opened = answer(stranger.get(f"/shares/{share['id']}"))
    assert opened == {"id": share["id"], "runs": share["runs"], "deleted": 0, "view": view}
    listed = answer(client.get("/runs"))["items"]
    assert {run["id"] for run in listed} == set(share["runs"])
    assert all(run["share_url"].endswith(share["id"]) for run in listed)
    assert answer(stranger.get(f"/runs/{draft['id']}"))["share_url"] is None


def test_a_share_outlives_one_of_its_runs(client):
    ids = [start(client)["id"] for _ in range(2)]
    share = answer(client.post("/shares", json={"runs": ids}), 201)
    client.delete(f"/runs/{ids[0]}")
    opened = answer(client.get(f"/shares/{share['id']}"))
    assert (opened["runs"], opened["deleted"]) == (ids[1:], 1)


def test_a_refused_share_stores_nothing(client, stranger):
    draft = start(stranger, query={"saved": False})
    start(client, query={"saved": False})
    answer(client.post("/shares", json={"runs": [{}, draft["id"]]}), 422)
    answer(client.post("/shares", json={"runs": [{}, {"model": {"weights": [1]}}]}), 422)
    answer(client.post("/shares", json={"runs": [{}, "gone"]}), 404)
    answer(client.get("/shares/gone"), 404)
    assert answer(client.get("/runs"))["items"] == []
