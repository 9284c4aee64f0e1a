"""Each optimizer's time per update on 2-8-8-1, over plain descent's, through the REST API with recording on."""

from functools import partial

import httpx

from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from benchmarks.training import Case
from engine.optimizers.catalog import OPTIMIZERS

IN_PYTORCH = ("momentum", "nesterov", "adagrad", "rmsprop", "adam", "adamw", "rprop")
X, T = Case((2, 8, 8, 1), 10, None).examples(250)
STEPS, REPEATS = 400_000, 5
FEWER_STEPS = {"line_search": 50_000, "conjugate_gradient": 50_000, "newton": 1000, "perturb_activity": 50_000}


def seconds_per_update(client: httpx.Client, name: str, batch: int) -> float:
    steps = FEWER_STEPS.get(name, STEPS)
    spec = {
        "data": {"x": X.tolist(), "y": T[:, 0].tolist()},
        "model": {"hidden": [8, 8]},
        "optimizer": {"name": name, "learning_rate": 1 if OPTIMIZERS[name].rate == "start" else 0.001},
        "batch_size": batch,
        "stop": {"steps": steps},
    }

    def train() -> None:
        assert post_run(client, spec)["step"] == steps, f"{name} stopped early"

    return seconds(train) / steps


def compare(client: httpx.Client, names: list[str], batch: int, repeats: int) -> None:
    """They take turns, so that a busy spell of the machine slows all alike."""
    timed = partial(seconds_per_update, client, batch=batch)
    rounds = [{name: timed(name) for name in ("sgd", *names)} for _ in range(repeats)]
    best = {name: min(times[name] for times in rounds) for name in rounds[0]}
    for name in names:
        target, note = 1.5 if name in IN_PYTORCH else None, f"{1e9 * best[name]:,.0f} ns to {1e9 * best['sgd']:,.0f}"
        show(f"{name}, batch {batch}", best[name] / best["sgd"], "× SGD", at_most=target, note=note)


def main() -> None:
    with one_core(), Server() as server, server.client() as client:
        for batch in (10, 1):
            compare(client, list(IN_PYTORCH), batch, REPEATS)
        compare(client, [name for name in OPTIMIZERS if name not in ("sgd", *IN_PYTORCH)], 10, 2)
