import re

import numpy as np
import pytest
from playwright.sync_api import expect

NEURON_PANELS = ["surface", "formula", "data", "bowl", "sections", "step", "error", "weights"]


@pytest.mark.in_3d
def test_the_first_screen_is_full_and_needs_no_scrolling(playground):
    for name in NEURON_PANELS:
        expect(playground.panel(name)).to_be_in_viewport(ratio=0.995)  # Rows share out fractions of a pixel.
        if name != "formula":
            playground.until(lambda name=name: playground.colours(name) > 10)
    scrolling = "(all) => all.filter((each) => each.scrollHeight > each.clientHeight).map((each) => each.className)"
    assert playground.page.locator("html, .setup, .middle, .beside").evaluate_all(scrolling) == []
    assert playground.read("state.runs.map((each) => each.about.phases[0].batch)") == [6, 1]


def test_play_pause_step_and_scrub_move_one_cursor(playground):
    playground.button("Go to the start").click()
    playground.button("Play").click()
    playground.until(lambda: 2 < int(playground.step.inner_text()) < 40)
    playground.button("Pause").click()
    expect(playground.button("Play")).to_be_visible()
    playground.seek(20)
    playground.button("Step forward").click()
    expect(playground.step).to_have_text("21")
    playground.page.keyboard.press("ArrowLeft")
    playground.page.keyboard.press("ArrowLeft")
    expect(playground.step).to_have_text("19")
    expect(playground.panel("formula")).to_contain_text("update 20, example 2")

    playground.labelled("Pace").select_option("60")
    playground.page.evaluate("document.activeElement.blur()")
    playground.page.keyboard.press("Space")
    expect(playground.step).to_have_text("40")
    expect(playground.button("Play")).to_be_visible()


def test_the_formula_shows_hintons_cashier_step(playground):
    playground.button("Cashier").click()
    playground.settle().seek(0)
    expect(playground.panel("formula")).to_contain_text("0.02857 × (850 − 500) × (2, 5, 3) = (20, 50, 30)")
    expect(playground.panel("formula")).to_contain_text("= (70, 100, 80)")
    expect(playground.facts("surface")).to_contain_text("Held: w₃ (ketchup) = 100")
    playground.labelled("Where the other weights are held").select_option("now")
    expect(playground.facts("surface")).to_contain_text("Held: w₃ (ketchup) = 50")


def test_the_contours_are_the_error_on_the_data_with_one_scale(playground):
    x, t = (np.array(playground.read(f"run.about.data.{name}")) for name in "xy")
    field = next(trace for trace in playground.traces("surface") if trace["type"] == "contour")
    weights = np.stack(np.meshgrid(field["x"], field["y"]), axis=-1)
    np.testing.assert_allclose(field["z"], 0.5 * np.mean((weights @ x.T - t) ** 2, axis=-1), rtol=1e-9)
    origin, corner = np.array([playground.pixel("surface", 0, 0), playground.pixel("surface", 1, 1)])
    assert corner[0] - origin[0] == pytest.approx(origin[1] - corner[1], abs=0.1)


def test_hover_finds_what_the_canvas_shows_and_zoom_keeps_the_view_covered(playground):
    page = playground.page
    page.mouse.move(*playground.pixel("surface", *playground.read("state.runs[0].frames.weights[1]")))
    expect(playground.panel("surface").locator(".hovertext")).to_contain_text("after update 1")
    before = playground.traces("surface")[0]["x"]
    for _ in range(4):
        page.mouse.wheel(0, 200)
    expect(playground.button("Reset zoom")).to_be_visible()
    after = playground.traces("surface")[0]["x"]
    shown = playground.panel("surface").locator(".plot").first.evaluate("(plot) => plot.layout.xaxis.range")
    assert after[0] < before[0]
    assert [after[0], after[-1]] == pytest.approx(shown)


def test_the_cut_along_a_step_tells_under_from_overshoot(playground):
    playground.button("Whiten").click()
    playground.page.get_by_role("button", name="Batch descent").click()
    playground.seek(0)
    # Whitened inputs make every curvature 1, so the bottom lies at 1/rate steps.
    for rate, verdict in ((0.25, "Undershoots: bottom at 4 steps"), (1.6, "Overshoots: bottom at 0.625 steps")):
        playground.type("Learning rate", rate)
        expect(playground.facts("step")).to_contain_text(verdict)
    expect(playground.facts("surface")).to_contain_text("condition number 1 · stable below 2/λmax = 2")


@pytest.mark.in_3d
def test_paths_on_the_bowl_lie_where_plotly_puts_the_same_point(playground):
    playground.button("Enlarge The bowl").click()
    plot = playground.panel("bowl").locator(".plot").first
    playground.until(lambda: plot.evaluate("(plot) => plot.layout?.width > 1000"))
    box = plot.bounding_box()
    playground.page.mouse.move(box["x"] + 200, box["y"] + 200)
    playground.page.mouse.down()
    playground.page.mouse.move(box["x"] + 330, box["y"] + 240, steps=4)
    playground.page.mouse.up()
    playground.until(lambda: playground.read("state.view.options.bowl?.camera"))
    playground.seek(1)

    x, y, z = playground.read("[...state.moment.weights, state.moment.metrics.train_loss]")
    note = {"x": x, "y": y, "z": z, "text": "o", "showarrow": False}
    plot.evaluate("(plot, note) => Plotly.relayout(plot, { 'scene.annotations': [note] })", note)
    playground.page.wait_for_timeout(1000)
    mark = plot.locator(".annotation-text-g rect").bounding_box()
    place = [mark["x"] + mark["width"] / 2 - box["x"], mark["y"] + mark["height"] / 2 - box["y"]]
    # The head of the second run is a dot in its colour, five pixels in radius.
    patch = """(canvas, [x, y]) =>
        [...new Set(new Uint32Array(canvas.getContext('2d').getImageData(x - 1, y - 1, 3, 3).data.buffer))]"""
    assert playground.panel("bowl").locator(".chart > canvas").evaluate(patch, place) == [0xFF0C59E8]


def test_a_long_run_goes_on_in_the_background_and_opens_at_any_step(playground):
    playground.type("Updates", 2_000_000)
    playground.settle()
    assert playground.read("state.runs.map((each) => each.stored.saved)") == [False, False]
    assert playground.read("run.stored.id") not in playground.page.url
    playground.seek(1_234_567)
    assert 1_234_567 not in playground.read("run.frames.step")
    expect(playground.panel("formula")).to_contain_text(f"update 1,234,568, example {1_234_567 % 6 + 1}")
    assert playground.page.request.get(playground.page.url.split("#")[0] + "api/v1/runs").json()["items"] == []


def test_a_diverged_run_says_so_and_keeps_usable_axes(playground):
    playground.type("Learning rate", 40)
    playground.settle().page.keyboard.press("Tab")
    expect(playground.notices).to_contain_text(re.compile(r"diverged at update \d+. Its rate 40 is above"))
    playground.seek(40)
    assert np.ptp(playground.traces("surface")[0]["x"]) < 30
    assert playground.colours("surface") > 50
