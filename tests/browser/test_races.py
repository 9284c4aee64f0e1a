import math
import re

import numpy as np
import pytest
from playwright.sync_api import expect


def cells(playground, panel):
    playground.settle()
    return [row.locator("th, td").all_inner_texts() for row in playground.panel(panel).locator("tr").all()]


def type_surface(playground, expression):
    playground.labelled("Expression").fill(expression)
    playground.page.keyboard.press("Enter")


def test_eight_optimizers_race_from_one_start_and_the_unit_of_work_matters(playground):
    playground.choose("race")
    assert playground.read("state.runs.map((each) => each.frames.weights[0])") == [[-1.2, 1]] * 8

    def arrivals():
        return {row[0]: row[-1] for row in cells(playground, "results")}

    in_updates = arrivals()
    playground.labelled("Time axis").select_option("passes")
    in_passes = arrivals()
    assert in_passes["run"] == "forward passes to arrive"
    assert in_passes["Momentum"] == in_updates["Momentum"]
    assert int(in_passes["Damped Newton"]) > 5 * int(in_updates["Damped Newton"])


def test_one_diverged_run_leaves_the_others_axes_alone(playground):
    playground.choose("function").type("Learning rate", 5)
    expect(playground.notices).to_contain_text("Momentum diverged")
    assert np.ptp(playground.settle().traces("terrain")[0]["x"]) < 15
    assert cells(playground, "results")[-1][-1] == "diverged"


@pytest.mark.thorough
def test_every_optimizer_can_be_chosen_and_shows_its_rule(playground):
    playground.labelled("Add a panel").select_option("forces")
    for name, about in playground.read("state.catalog.optimizers").items():
        playground.labelled("Optimizer").select_option(name)
        assert playground.settle().read("run.about.settings.optimizer.name") == name
        if name != "sgd":
            expect(playground.panel("formula")).to_contain_text(about["formula"])
    expect(playground.notices).to_be_empty()


def test_theorys_best_momentum_is_one_click(playground):
    playground.choose("function").button("best momentum").click()
    # The ravine's curvatures are 50 and 2.
    optimizer = playground.settle().read("run.about.settings.optimizer")
    assert optimizer["learning_rate"] == pytest.approx((2 / (math.sqrt(50) + math.sqrt(2))) ** 2)
    assert optimizer["momentum"] == pytest.approx((4 / 6) ** 2)
    steep, shallow = (each["y"][0] for each in playground.traces("modes") if each["name"])
    assert [steep, shallow] == pytest.approx([25, 16])


def test_the_cloud_of_gradients_tightens_as_the_batch_grows(playground):
    playground.type("Examples", 400)
    playground.labelled("Add a panel").select_option("forces")

    def spread(batch):
        playground.type("Batch size", batch)
        playground.seek(0).until(lambda: playground.read("state.moment.forces"))
        [cloud] = (each for each in playground.traces("forces") if each["name"] == "One batch")
        return np.std(cloud["x"])

    assert spread(4) > 2 * spread(64)


def test_a_typed_surface_has_a_gap_where_it_is_undefined_and_a_run_ends_there(playground):
    type_surface(playground.choose("function"), "sqrt(x) + y**2")
    playground.type("Learning rate", 0.3)
    expect(playground.notices).to_contain_text("undefined")
    field = playground.settle().traces("terrain")[0]
    assert [value is None for value in field["z"][0]] == [x < 0 for x in field["x"]]
    assert field["x"][0] < 0


def test_a_mistake_in_an_expression_is_pointed_at(playground):
    type_surface(playground.choose("function"), "x^2 + sni(y)")
    expect(playground.notices).to_contain_text("at character 7: x^2 + ▶sni(y)")
    assert playground.labelled("Expression").evaluate("(input) => input.selectionStart") == 6


def test_an_expression_in_x_alone_is_a_curve_that_can_be_shared(playground, visit):
    type_surface(playground.choose("function"), "(x - 2)² - 3")
    reader = visit(playground.settle().share()).settle()
    curve = reader.traces("curve")[0]
    np.testing.assert_allclose(curve["y"], (np.array(curve["x"]) - 2) ** 2 - 3, atol=1e-9)


def test_noise_escapes_the_poor_minimum(playground):
    exact, noisy = playground.choose("noise").read("state.runs.map((each) => each.frames.train_loss.at(-1))")
    assert noisy < exact / 3


def test_saved_runs_can_be_compared(playground, server):
    playground.share()
    playground.page.goto(f"{server.url}/runs")
    expect(playground.page.get_by_label("Compare")).to_have_count(2)
    for tick in playground.page.get_by_label("Compare").all():
        tick.check()
    playground.button("Compare 2 runs").click()
    expect(playground.panel("differences")).to_be_visible()
    rows = cells(playground, "differences")[1:]
    assert sorted(rows) == [["batch_size", "1", "full"], ["optimizer.learning_rate", "0.35", "0.3"]]


def test_runs_of_different_kinds_can_be_compared_without_a_shared_plane(visit, post):
    specs = [{}, {"kind": "function"}, {"data": {"name": "xor"}, "model": {"hidden": [3]}}]
    first, *others = (post(spec)["id"] for spec in specs)
    playground = visit(f"/r/{first}?with={others[0]}&with={others[1]}").settle()
    assert ["kind", "network", "function", "network"] in cells(playground, "differences")
    expect(playground.facts("differences")).to_contain_text("Only runs whose weights match")
    for index, panel in ((2, "terrain"), (3, "landscape")):
        playground.page.get_by_role("button", name=re.compile(f"^Run {index}")).click()
        playground.until(lambda panel=panel: playground.panel(panel).count() and playground.colours(panel) > 50)


def test_the_diagnosis_names_the_cause_and_its_fix_runs_beside_the_original(playground):
    card = playground.panel("diagnosis")
    expect(card).to_contain_text("nothing wrong found")
    playground.page.get_by_role("button", name="Batch descent").click()
    playground.type("Learning rate", 1.5)
    expect(card).to_contain_text(re.compile(r"1\.5 is above 2/λmax = 1\.1"))
    card.get_by_role("button", name="Try it").first.click()
    sick, _, fixed = playground.settle().read("state.runs.map((each) => each.frames.train_loss.at(-1))")
    assert fixed < 0.1 < sick
