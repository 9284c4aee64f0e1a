"""The remedies in the playground."""

import pytest
from playwright.sync_api import expect

PICTURES = {
    "decay": "histogram",
    "elimination": "penalty",
    "stopping": "stopping",
    "dropout": "masks",
    "sharing": "filters",
    "filters": "responses",
    "ensemble": "members",
    "posterior": "fit",
}
HELD_OUT = "state.runs.map(({ frames }) => frames.validation_loss.at(-1))"


@pytest.mark.thorough
def test_in_every_preset_the_remedy_helps_and_has_its_picture(playground):
    for preset, panel in PICTURES.items():
        without, remedied = playground.choose(preset).read(HELD_OUT)
        assert remedied < 0.9 * without, preset
        playground.until(lambda panel=panel: playground.colours(panel) > 2)


def test_a_remedy_brings_up_its_picture_is_compared_in_one_click_and_causes_no_refusal(playground):
    playground.choose("network").labelled("Remedies for overfitting").select_option("dropout")
    expect(playground.facts("masks")).to_contain_text("the rest × 1.25")
    playground.button("Compare without it").click()
    assert playground.settle().read("state.runs.map(({ about }) => about.settings.model.dropout)") == [0.2, 0]
    playground.button("Switch off").click()
    first, second = playground.settle().read(HELD_OUT)
    assert first == second
    expect(playground.panel("masks")).to_have_count(0)

    # Other settings give way to sampling, or are not offered.
    playground.labelled("Remedies for overfitting").select_option("posterior")
    playground.settle().type("Updates", 30)
    playground.seek(10)
    needed = "[run.about.settings.batch_size, run.about.settings.penalty.l2, run.about.settings.posterior.samples]"
    assert playground.read(needed) == ["full", 0.001, 15]
    for control in (playground.labelled("Batch size"), playground.button("from here")):
        expect(control).to_be_hidden()
    expect(playground.button("Switch off")).to_have_count(1)
    expect(playground.labelled("Loss")).not_to_contain_text("hinge")
    expect(playground.notices).to_be_empty()
