"""Ten minutes of mixed use, by a page and by scripts at once. Neither the server's memory nor the page's may grow."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

import numpy as np

from app.client import Client
from benchmarks.browsing import DESKTOP, chromium
from benchmarks.everything import specs
from benchmarks.looks import every_look
from benchmarks.page_use import page_memory, use_page
from benchmarks.report import post_run, show
from benchmarks.serving import Server

SETTLING, MEASURED, ROUND = 180, 600, 45  # seconds. Bounded caches fill up while it settles.


def scripts(server: Server, done: Event) -> int:
    """Returns how many owners came."""
    owners, kinds = 0, list(specs(1).values())
    while not done.is_set():
        owners += 1
        spec = kinds[owners % len(kinds)] | {"seed": owners, "stop": {"steps": 300}}
        with server.client() as client:
            list(every_look(client, post_run(client, spec)))
        with Client(server.url) as script:
            rows = "".join(f"{k},{random.Random(owners + k).random()}\n" for k in range(2000))
            run = script.start(data=script.upload(f"x,y\n{rows}".encode()).data())
            list(run.stream())
            script.share(run)
            script.sweep(spec, {"seed": range(4)}).wait(progress=False)
            run.delete()
    return owners


def report(name: str, unit: str, times: list[float], sizes: list[float]) -> None:
    """Growth is the slope of a straight line through the samples."""
    (slope, _), spread = np.polyfit(times, sizes, 1, cov=True)
    note = f"± {MEASURED * spread[0, 0] ** 0.5:.1f}; from {sizes[0]:,.1f} to {sizes[-1]:,.1f}"
    show(f"Growth in ten minutes: {name}", MEASURED * slope, unit, note=note)


def main() -> None:
    times: list[float] = []
    samples: list[tuple[float, float, float]] = []
    with Server() as server, chromium() as browser, ThreadPoolExecutor(1) as thread:
        page, done = browser.new_page(viewport=DESKTOP), Event()
        page.goto(server.url)
        owners, began = thread.submit(scripts, server, done), time.monotonic()
        try:
            while not owners.done() and (not times or times[-1] - times[0] < MEASURED):
                use_page(page, ROUND)
                if (now := time.monotonic() - began) > SETTLING:
                    heap, nodes = page_memory(page)
                    times.append(now)
                    samples.append((server.memory().resident, heap / 1e6, nodes))
        finally:
            done.set()
        print(f"{owners.result()} scripts, and {len(times)} rounds of the page")
        output = server.output
    resident, heaps, elements = map(list, zip(*samples, strict=True))
    report("the server and its workers", "MB", times, resident)
    report("the page's heap", "MB", times, heaps)
    report("the page's nodes", "", times, elements)
    assert "Traceback" not in output, output
