"""Markup in every text that a visitor can give is shown as it was typed, in each panel, hover and saved picture."""

import csv
import io
import re
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.app.test_markup import WORD, tagged, uploaded
from tests.browser.test_stage_pictures import texts
from tests.support import answer, start, thorough

# A text may be cut short, but if its markup were obeyed it would lose its tag, or what follows would be replaced.
ALTERED = re.compile(r"(?<!<s>)Ω|Ω(?!%\{x\}&lt;|\S*…|$)")
MADE = "body :is(s, a[href$='/x'], a[*|href$='/x'])"
TEXTS = """() => {
    const [walk, shown] = [document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), []];
    while (walk.nextNode()) if (!walk.currentNode.parentElement.closest("script")) shown.push(walk.currentNode.data);
    return shown;
}"""
# Every trace of every plot is hovered over, and the labels that Plotly makes are collected.
HOVERS = """() => [...document.querySelectorAll(".js-plotly-plot")].flatMap((plot) =>
    plot._fullData.flatMap((trace, curveNumber) => {
        if (!trace.visible || !trace.xaxis || trace.hoverinfo === "skip") return [];
        Plotly.Fx.unhover(plot);
        Plotly.Fx.hover(plot, [{ curveNumber, pointNumber: trace.z ? [0, 0] : 0 }]);
        return [...plot.querySelectorAll(".hovertext .line, .hovertext text:not(:has(.line))")]
            .map((line) => line.textContent);
    }))"""


def check_page(visitor):
    """Returns the hover labels that hold the word."""
    expect(visitor.page.locator("body")).to_contain_text(WORD)
    assert visitor.page.evaluate("(made) => document.querySelectorAll(made).length", MADE) == 0
    labels = [label for label in visitor.page.evaluate(HOVERS) if "Ω" in label]
    assert list(filter(ALTERED.search, [*visitor.page.evaluate(TEXTS), *labels])) == []
    return labels


def every_panel(visitor):
    visitor.settle().page.evaluate(
        """async () => {
            const { selectedRun, updateView } = await import("/static/state/store.js");
            const { panelsFor } = await import("/static/panels/registry.js");
            const ids = panelsFor(selectedRun().about).map(({ id }) => id);
            updateView({ panels: { any: ids.filter((id) => !["timing", "scaling", "sharpness"].includes(id)) } });
        }"""
    )
    visitor.page.set_viewport_size({"width": 1440, "height": 2600})  # Panels out of sight are not drawn.
    visitor.settle().rest()  # Plotly gets the marks once the page is at rest.
    return visitor


def table(target):
    rows = ([k % 5, WORD + "ab"[k % 2], target(k)] for k in range(40))
    csv.writer(text := io.StringIO()).writerows([[f"{WORD}{k}" for k in range(3)], *rows])
    return text.getvalue()


SPECS = {
    "classes": lambda client: {"data": {"id": uploaded(client, table(lambda k: WORD + "xy"[k % 5 > 2]))}},
    "neuron": lambda client: {"data": {"id": uploaded(client, table(lambda k: k / 3))}, "model": {"hidden": []}},
    "perceptron": lambda client: {
        "kind": "perceptron",
        "data": {"id": uploaded(client, table(lambda k: WORD + "xy"[k % 2]))},
    },
    "window": lambda client: {"kind": "window", "data": {"id": uploaded(client, tagged(), "conll")}},
    "stack": lambda client: {
        "kind": "boltzmann",
        "machine": "stack",
        "pretraining": {"steps": 2},
        "data": {"x": [[0, 1, 0, 1], [1, 0, 1, 0]] * 10, "y": [WORD + "x", WORD + "y"] * 10},
    },
}


@pytest.mark.parametrize("name", [name if name in ("classes", "window") else thorough(name) for name in SPECS])
def test_markup_in_data_stays_text(visit, server, name):
    with server.client() as client:
        run = start(client, title=WORD, steps=5, **SPECS[name](client))
        other = start(client, **run["spec"] | {"title": WORD + "2", "seed": 1})
        link = answer(client.post("/shares", json={"runs": [run["id"], other["id"]]}), 201)["url"]
    visitor = every_panel(visit(link))
    assert check_page(visitor)
    if name == "classes":
        visitor.panel("decision").locator(".save-picture").click()
        with visitor.page.expect_download() as download:
            visitor.button("SVG").click()
        written = [text for text in texts(ElementTree.parse(download.value.path())) if "Ω" in text]
        assert written
        assert list(filter(ALTERED.search, written)) == []


@pytest.mark.parametrize("fields", [1, 2, 3])
def test_markup_in_a_sweep_stays_text(visit, server, fields):
    with server.client() as client:
        base = {"data": {"id": uploaded(client, table(lambda k: k / 3))}, "stop": {"steps": 2}}
        vary = {"title": [WORD + "a", WORD + "b"], "data.features": [[WORD + "0"], [WORD + "1"]], "batch_size": [2, 4]}
        body = {"title": WORD, "base": base, "vary": dict(list(vary.items())[:fields])}
        sweep = answer(client.post("/sweeps?wait=30", json=body), 201)
    visitor = visit(sweep["url"])
    visitor.page.locator("#plot .main-svg").first.wait_for()
    assert check_page(visitor)
