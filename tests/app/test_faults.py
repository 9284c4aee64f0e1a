"""Whatever was acknowledged survives, and each fault is explained."""

import random
import subprocess
import threading
from contextlib import closing, suppress

import httpx
import psutil
import pytest

from app.store.database import Database
from benchmarks.serving import RAVINE, Server, free_port, plain_environment
from tests.support import ROOT, SECONDS_LONG, alive, answer, events, eventually, spec_of, sql, start, thorough, trained

SHORT = {"rate": 0.3, "steps": 30_000, "batch_size": 7, "data": {"name": "spiral"}, "model": {"hidden": [8, 8]}}
SWEEP = {"base": spec_of(**SHORT), "vary": {"optimizer.learning_rate": [0.1, 0.2, 0.3]}}
TABLE = b"a,b\n1,2\n3,5\n"


def under_way(client):
    at = f"/runs/{start(client, wait=0, **SECONDS_LONG)['id']}"
    eventually(lambda: answer(client.get(at))["step"])
    return at


def assert_ends_as(local, client, at):
    assert answer(client.get(f"{at}?wait=60"))["weights"] == local.state.frame_weights.tolist()
    assert answer(client.get(f"{at}/frames"))["train_loss"] == local.log.metrics["train_loss"].tolist()


@pytest.fixture(scope="module")
def undisturbed():
    return trained(**SECONDS_LONG)


def keep_busy(client, promised):
    """Until the server dies. Notes what each answer promises: a path, and fields that it has from then on."""
    with suppress(httpx.TransportError):
        while True:
            run = start(client, wait=0, **SHORT)["id"]
            promised[f"/runs/{run}"] = {}
            promised[f"/runs/{run}"] = {"title": answer(client.patch(f"/runs/{run}", json={"title": run}))["title"]}
            share = answer(client.post("/shares", json={"runs": [run]}), 201)["id"]
            promised[f"/shares/{share}"] = {"runs": [run]}
            upload = answer(client.post("/datasets", files={"file": TABLE}), 201)["id"]
            promised[f"/datasets/{upload}"] = {"rows": 2}
            promised[f"/sweeps/{answer(client.post('/sweeps', json=SWEEP), 201)['id']}"] = {"done": 3}
            promised[f"/runs/{run}"]["step"] = answer(client.get(f"/runs/{run}?wait=60"))["step"]


@pytest.mark.parametrize("kills", [4, thorough(20)])
def test_the_server_is_killed_at_random_moments(undisturbed, kills):
    """Half of the kills come while it is starting and recovering, and the others in the midst of requests."""
    moments, promised, children = random.Random(0), {}, []
    with Server(options=["--workers", "1"]) as server, server.client() as client:
        paused = answer(client.post(f"/runs/{start(client, wait=0, **SECONDS_LONG)['id']}/pause"))
        long_run = under_way(client)
        for kill in range(kills):
            is_starting = kill % 2
            if kill:
                server.spawn() if is_starting else server.start()
            children += psutil.Process(server.pid).children(recursive=True)
            killer = threading.Timer(moments.uniform(0, 1.5 if is_starting else 0.3), server.kill)
            killer.start()
            keep_busy(client, promised)
            killer.join()
        assert len(children) >= kills / 2
        eventually(lambda: not any(map(alive, children)))
        assert sql(server.data_dir, "PRAGMA integrity_check") == [("ok",)]

        server.start()
        assert promised
        for path, fields in promised.items():
            assert fields.items() <= answer(client.get(path, params={"wait": 60})).items()
        short = trained(**SHORT)
        for path in (path for path in promised if path.startswith("/runs")):
            assert_ends_as(short, client, path)
        assert_ends_as(undisturbed, client, long_run)
        assert answer(client.get(f"/runs/{paused['id']}")) == paused
        # Python's own complaints, of a child that was orphaned while it started, do not pass through Ravine's code.
        assert str(ROOT / "app") not in server.output, server.output


def test_a_killed_worker_changes_nothing(own_server, undisturbed):
    def workers():
        children = psutil.Process(own_server.pid).children()
        return [child for child in children if alive(child) and "spawn_main" in " ".join(child.cmdline())]

    with own_server.client() as client:
        at, first = under_way(client), workers()
        first[0].kill()
        assert_ends_as(undisturbed, client, at)
        assert start(client)["status"] == "finished"
        eventually(lambda: not any(map(alive, first)))
        assert 1 <= len(workers()) <= 2
        assert "worker process died" in own_server.output


@pytest.mark.skipif(not psutil.LINUX, reason="only Linux can limit a process that is running")
def test_work_waits_out_a_full_disk(own_server, undisturbed):
    """A limit on the size of files stands in for it, since a small disk takes privileges to make."""
    process = psutil.Process(own_server.pid)
    usual = process.rlimit(psutil.RLIMIT_FSIZE)
    with own_server.client() as client:
        finished, at = start(client), under_way(client)
        sweep = f"/sweeps/{answer(client.post('/sweeps', json=SWEEP | {'base': spec_of(**SECONDS_LONG)}), 201)['id']}"
        process.rlimit(psutil.RLIMIT_FSIZE, (4096, usual[1]))
        with client.stream("GET", f"{at}/events") as response:
            assert "disk is full" in next(data for name, _, data in events(response) if name != "frames")["error"]
        assert "disk is full" in answer(client.get("/health"))["problem"]
        assert "disk is full" in answer(client.get(at))["error"]
        assert "disk is full" in answer(client.post("/runs", json={}), 503)["detail"]
        assert "disk is full" in answer(client.post("/datasets", files={"file": TABLE * 100_000}), 503)["detail"]
        eventually(lambda: "disk is full" in (answer(client.get(sweep))["error"] or ""))
        assert answer(client.get(f"/runs/{finished['id']}/steps/{finished['step']}"))["weights"] == finished["weights"]

        process.rlimit(psutil.RLIMIT_FSIZE, usual)
        assert_ends_as(undisturbed, client, at)
        assert [cell["cell"] for cell in answer(client.get(f"{sweep}?wait=60"))["results"]] == [0, 1, 2]
        assert answer(client.get("/health")) == {"status": "ready"}
        assert len(answer(client.get("/runs"))["items"]) == 2
    assert "Traceback" not in own_server.output, own_server.output


def refusal_to_serve(folder):
    command = [RAVINE, "serve", "--no-browser", "--port", str(free_port()), "--data-dir", folder]
    ended = subprocess.run(command, capture_output=True, text=True, env=plain_environment(), timeout=60)
    assert ended.returncode == 1
    [line] = ended.stderr.splitlines()
    return line


def test_a_second_server_on_one_folder_is_refused_and_the_first_goes_on(server, client):
    before = start(client)
    assert "Another Ravine server is using" in refusal_to_serve(server.data_dir)
    assert start(client)["weights"] == answer(client.get(f"/runs/{before['id']}"))["weights"]


def test_a_database_from_a_newer_version_is_refused_and_left_as_it_is(tmp_path):
    with closing(Database(tmp_path)):
        sql(tmp_path, "UPDATE alembic_version SET version_num = '999'")
    content = (tmp_path / "ravine.sqlite").read_bytes()
    assert "saved by a newer Ravine" in refusal_to_serve(tmp_path)
    assert (tmp_path / "ravine.sqlite").read_bytes() == content
