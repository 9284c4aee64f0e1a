"""How much longer the playground takes beside a sweep of 10,000 cells than on an idle server."""

import itertools
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

import httpx
import numpy as np

from benchmarks.report import post_run, seconds, show
from benchmarks.server import CIRCLE, first_frames
from benchmarks.serving import Server

RATE = "optimizer.learning_rate"
SHORT = CIRCLE | {"optimizer": {"learning_rate": 0.1}, "batch_size": 10, "stop": {"steps": 2000}}
LONG_TO_TRAIN = {"base": SHORT | {"stop": {"steps": 200_000}}, "vary": {RATE: np.linspace(0.01, 0.3, 10_000).tolist()}}
LONG_TO_CHECK = {"base": SHORT | {"stop": {"steps": 1}}, "vary": {"seed": list(range(10_000))}}
ROUNDS = 30

_seeds = itertools.count()


def timings(client: httpx.Client, over: Callable[[], bool] = bool) -> dict[str, list[float]]:
    """In seconds. Every spec is new, so that no preview comes from the cache."""
    rounds: list[dict[str, float]] = []
    while len(rounds) < ROUNDS and not (rounds and over()):
        spec = SHORT | {"seed": next(_seeds)}
        rounds.append(
            {
                "health": seconds(lambda: client.get("/health")),
                "preview": seconds(partial(client.post, "/preview", json={"runs": [spec]})),
                "first trained frame": first_frames(client, spec)[1],
            }
        )
        time.sleep(0.03)
    return {name: [each[name] for each in rounds] for name in rounds[0]}


def compare(when: str, idle: dict[str, list[float]], busy: dict[str, list[float]]) -> None:
    for name in idle:
        (usual, _), (median, slow) = (1000 * np.percentile(each[name], [50, 95]) for each in (idle, busy))
        note = f"median {median:.0f} ms against {usual:.0f}, p95 {slow:.0f}, of {len(busy[name])}"
        show(f"While a sweep {when}: {name}", median / usual, "×", note=note)


def main() -> None:
    with Server() as server, server.client() as client, ThreadPoolExecutor() as threads:
        client.headers["Authorization"] = f"Bearer {post_run(client, SHORT)['owner_token']}"

        def post(sweep: dict[str, Any], wait: float = 0) -> Future[str]:
            return threads.submit(lambda: client.post("/sweeps", params={"wait": wait}, json=sweep).json()["id"])

        post({"base": SHORT, "vary": {"seed": list(range(500))}}, wait=100).result()  # starts the second worker
        idle = timings(client)
        training = post(LONG_TO_TRAIN).result()
        compare("trains", idle, timings(client))
        client.delete(f"/sweeps/{training}").raise_for_status()

        checking = post(LONG_TO_CHECK)
        compare("is checked", idle, timings(client, checking.done))
        at = f"/sweeps/{checking.result()}"
        assert client.get(at, params={"wait": 100}).json()["done"] == 10_000
        for name, path in {"whole": at, "as CSV": f"{at}/results.csv", "news only": f"{at}/results?after=9900"}.items():
            show(
                f"Reading 10,000 cells, {name}", 1000 * min(seconds(partial(client.get, path)) for _ in range(3)), "ms"
            )
