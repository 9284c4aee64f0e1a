"""Word windows: the default run, playback, and a five-word window against a one-word window on held-out F1.

RAVINE_CONLL and RAVINE_GLOVE name a tagged text and vectors to upload. Without them, the built-in ones are used.
"""

import os
from pathlib import Path
from typing import Any

import httpx
import numpy as np

from benchmarks.browsing import chromium
from benchmarks.page import open_page, playback
from benchmarks.report import post_run, seconds, show
from benchmarks.serving import Server

SEEDS = range(3)  # for the split, the start and the order
FILES = {"id": ("RAVINE_CONLL", "conll"), "vectors": ("RAVINE_GLOVE", "glove")}


def _upload(client: httpx.Client) -> dict[str, str]:
    data = {}
    for field, (variable, format) in FILES.items():
        if path := os.environ.get(variable):
            sent = client.post("/datasets", files={"file": Path(path).read_bytes()}, data={"format": format})
            data[field] = sent.raise_for_status().json()["id"]
            if token := sent.json().get("owner_token"):
                client.headers["Authorization"] = f"Bearer {token}"
    return data


def _time(client: httpx.Client, name: str, spec: dict[str, Any]) -> None:
    show(f"{name}, whole run", seconds(lambda: post_run(client, spec)), "s", at_most=10)
    body = {"runs": [spec], "moment": {"steps": [0], "show": ["vectors", "window", "sentences", "tally"]}}
    first = seconds(lambda: client.post("/preview", json=body).raise_for_status())
    show(f"{name}, first frame with its pictures", 1000 * first, "ms", at_most=200)


def _compare_widths(client: httpx.Client, data: dict[str, str], loss: str) -> None:
    def metrics(width: int, seed: int) -> dict[str, float]:
        spec = {"kind": "window", "seed": seed, "data": {**data, "seed": seed}, "loss": loss, "model": {"width": width}}
        return post_run(client, spec)["metrics"]

    runs = [[metrics(width, seed) for seed in SEEDS] for width in (1, 5)]
    for name, metric in (("words", "validation_f1"), ("entities", "validation_entity_f1")):
        one, five = np.array([[each[metric] for each in row] for row in runs])
        note = f"{five.round(3)} to {one.round(3)}"
        show(f"{loss}, F1 of {name}, five words over one, worst", min(five / one), "×", at_least=1, note=note)


def main() -> None:
    with Server() as server, server.client() as client:
        data = _upload(client)
        post_run(client, {"kind": "window", "stop": {"steps": 1}})  # Wait for the kernels.
        _time(client, "defaults", {"kind": "window"})
        if data:
            _time(client, "uploads", {"kind": "window", "data": data})
        for loss in ("softmax", "max_margin"):
            _compare_widths(client, data, loss)
        with chromium() as browser:
            playback(open_page(browser, server.url, "window"), "word windows", 300)
