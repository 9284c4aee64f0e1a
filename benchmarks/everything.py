"""Every kind through the REST API, the client, the command line and the page: at a usual size, and ten times that.

"Ten times" is ten times the rows, patterns or sequences, and ten times the updates.
"""

import json
import subprocess
import time
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
from playwright.sync_api import Browser

from app.client import Client, RavineError
from benchmarks.browsing import DESKTOP, chromium
from benchmarks.looks import every_look
from benchmarks.page_use import await_results
from benchmarks.report import post_run, seconds, show
from benchmarks.serving import RAVINE, Server, plain_environment

Json = dict[str, Any]
SLOW = 0.25  # seconds. Every look that takes longer is named.


def specs(times: int) -> dict[str, Json]:
    stop = {"stop": {"steps": 1700 * times}, "seed": 31}
    adam = {"optimizer": {"name": "adam"}, **stop}
    return {
        "neuron": {"data": {"points": 170 * times, "inputs": 6}, "batch_size": 9, **stop},
        "network": {"data": {"name": "spiral", "points": 430 * times}, "model": {"hidden": [13, 11]}, **adam},
        "ensemble": {
            "data": {"name": "moons", "points": 210 * times},
            "model": {"hidden": [7]},
            "ensemble": {},
            **adam,
        },
        "function": {"kind": "function", "expression": "sin(3x) + (x - y^2)^2 + abs(y)/5", **adam},
        "perceptron": {"kind": "perceptron", "data": {"name": "moons", "points": 90 * times}, "shuffle": True, **stop},
        "rnn": {"kind": "rnn", "data": {"task": "addition", "bits": 11, "sequences": 450 * times}, **stop},
        "window": {"kind": "window", "data": {"sentences": 370 * times}, "model": {"hidden": 12}, **stop},
        "hopfield": {"kind": "hopfield", "patterns": [], "random_patterns": 7 * times, "shape": [9, 11 * times]},
        "boltzmann": {"kind": "boltzmann", "data": {"name": "bars", "side": 5, "points": 330 * times}, **stop},
    }


def _through_rest(client: httpx.Client, spec: Json, name: str) -> Json:
    began = time.perf_counter()
    run = post_run(client, spec)
    show(f"{name}: REST, training", time.perf_counter() - began, "s", note=f"{run['step']:,} updates")
    looks = sorted((look for look in every_look(client, run) if look.answered), key=lambda look: -look.seconds)
    slow = ", ".join(f"{look.name} {look.seconds:.2f}" for look in looks if look.seconds > SLOW)
    show(f"{name}: REST, median of {len(looks)} looks", 1000 * looks[len(looks) // 2].seconds, "ms", note=slow)
    return run


def _through_client(server: Server, spec: Json, name: str, folder: Path) -> None:
    with Client(server.url) as client:
        began = time.perf_counter()
        run = client.start(spec).wait(progress=False)
        training, times = time.perf_counter() - began, {}
        calls = {call: getattr(run, call) for call in ("frames", "path", "surface", "curvature", "layers", "figure")}
        calls |= {end: partial(run.export, folder / f"run{end}") for end in (".csv", ".npz", ".html", ".ravine")}
        for call, work in (calls | {"stream": lambda: list(run.stream())}).items():
            try:
                times[call] = seconds(work)
            except RavineError as error:
                if error.status != 422:  # as for what this kind lacks
                    raise
    slow = ", ".join(f"{call} {taken:.2f}" for call, taken in times.items() if taken > SLOW)
    show(f"{name}: client, training", training, "s", note=slow)


def _through_command_line(server: Server, spec: Json, name: str) -> None:
    def command(*options: str) -> None:
        line = [str(RAVINE), "run", "-", *options]
        subprocess.run(
            line, input=json.dumps(spec), text=True, capture_output=True, check=True, env=plain_environment()
        )

    note = f"with --server {seconds(partial(command, '--server', server.url)):.2f} s"
    show(f"{name}: command line", seconds(command), "s", note=note)


def _through_page(browser: Browser, link: str, name: str) -> None:
    page = browser.contexts[0].new_page()
    began = time.perf_counter()
    page.goto(link)
    await_results(page)
    show(f"{name}: its link, until the pictures' numbers", time.perf_counter() - began, "s")
    page.close()


def main() -> None:
    with Server() as server, server.client() as client, chromium() as browser, TemporaryDirectory() as folder:
        browser.new_context(viewport=DESKTOP).new_page().goto(f"{server.url}/runs")
        for spec in specs(1).values():  # Kernels and modules load once.
            warm = post_run(client, spec | {"stop": {"steps": 2}})
        client.get(f"/runs/{warm['id']}/export/page.html").raise_for_status()
        for kind in specs(1):
            for times in (1, 10):
                spec, name = specs(times)[kind], f"{kind} × {times}"
                run = _through_rest(client, spec, name)
                _through_client(server, spec, name, Path(folder))
                _through_command_line(server, spec, name)
                _through_page(browser, post_run(client, run["spec"])["url"], name)
