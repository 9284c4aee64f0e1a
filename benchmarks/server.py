"""Starting up, answering, storing and idling."""

import json
import subprocess
import tempfile
import time
from functools import partial
from pathlib import Path
from typing import Any

import httpx
import numpy as np
import psutil

from benchmarks.report import post_run, seconds, show
from benchmarks.serving import RAVINE, Server

CIRCLE = {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}}
RUNS: dict[str, dict[str, Any]] = {
    "default neuron": {},
    "Engel, online": {"data": {"name": "engel"}, "batch_size": 1},
    "circle 2-4-2-1": CIRCLE,
    "digits 64-32-10": {"data": {"name": "digits"}, "model": {"hidden": [32]}},
}
MILLION = {"stop": {"steps": 1_000_000}, "optimizer": {"learning_rate": 0.01}, "batch_size": 1}


def show_idle_memory(name: str, server: Server) -> None:
    time.sleep(1)
    memory = server.memory()
    show(name, memory.proportional, "MB", at_most=600, note=f"resident sizes add up to {memory.resident:.0f} MB")


def wait_for_kernels(server: Server, cache: str) -> None:
    """Until then a process is compiling in the background, and the server is not idle."""
    idle = 2  # children: a worker, and Python's resource tracker
    while not any(Path(cache).glob("*/all")) or len(psutil.Process(server.pid).children()) > idle:
        time.sleep(0.1)


def first_frames(client: httpx.Client, spec: dict[str, Any]) -> tuple[float, float]:
    """Seconds from the POST until the stream has brought step 0, and until it has brought a later step."""
    began, times = time.perf_counter(), []
    run = post_run(client, spec, wait=0)
    with client.stream("GET", f"/runs/{run['id']}/events") as response:
        for line in response.iter_lines():
            if line.startswith('data: {"step":['):
                times.append((time.perf_counter() - began, json.loads(line[6:])["step"][-1]))
    return times[0][0], next(moment for moment, step in times if step > 0)


def stored_megabytes(spec: dict[str, Any]) -> float:
    """The whole data folder, after one run and a clean stop."""
    with Server() as server, server.client() as client:
        assert post_run(client, spec)["step"] == spec["stop"]["steps"]
        server.stop()
        return sum(path.stat().st_size for path in server.data_dir.iterdir()) / 1e6


def command_seconds(spec: dict[str, Any]) -> float:
    command = partial(subprocess.run, [RAVINE, "run", "-"], input=json.dumps(spec).encode(), capture_output=True)
    return min(seconds(lambda: command().check_returncode()) for _ in range(3))


def main() -> None:
    with tempfile.TemporaryDirectory() as cache:
        server = Server(env={"NUMBA_CACHE_DIR": cache})
        first_start = seconds(server.start)
        with server, server.client() as client:
            show("Ready, the first time", first_start, "s", at_most=20)
            the_rest = seconds(partial(wait_for_kernels, server, cache))
            show("Every kernel compiled, the first time", first_start + the_rest, "s")
            show_idle_memory("Idle memory, after compiling", server)
            server.stop()
            show("Ready", seconds(server.start), "s", at_most=3)
            show_idle_memory("Idle memory", server)
            for name, spec in RUNS.items():
                times = [first_frames(client, spec | {"seed": seed}) for seed in range(20)]
                first, trained = 1000 * np.percentile(times, 95, axis=0)
                show(f"POST to first frame, p95: {name}", first, "ms", at_most=50)
                show(f"POST to first trained frame, p95: {name}", trained, "ms", at_most=50)
            show_idle_memory("Idle memory, after those runs", server)
            for run in [post_run(client, CIRCLE | MILLION, wait=0) for _ in range(8)]:
                client.get(f"/runs/{run['id']}", params={"wait": 100}).raise_for_status()
            show_idle_memory("Idle memory, after overlapping runs", server)
    for name, spec in {"neuron": {}, "2-8-8-1": CIRCLE | {"model": {"hidden": [8, 8]}}}.items():
        show(f"A million steps stored: {name}", stored_megabytes(spec | MILLION), "MB", at_most=5)
    show("ravine run: default neuron", command_seconds({}), "s")
    show("ravine run: a million steps of 2-4-2-1", command_seconds(CIRCLE | MILLION), "s")
