"""Each remedy's time per step over the same run's without it, through the REST API with recording on."""

from functools import partial
from typing import Any

import httpx

from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from engine.spec.run import parse_spec, with_changes

REPEATS = 3
ADAM = {"name": "adam", "learning_rate": 0.001}
MOONS = {"data": {"name": "moons"}, "model": {"hidden": [16, 16]}, "batch_size": 16, "stop": {"steps": 100_000}}
RING = {**MOONS, "data": {"name": "shifted"}, "model": {"hidden": [8]}}
DIGITS = {"data": {"name": "digits"}, "model": {"hidden": [32]}, "batch_size": 16, "stop": {"steps": 10_000}}
WAVE = {
    "data": {"name": "wave"},
    "model": {"hidden": [12]},
    "penalty": {"l2": 0.002},
    "batch_size": "full",
    "stop": {"steps": 40_000},
}
# The plain run, the changes that make the remedy, and what to bear in mind.
CASES: dict[str, tuple[dict[str, Any], dict[str, Any], str]] = {
    "weight decay": (MOONS, {"penalty.l2": 0.001}, ""),
    "weight elimination": (MOONS, {"penalty.elimination": 0.001}, ""),
    "early stopping": (MOONS, {"stop.patience": 10**6}, ""),
    "early stopping, checked at every update": (WAVE, {"stop.patience": 10**6}, ""),
    "dropout": (MOONS, {"model.dropout": 0.2}, ""),
    "dropout, digits": (DIGITS, {"model.dropout": 0.2}, ""),
    "convolution on a ring": (RING, {"model.convolution": {"size": 5}}, "it adds 64 units"),
    "convolution, digits": (DIGITS, {"model.convolution": {"filters": 8}}, "it adds 288 units"),
    "ensemble of 5": (MOONS, {"ensemble": {"over": "bootstrap"}}, ""),
    "Langevin": (WAVE, {"posterior": {"method": "langevin"}}, "a move is 4 passes"),
    "Hamiltonian": (WAVE, {"posterior": {}}, "a move is 23 passes"),
}


def train(client: httpx.Client, spec: dict[str, Any]) -> None:
    assert post_run(client, spec)["stop_reason"] == "steps"


def main() -> None:
    with one_core(), Server() as server, server.client() as client:
        for name, (fields, changes, note) in CASES.items():
            plain = parse_spec({**fields, "optimizer": ADAM})
            specs = [plain.model_dump(), with_changes(plain, changes).model_dump()]
            # They take turns, so that a busy spell of the machine slows both alike.
            rounds = [[seconds(partial(train, client, spec)) for spec in specs] for _ in range(REPEATS)]
            without, remedied = map(min, zip(*rounds, strict=True))
            show(name, remedied / without, "× plain", note=note)
