"""The Hopfield net in the playground."""

from playwright.sync_api import expect


def test_a_picture_is_drawn_on_and_recalled(playground):
    page = playground.choose("hopfield").page
    expect(playground.facts("recall")).to_contain_text("would flip")
    page.mouse.click(*playground.pixel("memories", 0, -9))
    playground.settle()
    assert playground.read("state.specs[0].patterns[0][9]") == "#........."
    playground.seek(playground.read("run.frames.step.at(-1)"))
    expect(playground.facts("recall")).to_have_text("At rest: drawn 1")

    playground.choose("hopfield_spurious")
    expect(playground.facts("recall")).to_contain_text("spurious memory")
    playground.choose("hopfield_five")
    expect(playground.facts("states")).to_have_text("32 states, of which 3 are minima")
    assert playground.read("state.runs.map((each) => each.frames.train_loss.at(-1))") == [-5, -4]
