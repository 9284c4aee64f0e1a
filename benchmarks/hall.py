"""A lecture hall on one server, with the class key and the usual quotas. The load comes from this process."""

import asyncio
import random
import re
import socket
import sqlite3
import time
from collections.abc import AsyncIterator, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import count, islice
from threading import Event
from typing import Any

import aiohttp
import numpy as np
import uvloop

from benchmarks.report import meanwhile, show
from benchmarks.serving import Server

KEY = "lecture-hall"
STUDENTS, ARRIVAL = 200, 5  # seconds within which they all start
ROUNDS = 3  # The server is at or near saturation, so the figures move much from one to the next.
SEEDS = count()  # No two students share a spec, or the trials for its rate.
STREAMS, WATCHING = 300, 15  # seconds
SAVED = 10_000
NETWORK: dict[str, Any] = {"data": {"name": "circle"}, "model": {"hidden": [4, 2]}, "stop": {"steps": 5000}}
UNUSUAL = {"data": {"name": "spiral", "points": 500}, "model": {"hidden": [8, 8, 6], "activation": "relu"}}
VERY_LONG = NETWORK | {"stop": {"steps": 10**9}}

Json = dict[str, Any]


class Student:
    """A new owner, with a connection of their own."""

    def __init__(self, server: Server) -> None:
        self.http = aiohttp.ClientSession(server.url, headers={"Ravine-Class-Key": KEY}, raise_for_status=True)

    async def ask(self, method: str, path: str, body: Json | None = None) -> Json:
        async with self.http.request(method, f"/api/v1{path}", json=body) as response:
            answer = await response.json() if response.status != 204 else {}
        if token := answer.get("owner_token"):
            self.http.headers["Authorization"] = f"Bearer {token}"
        return answer

    async def start(self, spec: Json, wait: int = 0) -> str:
        return (await self.ask("POST", f"/runs?wait={wait}", spec))["id"]

    async def events(self, run_id: str) -> AsyncIterator[tuple[bytes, int]]:
        """Each event's name and the last step so far, once all of it has arrived."""
        rest = b""
        async with self.http.get(f"/api/v1/runs/{run_id}/events") as response:
            async for piece in response.content.iter_any():
                *whole, rest = (rest + piece).split(b"\n\n")
                for match in filter(None, (re.match(rb"event: (\w+)\nid: (-?\d+)", each) for each in whole)):
                    yield match[1], int(match[2])

    async def __aenter__(self) -> Student:
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.http.close()


def p95(seconds: list[float]) -> float:
    return 1000 * float(np.percentile(seconds, 95))


async def a_class_starts(
    server: Server, name: str, spec: Json, within: float, target: float | None, students: int = STUDENTS
) -> None:
    async def train_and_watch(seed: int) -> float:
        await asyncio.sleep(random.Random(seed).uniform(0, within))
        async with Student(server) as student:
            began = time.perf_counter()
            heard = [event async for event in student.events(await student.start(spec | {"seed": seed}))]
            assert heard[-1] == (b"end", 5000), heard[-1]
            return time.perf_counter() - began

    async with Student(server) as lecturer:
        long_run = await lecturer.start(VERY_LONG)
        times = await asyncio.gather(*map(train_and_watch, islice(SEEDS, students)))
        await lecturer.ask("DELETE", f"/runs/{long_run}")
    note = f"median {1000 * np.median(times):.0f} ms, slowest {1000 * max(times):.0f} ms"
    show(f"{students} students, POST to end, p95: {name}", p95(times), "ms", at_most=target, note=note)


async def a_class_opens_the_page(server: Server) -> None:
    async def load() -> None:
        async with aiohttp.ClientSession(
            server.url, connector=aiohttp.TCPConnector(limit=6), auto_decompress=False
        ) as http:

            async def fetch(path: str) -> None:
                async with http.get(path, raise_for_status=True) as response:
                    await response.read()

            await asyncio.gather(*map(fetch, paths))

    async with Student(server) as first, first.http.get("/") as page:
        paths = ["/", "/api/v1/catalog", *re.findall(r'(?:href|src)="(/(?:static|vendor)/[^"]+)"', await page.text())]
    began = time.perf_counter()
    await asyncio.gather(*(load() for _ in range(STUDENTS)))
    show(
        f"{STUDENTS} empty caches fetch the playground at once",
        time.perf_counter() - began,
        "s",
        note=f"{len(paths)} files each",
    )


@contextmanager
def commit_times(server: Server) -> Iterator[dict[tuple[str, int], float]]:
    """When each slice of each run was first seen in the store, which is read every 2 ms behind the server's back."""
    seen: dict[tuple[str, int], float] = {}

    def poll(done: Event) -> None:
        with closing(sqlite3.connect(server.data_dir / "ravine.sqlite")) as store:
            [last] = store.execute("SELECT coalesce(max(rowid), 0) FROM chunks").fetchone()
            while not done.wait(0.002):
                for row, run_id, step in store.execute(
                    "SELECT rowid, run_id, last_step FROM chunks WHERE rowid > ?", [last]
                ):
                    last, seen[run_id, step] = row, time.perf_counter()

    with meanwhile(poll):
        yield seen


async def many_streams(server: Server, name: str, run_count: int) -> None:
    arrivals: list[tuple[tuple[str, int], float]] = []
    answers: list[float] = []

    async def watch(student: Student, run_id: str) -> None:
        async for _, step in student.events(run_id):
            arrivals.append(((run_id, step), time.perf_counter()))

    students = [Student(server) for _ in range(STREAMS)]
    async with Student(server) as visitor:
        finished = await visitor.start(NETWORK, wait=60)
        # Their logs are dense enough for every slice to bring frames.
        runs = [await each.start(NETWORK | {"stop": {"steps": 2 * 10**8}}) for each in students[:run_count]]
        watching = [asyncio.create_task(watch(each, runs[k % run_count])) for k, each in enumerate(students)]
        await asyncio.sleep(3)
        with commit_times(server) as committed:
            end = time.perf_counter() + WATCHING
            while (began := time.perf_counter()) < end:
                await visitor.ask("GET", f"/runs/{finished}")
                answers.append(time.perf_counter() - began)
                await asyncio.sleep(0.05)
        memory = server.memory()
        assert not any(task.done() for task in watching)
        for student, run_id in zip(students, runs, strict=False):
            await student.ask("DELETE", f"/runs/{run_id}")
        await asyncio.gather(*watching)
        await asyncio.gather(*(student.http.close() for student in students))
    delays = [arrived - committed[frame] for frame, arrived in arrivals if frame in committed and arrived < end]
    show(f"{STREAMS} streams, frame delay, p95: {name}", p95(delays), "ms", at_most=100, note=f"{len(delays):,} events")
    show(f"{STREAMS} streams, plain GET, p95: {name}", p95(answers), "ms", at_most=50)
    show(f"{STREAMS} streams, resident memory: {name}", memory.resident, "MB", at_most=1500)


async def stalled_readers(server: Server, stalled: int = 100) -> None:
    async with Student(server) as owner:
        run_id = await owner.start(NETWORK | {"model": {"hidden": [15]}, "stop": {"steps": 10**7}}, wait=60)
        async with owner.http.get(f"/api/v1/runs/{run_id}/events") as response:
            log = len(await response.read())
    before = server.memory().resident
    with ExitStack() as readers:
        for _ in range(stalled):
            reader = readers.enter_context(socket.socket())
            reader.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            reader.connect(("127.0.0.1", server.port))
            reader.sendall(f"GET /api/v1/runs/{run_id}/events HTTP/1.1\r\nHost: localhost\r\n\r\n".encode())
        await asyncio.sleep(5)
        each = (server.memory().resident - before) / stalled
    show("Memory for a reader that takes nothing", each, "MB", note=f"of a stream of {log / 1e6:.1f} MB")


async def many_saved_runs(server: Server) -> None:
    """They are all one owner's, which is the hard case for lists and for counting storage."""

    async def timed(path: str, body: Json | None = None) -> float:
        began = time.perf_counter()
        async with owner.http.request("GET" if body is None else "POST", path, json=body) as response:
            await response.read()
        return time.perf_counter() - began

    async def save(seeds: range) -> list[str]:
        return [
            await owner.start({"seed": seed, "optimizer": {"learning_rate": 0.1}, "stop": {"steps": 20}}, 60)
            for seed in seeds
        ]

    async with Student(server) as owner:
        ids = await save(range(1))
        for more in await asyncio.gather(*(save(range(first, SAVED, 8)) for first in range(1, 9))):
            ids += more
        pages, listed = ["/api/v1/runs"], 0
        while page := await owner.ask("GET", "/runs" + pages[-1].partition("/runs")[2]):
            listed += len(page["items"])
            if not page["next"]:
                break
            pages.append(page["next"].removeprefix(server.url))
        assert listed == SAVED
        some = random.Random(0).sample(ids, 100)
        cases = {
            "a page of the list": [await timed(page) for page in pages],
            "a run": [await timed(f"/api/v1/runs/{each}") for each in some],
            "its page and pictures": [
                await timed(f"/r/{each}") + await timed("/api/v1/preview", {"runs": [each]}) for each in some
            ],
            "starting another": [await timed("/api/v1/runs", {}) for _ in some],
        }
    for name, times in cases.items():
        show(f"With {SAVED:,} saved runs, p95: {name}", p95(times), "ms", at_most=50)


def main() -> None:
    with Server(options=["--class-key", KEY]) as server:
        time.sleep(3)  # The other kinds' kernels are still loading.
        for _ in range(ROUNDS):
            uvloop.run(a_class_starts(server, "2-4-2-1", NETWORK, ARRIVAL, 1000))
            uvloop.run(a_class_starts(server, "2-8-8-6-1", NETWORK | UNUSUAL, ARRIVAL, 1000))
            uvloop.run(a_class_starts(server, "2-4-2-1", NETWORK, ARRIVAL, None, STUDENTS // 2))
        uvloop.run(a_class_starts(server, "all at once", NETWORK, 0, None))
        uvloop.run(a_class_opens_the_page(server))
        uvloop.run(many_streams(server, "one run", 1))
        uvloop.run(many_streams(server, "a run each", STREAMS))
        uvloop.run(stalled_readers(server))
    with Server(options=["--class-key", KEY, "--owner-rate", "1000"]) as server:
        uvloop.run(many_saved_runs(server))
