"""The playground in headless Chromium, without a GPU, at 1440×900."""

from pathlib import Path

import numpy as np
from playwright.sync_api import Browser, Page

from benchmarks.browsing import DESKTOP, chromium
from benchmarks.report import show
from benchmarks.serving import Server

SETTLE = 3000  # milliseconds for slow pictures to arrive before timing begins


def open_page(browser: Browser, url: str, preset: str | None = None) -> Page:
    page = browser.new_context(viewport=DESKTOP).new_page()
    page.add_init_script(path=Path(__file__).with_name("page-probes.js"))
    page.goto(url)
    if preset:
        page.get_by_label("Model", exact=True).select_option(preset)
        page.wait_for_timeout(SETTLE)
    return page


def _type(page: Page, field: str, value: float) -> None:
    page.get_by_label(f"{field}, typed").fill(str(value))
    page.keyboard.press("Enter")


def playback(page: Page, name: str, pace: int) -> None:
    page.get_by_label("Pace", exact=True).select_option(str(pace))
    page.wait_for_timeout(SETTLE)
    page.get_by_role("button", name="Go to the start").click()
    page.get_by_role("button", name="Play").click()
    frames, steps = page.evaluate("probes.playback(5)")
    show(f"playback, {name}", frames, "fps", at_least=55, note=f"{steps:.0f} new steps shown a second")
    page.context.close()


def _drag(page: Page, name: str, event: str, x: float, y: float, reach: float) -> None:
    page.evaluate("(event) => probes.watchDelays(event, 'surface')", event)
    page.mouse.move(x, y)
    page.mouse.down()
    for turn in np.linspace(0, 6 * np.pi, 200):
        page.mouse.move(x + reach * np.sin(turn), y + reach * (1 - np.cos(turn)) / 2)
    page.wait_for_timeout(200)
    page.mouse.up()
    delays = page.evaluate("probes.delays")
    note = f"median {np.median(delays):.0f} ms over {len(delays)} moves"
    show(f"drag {name} to redrawn path, 95th percentile", float(np.percentile(delays, 95)), "ms", at_most=50, note=note)
    page.context.close()


def _centre(page: Page, selector: str) -> tuple[float, float]:
    box = page.locator(selector).bounding_box()
    assert box
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def _change_architecture(page: Page) -> None:
    page.evaluate("probes.watchDelays('click', 'decision')")
    accuracies = []
    for name in ["Add a unit to hidden layer 1", "Add a layer", "Add a unit to hidden layer 2"] * 3:
        page.get_by_role("button", name=name).click()
        page.wait_for_timeout(1500)
        accuracies.append(page.evaluate("probes.heldOutAccuracy()"))
    delays = page.evaluate("probes.delays")
    note = f"worst {max(delays):.0f} ms of {len(delays)}; held-out accuracy at least {min(accuracies):.0%}"
    show("change of architecture to new boundary, median", float(np.median(delays)), "ms", at_most=100, note=note)
    page.context.close()


def main() -> None:
    with Server() as server, chromium() as browser:
        page = open_page(browser, server.url)
        show("first plot, empty browser cache", page.evaluate("probes.firstPlot") / 1000, "s", at_most=2)
        page.context.close()

        for runs, name in ((2, "neuron, all panels"), (8, "neuron, all panels, eight runs")):
            page = open_page(browser, server.url, "neuron")
            _type(page, "Updates", 400)
            for _ in range(runs - 2):
                page.get_by_role("button", name="Add a run").click()
            playback(page, name, 60)
        playback(open_page(browser, server.url, "race"), "race of eight on Rosenbrock", 300)
        playback(open_page(browser, server.url, "deep"), "six layers of eight", 300)
        playback(open_page(browser, server.url, "digits"), "digits", 300)

        page = open_page(browser, server.url, "neuron")
        _drag(page, "the start", "pointermove", *_centre(page, "[data-role=start]"), reach=60)
        page = open_page(browser, server.url, "neuron")
        _drag(page, "a slider", "input", *_centre(page, "[aria-label='Input correlation']"), reach=35)
        page = open_page(browser, server.url, "neuron")
        page.get_by_role("button", name="Add points").click()
        _drag(page, "a data point", "pointermove", *_centre(page, "[data-panel=data] .chart"), reach=30)
        _change_architecture(open_page(browser, server.url, "network"))
