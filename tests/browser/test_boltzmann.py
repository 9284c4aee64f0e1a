"""Boltzmann machines in the playground."""

from playwright.sync_api import expect


def test_the_lectures_table_heats_up_and_takes_own_patterns(playground):
    playground.choose("boltzmann_table")
    expect(playground.facts("boltzmann-states")).to_have_text("Z = 39.7")
    expect(playground.panel("boltzmann-states").locator("tr").nth(1)).to_have_text("111127.390.1860.466")
    playground.labelled("Look at a temperature").select_option("2")
    expect(playground.facts("boltzmann-states")).to_have_text("Z = 22.7")

    playground.labelled("Patterns").select_option("own")
    for text, check in (
        ("101\n0<b>", lambda: expect(playground.notices).to_contain_text("'<' in place 2")),
        ("1 0 1\n0 1 0\n", lambda: expect(playground.page.locator("#setup")).to_contain_text("2 patterns of 3 units")),
    ):
        playground.labelled("Your patterns").fill(text)
        playground.button("Use these patterns").click()
        check()


def test_the_race_is_drawn_scrubbed_and_shared(playground, visit):
    playground.choose("boltzmann_stack").seek(4500)
    for panel in ("race", "filters", "reconstructions", "samples"):
        playground.until(lambda panel=panel: playground.colours(f"boltzmann-{panel}") > 10)
    standings = playground.facts("boltzmann-race").inner_text()
    assert playground.read("state.moment.metrics.validation_accuracy") < 0.3  # It has seen no label yet.
    assert playground.read("run.frames.validation_accuracy.at(-1)") > 0.75
    expect(visit(playground.share()).settle().facts("boltzmann-race")).to_have_text(standings)
