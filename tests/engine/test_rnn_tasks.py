"""The recurrent net's tasks, and what it learns on them."""

import re
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.errors import InputError
from engine.recurrent import limits, views
from engine.recurrent.baseline import bigram_loss
from engine.recurrent.model import Sequences
from engine.recurrent.tasks import SONNETS, binary_addition, next_character
from tests.support import last_metrics, prepared, train, trained


def memory(delay, **fields):
    return trained(kind="rnn", data={"task": "memory", "delay": delay}, **fields)


@settings(max_examples=20)
@given(bits=st.integers(1, 100))
def test_the_answers_of_addition_are_the_sum(bits):
    table = binary_addition(bits, 10, np.random.default_rng(bits))
    for symbols, digits in zip(table.x.astype(int), table.y.astype(int), strict=True):
        columns = [table.notes["symbols"][code].split("+") for code in symbols[::-1]]
        top, bottom = (int("".join(number), 2) for number in zip(*columns, strict=True))
        assert top + bottom == int("".join(map(str, digits[::-1])), 2)


@given(text=st.text(min_size=20, max_size=80).filter(lambda text: len(set(text)) > 1), length=st.integers(1, 9))
def test_any_text_is_cut_into_pieces_whose_answers_are_the_next_characters(text, length):
    table = next_character(text, length)
    read, answered = ("".join(table.classes[int(code)] for code in codes.ravel()) for codes in (table.x, table.y))
    assert len(text) - length <= len(read) < len(text)
    assert text.startswith(read)
    assert text[1:].startswith(answered)


@pytest.mark.parametrize("saved", ["\ufeffcafé\n", "café\r\n", "café\r", "cafe\u0301\n"])
def test_a_text_is_the_same_however_it_was_saved(saved):
    clean, odd = (prepared(kind="rnn", data={"text": first + "thé\n" * 9}).table for first in ("café\n", saved))
    assert (odd.classes, odd.x.tolist()) == (clean.classes, clean.x.tolist())


def test_the_bigram_model_finds_a_chains_entropy():
    flips = np.random.default_rng(0).random(40_001) < 0.2
    chain = np.cumsum(flips) % 2
    pairs = Sequences(chain[:-1].reshape(-1, 10), chain[1:].reshape(-1, 10))
    loss = bigram_loss(pairs.take(slice(2000)), pairs.take(slice(2000, None)), 2, 2)
    assert loss == approx(-0.2 * np.log(0.2) - 0.8 * np.log(0.8), abs=0.01)


def test_on_the_sonnets_the_net_beats_a_bigram_model_that_beats_laplaces():
    recording, text = trained(kind="rnn", steps=200), SONNETS.read_text("utf-8")
    assert len(text.split("\n\n")) == 154
    cut = recording.learner.rows * 32
    pairs, singles = Counter(pairwise(text[: cut + 1])), Counter(text[:cut])
    asked = pairwise(text[cut:])
    laplace = -np.mean([np.log((pairs[a, b] + 1) / (singles[a] + len(singles))) for a, b in asked])
    bigram = views.overview(recording)["baseline"]["loss"]
    assert laplace - 0.05 < bigram < laplace
    assert last_metrics(recording)["validation_loss"] < bigram - 0.2


def test_it_learns_to_add():
    assert last_metrics(trained(kind="rnn", data={"task": "addition"}))["validation_accuracy"] == 1


def test_over_a_long_delay_only_the_lstms_gradient_arrives():
    plain, gated = memory(50, steps=100), memory(50, steps=100, model={"cell": "lstm"})
    at_start = [views.lag_history(each, None)["norms"][0] for each in (plain, gated)]
    assert at_start[0][-1] < 1e-9 * at_start[0][0]
    assert at_start[1][-1] > 1e-2 * at_start[1][0]
    assert last_metrics(plain)["validation_loss"] > 0.6
    assert last_metrics(gated)["validation_loss"] < 0.01


def test_clipping_bounds_the_step_of_an_exploding_gradient():
    def first_step(clip):
        optimizer = {"name": "sgd", "learning_rate": 0.3, "clip": clip}
        recording = memory(100, steps=1, model={"units": 32, "gain": 4}, optimizer=optimizer)
        return np.linalg.norm(recording.weights_at(1) - recording.weights_at(0)), recording.log.metrics_at(0)

    (wild, metrics), (clipped, _) = first_step(0), first_step(0.5)
    assert wild == approx(0.3 * metrics["gradient_norm"])
    assert wild > 1000
    assert clipped == approx(0.3 * 0.5)


@pytest.mark.parametrize("cell", ["tanh", "lstm"])
def test_slicing_and_replaying_change_nothing(cell):
    data, edits = {"task": "addition", "sequences": 50}, [{"step": 30, "set": {"batch_size": 7}}]
    experiment = prepared(kind="rnn", data=data, model={"cell": cell}, truncation=3, edits=edits, steps=300)
    whole, sliced = train(experiment), train(experiment, cuts=(1, 7, 40))
    assert np.array_equal(whole.state.frame_vector, sliced.state.frame_vector)
    steps, start = np.arange(1, 301), experiment.learner.start()
    path = experiment.learner.travel(start, steps).path
    for wanted in ([101], [99, 103], [102, 103, 299], [101]):  # Later replays go on from earlier ones.
        assert np.array_equal(experiment.learner.replay(0, start.vector, np.array(wanted)), path[np.array(wanted) - 1])
        assert all(opened.agrees for opened in sliced.open(wanted))


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"data": {"text": "short"}}, "data.text: expected at least 20 characters, not 5"),
        ({"data": {"text": "a" * 50}}, "data.text: expected at least two different"),
        ({"data": {"text": "".join(map(chr, range(0x4E00, 0x5300)))}}, "different characters would be 1,280"),
        ({"data": {"text": "ab" * 20, "length": 30}}, "data.length: .* at most 19"),
        ({"data": {"task": "memory", "text": "ab" * 20}}, "data.text: the task 'memory' takes delay"),
        ({"optimizer": {"name": "perturb_all"}}, "optimizer.name: perturb_all needs more than the gradient"),
        ({"stop": {"steps": 10**8}}, "stop.steps: .* the limit is"),
    ],
)
def test_a_refusal_names_its_cause(fields, message):
    with pytest.raises(InputError, match=message):
        prepared(kind="rnn", **fields)


def test_the_stated_limits_are_the_real_ones():
    page = (Path(__file__).parents[2] / "docs" / "rnn.md").read_text("utf-8").partition("## Limits")[2]
    stated = [int(text.replace(",", "")) for text in re.findall(r"\| ([0-9,]+) \|", page)]
    assert stated == [value for name, value in vars(limits).items() if name.isupper()]
