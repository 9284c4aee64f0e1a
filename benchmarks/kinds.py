"""What the perceptron, the recurrent net, word windows, the Hopfield net and Boltzmann machines all promise."""

from functools import partial

import numpy as np
from playwright.sync_api import Page

from benchmarks.browsing import chromium
from benchmarks.page import open_page, playback
from benchmarks.report import post_run, seconds, show
from benchmarks.server import first_frames
from benchmarks.serving import Server

KINDS = ("perceptron", "rnn", "window", "hopfield", "boltzmann")
FASTEST = 300  # updates a second
SEEDS = 3


def _steps_and_paces(page: Page) -> tuple[int, list[int]]:
    """Once the runs have ended, so that training does not compete with drawing."""
    state = "(await import('/static/state/store.js')).state"
    while not page.evaluate(f"async () => {state}.runs.every((run) => run.stopReason)"):
        page.wait_for_timeout(200)
    paces = page.evaluate("async () => (await import('/static/state/player.js')).PACES")
    return int(page.get_by_label("Update", exact=True).get_attribute("max") or 0), paces


def main() -> None:
    with Server() as server:
        with server.client() as client:
            for kind in KINDS:
                post_run(client, {"kind": kind, "stop": {"steps": 1}})  # Its kernels are compiled once.
            for kind in KINDS:
                taken = seconds(partial(post_run, client, {"kind": kind}))
                show(f"default run: {kind}", taken, "s", at_most=10)
                short = [{"kind": kind, "seed": seed, "stop": {"steps": 2}} for seed in range(1, 1 + SEEDS)]
                times = [first_frames(client, spec) for spec in ({"kind": kind, "seed": 99}, *short)]
                first, trained = 1000 * np.max(times, axis=0)
                note = f"first trained frame {trained:.0f} ms"
                show(f"POST to first frame, worst of {len(times)}: {kind}", first, "ms", at_most=200, note=note)
        with chromium() as browser:
            for kind in KINDS:
                page = open_page(browser, server.url, kind)
                steps, paces = _steps_and_paces(page)
                # A new step in every frame, or as near to that as leaves a second of the run to time.
                playback(page, kind, max(pace for pace in paces if pace <= min(steps, FASTEST)))
