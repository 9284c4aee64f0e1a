from playwright.sync_api import expect
from pytest import approx

from tests.browser.test_pages import serious_findings


def on_screen(playground, *ids):
    script = "(panels) => panels.map((panel) => panel.dataset.panel)"
    playground.until(lambda: playground.page.locator(".panel:visible").evaluate_all(script) == list(ids))


def test_the_keyboard_drives_a_magnified_board(playground):
    page, press = playground.page, playground.page.keyboard.press
    assert page.locator("header.top").bounding_box()["height"] < 52
    tick = playground.panel("surface").locator(".xtick text").first
    playground.traces("surface")
    usual = tick.bounding_box()["height"]
    playground.button("Present").click()
    on_screen(playground, "surface")
    assert page.evaluate("Boolean(document.fullscreenElement)")
    expect(page.locator(".shortcuts")).to_contain_text("Esc leave")
    playground.traces("surface")
    assert tick.bounding_box()["height"] > 1.5 * usual
    canvas = playground.panel("surface").locator("canvas").first
    assert canvas.evaluate("(canvas) => canvas.width") == approx(canvas.bounding_box()["width"], abs=1)

    # The handle stays under the pointer only if the pointer is read through the magnification.
    handle = page.locator("[data-role=start]")
    handle.hover()
    page.mouse.down()
    page.mouse.move(600, 300)
    playground.settle()
    box = handle.bounding_box()
    assert [box["x"] + box["width"] / 2, box["y"] + box["height"] / 2] == approx([600, 300], abs=3)
    page.mouse.up()

    press("Home")
    press("ArrowRight")
    expect(playground.step).to_have_text("1")
    for key, ids in [("PageDown", ["formula"]), ("ArrowUp", ["surface"]), ("ArrowUp", ["weights"])]:
        press(key)
        on_screen(playground, *ids)
    press("7")
    on_screen(playground, "error", "weights")
    assert serious_findings(page) == []
    press("Space")
    expect(playground.button("Pause")).to_be_visible()
    press("Escape")
    expect(page.locator(".panel:visible")).to_have_count(8)
    expect(page.locator("#setup")).to_be_visible()


def test_a_lesson_is_presented_with_its_controls(visit):
    lesson = visit("/lessons/cashier").settle()
    lesson.button("Present").click()
    expect(lesson.page.locator(".panel:visible")).to_have_count(1)
    expect(lesson.page.locator("#controls")).to_be_hidden()
    lesson.page.keyboard.press("c")
    expect(lesson.page.locator("#controls")).to_be_visible()
    lesson.page.evaluate("document.exitFullscreen()")
    expect(lesson.page.locator(".prose")).to_be_visible()
