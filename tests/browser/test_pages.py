import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect


def serious_findings(page):
    """In both themes."""
    found = []
    for theme in ("dark", "light"):
        page.evaluate("(theme) => { document.documentElement.dataset.theme = theme; }", theme)
        violations = Axe().run(page, options={"resultTypes": ["violations"]}).response["violations"]
        serious = (each for each in violations if each["impact"] in ("serious", "critical"))
        found += [(theme, each["id"], each["nodes"][0]["html"]) for each in serious]
    return found


def test_the_playground_has_no_serious_accessibility_finding(playground, server):
    page = playground.page
    page.get_by_text("More settings").click()
    playground.traces("surface")
    assert serious_findings(page) == []
    playground.choose("function").type("Learning rate", 5)
    expect(playground.button("Try it")).to_be_visible()
    assert serious_findings(page) == []
    assert serious_findings(playground.choose("dropout").page) == []
    playground.share()
    playground.button("Sweep…").click()
    assert serious_findings(page) == []
    playground.labelled("Count").fill("2")
    playground.button("Start the sweep").click()
    expect(page.locator("#standing")).to_contain_text("finished")
    assert serious_findings(page) == []
    page.goto(f"{server.url}/runs")
    expect(page.locator("#gallery li")).to_have_count(2)
    assert serious_findings(page) == []


@pytest.mark.thorough
def test_the_other_learners_have_no_serious_accessibility_finding(playground):
    for preset in ("perceptron", "rnn_addition", "window", "hopfield", "boltzmann"):
        assert serious_findings(playground.choose(preset).page) == [], preset


def test_the_lessons_have_no_serious_accessibility_finding(visit):
    visitor = visit("/lessons")
    assert serious_findings(visitor.page) == []
    visitor.page.get_by_role("link", name="The cashier").click()
    expect(visitor.step).to_have_text("1")
    assert serious_findings(visitor.settle().page) == []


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
