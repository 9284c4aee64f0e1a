"""The stated limits, tried at and just past each, on a server whose memory and time are capped. Linux only.

At a limit the request must be accepted, and its run is looked at in every way. Past it, it must be refused.
"""

import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event

import httpx
import psutil

from benchmarks.limit_cases import CASES, TIME_CAP, Case
from benchmarks.limit_files import file_cases
from benchmarks.looks import every_look
from benchmarks.report import meanwhile, post_run, seconds, show
from benchmarks.serving import Server

MEMORY_CAP = 4 * 2**30  # bytes of data for each process
KEY = "limits-key"
SHARED = ["--class-key", KEY, "--owner-rate", "1000", "--owner-storage", "10000"]


@contextmanager
def _watching(server: Server) -> Iterator[dict[str, float]]:
    """The most memory that it held, and the longest that another visitor had to wait."""
    worst, process = {"memory": 0.0, "wait": 0.0}, psutil.Process(server.pid)

    def watch(done: Event) -> None:
        with server.client() as other:
            while not done.wait(0.05):
                worst["wait"] = max(worst["wait"], seconds(lambda: other.get("/health")))
                worst["memory"] = max(worst["memory"], process.memory_info().rss / 1e6)

    with meanwhile(watch):
        yield worst


def _post(client: httpx.Client, case: Case, size: int) -> tuple[httpx.Response, float]:
    path, arguments = case.request(size)
    request = client.build_request("POST", path, timeout=case.seconds, **arguments)
    began = time.perf_counter()
    return client.send(request), time.perf_counter() - began


def _there_and_back(client: httpx.Client, at: str) -> str:
    """What can be exported must be imported."""
    if not (exported := client.get(f"{at}/export/run.ravine")).is_success:
        return "; not exported"
    imported = client.post("/runs/import", files={"file": exported.content})
    assert imported.is_success, imported.text[:300]
    client.delete(f"/runs/{imported.json()['id']}").raise_for_status()
    return f"; imported in {imported.elapsed.total_seconds():.1f} s"


def _try(server: Server, client: httpx.Client, case: Case) -> None:
    with _watching(server) as worst:
        refusal, refusing = _post(client, case, case.most + case.stride)
        assert refusal.status_code in (413, 422), (case.name, refusal.text[:300])
        accepted, accepting = _post(client, case, case.most)
        assert accepted.is_success, (case.name, accepted.text[:300])
        note = f"refused in {refusing:.2f} s"
        if accepted.url.path.endswith(("/runs", "/sweeps")):
            at = f"{accepted.url.path.removeprefix('/api/v1')}/{accepted.json()['id']}"
            client.get(at, params={"wait": 5})
            made = client.post(f"{at}/cancel").raise_for_status().json()
            assert made["status"] == "finished", (case.name, made["error"])
            if "cells" not in made:
                slowest = max(every_look(client, made), key=lambda look: look.seconds)
                note += f"; slowest look {slowest.seconds:.1f} s, {slowest.name}{_there_and_back(client, at)}"
            client.delete(at).raise_for_status()
    show(case.name, accepting, "s", note=f"{note}; {worst['memory']:.0f} MB; others waited {worst['wait']:.1f} s")


def main(*names: str) -> None:
    with Server(options=SHARED) as server, server.client(KEY) as client:
        process = psutil.Process(server.pid)
        for each in (process, *process.children()):
            each.rlimit(psutil.RLIMIT_DATA, (MEMORY_CAP, MEMORY_CAP))
        client.headers["Authorization"] = f"Bearer {post_run(client, {})['owner_token']}"
        client.timeout = httpx.Timeout(TIME_CAP)
        for case in CASES + file_cases(client):
            if not names or case.name in names:
                _try(server, client, case)
        assert "Traceback" not in server.output, server.output


if __name__ == "__main__":
    main(*sys.argv[1:])
