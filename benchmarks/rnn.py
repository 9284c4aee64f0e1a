"""A tanh RNN of 64 units on the sonnets, through the REST API with recording on, against PyTorch on the same core.

Both use Adam and clipping, on equal batches. Ravine computes in float64, and PyTorch in its usual, faster float32.
"""

import time
from collections.abc import Callable
from functools import partial

import httpx
import torch

from benchmarks.browsing import chromium
from benchmarks.page import open_page, playback
from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from engine.recurrent.tasks import SONNETS, next_character

UNITS, REPEATS = 64, 2
CASES = [(32, 32, 3000), (16, 25, 3000), (64, 64, 600)]  # batch, length and updates. The first is the default run.


def pytorch(batch: int, length: int) -> Callable[[int], None]:
    """Its inputs are made one-hot beforehand, and it measures and stores nothing."""
    table = next_character(SONNETS.read_text("utf-8"), length)
    symbols = len(table.notes["symbols"])
    inputs, targets = torch.eye(symbols)[torch.tensor(table.x).long()], torch.tensor(table.y).long()
    cell, output = torch.nn.RNN(symbols, UNITS, batch_first=True), torch.nn.Linear(UNITS, symbols)
    weights = [*cell.parameters(), *output.parameters()]
    optimizer = torch.optim.Adam(weights, lr=0.01)

    def train(steps: int) -> None:
        for rows in torch.randint(len(inputs), (steps, batch)):
            optimizer.zero_grad()
            sums = output(cell(inputs[rows])[0])
            torch.nn.functional.cross_entropy(sums.flatten(0, 1), targets[rows].flatten()).backward()
            torch.nn.utils.clip_grad_norm_(weights, 1)
            optimizer.step()

    train(20)
    return train


def compare(client: httpx.Client, batch: int, length: int, steps: int) -> None:
    spec = {"kind": "rnn", "data": {"length": length}, "batch_size": batch, "stop": {"steps": steps}}
    peer = partial(pytorch(batch, length), steps // 5)

    def train() -> None:
        assert post_run(client, spec)["step"] == steps

    rounds = [(steps / seconds(train), steps // 5 / seconds(peer)) for _ in range(REPEATS)]
    ours, theirs = map(max, zip(*rounds, strict=True))
    note = f"{ours:,.0f} updates a second to {theirs:,.0f}"
    show(f"batch {batch}, length {length}", ours / theirs, "× torch", at_least=2, note=note)


def default_run(client: httpx.Client) -> None:
    began = time.perf_counter()
    run = post_run(client, {"kind": "rnn"})
    show("default run", time.perf_counter() - began, "s", at_most=10)
    [found] = client.post("/preview", json={"runs": [run["id"]]}).raise_for_status().json()["items"]
    bigram, frames = found["about"]["baseline"]["loss"], found["frames"]
    steps = next(step for step, loss in zip(frames["step"], frames["validation_loss"], strict=True) if loss < bigram)
    taken = seconds(partial(post_run, client, {"kind": "rnn", "stop": {"steps": steps}}))
    note = f"{steps} updates to pass {bigram:.3f}; it ends at {frames['validation_loss'][-1]:.3f}"
    show("held-out loss below the bigram model's", taken, "s", at_most=30, note=note)
    first = seconds(lambda: client.post("/preview", json={"runs": [{"kind": "rnn", "seed": 1}]}).raise_for_status())
    show("first frames, as the page asks for them", 1000 * first, "ms", at_most=200)


def main() -> None:
    torch.set_num_threads(1)
    with one_core(), Server() as server, server.client() as client:
        post_run(client, {"kind": "rnn", "stop": {"steps": 10}})
        for case in CASES:
            compare(client, *case)
        default_run(client)
    with Server() as server, chromium() as browser:
        playback(open_page(browser, server.url, "rnn"), "the sonnets, seven panels", 300)
