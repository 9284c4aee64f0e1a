"""How figures are taken and printed."""

import os
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Event
from typing import Any

import httpx


def seconds(work: Callable[[], object]) -> float:
    began = time.perf_counter()
    work()
    return time.perf_counter() - began


def show(
    name: str, value: float, unit: str, at_most: float | None = None, at_least: float | None = None, note: str = ""
) -> None:
    target = ""
    if at_most is not None:
        target = f"≤ {at_most:g} {'met' if value <= at_most else 'MISSED'}"
    if at_least is not None:
        target = f"≥ {at_least:g} {'met' if value >= at_least else 'MISSED'}"
    print(f"{name:<52}{value:>9.2f} {unit:<6}{target:<14}{note}", flush=True)


def post_run(client: httpx.Client, spec: dict[str, Any], wait: float = 100) -> dict[str, Any]:
    return client.post("/runs", params={"wait": wait}, json=spec).raise_for_status().json()


@contextmanager
def one_core() -> Iterator[None]:
    """Hold this thread, and the threads and processes that it starts meanwhile, to one core. Linux only."""
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})
    try:
        yield
    finally:
        os.sched_setaffinity(0, cores)


@contextmanager
def meanwhile(watch: Callable[[Event], None]) -> Iterator[None]:
    """Run `watch` in a thread. Its event is set when the block ends."""
    with ThreadPoolExecutor(1) as thread:
        watching = thread.submit(watch, done := Event())
        try:
            yield
        finally:
            done.set()
            watching.result()
