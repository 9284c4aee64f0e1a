"""Sweeps through the REST API: against warm JAX `vmap` on one core, on two workers, as a map, and in memory.

Ravine's time runs from the POST to the answer with every result, and includes checking the cells and storing them.
"""

import time
from collections.abc import Callable
from functools import partial
from typing import Any

import httpx
import numpy as np
import orjson
import psutil

from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from benchmarks.training import Case
from engine.arrays import Floats

RATE, RUNS, BATCHES, REPEATS = "optimizer.learning_rate", 256, 25, 2
RATES = np.geomspace(0.001, 0.02, RUNS)
# With the updates of each run, and what varies:
CASES = [
    (Case((2, 8, 8, 1), 10, 2), 2000, RATE),
    (Case((2, 8, 8, 1), 10, 2), 10_000, RATE),
    (Case((2, 8, 8, 1), 10, 2), 2000, "seed"),
    (Case((2, 4, 2, 1), 10, 2), 5000, RATE),
    (Case((3, 7, 9, 6, 3), 5, 2, "sigmoid"), 2500, RATE),
    (Case((2, *[8] * 6, 1), 30, 2, "relu"), 1000, RATE),
    (Case((2, 8, 8, 1), 1, 2), 50_000, RATE),
]


def post(client: httpx.Client, sweep: dict[str, Any]) -> list[dict[str, Any]]:
    answer = orjson.loads(client.post("/sweeps?wait=100", json=sweep).raise_for_status().content)
    assert answer["status"] == "finished"
    return answer["results"]


def vmapped(case: Case, x: Floats, t: Floats, epochs: int) -> Callable[[Floats, Floats], Floats]:
    """From each run's start and rate to its last loss. All runs share their batches, which suits JAX best."""
    import jax

    from benchmarks import peer

    batches = tuple(part.reshape(-1, case.batch, part.shape[1]) for part in (x, t))

    def train(weights: Any, rate: Any) -> Any:
        def update(layers: peer.Layers, examples: tuple[Any, Any]) -> tuple[peer.Layers, None]:
            gradient = jax.grad(peer.loss)(layers, *examples, case.activation)
            return jax.tree.map(lambda w, g: w - rate * g, layers, gradient), None

        first = peer.unflatten(weights, case.sizes)
        last = jax.lax.fori_loop(0, epochs, lambda _, layers: jax.lax.scan(update, layers, batches)[0], first)
        return peer.loss(last, x, t, case.activation)

    compiled = jax.jit(jax.vmap(train))
    return lambda starts, rates: np.asarray(compiled(starts, rates))


def against_jax(client: httpx.Client, case: Case, steps: int, field: str) -> None:
    x, t = case.examples(BATCHES * case.batch)
    base, seeds = case.spec(x, t, steps // BATCHES), range(RUNS) if field == "seed" else [0]
    starts = [post_run(client, case.spec(x, t, 0) | {"seed": seed})["weights"] for seed in seeds]
    rates = RATES if field == RATE else np.full(RUNS, base["optimizer"]["learning_rate"])
    ours = partial(post, client, {"base": base, "vary": {field: RATES.tolist() if field == RATE else list(seeds)}})
    theirs = partial(vmapped(case, x, t, steps // BATCHES), np.resize(starts, (RUNS, len(starts[0]))), rates)
    losses = [result["metrics"]["train_loss"] for result in ours()]
    np.testing.assert_allclose(losses, theirs(), rtol=1e-5, atol=1e-9, err_msg="the two do different work")
    mine, jax = RUNS * steps / np.min([(seconds(ours), seconds(theirs)) for _ in range(REPEATS)], axis=0)
    name = f"{case}, batch {case.batch}, {steps:,} updates{', by seed' if field == 'seed' else ''}"
    show(name, mine / jax, "× JAX", at_least=case.target, note=f"{mine:,.0f} to {jax:,.0f}")
    if field == "seed":
        drawn = base | {"data": {"name": "plane", "points": len(x), "split": [1, 0, 0]}}
        mine = RUNS * steps / seconds(partial(post, client, {"base": drawn, "vary": {"seed": list(seeds)}}))
        show("  the same, with rows drawn anew for each seed", mine / jax, "× JAX", at_least=case.target)


def stability_map(client: httpx.Client, data: str) -> None:
    presets = client.post("/sweeps/presets", json={"base": {"data": {"name": data}}}).raise_for_status().json()
    sweep = next(preset["sweep"] for preset in presets["items"] if preset["name"] == "rate_momentum")
    results = post(client, sweep)
    assert len(results) == 64 * 64
    note = f"{sum(result['stop_reason'] == 'diverged' for result in results):,} cells diverge"
    taken = float(np.median([seconds(lambda: post(client, sweep)) for _ in range(3)]))
    show(f"64×64 map of a neuron on {data}, 2,000 updates", taken, "s", at_most=1, note=note)


def network_sweep(cells: int, steps: int) -> dict[str, Any]:
    base = {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}, "batch_size": 10, "stop": {"steps": steps}}
    return {"base": base, "vary": {RATE: {"low": 0.001, "high": 0.3, "scale": "log", "count": cells}}}


def peak_memory(server: Server, client: httpx.Client, steps: int) -> float:
    """In MB, of the server and its workers together, during a sweep of 10,000 cells."""
    sweep, peak = client.post("/sweeps", json=network_sweep(10_000, steps)).raise_for_status().json(), 0
    while sweep["status"] in ("queued", "running"):
        process = psutil.Process(server.pid)
        peak = max(peak, sum(each.memory_full_info().pss for each in (process, *process.children(recursive=True))))
        time.sleep(0.05)
        sweep = client.get(f"/sweeps/{sweep['id']}/results?after=10000").json()
    assert sweep["done"] == 10_000
    return peak / 1e6


def show_scaling(one_worker: httpx.Client, two_workers: httpx.Client) -> None:
    sweep = network_sweep(1024, 40_000)
    times = [[seconds(partial(post, client, sweep)) for client in (one_worker, two_workers)] for _ in range(3)]
    one, two = np.min(times, axis=0)
    show("1,024 cells, from one worker to two", one / two, "×", at_least=1.8, note=f"{one:.2f} s to {two:.2f} s")


def show_memory(server: Server, client: httpx.Client) -> None:
    peak_memory(server, client, 200)  # The first large sweep leaves the database's and Python's pools larger.
    short, long = (peak_memory(server, client, steps) for steps in (200, 20_000))
    note = f"{short:.0f} MB to {long:.0f} MB"
    show("Memory for 10,000 cells, at 100 × the updates", long / short, "×", at_most=1.05, note=note)


def main() -> None:
    with one_core(), Server(options=["--workers", "1"]) as server, server.client() as client:
        for case in CASES:
            against_jax(client, *case)
    one, two = (Server(options=["--workers", count]) for count in ("1", "2"))
    with one, two, one.client() as one_worker, two.client() as two_workers:
        show_scaling(one_worker, two_workers)
        for data in ("linear", "engel"):
            stability_map(two_workers, data)
        show_memory(two, two_workers)
