"""Updates a second through the REST API, with recording on, against warm JAX on the same single core.

Ravine's time runs from the POST to the answer with the finished run. It includes parsing and storing the data, and
the server, its workers and this client all share the core.
"""

from dataclasses import dataclass
from typing import Any

import httpx
import numpy as np
import orjson

from benchmarks.report import one_core, seconds, show
from benchmarks.serving import Server
from engine.arrays import Floats

RATE, REPEATS = 0.01, 3
SECONDS = 1.5  # that each timed run should take


@dataclass(frozen=True)
class Case:
    sizes: tuple[int, ...]
    batch: int
    target: float | None
    activation: str = "tanh"

    def __str__(self) -> str:
        return f"{'-'.join(map(str, self.sizes))}, {self.activation if self.sizes[2:] else 'linear'}"

    def examples(self, rows: int) -> tuple[Floats, Floats]:
        random, outputs = np.random.default_rng(0), self.sizes[-1]
        x = random.normal(size=(rows, self.sizes[0])).round(2)
        return x, np.sin(x.sum(axis=1, keepdims=True)) if outputs == 1 else np.eye(outputs)[np.arange(rows) % outputs]

    def spec(self, x: Floats, t: Floats, epochs: int) -> dict[str, Any]:
        targets = {"y": t[:, 0].tolist()} if t.shape[1] == 1 else {"y": t.argmax(1).tolist(), "task": "classification"}
        return {
            "data": {"x": x.tolist(), **targets},
            "model": {"hidden": self.sizes[1:-1], "activation": self.activation},
            "optimizer": {"learning_rate": RATE},
            "batch_size": self.batch,
            "shuffle": False,
            "stop": {"epochs": epochs},
        }


CASES = [
    Case((2, 4, 2, 1), 10, 3),
    Case((2, 8, 8, 1), 10, 2),
    Case((2, *[8] * 6, 1), 10, 2),
    Case((64, 64, 10), 32, 1),
    Case((784, 128, 10), 64, 1),
    # Other shapes, activations and batch sizes:
    Case((2, 1), 1, None),
    Case((2, 1), 30, None),
    Case((2, 4, 2, 1), 1, 2),
    Case((2, *[8] * 6, 1), 1, 2),
    Case((2, *[8] * 6, 1), 30, 2, "relu"),
    Case((3, 7, 9, 6, 3), 5, 2, "sigmoid"),
    Case((5, 9, 7, 8, 10, 1), 100, 2, "relu"),
    Case((10, 24, 24, 4), 20, None),
    Case((64, 64, 10), 1, None),
    Case((30, 200, 200, 1), 128, None, "relu"),
]


def post(client: httpx.Client, body: bytes) -> Floats:
    response = client.post("/runs?wait=100", content=body, headers={"Content-Type": "application/json"})
    run = orjson.loads(response.raise_for_status().content)
    assert run["stop_reason"] == "epochs"
    return np.array(run["weights"])


def compare(client: httpx.Client, case: Case) -> None:
    from benchmarks import peer

    per_epoch = -(-250 // case.batch)
    x, t = case.examples(per_epoch * case.batch)

    def body(epochs: int) -> bytes:
        return orjson.dumps(case.spec(x, t, epochs))

    theirs = peer.trainer(case.sizes, case.activation, post(client, body(0)), x, t, case.batch, RATE)
    np.testing.assert_allclose(post(client, body(3)), theirs(3), atol=1e-9, err_msg="the two do different work")
    their_epochs = int(SECONDS / 3 * 20 / seconds(lambda: theirs(20)))
    epochs = their_epochs
    for _ in range(2):
        trial = body(epochs)
        epochs = int(epochs * SECONDS / seconds(lambda: post(client, trial)))  # noqa: B023
    timed = body(epochs)
    times = [(seconds(lambda: post(client, timed)), seconds(lambda: theirs(their_epochs))) for _ in range(REPEATS)]
    ours, jax = per_epoch * np.array([epochs, their_epochs]) / np.min(times, axis=0)
    show(f"{case}, batch {case.batch}", ours / jax, "× JAX", at_least=case.target, note=f"{ours:,.0f} to {jax:,.0f}")


def main() -> None:
    with one_core(), Server() as server, server.client() as client:
        for case in CASES:
            compare(client, case)
