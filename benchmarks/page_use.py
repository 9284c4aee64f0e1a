"""Mixed use of an open playground, and the memory that the page holds afterwards."""

import time

from playwright.sync_api import Page

MODELS = ["neuron", "network", "race", "dropout", "perceptron", "rnn", "window", "hopfield", "boltzmann"]
IS_CURRENT = """async () => {
    const { state } = await import(`${document.documentElement.dataset.root}/static/state/store.js`);
    const keys = state.specs.map((spec) => JSON.stringify({ ...spec, title: undefined }));
    await new Promise(requestAnimationFrame);
    return Boolean(state.notices.refused || (state.moment && `${state.runs.map(({ key }) => key)}` === `${keys}`));
}"""
PATIENCE = 120  # seconds; a kind may have to compile


def await_results(page: Page) -> None:
    deadline = time.monotonic() + PATIENCE
    while not page.evaluate(IS_CURRENT):
        if time.monotonic() > deadline:
            raise TimeoutError("The page got no results.")


def _press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name, exact=True).click()


def _choose(page: Page, model: str) -> None:
    page.get_by_label("Model", exact=True).select_option(model)
    await_results(page)


def _change_panels(page: Page) -> None:
    menu = page.get_by_label("Add a panel", exact=True)
    if others := menu.locator("option").count() - 1:
        menu.select_option(index=others)
    page.locator("[aria-label^=Enlarge]").first.click()
    page.keyboard.press("Escape")
    page.locator(".panel > header > [aria-label^=Close]").last.click()


def _drag(page: Page) -> None:
    """The start, or else the first slider."""
    handle = page.locator("[data-role=start]:visible")
    box = (handle if handle.count() else page.locator("#setup [type=range]:visible")).first.bounding_box()
    assert box
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x - 20, y + 10, steps=10)
    page.mouse.up()
    await_results(page)


def _open_dialogs(page: Page) -> None:
    for name in ("Use your own table…", "Sweep…", "Export…", "Share"):
        _press(page, name)
        page.locator("dialog[open]").wait_for()
        page.keyboard.press("Escape")


def use_page(page: Page, seconds: float) -> None:
    """One round: every kind, with panels, dragging, playback and dialogs.

    Playback fills what is left of `seconds`, and a round takes longer if nothing is. Every round ends on the first
    screen, so that what the page holds can be compared between rounds.
    """
    began = time.monotonic()
    for done, model in enumerate(MODELS, start=1):
        _choose(page, model)
        _change_panels(page)
        _drag(page)
        _press(page, "Play")
        page.wait_for_timeout(1000 * max(0.3, began + seconds * done / (len(MODELS) + 1) - time.monotonic()))
        _press(page, "Step back")
    _choose(page, "neuron")
    _open_dialogs(page)
    _choose(page, "neuron")
    page.locator("[data-panel=weights] .hoverable").wait_for()
    page.locator("[data-panel=bowl] .plot canvas").first.wait_for(state="attached")


def page_memory(page: Page) -> tuple[int, int]:
    """The JavaScript heap's bytes and the DOM's nodes, detached ones included, after garbage collection."""
    tools = page.context.new_cdp_session(page)
    for _ in range(3):  # Freeing nodes can free script objects in turn.
        tools.send("HeapProfiler.collectGarbage")
    heap, nodes = tools.send("Runtime.getHeapUsage")["usedSize"], tools.send("Memory.getDOMCounters")["nodes"]
    tools.detach()
    return int(heap), int(nodes)
