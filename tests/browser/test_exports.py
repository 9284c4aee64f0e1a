import json

import pytest
from playwright.sync_api import expect

from benchmarks.browsing import DESKTOP
from tests.app.exporting import RUNS
from tests.browser.conftest import Playground

MARKUP = "</script><img src=x onerror=alert(1)>"
PANELS = {  # Of each kind, one that shows a moment and, where there is one, one that shows the whole run.
    "function": "terrain,formula",
    "perceptron": "correction,proof",
    "rnn": "rnn-states,rnn-lags",
    "window": "word-vectors,one-window",
    "hopfield": "visit,couplings",
    "general": "boltzmann-distribution,error",
    "network": "network,landscape",
}


@pytest.fixture
def open_offline(browser):
    """From the disk, with the network off. The test fails on a script error or any request."""
    context, faults = browser.new_context(viewport=DESKTOP, offline=True), []
    page = context.new_page()
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda note: note.type == "error" and faults.append(note.text))
    page.on("request", lambda asked: asked.url.startswith(("file:", "data:", "blob:")) or faults.append(asked.url))

    def open_file(path):
        page.goto(path.as_uri())
        expect(page.locator("[data-panel]").first).to_be_visible()
        return Playground(page)

    yield open_file
    context.close()
    assert not faults


def test_an_unsaved_run_plays_offline_and_is_imported(visit, post, open_offline, tmp_path):
    data = {"x": [[1], [2], [4]], "y": [1, 3, 4], "names": [MARKUP, "t"]}
    run = post({"title": MARKUP, "data": data, "optimizer": {"learning_rate": 0.001}, "stop": {"steps": 800}})
    live = visit(run["url"]).settle()
    live.type("Learning rate", 0.002)
    expected = live.seek(100).facts("error").inner_text()
    live.button("Export…").click()
    expect(live.labelled("The call")).to_contain_text('"learning_rate": 0.002')
    for name in ("Offline page, as .html", "Run file, as .ravine", "Weights, as .json"):
        with live.page.expect_download() as download:
            live.button(name).click()
        download.value.save_as(tmp_path / f"run.{name.rpartition('.')[2]}")
    assert json.loads((tmp_path / "run.json").read_text())["weights"] == live.read("state.moment.weights")

    live.page.goto(run["url"].partition("/r/")[0] + "/runs")
    expect(live.page.get_by_text("Nothing saved yet")).to_be_visible()
    live.labelled("Run file").set_input_files(tmp_path / "run.json")
    expect(live.page.get_by_role("alert")).to_contain_text("not a run file")
    live.labelled("Run file").set_input_files(tmp_path / "run.ravine")
    expect(live.labelled("Name")).to_have_value(MARKUP)

    copy = open_offline(tmp_path / "run.html")
    expect(copy.page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(copy.facts("error")).to_have_text(expected)
    expect(copy.button("Train longer")).to_be_hidden()
    copy.button("Step forward").click()
    expect(copy.step).to_have_text("102")  # It keeps every second step.
    copy.button("Play").click()
    copy.until(lambda: int(copy.step.inner_text()) > 120)
    expect(copy.facts("error")).not_to_have_text(expected)
    assert copy.page.locator("img[src=x]").count() == 0


def check_drawn_and_scrubbed(copy):
    for panel in copy.page.locator("[data-panel]:has(.chart > canvas)").all():
        copy.until(lambda panel=panel: copy.colours(panel.get_attribute("data-panel")) > 1)
    numbers = copy.page.locator("#board :is(.facts, .equations)").all_inner_texts
    at_the_end = numbers()
    copy.labelled("Update").fill("1")
    copy.until(lambda: numbers() != at_the_end)
    copy.page.keyboard.press("End")
    copy.until(lambda: numbers() == at_the_end)
    assert copy.page.get_by_text("Ravine’s engine").count() == 0


@pytest.mark.thorough
def test_every_kind_plays_offline(post, server, open_offline, tmp_path):
    for name, panels in PANELS.items():
        with server.client() as client:
            page = client.get(f"/runs/{post(RUNS[name])['id']}/export/page.html?panels={panels}").raise_for_status()
        (path := tmp_path / f"{name}.html").write_bytes(page.content)
        copy = open_offline(path)
        expect(copy.page.locator("[data-panel]")).to_have_count(2)
        check_drawn_and_scrubbed(copy)
    copy.labelled("What the edges show").select_option("gradients")
    expect(copy.notices).to_contain_text("needs Ravine’s engine")
    expect(copy.labelled("What the edges show")).to_have_value("weights")
