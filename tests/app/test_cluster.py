"""A real Dask scheduler and real worker processes, on loopback."""

import os
import socket
import subprocess
import sys
from pathlib import Path

import numpy as np
import psutil
import pytest

from app.work import cluster as dask_cluster
from benchmarks.serving import RAVINE, Server, free_port, plain_environment
from tests.app.sweeping import LONG_CELLS, outcomes, start_sweep, table_csv, upload
from tests.support import SECONDS_LONG, answer, eventually, start, trained

pytestmark = pytest.mark.xdist_group("cluster")

NO_RAVINE = "import sys; sys.modules['app'] = sys.modules['engine'] = None"
OTHER_RAVINE = "import engine; engine.VERSION = '0'"
# Writes down the size of every message that brings work.
RAVINE_THAT_COUNTS = """
from app.work import worker
def counting(message, do=worker.unpack_and_do):
    with open("sizes", "a") as sizes:
        print(len(message), file=sizes)
    return do(message)
if worker.unpack_and_do.__name__ != "counting":  # Dask loads this several times.
    worker.unpack_and_do = counting
"""


class Cluster:
    """Each process has a folder of its own. The scheduler has no Ravine."""

    def __init__(self, folder):
        self.folder, self.port, self.processes = folder, free_port(), []
        self.address = f"tcp://127.0.0.1:{self.port}"

    def _dask(self, preload, *arguments):
        home = self.folder / str(len(self.processes))
        home.mkdir()
        (home / "prelude.py").write_text(preload)
        local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
        command = [Path(sys.executable).with_name("dask"), *arguments, *local, "--preload", "prelude.py"]
        with (home / "output").open("wb") as output:
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(home)}
            self.processes.append(subprocess.Popen(command, cwd=home, env=environment, stdout=output, stderr=output))
        return self.processes[-1], home / "output"

    def start_scheduler(self):
        self.scheduler, output = self._dask(NO_RAVINE, "scheduler", "--port", str(self.port))
        eventually(lambda: "Scheduler at" in output.read_text(), 90)

    def start_workers(self, *preloads):
        started = [self._dask(each, "worker", self.address, "--nthreads", "1", "--no-nanny") for each in preloads]
        eventually(lambda: all("Registered to" in output.read_text() for _, output in started), 90)
        return [process for process, _ in started]

    def sizes(self):
        """For each worker, the messages that it has had."""
        return {path: [int(size) for size in path.read_text().split()] for path in self.folder.glob("*/sizes")}

    def messages(self):
        return sum(map(len, self.sizes().values()))


def end(*processes):
    for process in processes:
        process.kill()
        process.wait()


def health(client):
    return answer(client.get("/health"))["cluster"]


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    cluster = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        cluster.start_scheduler()
        cluster.workers = cluster.start_workers(RAVINE_THAT_COUNTS, RAVINE_THAT_COUNTS)
        yield cluster
    finally:
        end(*cluster.processes)


@pytest.fixture(scope="module")
def front(cluster):
    """The server that uses the cluster."""
    with Server(env={"RAVINE_SCHEDULER": cluster.address}) as running:
        yield running
        assert running.stop() == 0
        assert "Traceback" not in running.output, running.output


@pytest.fixture
def remote(front):
    with front.client() as client:
        eventually(lambda: health(client)["threads"], 90)
        yield client


@pytest.fixture(scope="module")
def local_outcomes(server):
    with server.client() as client:
        return outcomes(start_sweep(client, **LONG_CELLS))


def test_runs_and_sweeps_agree_with_local_ones(remote, cluster, front, local_outcomes):
    eventually(lambda: health(remote) == {"connected": True, "threads": 2, "problem": None}, 90)
    spec = SECONDS_LONG | {"steps": 20_000}
    assert start(remote, **spec)["weights"] == trained(**spec).state.frame_weights.tolist()
    assert outcomes(start_sweep(remote, **LONG_CELLS)) == local_outcomes
    assert len(cluster.sizes()) == 2
    eventually(lambda: not [c for c in psutil.Process(front.pid).children() if "spawn_main" in str(c.cmdline())], 90)


def test_uploaded_data_reaches_each_worker_once(remote, client, cluster):
    rows = 5000
    content = table_csv(np.random.default_rng(0).normal(size=(rows, 4)).round(4))

    def train(client):
        base = {"data": {"id": upload(client, content)}, "model": {"hidden": [8]}, "batch_size": 50}
        base |= {"optimizer": {"learning_rate": 0.01}, "stop": {"steps": 60_000}}
        return start(client, **base)["weights"], outcomes(
            start_sweep(client, base=base, vary={"model.hidden": [[8], [9], [10]]})
        )

    before = cluster.sizes()
    assert train(remote) == train(client)
    sizes = [each[len(before.get(path, [])) :] for path, each in cluster.sizes().items()]
    with_data = [sum(size > rows * 4 * 8 for size in each) for each in sizes]
    assert 1 <= max(with_data) <= 2  # for the run, and for the sweep
    assert sum(map(len, sizes)) > sum(with_data)


@pytest.mark.parametrize(
    ("preload", "cause"),
    [(OTHER_RAVINE, r"has Ravine version \S+ \(engine 0,"), (NO_RAVINE, "has no Ravine")],
    ids=["another version", "none"],
)
def test_a_worker_without_this_ravine_is_refused_at_the_start_and_left_out_later(
    remote, cluster, front, preload, cause
):
    threads = health(remote)["threads"]
    [odd] = cluster.start_workers(preload)
    problem = eventually(lambda: health(remote)["problem"], 90)
    with pytest.raises(
        dask_cluster.ClusterError, match=rf"worker at tcp://127.* {cause}.* Install the same"
    ) as refusal:
        dask_cluster.check(cluster.address)
    complaint = "has" + str(refusal.value).partition(" has")[2]
    assert complaint in problem
    assert "tcp://" not in problem
    assert complaint in front.output
    assert health(remote)["threads"] == threads
    assert start_sweep(remote, base={}, vary={"seed": [0, 1, 2]})["done"] == 3
    end(odd)
    eventually(lambda: health(remote)["problem"] is None)


def test_a_killed_worker_loses_no_cell(remote, cluster, local_outcomes):
    """The worker is stopped first, so that it surely dies with a piece in hand."""
    victim = cluster.workers[0]
    psutil.Process(victim.pid).suspend()
    before = cluster.messages()
    at = f"/sweeps/{start_sweep(remote, wait=0, **LONG_CELLS)['id']}"
    eventually(lambda: cluster.messages() > before)
    end(victim)
    assert outcomes(answer(remote.get(f"{at}?wait=90"))) == local_outcomes
    assert health(remote)["threads"] == 1


def test_without_its_scheduler_the_server_trains_by_itself_until_that_is_back(remote, cluster, front, local_outcomes):
    for worker in cluster.workers:
        if worker.poll() is None:
            psutil.Process(worker.pid).suspend()
    spec = SECONDS_LONG | {"steps": 20_000}
    sweep, run = start_sweep(remote, wait=0, **LONG_CELLS), start(remote, wait=0, **spec)
    end(cluster.scheduler, *cluster.workers)
    assert answer(remote.get(f"/runs/{run['id']}?wait=90"))["weights"] == trained(**spec).state.frame_weights.tolist()
    assert outcomes(answer(remote.get(f"/sweeps/{sweep['id']}?wait=90"))) == local_outcomes
    eventually(lambda: not health(remote)["connected"])
    eventually(lambda: "scheduler cannot be reached, so this server does the training" in front.output)

    cluster.start_scheduler()
    cluster.workers = cluster.start_workers(RAVINE_THAT_COUNTS)
    eventually(lambda: health(remote) == {"connected": True, "threads": 1, "problem": None}, 90)
    before = cluster.messages()
    assert start(remote)["status"] == "finished"
    assert cluster.messages() > before


@pytest.mark.thorough
def test_an_unreachable_scheduler_stops_the_start_with_one_line(tmp_path):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))  # It never listens.
        address = f"tcp://127.0.0.1:{reserved.getsockname()[1]}"
        options = ["--scheduler", address, "--no-browser", "--port", str(free_port()), "--data-dir", tmp_path]
        ended = subprocess.run([RAVINE, "serve", *options], env=plain_environment(), capture_output=True, timeout=90)
    assert ended.returncode == 1
    [line] = ended.stderr.decode().splitlines()
    assert line.startswith(f"Cannot reach a Dask scheduler at {address}")


def test_without_dask_the_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    with pytest.raises(dask_cluster.ClusterError, match=r"ravine\[cluster\]"):
        dask_cluster.check("never used")
