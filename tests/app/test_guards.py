"""What a server refuses before it looks at a request."""

import re

import psutil
import pytest

from app.settings import MAX_BODY_BYTES
from benchmarks.serving import Server
from tests.support import answer


def test_it_listens_on_loopback_only(server):
    listening = [each.laddr.ip for each in psutil.Process(server.pid).net_connections() if each.status == "LISTEN"]
    assert listening == ["127.0.0.1"]


@pytest.mark.parametrize("host", ["other.example", "localhost.other.example", "a@localhost", "localhost/x", "[", ""])
def test_a_foreign_host_is_refused(client, host):
    assert "Host" in answer(client.get("/health", headers={"Host": host}), 403)["detail"]


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST:8000", "127.0.0.1:1234", "[::1]:8000"])
def test_its_own_names_are_accepted(client, host):
    answer(client.get("/health", headers={"Host": host}))


def test_a_further_name_can_be_allowed():
    with Server(options=["--allowed-host", "Class.example"]).start(["warming", "ready"]) as own, own.client() as client:
        answer(client.get("/health", headers={"Host": "class.example"}))
        answer(client.get("/health", headers={"Host": "other.example"}), 403)


@pytest.mark.parametrize("origin", ["https://other.example", "null", "http://127.0.0.1:1"])
@pytest.mark.parametrize("method", ["POST", "PATCH", "DELETE"])
def test_a_foreign_origin_may_not_write(stranger, method, origin):
    response = stranger.request(method, "/runs", json={}, headers={"Origin": origin})
    assert "Origin" in answer(response, 403)["detail"]
    assert "access-control-allow-origin" not in response.headers


@pytest.mark.parametrize("path", ["/health", "/runs/gone"])
def test_every_answer_carries_a_strict_policy(client, path):
    headers = client.get(path).headers
    policy = dict(rule.split(" ", 1) for rule in headers["content-security-policy"].split("; "))
    assert policy["default-src"] == "'self'"
    assert re.fullmatch(r"'self' 'sha256-[\w+/=]+'", policy["script-src"])  # The one inline script is the import map.
    assert headers["x-content-type-options"] == "nosniff"


@pytest.mark.parametrize("chunked", [False, True])
@pytest.mark.parametrize(("extra", "status"), [(0, 201), (1, 413)])
def test_the_bodys_limit(stranger, extra, status, chunked):
    body = b"{}".ljust(MAX_BODY_BYTES + extra)
    content = (body[first : first + 2**20] for first in range(0, len(body), 2**20)) if chunked else body
    found = answer(stranger.post("/runs", content=content, headers={"Content-Type": "application/json"}), status)
    assert status == 201 or "32 MiB" in found["detail"]
