"""Exported files are opened, and compared with the screen and with the run's own numbers."""

import re
from io import BytesIO
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageFilter, ImageSequence
from playwright.sync_api import expect
from pytest import approx

from tests.browser.test_pages import serious_findings

SVG = "{http://www.w3.org/2000/svg}"
ORANGE = (232, 89, 12)  # the second run's colour


def downloaded(playground, name):
    with playground.page.expect_download() as download:
        playground.button(name).click()
    return download.value.path().read_bytes()


def saved(playground, panel, choice):
    playground.panel(panel).locator(".save-picture").click()
    return downloaded(playground, choice)


def texts(drawing):
    return ["".join(each.itertext()) for each in drawing.iter(f"{SVG}text")]


def share_unlike_the_screen(playground, panel):
    """Of the pixels under the header. Both are blurred a little, since their edges are smoothed differently."""
    png = Image.open(BytesIO(saved(playground, panel, "PNG")))
    width, height = playground.panel(panel).evaluate("(panel) => [panel.offsetWidth, panel.offsetHeight]")
    assert png.size == (2 * width, 2 * height)
    assert png.convert("RGBA").getchannel("A").getextrema() == (255, 255)
    playground.page.mouse.move(0, 0)
    hidden = ".handle span, .hovertext, .diagram .icon { visibility: hidden }"
    screen = Image.open(BytesIO(playground.panel(panel).screenshot(style=hidden)))
    a, b = (
        np.array(each.convert("RGB").crop((6, 34, width - 6, height - 4)).filter(ImageFilter.GaussianBlur(2)), int)
        for each in (png.reduce(2), screen)
    )
    assert a.std() > 5
    return (np.abs(a - b).max(axis=2) > 40).mean()


def place_in(playground, panel, point):
    box = playground.panel(panel).bounding_box()
    return np.subtract(playground.pixel(panel, *point), [box["x"], box["y"]])


@pytest.mark.in_3d
def test_pictures_show_what_the_screen_does(playground):
    playground.seek(7)
    drawing = ElementTree.fromstring(saved(playground, "surface", "SVG"))
    assert {"Error surface", "weight w₁", "least squares", "−2"} <= set(texts(drawing))
    assert not list(drawing.iter(f"{SVG}foreignObject"))
    assert len(list(drawing.iter(f"{SVG}image"))) == 1
    # The run's head is a circle of radius 6 in the moving layer, where Plotly's axes put its weights.
    [(layer, head)] = [
        (layer, path.get("d"))
        for layer in drawing.iterfind(f".//{SVG}g[@transform]")
        for path in layer.iter(f"{SVG}path")
        if path.get("fill") == "#e8590c" and "A6,6" in path.get("d")
    ]
    (left, top), (x, y) = (map(float, re.findall(r"[\d.]+", text)[:2]) for text in (layer.get("transform"), head))
    wanted = place_in(playground, "surface", playground.read("state.moment.weights"))
    assert [left + x - 6, top + y] == approx(wanted, abs=0.5)

    lines = playground.panel("formula").locator(".equations p").all_inner_texts()
    assert set(lines) <= set(texts(ElementTree.fromstring(saved(playground, "formula", "SVG"))))
    for panel in ("surface", "bowl", "formula"):
        assert share_unlike_the_screen(playground, panel) < 0.002, panel
    playground.panel("error").locator(".save-picture").click()
    expect(playground.button("SVG")).to_be_focused()
    playground.page.keyboard.press("Escape")
    expect(playground.button("Save Error as a picture")).to_be_focused()


def test_a_diagram_is_vectors_and_a_visitors_text_stays_text(visit, post):
    title = "<b>&\x0b</svg>"
    run = post({"title": title, "data": {"name": "xor", "points": 40}, "model": {"hidden": [3]}, "stop": {"steps": 50}})
    playground = visit(f"/r/{run['id']}", color_scheme="dark").settle()
    drawing = ElementTree.fromstring(saved(playground, "network", "SVG"))
    straight = [re.findall(r"M[\d.,]+L[\d.,]+", path.get("d")) for path in drawing.iter(f"{SVG}path")]
    assert sum(map(len, straight)) == 2 * 3 + 3
    assert drawing.find(f"{SVG}rect").get("fill") == "#171d26"
    for panel in ("network", "decision"):
        assert share_unlike_the_screen(playground, panel) < 0.002, panel
    playground.labelled("Add a panel").select_option("score")
    assert "<b>& </svg>" in texts(ElementTree.fromstring(saved(playground, "score", "SVG")))


def open_recorder(playground, panel):
    playground.panel(panel).locator(".save-picture").click()
    playground.button("Animated GIF…").click()


def test_an_animation_waits_for_each_step_and_can_be_cancelled(playground):
    page = playground.seek(20).page
    weights = playground.read("run.frames.weights")
    places = [place_in(playground, "surface", weights[step]) for step in (1, 2, 3, 4)]
    width = playground.panel("surface").bounding_box()["width"]
    open_recorder(playground, "surface")
    playground.labelled("From update").fill("1")
    playground.labelled("To update").fill("4")
    playground.labelled("Seconds").fill("2")
    gif = Image.open(BytesIO(downloaded(playground, "Record")))
    assert (gif.format, gif.n_frames, gif.info["duration"]) == ("GIF", 4, 500)
    orange = [
        np.abs(np.array(each.convert("RGB"), int) - ORANGE).max(axis=2) < 25 for each in ImageSequence.Iterator(gif)
    ]
    centres = np.round(np.array(places) * gif.width / width).astype(int)
    filled = np.array([[frame[y - 6 : y + 7, x - 6 : x + 7].mean() for x, y in centres] for frame in orange])
    # The head is larger than the dots that it leaves behind, and no frame shows a later step.
    assert filled.argmax(axis=1).tolist() == [0, 1, 2, 3]
    assert np.triu(filled, 1).max() == 0
    expect(playground.step).to_have_text("20")

    # While the server's answer is held back, it stays at its first frame.
    held = []
    page.route("**/preview/moments", lambda route: held.append(route))
    open_recorder(playground, "formula")
    playground.button("Record").click()
    playground.until(lambda: held)
    assert serious_findings(page) == []
    expect(page.get_by_role("progressbar")).to_be_visible()
    expect(page.get_by_text("Drawing frame 1 of 41…")).to_be_visible()
    playground.button("Cancel").click()
    expect(playground.step).to_have_text("20")
    expect(page.get_by_role("dialog")).to_have_count(0)
    page.unroute_all(behavior="ignoreErrors")
