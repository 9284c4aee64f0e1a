"""Every way of looking at a run through the REST API: its pictures, its geometry and its exports."""

import time
from collections.abc import Iterator
from typing import Any, NamedTuple

import httpx

from engine.kinds import kind_named

PLANES = ("weights", "pca", "random", "hessian")
READS = ("frames", "cut", "curvature", "layers", "sharpness", "diagnosis", "evaluation")
EXPORTS = ("frames.csv", "weights.npz", "weights.json", "calls", "train.py", "page.html", "run.ravine")


class Look(NamedTuple):
    name: str
    seconds: float
    answered: bool  # or else refused, as what a kind lacks or what would take too long


def _requests(run: dict[str, Any]) -> Iterator[tuple[str, str, dict[str, Any] | None]]:
    at, kind, step = f"/runs/{run['id']}", kind_named(run["spec"]["kind"]), run["step"] * 5 // 7
    yield "overview", "/preview", {"runs": [run["id"]]}
    yield "step", f"{at}/steps/{step}", None
    for part in kind.parts:
        yield f"part {part}", "/preview/moments", {"run": run["id"], "steps": [step], "show": [part]}
    for view in kind.views:
        yield f"view {view}", "/preview/view", {"run": run["id"], "name": view}
    yield from ((f"surface {plane}", f"{at}/surface?plane={plane}&budget_ms=1000", None) for plane in PLANES)
    yield from ((name, f"{at}/{name}", None) for name in READS)
    yield from ((name, f"{at}/export/{name}", None) for name in EXPORTS)


def every_look(client: httpx.Client, run: dict[str, Any]) -> Iterator[Look]:
    for name, path, body in _requests(run):
        began = time.perf_counter()
        response = client.request("POST" if body else "GET", path, json=body)
        assert response.status_code in (200, 422, 429), (name, response.text)
        yield Look(name, time.perf_counter() - began, response.status_code == 200)
