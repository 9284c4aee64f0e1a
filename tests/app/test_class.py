"""A server that a class shares: its key, and its quotas. Every visitor here comes from one address."""

import json
import re
import socket
import subprocess
from contextlib import ExitStack
from dataclasses import replace

import pytest

from app.access import class_key
from app.access.public import PublicAddress
from app.access.quotas import SHARED, BusyError, Quota, Rates, Tally
from app.bodies import MAX_JSON_VALUES
from app.client import Client, RavineError
from app.launch import addresses
from app.settings import Settings
from benchmarks.serving import Server, plain_environment
from tests.support import ENDLESS, answer, events, eventually, start

QUOTAS = ["--owner-jobs", "2", "--max-jobs", "3", "--owner-storage", "1", "--owner-rate", "20"]
SWEEP = {"base": {"stop": {"steps": 10**9}}, "vary": {"seed": [0, 1]}}
WIDE = {"data": {"name": "circle", "points": 8}, "model": {"hidden": [500, 500]}, "rate": 1e-4}  # 2 MB of weights


@pytest.fixture(scope="module")
def hall():
    with Server(options=["--host", "0.0.0.0", "--workers", "1", *QUOTAS]) as running:
        yield running
        assert "Traceback" not in running.output, running.output


@pytest.fixture
def key(hall):
    return re.search(r"Join link: http://\S+/join\?key=(\S+)", hall.output)[1]


@pytest.fixture
def student(hall, key):
    """Makes visitors who have the key. What they leave running is deleted."""

    def delete_all(client):
        for kind in ("runs", "sweeps"):
            for each in client.get(f"/{kind}").json()["items"]:
                client.delete(f"/{kind}/{each['id']}")

    def another():
        client = stack.enter_context(hall.client(key))
        stack.callback(delete_all, client)
        return client

    with ExitStack() as stack:
        yield another


@pytest.fixture
def guest(hall):
    with hall.client() as client:
        yield client


def busy(response):
    assert int(response.headers["retry-after"]) >= 1
    return answer(response, 429)["detail"]


def test_nothing_that_creates_or_trains_is_open_without_the_key(hall, guest, student):
    run = start(student())["id"]
    paths = answer(guest.get(f"{hall.url}/openapi.json"))["paths"]
    posts = {path.removeprefix("/api/v1") for path, methods in paths.items() if "post" in methods}
    on_specs = {path for path in posts if path.startswith("/preview")} - {"/preview/predict"}
    only_read = {path for path in posts if re.search("/(pause|cancel|unseal|predict|exports/page)", path)}
    assert {"/runs", "/runs/{run_id}/fork", "/runs/{run_id}/resume", "/sweeps", "/datasets"} <= posts - only_read
    bodies = [{"run": {}}, {"runs": [run, {}]}, {"run": {}, "name": "any"}, {"run": {}, "steps": [0]}]
    for path in sorted(posts - only_read):
        for headers in ({}, {class_key.HEADER: "a-wrong-key"}, {"Ravine-Embed": "x"}):
            tries = [guest.post(path.format(run_id=run), json=body, headers=headers) for body in bodies]
            assert {401, 403} & {each.status_code for each in tries}, path
            assert all(each.status_code in (401, 403) or path in on_specs for each in tries), path
            assert not any(each.is_success for each in tries), path
    assert (
        "class key" in answer(guest.post("/preview/predict", data={"run": "{}"}, files={"file": b"1"}), 401)["detail"]
    )
    assert guest.post("/runs?saved=false", json={}, headers={"Ravine-Embed": "x"}).status_code == 401
    assert guest.post("/preview", content=b" " * 2**20).status_code == 401


def test_a_share_link_is_read_without_the_key(hall, guest, student):
    share = answer(student().post("/shares", json={"runs": [{}]}), 201)
    [run] = share["runs"]
    assert guest.get(share["url"]).status_code == 200
    for path in ("?wait=60", "/frames", "/steps/3", "/surface", "/curvature", "/diagnosis"):
        answer(guest.get(f"/runs/{run}{path}"))
    assert answer(guest.post("/preview", json={"runs": [run]}))["items"][0]["stop_reason"] == "steps"


def test_the_join_link_lets_a_browser_and_the_client_in(hall, key, guest):
    assert guest.get(f"{hall.url}/join?key={key}x").status_code == 403
    assert guest.post("/runs", json={}).status_code == 401
    joined = guest.get(f"{hall.url}/join?key={key}")
    assert (joined.status_code, joined.headers["location"]) == (303, "/")
    assert "httponly" in joined.headers["set-cookie"].lower()
    assert start(guest)["status"] == "finished"
    with Client(f"{hall.url}/join?key={key}") as client, Client(hall.url) as outsider:
        assert client.start().wait(progress=False).url.startswith(f"{hall.url}/r/")
        assert client.token not in hall.output
        with pytest.raises(RavineError, match="class key"):
            outsider.start()


def test_a_generated_key_is_kept_private_and_outlasts_a_restart(hall, key, tmp_path):
    assert class_key.kept_key(hall.data_dir) == key != class_key.kept_key(tmp_path)
    assert (hall.data_dir / class_key.FILE).stat().st_mode & 0o077 == 0


def test_a_server_is_shared_once_others_can_reach_it(tmp_path):
    alone = Settings("127.0.0.1", 8000, tmp_path, 1)
    proxied = replace(alone, public=PublicAddress.parse("HTTPS://Example.edu:443/ML/"))
    others = [proxied, replace(alone, host="::"), replace(alone, allowed_hosts=("lab",)), replace(alone, class_key="k")]
    assert not alone.is_shared
    assert all(settings.is_shared and settings.quotas == SHARED for settings in others)
    assert addresses(proxied) == ["https://example.edu/ML/"]


def test_a_proxy_does_not_open_a_server_that_has_no_key(client):
    assert "--public-url" in answer(client.get("/runs", headers={"X-Forwarded-For": "192.0.2.1"}), 403)["detail"]


def test_running_work_has_a_quota_and_new_owners_meet_the_cap(student):
    first, second = student(), student()
    run = start(first, wait=0, **ENDLESS)["id"]
    sweep = answer(first.post("/sweeps", json=SWEEP), 201)["id"]
    for path, body in [("/runs", {}), ("/sweeps", SWEEP), (f"/runs/{run}/fork", {}), ("/shares", {"runs": [{}]})]:
        assert "your limit of 2 unfinished" in busy(first.post(path, json=body))
    assert start(second)["status"] == "finished"
    start(second, wait=0, **ENDLESS)
    assert "server is at its limit of 3" in busy(student().post("/runs", json={}))
    answer(first.post(f"/runs/{run}/pause"))
    start(second, wait=0, **ENDLESS)
    busy(first.post(f"/runs/{run}/resume"))
    answer(first.post(f"/sweeps/{sweep}/cancel"))
    answer(first.post(f"/runs/{run}/resume"))


def test_storage_has_a_quota_that_deleting_frees(student):
    owner = student()
    small = start(owner)["id"]
    table = b"a,b\n" + b"1.000001,2.000002\n" * 60_000
    upload = answer(owner.post("/datasets", files={"file": table}), 201)["id"]
    refused = eventually(lambda: (response := owner.post("/runs", json={})).is_error and response)
    assert "1 MiB of storage" in busy(refused)
    answer(owner.get(f"/runs/{small}/surface"))
    start(student())
    answer(owner.delete(f"/datasets/{upload}"))
    start(owner)


def test_a_run_that_outgrows_the_quota_is_paused_with_the_reason(student):
    owner = student()
    at = f"/runs/{start(owner, wait=0, steps=40, **WIDE)['id']}"
    with owner.stream("GET", f"{at}/events") as response:
        status = next(data for name, _, data in events(response) if name != "frames")
    assert status["status"] == "paused"
    assert "storage" in status["error"]
    assert answer(owner.get(at))["error"] == status["error"]
    busy(owner.post(f"{at}/resume"))


def test_one_student_is_slowed_down_and_the_rest_of_the_class_is_not(hall, key, student):
    with hall.client(key) as eager:
        start(eager)
        refused = eventually(
            lambda: next((r for _ in range(200) if (r := eager.get("/shares/x")).status_code == 429), 0)
        )
        assert "20 requests a second" in busy(refused)
        assert all(student().get("/runs").is_success for _ in range(120))
        with Client(hall.url, eager.headers["Authorization"].split()[1]) as patient:
            assert all(len(patient.runs()) == 1 for _ in range(30))


def test_a_stalled_reader_is_counted_and_a_closed_stream_is_not(hall, student):
    owner = student()
    run = start(owner, wait=0, **ENDLESS)["id"]
    token = owner.headers["Authorization"]
    request = f"GET /api/v1/runs/{run}/events HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\n\r\n"
    with ExitStack() as readers:
        for _ in range(SHARED.requests.owner):
            reader = readers.enter_context(socket.create_connection(("127.0.0.1", hall.port)))
            reader.sendall(request.encode())
            assert reader.recv(12) == b"HTTP/1.1 200"
        assert "64 open requests" in busy(owner.get("/runs"))
    eventually(lambda: owner.get("/runs").is_success)


def test_guests_together_get_half_of_a_cap():
    tally, rates = Tally(Quota(2, 4), "places", "", 1), Rates(Quota(100, 2))
    with tally.holding("a", is_guest=True), tally.holding("b", is_guest=True):
        with pytest.raises(BusyError, match="without the class key"):
            tally.check("c", is_guest=True)
        tally.check("c", wanted=2)
    tally.check("c", is_guest=True)

    def admitted(is_guest):
        for count in range(100):
            try:
                rates.count(f"{is_guest} {count}", is_guest)
            except BusyError:
                return count
        return None

    assert (admitted(is_guest=True), admitted(is_guest=False)) == (5, 5)


def test_a_body_of_millions_of_values_is_refused_before_it_is_parsed(student):
    body = b'{"data": {"x": [' + b"[]," * (MAX_JSON_VALUES // 2) + b"[]]}}"
    refusal = answer(student().post("/runs", content=body, headers={"Content-Type": "application/json"}), 413)
    assert "5,000,000 values" in refusal["detail"]


def test_the_exported_calls_take_the_key_from_the_environment(student, key):
    client = student()
    calls = answer(client.get(f"/runs/{start(client)['id']}/export/calls"))
    assert key not in str(calls)
    environment = plain_environment() | {"RAVINE_CLASS_KEY": key, "no_proxy": "*"}
    printed = subprocess.run(calls["curl"], shell=True, env=environment, capture_output=True, check=True).stdout
    assert json.loads(printed)["status"] == "finished"
