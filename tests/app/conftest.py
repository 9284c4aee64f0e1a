import pytest

from benchmarks.serving import Server


@pytest.fixture
def client(server):
    """Whatever it leaves running is cancelled, so that it does not slow the next test."""
    with server.client() as client:
        yield client
        for run in client.get("/runs").json().get("items", []):
            if run["status"] != "finished":
                client.post(f"/runs/{run['id']}/cancel")


@pytest.fixture
def stranger(server):
    with server.client() as client:
        yield client


@pytest.fixture
def own_server():
    """For tests that stop or kill it."""
    with Server() as running:
        yield running
