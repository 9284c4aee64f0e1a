"""Each export of a small and a large run, beside the time that the run took to train."""

from functools import partial
from typing import Any

import httpx

from benchmarks.looks import EXPORTS
from benchmarks.report import post_run, seconds, show
from benchmarks.serving import Server

RUNS: dict[str, dict[str, Any]] = {
    "small": {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}, "stop": {"steps": 2000}},
    "large": {
        "data": {"name": "linear", "points": 100_000, "inputs": 20},
        "model": {"hidden": [64, 64]},
        "optimizer": {"name": "adam", "learning_rate": 0.001},
        "stop": {"steps": 50_000},
    },
}


def _measure(client: httpx.Client, size: str) -> None:
    run: dict[str, Any] = {}
    training = seconds(lambda: run.update(post_run(client, RUNS[size])))
    files: list[bytes] = []

    def fetch(name: str) -> None:
        files.append(client.get(f"/runs/{run['id']}/export/{name}").raise_for_status().content)

    def report(name: str, taken: float) -> None:
        note = f"{taken / training:.2f} × the training; {len(files[-1]) / 1e6:.2f} MB"
        show(f"{size} run, {name}", 1000 * taken, "ms", note=note)

    for name in EXPORTS:
        report(name, seconds(partial(fetch, name)))
    report("import", seconds(lambda: client.post("/runs/import", files={"file": files[-1]}).raise_for_status()))


def main() -> None:
    with Server() as server, server.client() as client:
        warm = post_run(client, {"stop": {"steps": 1}})  # Wait for the kernels, and for the page's modules.
        client.get(f"/runs/{warm['id']}/export/page.html").raise_for_status()
        for size in RUNS:
            _measure(client, size)
