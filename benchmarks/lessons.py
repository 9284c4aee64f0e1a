"""How soon each lesson shows its first picture, in a browser that has seen another lesson."""

import numpy as np

from benchmarks.browsing import chromium
from benchmarks.page import open_page
from benchmarks.report import show
from benchmarks.serving import Server

READING = 700  # milliseconds on each page, in which its other panels and numbers arrive


def main() -> None:
    with Server() as server, server.client() as client, chromium() as browser:
        lessons, times = client.get("/lessons").json()["items"], {}
        page = open_page(browser, lessons[0]["url"])
        page.wait_for_timeout(3000)
        for lesson in reversed(lessons):
            page.goto(lesson["url"])
            times[lesson["slug"]] = page.evaluate("probes.firstPicture") / 1000
            page.wait_for_timeout(READING)
    show(f"first picture, median of {len(times)} lessons", float(np.median(list(times.values()))), "s", at_most=1)
    for slug in sorted(times, key=times.__getitem__)[-3:]:
        show(f"first picture, {slug}", times[slug], "s", at_most=1)
