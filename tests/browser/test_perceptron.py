"""The perceptron in the playground."""

from playwright.sync_api import expect


def test_dragging_a_point_turns_the_proof_into_a_contradiction(playground):
    page = playground.choose("perceptron").page
    expect(playground.facts("bound")).to_contain_text("10 updates ≤ 46")
    expect(playground.panel("correction")).to_contain_text("≤ 0, a mistake")
    falling = next(trace["y"] for trace in playground.traces("proof") if "generous" in (trace["name"] or ""))
    assert falling == sorted(falling, reverse=True)

    x, y = playground.read("[run.about.data.x, run.about.data.y]")
    others = [row for row, target in zip(x, y, strict=True) if target != y[0]]
    among_them = [sum(column) / len(others) for column in zip(*others, strict=True)]
    grab, drop = playground.pixel("boundary", *x[0]), playground.pixel("boundary", *among_them)
    page.mouse.move(*grab)
    page.mouse.down()
    page.mouse.move(*drop, steps=3)
    page.mouse.up()
    expect(playground.facts("proof")).to_contain_text("examples contradict each other")
    expect(playground.panel("cone")).to_contain_text("there is no cone")

    playground.choose("perceptron_xor")
    assert playground.read("state.runs.map((each) => each.stopReason)") == ["converged", "cycled"]
