"""Embeds, inside a course page that a second server serves."""

import re
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from threading import Thread

import numpy as np
import pytest
from playwright.sync_api import expect

from tests.app.sweeping import table_csv, upload
from tests.browser.conftest import Playground
from tests.browser.test_pages import serious_findings


@pytest.fixture
def course(browser, tmp_path):
    """Puts HTML on the other server, and opens it in a new tab. Returns its first frame."""
    site = ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path))
    Thread(target=site.serve_forever, args=[0.02]).start()
    tabs, faults = [], []

    def show(html, host, context=None):
        (tmp_path / "index.html").write_text(f"<!doctype html><meta charset=utf-8>{html}", "utf-8")
        tabs.append((context or browser).new_page())
        tabs[-1].on("pageerror", lambda error: faults.append(error.stack))
        tabs[-1].goto(f"http://{host}:{site.server_port}/")
        frame = tabs[-1].locator("iframe").first.element_handle().content_frame()
        frame.wait_for_selector(".panel")
        return Playground(frame)

    yield show
    for tab in tabs:
        tab.close()
    site.shutdown()
    site.server_close()
    assert not faults


def enter(embed, field, value):
    embed.labelled(f"{field}, typed").fill(str(value))
    embed.labelled(f"{field}, typed").press("Enter")


def test_the_dialogs_code_works_in_the_owners_browser_without_the_owners_cookie(playground, course, server):
    owner = playground.page
    playground.button("Share").click()
    owner.get_by_text("Embed in a course page").click()
    owner.get_by_role("checkbox", name="Weights", exact=True).check()
    assert serious_findings(owner) == []
    code = playground.labelled("Code to paste").input_value()
    before = owner.request.get(f"{server.url}/api/v1/runs").json()["items"]
    cookies, asked = owner.context.cookies(), []
    owner.context.once(
        "page",
        lambda page: page.on("request", lambda request: request.resource_type == "fetch" and asked.append(request)),
    )

    # Cookies ignore ports, so the browser would send the owner's to this frame.
    embed = course(f'{code}<iframe src="{server.url}/runs"></iframe>', "127.0.0.1", owner.context).settle()
    tab = embed.page.page
    assert [each.locator(".brand").count() for each in tab.frames[1:]] == [1, 0]
    expect(embed.page.locator(".panel:visible h2")).to_have_text(["Error surface", "Weights"])
    saved = embed.read("run.frames.train_loss")
    enter(embed, "Learning rate", 0.1)
    assert embed.settle().read("run.about.phases[0].rate") == 0.1
    assert embed.read("run.frames.train_loss") != saved
    expect(embed.page.get_by_role("link", name="Open in Ravine")).to_have_attribute("href", re.compile("^/#"))
    renamed = embed.page.evaluate(
        "(id) => fetch('/api/v1/runs/' + id, { method: 'PATCH', body: '{}' }).then((answer) => answer.status)",
        before[0]["id"],
    )
    assert renamed == 403
    assert len(asked) > 4
    assert not any("cookie" in each.all_headers() for each in asked)
    assert owner.request.get(f"{server.url}/api/v1/runs").json()["items"] == before
    assert len(before) == 2
    assert [each["value"] for each in owner.context.cookies()] == [each["value"] for each in cookies]
    embed.button("Start again").click()
    assert embed.settle().read("run.frames.train_loss") == saved


def test_a_small_frame_on_another_site_retrains_a_long_run_on_an_upload(course, server):
    rows = np.random.default_rng(0).normal(size=(200, 4)).round(3)
    with server.client() as client:
        data = {"id": upload(client, table_csv(rows)), "target": "y", "features": ["a", "b"]}
        spec = {"data": data, "model": {"hidden": [16, 16]}, "stop": {"steps": 40_000}, "batch_size": 32}
        run = client.post("/runs?wait=60", json=spec).raise_for_status().json()
        slower = client.post(f"/runs/{run['id']}/fork?wait=60", json={"set": {"optimizer.learning_rate": 0.002}}).json()
        address = f"{server.url}/embed/{run['id']}?panels=error,score&controls=optimizer.learning_rate,no&theme=dark"
        embed = course(f'<iframe src="{address}" width=360 height=400 style="border: 0"></iframe>', "localhost")
        enter(embed.settle(), "Learning rate", 0.002)
        draft = embed.settle().read("run.stored")
        assert not draft["saved"], "it must be too long for a preview"
        assert embed.read("run.frames.train_loss.at(-1)") == slower["metrics"]["train_loss"]

        assert embed.colours("error") > 3
        assert embed.panel("error").locator(".chart").bounding_box()["height"] > 180
        outside = """(all) => all.filter((each) => each.checkVisibility()).filter((each) => {
            const { right, bottom } = each.getBoundingClientRect();
            return right > 360 || bottom > 400;
        }).map((each) => each.outerHTML)"""
        assert embed.page.locator(".panel, a, button, input, select").evaluate_all(outside) == []
        embed.labelled("Panel").select_option("score")
        expect(embed.panel("score")).to_be_visible()
        assert serious_findings(embed.page) == []
        embed.button("Start again").click()
        embed.until(lambda: client.get(f"/runs/{draft['id']}").status_code == 404)
