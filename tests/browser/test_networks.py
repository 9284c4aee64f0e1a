import math
import re

import pytest
from playwright.sync_api import expect

EXTRA_PANELS = ["relief", "layers", "hidden", "sharpness"]


def numbers_in(text):
    return [float(each) for each in re.findall(r"-?\d+\.?\d*(?:e-?\d+)?", text.replace("−", "-"))]


def table(playground, index):
    rows = playground.panel("backprop").locator("table").nth(index).locator("tr")
    return [numbers_in(" ".join(row.locator("td").all_inner_texts()[1:])) for row in rows.all()[1:]]


def go_to_stage(playground, stage, unit=0):
    playground.labelled("Stage").select_option(str(stage))
    playground.labelled("Unit").select_option(str(unit))
    layer = playground.read(f"Math.min({stage}, 2 * run.about.layers.length - 1 - {stage})")
    playground.until(
        lambda: playground.read("[state.moment.backprop.layer, state.moment.backprop.unit]") == [layer, unit]
    )
    playground.settle()


def hover_over_an_edge(playground):
    box, tip = playground.panel("network").locator("canvas").bounding_box(), playground.page.get_by_role("tooltip")
    for down in range(150, 400, 5):
        playground.page.mouse.move(box["x"] + 130, box["y"] + down)
        if playground.settle() and tip.is_visible():
            return tip
    raise AssertionError("no edge was found")


@pytest.mark.parametrize("preset", ["spiral", "digits"])
def test_presets_reach_95_percent_on_held_out_rows(playground, preset):
    playground.choose(preset)
    assert playground.read("run.about.data.classes.length") == {"spiral": 3, "digits": 10}[preset]
    assert numbers_in(playground.facts("decision").inner_text())[1] >= 95


def test_the_diagram_edits_the_architecture(playground):
    playground.choose("network")
    playground.button("Add a layer").click()
    playground.button("Add a unit to hidden layer 3").click()
    playground.button("Remove a unit from hidden layer 1").click()
    playground.labelled("Activation of hidden layer 2").select_option("sign")
    playground.button("x₁x₂").click()
    layers = playground.settle().read("run.about.layers.map((each) => [each.inputs, each.units, each.activation])")
    assert layers == [[3, 3, "tanh"], [3, 2, "sign"], [2, 3, "tanh"], [3, 1, "sigmoid"]]
    expect(playground.panel("network")).to_contain_text("its slope is zero")


def test_a_tooltip_stays_current_during_playback_and_a_click_edits_the_weight(playground):
    tip = hover_over_an_edge(playground.choose("network").seek(0))
    first = tip.inner_text()
    playground.page.keyboard.press("Space")
    expect(tip).not_to_have_text(first)
    expect(playground.button("Pause")).to_be_visible()
    playground.page.keyboard.press("Space")

    playground.settle().page.mouse.down()
    playground.page.mouse.up()
    value = playground.labelled("Value of the weight")
    playground.until(
        lambda: (
            value.input_value()
            and float(value.input_value()) == pytest.approx(numbers_in(tip.inner_text())[-1], rel=1e-3)
        )
    )
    value.fill("2.5")
    value.press("Enter")
    expect(tip).to_contain_text("= 2.5")


def test_a_2_2_1_output_can_be_recomputed_from_the_screen(visit, post):
    spec = {"data": {"name": "xor"}, "model": {"hidden": [2]}, "loss": "squared", "optimizer": {"learning_rate": 0.1}}
    playground = visit(post(spec)["url"]).settle()
    expect(playground.panel("backprop")).to_contain_text("carries a ½")
    hidden = []
    for unit in (0, 1):
        go_to_stage(playground, 0, unit)
        hidden.append(math.tanh(sum(x * w for x, w in table(playground, 1))))
    go_to_stage(playground, 1)
    z = sum(x * w for x, (_, w) in zip([*hidden, 1], table(playground, 1), strict=True))
    assert table(playground, 0) == [pytest.approx([z, 1 / (1 + math.exp(-z))], abs=3e-3)]

    go_to_stage(playground, 3)
    delta = table(playground, 0)[0][2]
    for x, _, gradient, numerical in table(playground, 1):
        assert [gradient, numerical] == pytest.approx([delta * x] * 2, rel=3e-3)


@pytest.mark.thorough
def test_every_plane_and_extra_panel_draws(playground):
    playground.choose("network").seek(300)
    for plane, title in (
        ("weights", "layer 1: 1 → 1"),
        ("random", "random"),
        ("hessian", "sharpest"),
        ("pca", "component 1"),
    ):
        playground.labelled("Plane of weight space").select_option(plane)
        expect(playground.panel("landscape").locator(".xtitle")).to_contain_text(title)
        expect(playground.facts("landscape")).to_contain_text(re.compile("variance.*away from it: true loss.*surface"))
    playground.until(lambda: len(playground.traces("landscape")[0]["x"]) > 60)
    for name in [*EXTRA_PANELS, "between"]:
        playground.labelled("Add a panel").select_option(name)
    playground.button("Add a run from another seed").click()
    for name in [*EXTRA_PANELS, "between"]:
        playground.until(lambda name=name: playground.colours(name) > 10)
    expect(playground.facts("between")).to_contain_text("halfway")
    expect(playground.facts("sharpness")).to_contain_text("Top λ at 300")


def test_squared_error_stays_on_a_plateau_where_cross_entropy_learns(playground):
    playground.choose("logistic")
    cross_entropy, squared = playground.read("state.runs.map((each) => each.frames.train_accuracy)")
    assert cross_entropy[60] > 0.9 > 0.1 > squared[60]
    assert squared[-1] > 0.9
    assert numbers_in(playground.facts("slope").inner_text())[-1] < 0.05
    expect(playground.panel("formula")).to_contain_text("y(1 − y)")


def test_smoothing_gives_an_entropy_and_the_threshold_moves_the_accuracy(playground):
    playground.choose("network").page.get_by_text("More settings").click()
    playground.type("Label smoothing", 0.2)
    entropy = -(0.9 * math.log(0.9) + 0.1 * math.log(0.1))
    expect(playground.facts("error")).to_contain_text(f"entropy {entropy:.3f} + KL")
    playground.type("Threshold", 0.99)
    expect(playground.facts("decision")).to_contain_text("training 50.0%")


def test_points_of_a_new_class_can_be_drawn_by_hand(playground):
    playground.choose("network").button("Draw your own").click()
    playground.settle().button("Add points").click()
    playground.labelled("Class to draw with").select_option("2")
    start, end = playground.pixel("decision", -3, 3), playground.pixel("decision", 0, 3)
    playground.page.mouse.move(*start)
    playground.page.mouse.down()
    playground.page.mouse.move(*end, steps=12)
    playground.page.mouse.up()
    assert playground.settle().read("run.about.data.y").count(2) >= 4
    expect(playground.facts("decision")).to_contain_text("training 100.0%")


@pytest.mark.parametrize(
    "spec",
    [
        {
            "data": {"name": "bumps", "noise": 0.5},
            "model": {"hidden": [8]},
            "batch_size": 1,
            "optimizer": {"learning_rate": 1},
        },
        {
            "data": {"name": "spiral"},
            "model": {"hidden": [4, 2]},
            "penalty": {"l2": 10},
            "optimizer": {"learning_rate": 0.3},
        },
    ],
)
def test_networks_that_blow_up_keep_usable_pictures(visit, post, spec):
    playground = visit(post(spec)["url"]).settle()
    expect(playground.notices).to_contain_text("diverged")
    for name in ("network", "decision", "landscape", "error"):
        playground.until(lambda name=name: playground.colours(name) > 10)
    ticks = playground.traces("landscape")[0]["x"]
    assert ticks[-1] - ticks[0] < 200
