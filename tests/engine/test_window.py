"""Word windows: their gradients, their scores, the retraining pitfall, and what a run keeps of its files."""

import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy.special import logsumexp

from engine.data.table import TRAINING, VALIDATION
from engine.errors import InputError
from engine.experiment import prepare
from engine.kinds.window import KIND, MAX_FRAME
from engine.spec import window as spec_limits
from engine.spec.run import parse_spec
from engine.views.moments import MomentRequest, moments
from engine.words import files, sources
from engine.words.files import read_conll, read_glove
from engine.words.scoring import best_threshold, by_entity, by_word
from engine.words.text import MEASURED_TRAINING, MEASURED_VALIDATION
from tests.support import last_metrics, prepared, train, trained

SENTENCE = "Ann B-PER\nLee I-PER\nBo B-PER\nsaw O\nRome B-LOC\n\n"
SUPPLIES = {
    "text": read_conll(SENTENCE * 5),
    "vectors": read_glove("ann 1 0 0\nLee 0 1 0\nlee 9 9 9\nsaw 0 0 1\nrome 1 1 0\nsecret 7 7 7"),
}
UPLOADS = {"id": "text", "vectors": "vectors"}


def on_uploads(supplies=SUPPLIES, data=UPLOADS, **fields):
    return prepare(parse_spec({"kind": "window", "data": data, **fields}), supplies)


def last_moment(recording, **focus):
    request = MomentRequest(steps=[recording.last_step], show=list(KIND.parts), focus={"words": focus})
    return moments(recording, request)[0]


@pytest.mark.parametrize("retrain", [False, True])
@pytest.mark.parametrize(("loss", "hidden"), [("softmax", 0), ("softmax", 3), ("max_margin", 0), ("max_margin", 3)])
def test_gradients_match_differences(loss, hidden, retrain):
    """With more windows than go through at once, and words that stand twice in one."""
    model = {"hidden": hidden, "retrain": retrain, "width": 3}
    experiment = prepared(kind="window", loss=loss, model=model, data={"sentences": 130}, penalty={"l2": 0.1})
    objective = experiment.learner.objective_at(0)
    weights = experiment.start + np.random.default_rng(0).normal(0, 0.7, objective.size)
    nudges = 1e-6 * np.eye(objective.size)
    differences = (objective.values(weights + nudges) - objective.values(weights - nudges)) / 2e-6
    assert objective.gradient(weights) == approx(differences, abs=1e-7)
    assert np.any(abs(differences[experiment.learner.model.dense.size :]) > 1e-3) == retrain


def test_a_window_joins_its_words_vectors_within_the_sentence():
    model = on_uploads(model={"width": 3}).learner.model
    x = model.inputs(np.zeros(model.size), model.text.windows(np.array([5, 6, 9])))
    edge = unknown = [0, 0, 0]
    ann, lee, saw, rome = [1, 0, 0], [0, 1, 0], [0, 0, 1], [1, 1, 0]
    assert x.tolist() == [edge + ann + lee, ann + lee + unknown, saw + rome + edge]


def test_the_losses_are_the_lectures():
    random = np.random.default_rng(1)
    softmax = on_uploads(model={"width": 1}).learner.model
    W, b = random.normal(size=(3, 3)), random.normal(size=3)
    s = np.array([[1, 0, 0], [0, 1, 0], [0, 0, 0], [0, 0, 1], [1, 1, 0]]) @ W.T + b
    assert softmax.loss(np.append(W, b)) == approx(np.mean(logsumexp(s, axis=1) - s[range(5), [2, 2, 2, 0, 1]]))

    margin = on_uploads(loss="max_margin", model={"width": 1, "hidden": 3}).learner.model
    text, U = margin.text, random.normal(size=(2, 3))
    true, corrupt, unit = margin.pairs(text.training)
    assert np.all((text.tags[true] == unit + 1) & (text.tags[corrupt] != unit + 1))
    assert set(text.parts[[*true, *corrupt]]) == {TRAINING}
    s = np.tanh(text.vectors[text.entries] @ W.T + b) @ U.T
    expected = np.maximum(0, 1 - s[true, unit] + s[corrupt, unit]).mean()
    assert margin.loss(np.concatenate([W.ravel(), b, U.ravel(), [5, 6]])) == approx(expected)


def test_words_and_entities_are_counted_as_by_hand():
    text, rows = on_uploads().learner.model.text, np.arange(10)
    outside, loc, per = range(3)
    chosen = np.array([per, per, per, outside, loc, per, per, outside, loc, loc])
    words = by_word(text, rows, chosen)
    assert (words, words.precision, words.recall, words.f1) == ((7, 8, 8), 7 / 8, 7 / 8, 7 / 8)
    # The first Rome and the second Ann Lee are right. "Ann Lee Bo" and "saw Rome" have a wrong end.
    entities = by_entity(text, rows, chosen)
    assert (entities, entities.precision, entities.recall, entities.f1) == ((2, 4, 6), 1 / 2, 1 / 3, approx(0.4))


@given(st.lists(st.tuples(st.integers(-3, 3), st.booleans()), min_size=1, max_size=12))
def test_no_threshold_has_a_higher_f1(pairs):
    scores, is_true = map(np.array, zip(*pairs, strict=True))

    def f1(threshold):
        return 2 * np.sum(is_true & (scores > threshold)) / max(1, np.sum(scores > threshold) + is_true.sum())

    assert f1(best_threshold(scores.astype(float), is_true)) == max(map(f1, np.arange(-3.5, 4)))


def test_retraining_leaves_television_behind():
    """The pitfall in CS224n's notes of winter 2017, part 2."""
    frozen, retrained = (last_moment(trained(kind="window", model={"retrain": each})) for each in (False, True))
    shown = retrained["vectors"]
    moved = dict(zip(shown["words"], np.linalg.norm(shown["now"] - shown["start"], axis=1), strict=True))
    assert min(moved["TV"], moved["telly"]) > 2
    assert moved["television"] == 0
    assert np.array_equal(frozen["vectors"]["now"], frozen["vectors"]["start"])
    for moment, is_right in ((frozen, True), (retrained, False)):
        window = moment["window"]
        assert (window["words"][2], window["chosen"] == window["tag"]) == ("television", is_right)
        assert moment["metrics"]["train_f1"] == 1
        assert moment["tally"]["words"]["f1"] == moment["metrics"]["validation_f1"]
    assert frozen["metrics"]["validation_f1"] == 1 > retrained["metrics"]["validation_f1"]


@pytest.mark.parametrize("loss", ["softmax", "max_margin"])
def test_only_neighbours_tell_whether_paris_is_a_place(loss):
    one, five = (trained(kind="window", loss=loss, steps=900, model={"width": w, "retrain": False}) for w in (1, 5))
    assert last_metrics(one)["validation_f1"] < 0.92 < 0.98 < last_metrics(five)["validation_f1"]


@pytest.mark.parametrize("loss", ["softmax", "max_margin"])
def test_slicing_and_replaying_change_nothing(loss):
    edits = [{"step": 30, "set": {"batch_size": 7}}]
    experiment = prepared(kind="window", loss=loss, steps=60, data={"sentences": 40}, edits=edits)
    whole, sliced = train(experiment), train(experiment, (1, 7, 13))
    assert np.array_equal(whole.snapshots, sliced.snapshots)
    assert np.array_equal(experiment.learner.replay(11, whole.vector_at(11), np.array([60]))[0], whole.vector_at(60))


def test_the_shading_under_the_chosen_word_is_its_class():
    recording = trained(kind="window", steps=600)
    for word in range(12):
        moment = last_moment(recording, word=word)
        shown, side = moment["vectors"], moment["vectors"]["regions"]["side"]
        column, row = np.round((shown["now"][0] - shown["ranges"][:, 0]) / np.ptp(shown["ranges"], axis=1) * (side - 1))
        assert shown["regions"]["winners"][int(row * side + column)] == moment["window"]["chosen"]


def test_pages_lead_through_every_held_out_word_once():
    recording = trained(kind="window", steps=0)
    text, seen = recording.learner.model.text, []
    word = int(text.validation[0])
    while word is not None:
        page = last_moment(recording, word=word)["sentences"]
        seen, word = [*seen, *page["rows"]], page["later"]
    assert seen == text.validation.tolist()


@given(st.integers(0, 1000), st.floats(0.001, 0.8))
def test_whole_sentences_are_held_out_and_television_with_them(seed, share):
    text = prepared(kind="window", data={"sentences": 30, "seed": seed, "held_out": share}).learner.model.text
    training, held_out = (set(text.corpus.sentences[text.parts == part]) for part in (TRAINING, VALIDATION))
    assert (training & held_out, len(held_out)) == (set(), max(1, round(30 * share)))
    assert set(text.parts[text.entries == text.vocabulary.index("television")]) == {VALIDATION}


def test_a_run_keeps_only_the_vectors_it_uses_and_can_lend_them():
    lender = on_uploads()
    assert sources.vectors_in(lender.table).words == ["ann", "Lee", "saw", "rome"]
    fork = {"data": UPLOADS | {"held_out": 0.4}, "model": {"width": 3, "retrain": True}, "stop": {"steps": 20}}
    borrowed, own = (train(on_uploads(supplies, **fork)) for supplies in (lender.supplies, SUPPLIES))
    assert np.array_equal(borrowed.snapshots, own.snapshots)
    with pytest.raises(InputError, match="format"):
        on_uploads(lender.supplies, {"id": "vectors", "vectors": "text"})


@pytest.mark.parametrize("loss", ["softmax", "max_margin"])
@pytest.mark.parametrize(
    "text", ["a DT\ncat NN\n\n" * 3, "a O\nb X\n\nc O\nd Y\n", "a O\nb X\n\nc O\nd X\n\ne O\nf O\n\n", SENTENCE * 2]
)
def test_odd_texts_train_on_random_vectors_and_have_all_their_pictures(text, loss):
    for seed in range(3):
        data = {"id": "text", "seed": seed}
        recording = train(on_uploads({"text": read_conll(text)}, data, loss=loss, stop={"steps": 5}))
        moment = last_moment(recording, word=10**9)
        assert recording.state.stop_reason == "steps"
        assert np.all(np.isfinite([*moment["metrics"].values(), *moment["vectors"]["ranges"].ravel()]))


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"data": {"id": "vectors"}}, "data.id: .* 'conll'"),
        ({"data": {"vectors": "text"}}, "data.vectors: .* 'glove'"),
        ({"data": {"id": "one"}}, "one sentence"),
        ({"data": {"id": "text", "vectors": "wide"}}, "none of the text's words"),
        ({"data": {"vectors": "wide"}}, "model.width: .* 5,000"),
        ({"data": {"vectors": "wide", "sentences": 3000}, "model": {"width": 3, "hidden": 600}}, "model.hidden"),
        ({"optimizer": {"name": "newton"}}, "optimizer.name"),
        ({"stop": {"steps": 10**9}}, "stop.steps"),
    ],
)
def test_what_cannot_run_is_refused_with_its_cause(fields, cause):
    with pytest.raises(InputError, match=cause):
        on_uploads(SUPPLIES | {"one": read_conll(SENTENCE), "wide": read_glove("the" + " 1" * 1000)}, **fields)


def test_the_manual_states_the_real_limits():
    page = (Path(__file__).parents[2] / "docs" / "window.md").read_text("utf-8")
    stated = [float(text.replace(",", "")) for text in re.findall(r"\| ([0-9][0-9,e]*) \|$", page, re.MULTILINE)]
    of_files = [value for name, value in vars(files).items() if name.startswith("MAX_")]
    assert stated == [*of_files, spec_limits.MAX_GENERATED, spec_limits.MAX_WIDTH, sources.MAX_KEPT, MAX_FRAME]
    assert f"{MEASURED_TRAINING:,} training words and {MEASURED_VALIDATION:,} held-out" in page
