"""Every lesson opens, draws and gets its numbers."""

import pytest
from playwright.sync_api import expect

from app.lessons.course import course

CHAPTERS = list(dict.fromkeys(entry.chapter for entry in course().values()))
# A panel shows something if a canvas has several colours, or if it has a table or equations with digits in them.
EMPTY_PANELS = """() => [...document.querySelectorAll("#board [data-panel]")].filter((panel) => {
    const isPainted = (canvas) => {
        const copy = new OffscreenCanvas(96, 96).getContext("2d", { willReadFrequently: true });
        copy.drawImage(canvas, 0, 0, 96, 96);
        return new Set(new Uint32Array(copy.getImageData(0, 0, 96, 96).data.buffer)).size > 2;
    };
    const canvases = [...panel.querySelectorAll("canvas")].filter((canvas) => canvas.width && canvas.checkVisibility());
    return canvases.length ? !canvases.some(isPainted) : panel.querySelector(".body").innerText.trim().length < 20;
}).map((panel) => panel.dataset.panel)"""
SPILLING_PANELS = """(panels) => panels.filter((panel) => [panel, panel.querySelector(".body")].some((box) =>
    box.scrollHeight > box.clientHeight + 2 && getComputedStyle(box).overflowY !== "auto"
)).map((panel) => panel.dataset.panel)"""


@pytest.mark.parametrize("chapter", CHAPTERS)
@pytest.mark.in_3d
def test_every_set_up_of_every_lesson_draws(visit, server, chapter):
    visitor = visit("/lessons")
    page = visitor.page
    for entry in (entry for entry in course().values() if entry.chapter == chapter):
        page.goto(f"{server.url}/lessons/{entry.slug}")
        for index, setup in enumerate(entry.lesson.setups):
            if index:
                page.locator("#tabs button").nth(index).click()
            visitor.settle()
            shown = page.locator("#board [data-panel]").evaluate_all("(all) => all.map((each) => each.dataset.panel)")
            # A neuron has a `surface` and any other model a `landscape`, and a control may turn one into the other.
            assert set(setup.panels) - set(shown) <= (
                {"surface", "landscape"} if {"surface", "landscape"} & set(shown) else set()
            )
            page.wait_for_function(f"() => !({EMPTY_PANELS})().length")
            assert page.locator("#board [data-panel]").evaluate_all(SPILLING_PANELS) == [], entry.slug
        expect(page.locator("[data-number]", has_text="…")).to_have_count(0)
        assert "–" not in page.locator("[data-number]").all_text_contents(), entry.slug


def test_a_newcomer_is_led_to_a_lesson_tries_it_and_takes_it_to_the_playground(visit):
    visitor = visit("/")
    page = visitor.page
    page.get_by_role("link", name="New here?").click()
    expect(page.locator("[data-number=chips]")).to_have_text("100")
    visitor.button("All too low").click()
    visitor.settle()
    changed = visitor.read("state.moment.weights")
    assert changed != pytest.approx([70, 100, 80])
    page.get_by_role("link", name="Open in playground").click()
    expect(visitor.button("Share")).to_be_enabled()
    assert visitor.settle().read("state.moment.weights") == changed
    expect(page.get_by_role("link", name="New here?")).to_be_hidden()
