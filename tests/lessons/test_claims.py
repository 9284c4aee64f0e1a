"""Every lesson's claims hold on the engine, and fail where they should."""

import re

import numpy as np
import pytest

from app.lessons.course import course, numbers_of
from app.lessons.lesson import Choice
from app.lessons.prose import NUMBER, prose
from app.settings import ASSETS, MAX_COMPARED
from engine.experiment import prepare

SEEDS = (1, 2, 3)
WITHOUT_CONTROL = {"matrices-against-loops"}  # Its test is only that both ways give the same numbers.
SETUPS = [
    pytest.param(slug, setup, id=f"{slug}-{index}")
    for slug, entry in course().items()
    for index, setup in enumerate(entry.lesson.setups)
]


@pytest.mark.parametrize(("slug", "setup"), SETUPS)
def test_claims_hold_for_several_seeds_and_fail_for_their_controls(slug, setup):
    assert setup.claims
    shown, *others = [setup.train(), *(setup.train(setup.reseeded(seed)) for seed in SEEDS)]
    traces = {
        np.concatenate([np.append(run.log.metrics["train_loss"], run.snapshots) for run in runs]).tobytes()
        for runs in others
    }
    assert len(traces) == len(SEEDS), "the seeds must make a difference"
    for claim in setup.claims:
        assert [bool(claim.holds(runs)) for runs in (shown, *others)] == [True] * (1 + len(SEEDS)), claim.text
        if slug not in WITHOUT_CONTROL:
            assert claim.control_text
            verdicts = [bool(claim.holds(setup.train(setup.reseeded(seed), claim.control))) for seed in SEEDS]
            assert verdicts == [False] * len(SEEDS), claim.control_text


@pytest.mark.parametrize(("slug", "setup"), SETUPS)
def test_every_choice_and_both_ends_of_every_slider_can_be_run(slug, setup):
    assert len(setup.runs) <= MAX_COMPARED
    for control in setup.controls:
        is_choice = isinstance(control, Choice)
        ends = [] if is_choice or control.low is None else [{control.field: end} for end in (control.low, control.high)]
        for changes in control.options.values() if is_choice else ends:
            assert prepare(setup.specs(changes)[-1]).learner.size


@pytest.mark.parametrize("slug", course())
def test_a_lesson_is_whole(slug):
    lesson = course()[slug].lesson
    texts = [lesson.text, lesson.predict, lesson.answer]
    assert set(NUMBER.findall(" ".join(texts))) == set(numbers_of(slug)) != set()
    assert all(isinstance(value, str) or np.isfinite(value) for value in numbers_of(slug).values())
    assert 140 <= len(re.sub(r"\$+[^$]*\$+", "formula", lesson.text).split()) <= 260
    assert "<math" in prose(lesson.text)
    assert not any(sign in prose(text) for text in texts for sign in "$\\"), "a formula was not understood"
    assert lesson.question.endswith("?")
    assert (ASSETS / "static" / "lessons" / f"{slug}.webp").exists(), "run python -m tests.browser.thumbnails"
