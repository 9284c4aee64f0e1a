import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def serious_findings(page):
    violations = Axe().run(page).response["violations"]
    return [(each["id"], each["nodes"][0]["html"]) for each in violations if each["impact"] in ("serious", "critical")]


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_no_serious_accessibility_finding(visit, server, scheme):
    playground = visit(color_scheme=scheme).settle()
    playground.page.get_by_text("More: schedule").click()
    playground.traces("surface")
    assert serious_findings(playground.page) == []
    playground.choose("function").type("Learning rate", 5)
    expect(playground.button("Try it")).to_be_visible()
    assert serious_findings(playground.page) == []
    playground.choose("network").share()
    assert serious_findings(playground.page) == []
    playground.page.goto(f"{server.url}/runs")
    expect(playground.page.locator("#gallery li")).to_have_count(1)
    assert serious_findings(playground.page) == []


def test_the_api_reference_needs_no_other_origin(visit):
    expect(visit("/docs").page.get_by_text("/api/v1/runs/{run_id}/curvature")).to_be_visible()


def test_a_missing_run_has_a_page(visit):
    expect(visit("/r/nothing").page.get_by_text("There is no run with this id")).to_be_visible()


def test_the_page_says_that_the_engine_is_compiling_and_then_goes_on(visit):
    playground = visit("/runs")
    playground.page.route("**/health", lambda route: route.fulfill(json={"status": "warming"}))
    playground.page.get_by_role("link", name="Playground", exact=True).first.click()
    expect(playground.page.get_by_text("The engine is compiling")).to_be_visible()
    playground.page.unroute("**/health")
    expect(playground.panel("surface")).to_be_visible()
