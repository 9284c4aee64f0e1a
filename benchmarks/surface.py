"""A 101×101 surface on 250 rows through the REST API, against the faster of two ways in warm JAX, on one core."""

import httpx
import numpy as np

from benchmarks.report import one_core, post_run, seconds, show
from benchmarks.serving import Server
from benchmarks.training import Case

ROWS, REPEATS = 250, 5
CASES = [
    (Case((2, 8, 8, 1), 10, 2), "random"),
    (Case((2, 4, 2, 1), 10, 2), "weights"),
    (Case((2, *[8] * 6, 1), 10, 2), "pca"),
    (Case((2, 8, 8, 1), 10, 2, "relu"), "pca"),
    (Case((4, 7, 3), 10, 2, "sigmoid"), "hessian"),
]


def compare(client: httpx.Client, case: Case, plane: str) -> None:
    from benchmarks import peer

    x, t = case.examples(ROWS)
    address = f"/runs/{post_run(client, case.spec(x, t, 20))['id']}/surface?resolution=101&plane={plane}"
    surface = client.get(address).json()
    ways = peer.surveyors(case.sizes, case.activation, x, t, surface)
    for way in ways:
        np.testing.assert_allclose(way(), surface["z"], rtol=1e-9, err_msg="the two do different work")
    times = [[seconds(work) for work in (lambda: client.get(address), *ways)] for _ in range(REPEATS)]
    ours, *theirs = 1000 * np.min(times, axis=0)
    note = f"{ours:.0f} ms to {min(theirs):.0f} ms"
    show(f"{case}, {plane} plane", min(theirs) / ours, "× JAX", at_least=case.target, note=note)


def main() -> None:
    with one_core(), Server() as server, server.client() as client:
        for case, plane in CASES:
            compare(client, case, plane)
