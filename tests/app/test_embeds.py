"""Only embeds may be framed, and they act for nobody. And the joining of an animation's frames."""

from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageSequence

from app import animations
from app.access.cookies import OWNER as COOKIE
from app.settings import MAX_UPLOAD_BYTES

KEY = {"Ravine-Embed": "one reader"}
SHORT = {"stop": {"steps": 3}}


@pytest.fixture
def owned(client):
    """A saved run. The client then holds its owner's cookie."""
    run = client.post("/runs?wait=30", json={"title": "<b>Mine</b>", **SHORT}).json()
    client.headers["Cookie"] = f"{COOKIE}={run['owner_token']}"
    return run


def policy(response):
    return set(response.headers["Content-Security-Policy"].split("; "))


def test_only_embeds_may_be_framed_and_their_policy_is_otherwise_the_same(server, client, owned):
    embed = client.get(f"{server.url}/embed/{owned['id']}")
    assert embed.status_code == 200
    assert "&lt;b&gt;Mine" in embed.text
    assert "set-cookie" not in embed.headers
    assert "x-frame-options" not in embed.headers
    for path in ("/", f"/r/{owned['id']}", "/runs", "/lessons", "/api/v1/runs", "/static/icon.svg", "/embed/a/b"):
        assert policy(client.get(server.url + path)) == policy(embed) | {"frame-ancestors 'none'"}, path
    assert "frame-ancestors 'none'" not in policy(embed)


def test_an_embed_of_a_run_that_is_gone_can_still_say_so_in_its_frame(server, client, owned):
    for path in ("/embed/gone", f"/embed/{owned['id']}?view=gone"):
        response = client.get(server.url + path)
        assert response.status_code == 404
        assert "frame-ancestors 'none'" not in policy(response)


@pytest.mark.parametrize("known_by", ["key", "referer"])
def test_an_embed_changes_nothing_even_with_the_owners_credentials(server, client, owned, known_by):
    mark = KEY if known_by == "key" else {"Referer": f"{server.url}/embed/{owned['id']}"}
    headers = {**mark, "Origin": server.url, "Authorization": f"Bearer {owned['owner_token']}"}
    before = client.get("/runs").json()
    paths = client.get(f"{server.url}/openapi.json").json()["paths"]
    changes = [(method, path) for path in paths for method in paths[path] if method != "get" and "/preview" not in path]
    assert len(changes) > 12
    for method, path in [*changes, ("post", "/api/v1/runs?saved=false&saved=true")]:
        url = server.url + path.replace("{run_id}", owned["id"])
        assert client.request(method, url, json={}, headers=headers).status_code == 403, (method, path)
    assert client.get("/runs", headers=headers).json()["items"] == []
    assert client.get(f"/runs/{owned['id']}", headers=headers).json()["owned"] is False
    assert client.get("/runs").json() == before
    assert before["items"][0]["owned"]


def test_an_embed_trains_drafts_that_only_it_can_delete(server, stranger):
    response = stranger.post("/runs?saved=false&wait=30", json=SHORT, headers={**KEY, "Origin": server.url})
    draft = response.json()
    assert (draft["saved"], draft["step"]) == (False, 3)
    assert "set-cookie" not in response.headers
    assert not draft.get("owner_token")
    assert stranger.delete(f"/runs/{draft['id']}", headers={"Ravine-Embed": "another"}).status_code == 403
    assert stranger.delete(f"/runs/{draft['id']}", headers=KEY).status_code == 204


def test_an_owners_token_is_no_key(client, owned):
    assert client.delete(f"/runs/{owned['id']}", headers={"Ravine-Embed": owned["owner_token"]}).status_code == 403


def encoded(pixels, kind="PNG"):
    file = BytesIO()
    Image.fromarray(np.asarray(pixels, np.uint8)).save(file, kind)
    return file.getvalue()


def join(client, frames, **fields):
    return client.post("/animations", files=[("frames", ("frame", frame)) for frame in frames], data=fields)


def test_an_animation_has_every_frame_in_order_and_what_stands_still_does_not_flicker(client):
    """A dot of a rare colour moves over a gradient, on a white page."""
    frames = np.full((20, 40, 200, 3), 255)
    frames[:, 20:] = np.linspace([190, 210, 220], [250, 250, 248], 200)
    for k, frame in enumerate(frames):
        frame[4:8, 10 * k : 10 * k + 4] = [232, 89, 12]
    gif = Image.open(BytesIO(join(client, map(encoded, frames), milliseconds=80).content))
    shown, durations = zip(
        *((np.array(each.convert("RGB"), int), each.info["duration"]) for each in ImageSequence.Iterator(gif)),
        strict=True,
    )
    assert durations == (80,) * 19 + (1500,)
    assert gif.info["loop"] == 0
    assert np.abs(np.array(shown) - frames).max() <= 1
    assert all(np.array_equal(frame[20:], shown[0][20:]) for frame in shown)
    assert shown[0][0, 0].tolist() == [255, 255, 255]


SMALL = encoded(np.random.default_rng(0).integers(0, 255, (8, 8, 3)))


@pytest.mark.parametrize(
    ("frames", "cause"),
    [
        ([], "required"),
        ([SMALL] * (animations.MAX_FRAMES + 1), "120"),
        ([SMALL, encoded(np.zeros((9, 8, 3)))], "one size"),
        ([SMALL, SMALL[:100]], "whole PNG"),
        ([encoded(np.zeros((8, 8, 3)), "JPEG")], "whole PNG"),
        ([encoded(np.zeros((1001, 1200)))], "1,200,000"),
    ],
    ids=["none", "many", "sizes", "cut", "jpeg", "large"],
)
def test_bad_frames_are_refused_by_cause(client, frames, cause):
    response = join(client, frames)
    assert response.status_code == 422
    assert cause in response.json()["detail"][0]["msg"]


def test_the_manual_states_the_limits():
    manual = " ".join((Path(__file__).parents[2] / "docs" / "lecturing.md").read_text("utf-8").split())
    assert f"up to {animations.MAX_FRAMES} PNG files" in manual
    assert f"at most {animations.MAX_FRAME_PIXELS:,} pixels" in manual
    assert f"at most {MAX_UPLOAD_BYTES // 2**20} MiB" in manual
