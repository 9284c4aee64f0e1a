"""A browser opens only six connections to one server."""

import pytest

from tests.browser.conftest import Playground
from tests.support import ENDLESS, answer, start


@pytest.mark.thorough
def test_eight_tabs_on_show_all_follow_their_runs(visit, server):
    with server.client() as client:
        runs = [start(client, wait=0, **ENDLESS)["id"] for _ in range(8)]
        for run in runs:
            answer(client.post(f"/runs/{run}/pause"))
        share = {"view": {"panels": {"any": ["formula"]}}}
        first, *others = [answer(client.post("/shares", json={"runs": [run], **share}), 201)["url"] for run in runs]
        tabs = [visit(first)]
        for link in others:
            tabs.append(Playground(tabs[0].page.context.new_page()))
            tabs[-1].page.goto(link)
        for tab in tabs:
            tab.until(lambda tab=tab: tab.read("!document.hidden && run?.stored.status === 'paused'"))
        for tab, run in zip(tabs, runs, strict=True):
            paused_at = answer(client.post(f"/runs/{run}/resume"))["step"]
            tab.until(lambda tab=tab, step=paused_at: tab.read("run.frames.step.at(-1)") > step)
            answer(client.post(f"/runs/{run}/pause"))
        tabs[0].type("Learning rate", 1e6)
        assert tabs[0].settle().read("run.stopReason") == "diverged"
