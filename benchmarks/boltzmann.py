"""The restricted machine against scikit-learn's on one core, waits and playback, and what pre-training gains."""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

from collections.abc import Iterable
from functools import partial
from itertools import product
from typing import Any

import httpx
import numpy as np
from sklearn.neural_network import BernoulliRBM

from benchmarks.browsing import chromium
from benchmarks.page import open_page, playback
from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from engine.arrays import Floats
from engine.boltzmann import restricted
from engine.boltzmann.defaults import learner_of, set_up
from engine.boltzmann.gibbs import Restricted
from engine.spec.boltzmann import BoltzmannSpec

# The data, the hidden units, the batch size and the epochs.
SIZES: dict[str, tuple[dict[str, Any], int, int, int]] = {
    "bars 16×12, batch 10": ({"name": "bars"}, 12, 10, 150),
    "digits 64×16, batch 10": ({"name": "digits"}, 16, 10, 100),
    "digits 64×100, batch 20": ({"name": "digits"}, 100, 20, 100),
    "bars 784×256, batch 100": ({"name": "bars", "side": 28}, 256, 100, 50),
}
RATE = 0.02  # At scikit-learn's default of 0.1, both end with a worse likelihood.
TUNING_SEEDS, TEST_SEEDS = (100, 101), range(8)


def spec_for(case: str, seed: int = 0) -> dict[str, Any]:
    """Persistent CD with one sweep, which is scikit-learn's only rule."""
    data, hidden, batch, epochs = SIZES[case]
    training = {"rule": "pcd", "learning_rate": RATE, "batch_size": batch, "stop": {"epochs": epochs}}
    return {"kind": "boltzmann", "seed": seed, "data": data, "model": {"hidden": [hidden]}, **training}


def peer_for(spec: dict[str, Any]) -> tuple[Any, Floats, Floats]:
    """With the same training rows, shuffled and in whole batches, and the same held-out rows."""
    learner, batch = learner_of(set_up(BoltzmannSpec(**spec))), spec["batch_size"]
    settings = {"learning_rate": spec["learning_rate"], "n_iter": spec["stop"]["epochs"], "random_state": spec["seed"]}
    rows = np.random.default_rng(0).permutation(learner.patterns)[: len(learner.patterns) // batch * batch]
    return BernoulliRBM(learner.hidden[0], batch_size=batch, **settings), rows, learner.held_out


def compare_speed(client: httpx.Client, case: str) -> None:
    spec = spec_for(case)
    peer, rows, _ = peer_for(spec)
    steps = peer.n_iter * len(rows) // peer.batch_size

    def train() -> None:
        assert post_run(client, spec)["step"] == steps

    rounds = [(seconds(train), seconds(partial(peer.fit, rows))) for _ in range(2)]
    ours, theirs = np.min(rounds, axis=0)
    show(
        case, theirs / ours, "× peer", at_least=1, note=f"{steps / ours:,.0f} updates a second to {steps / theirs:,.0f}"
    )


def compare_likelihood(client: httpx.Client, case: str) -> None:
    """The exact held-out log-likelihood after equally many updates. Persistent chains make it vary with the seed."""

    def both(seed: int) -> tuple[float, float]:
        spec = spec_for(case, seed)
        peer, rows, held_out = peer_for(spec)
        peer.fit(rows)
        machine = Restricted(peer.components_, peer.intercept_hidden_, peer.intercept_visible_)
        theirs = -restricted.free_energy(machine, held_out).mean() - restricted.log_partition(machine)
        return post_run(client, spec)["metrics"]["validation_likelihood"], float(theirs)

    ours, theirs = np.transpose([both(seed) for seed in TEST_SEEDS])
    note = f"{spread_of(ours - theirs)}; {ours.mean():.2f} to {theirs.mean():.2f}"
    show(f"{case}: likelihood over the peer's", np.mean(ours - theirs), "nats", note=note)


def spread_of(gains: Floats) -> str:
    """The standard error of their mean, and how many are gains indeed."""
    return f"± {gains.std(ddof=1) / len(gains) ** 0.5:.2f}, ahead on {sum(gains > 0)} of {len(gains)} seeds"


def waits(client: httpx.Client, machine: str) -> None:
    spec = {"kind": "boltzmann", "machine": machine}
    show(f"default {machine}: whole run", seconds(partial(post_run, client, spec)), "s", at_most=10)
    first = seconds(lambda: client.post("/preview", json={"runs": [spec]}).raise_for_status())
    show(f"default {machine}: first frames", 1000 * first, "ms", at_most=200)


def accuracies(fields: dict[str, Any], seeds: Iterable[int]) -> Floats:
    """Held-out accuracy, in per cent, after 3,000 updates on the labels."""
    learners = [learner_of(set_up(BoltzmannSpec(machine="stack", seed=seed, **fields))) for seed in seeds]
    ends = [each.replay(0, each.start().vector, np.array([each.last_step]))[0] for each in learners]
    found = [each.measure(each.last_step, end) for each, end in zip(learners, ends, strict=True)]
    return 100 * np.array([metrics["validation_accuracy"] for metrics in found])


def tuned(hidden: list[int], steps: int, scales: tuple[float, ...]) -> Floats:
    """The best of a grid on some seeds, measured on others."""
    grid = [
        {
            "model": {"hidden": hidden, "init_scale": scale},
            "pretraining": {"steps": steps},
            "fine_tuning": {"learning_rate": rate, "l2": l2},
        }
        for scale, rate, l2 in product(scales, (0.3, 1), (0, 0.0003))
    ]
    best = max(grid, key=lambda fields: accuracies(fields, TUNING_SEEDS).mean())
    found = accuracies(best, TEST_SEEDS)
    name = f"{'pre-trained' if steps else 'random start'} {hidden}, 50 labels"
    show(name, float(found.mean()), "%", note=f"{best['model']} {best['fine_tuning']}")
    return found


def main() -> None:
    with one_core(), Server() as server, server.client() as client:
        for case in SIZES:
            compare_speed(client, case)
        for case in list(SIZES)[:2]:
            compare_likelihood(client, case)
        for machine in ("general", "restricted", "stack"):
            waits(client, machine)
    with Server() as server, chromium() as browser:
        for preset, pace in (("boltzmann", 300), ("boltzmann_stack", 600)):
            playback(open_page(browser, server.url, preset), preset, pace)
    pretrained = tuned([100, 50], 3000, (0.01,))
    for hidden, scales in (([100, 50], (0.15, 0.3, 0.6)), ([100], (0.03, 0.1, 0.3))):
        gains = pretrained - tuned(hidden, 0, scales)
        show("  pre-training's gain", gains.mean(), "points", note=spread_of(gains))
