"""The Hopfield net against published numbers, and against its rule written out plainly."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pydantic import ValidationError
from pytest import approx

from engine.errors import InputError
from engine.hopfield import views
from engine.hopfield.capacity import endless_net, kept_overlap
from engine.hopfield.pictures import PICTURES, USUAL
from engine.views.focus import Focus
from tests.support import last_metrics, prepared, train, trained


def recalled(**fields):
    return trained(kind="hopfield", **fields)


def ending(run):
    return views.visit(run, run.open([run.last_step])[0], Focus())


def test_hintons_five_units():
    """Neural Networks for Machine Learning, lecture 11, slides 4 to 7. Goodness is minus the energy."""
    weights = np.zeros((5, 5))
    for i, j, weight in [[0, 1, -4], [0, 2, 3], [0, 3, 2], [1, 3, 3], [1, 4, 3], [2, 3, -1], [3, 4, -1]]:
        weights[i, j] = weights[j, i] = weight
    states = [[1, 0, 1, 0, 0], [1, 0, 1, 1, 0], [0, 1, 0, 1, 1]]
    runs = [recalled(weights=weights.tolist(), off=0, cue={"state": state}) for state in states]
    assert [-run.log.metrics["train_loss"][0] for run in runs] == [3, 4, 5]
    assert [run.state.frame_weights.tolist() for run in runs] == [states[1], states[1], states[2]]
    every = views.every_state(runs[0], Focus())
    assert every["minima"].tolist() == [0b01011, 0b10110, 0b11111]
    assert every["energy"][0b01011] == every["energy"].min() == -5


def test_the_capacity():
    """Amit, Gutfreund and Sompolinsky, 1985. A net of 500 units fades gradually, and later than their limit."""
    loads, overlaps = endless_net()
    assert loads[-1] == approx(0.138, abs=0.0005)
    assert overlaps[-1] == approx(0.967, abs=0.001)
    assert kept_overlap(500, 0.05, seed=0) > 0.999
    assert kept_overlap(500, 0.1, seed=0) > 0.98
    assert kept_overlap(500, 0.25, seed=0) < 0.5


@given(
    st.integers(1, 8).flatmap(lambda n: arrays(float, (n + 1, n), elements=st.integers(-3, 3), fill=st.nothing())),
    st.sampled_from([-1, 0]),
    st.booleans(),
    st.integers(0, 99),
)
def test_it_follows_the_plain_rule_downhill(numbers, off, shuffle, seed):
    weights, biases = np.triu(numbers[1:], 1) + np.triu(numbers[1:], 1).T, numbers[0]
    run = recalled(weights=weights.tolist(), biases=biases.tolist(), off=off, shuffle=shuffle, seed=seed)
    s, visits = run.experiment.start.copy(), [run.learner.unit_after(step) for step in range(run.last_step)]
    for step, unit in enumerate(visits, start=1):
        h = weights[unit] @ s + biases[unit]
        s[unit] = 1 if h > 0 else off if h < 0 else s[unit]
        assert run.snapshots[step].tolist() == s.tolist()
        assert run.log.metrics["train_loss"][step] == -s @ weights @ s / 2 - biases @ s
    assert len(set(visits[: len(s)])) == len(visits[: len(s)])
    assert np.all(np.diff(run.log.metrics["train_loss"]) <= 0)
    assert run.state.stop_reason == "converged"
    assert np.all(np.where(s == 1, 1, -1) * (weights @ s + biases) >= 0)


@pytest.mark.parametrize("pattern", range(len(USUAL)))
@pytest.mark.parametrize(("damage", "match"), [({}, "stored"), ({"erase": 0.2}, "stored"), ({"noise": 0.9}, "inverse")])
def test_each_usual_picture_comes_back(pattern, damage, match):
    found = ending(recalled(cue={"patterns": [pattern], **damage}))
    assert (found["nearest"], found["match"]) == (pattern, match)


def test_the_cue_is_damaged_as_asked():
    noisy, erased = (prepared(kind="hopfield", cue=cue) for cue in ({"noise": 0.13}, {"erase": 0.5}))
    heart = noisy.table.x[0]
    assert np.sum(noisy.start != heart) == 13
    assert erased.start.tolist() == [*heart[:50], *[-1] * 50]


def test_a_mixture_of_three_is_a_spurious_memory():
    """Among random patterns, a majority of three agrees with each in three units of four."""
    run = recalled(shape=[30, 30], random_patterns=3, cue={"patterns": [0, 1, 2], "noise": 0.1})
    found = ending(run)
    assert found["match"] == "spurious"
    assert found["overlaps"] == approx([0.5] * 3, abs=0.07)


def test_random_states_end_in_minima_that_are_named_rightly():
    run = recalled()
    patterns, weights = run.experiment.table.x, run.learner.net.weights
    ends = views.attractors(run, Focus())["ends"]
    assert {"stored", "spurious"} <= {end["match"] for end in ends}
    for end in ends:
        assert np.all(end["state"] * (weights @ end["state"]) >= 0)
        assert (end["match"] == "spurious") == (abs(patterns @ end["state"]).max() < 100)


def test_weights_are_hebbian():
    run = recalled(patterns=["#.#", "##."])
    assert views.matrix(run, Focus())["weights"].tolist() == [[0, 0, 0], [0, 0, -2], [0, -2, 0]]


@pytest.mark.parametrize(
    "pattern", [["##", ".#"], "##\r\n.#\r\n", "1101", [1, 1, 0, 1], [[1, 1], [-1, 1]], [1.0, 1.0, -1.0, 1.0], "XX-X"]
)
def test_a_pattern_may_be_written_in_many_ways(pattern):
    experiment = prepared(kind="hopfield", patterns=[pattern])
    assert (experiment.table.x.tolist(), experiment.spec.shape) == ([[1, 1, -1, 1]], [2, 2])


def test_every_picture_is_recalled_when_stored_alone():
    for name, rows in PICTURES.items():
        run = recalled(patterns=[name])
        assert "".join("#" if unit == 1 else "." for unit in run.state.frame_weights) == "".join(rows)


@pytest.mark.parametrize("shuffle", [False, True])
def test_slicing_and_replaying_change_nothing(shuffle):
    experiment = prepared(kind="hopfield", random_patterns=30, shuffle=shuffle)
    whole, cut = train(experiment), train(experiment, (1, 99, 37))
    assert whole.last_step == cut.last_step > 100  # more than one sweep
    assert np.array_equal(whole.snapshots, cut.snapshots)
    again = experiment.learner.replay(77, whole.vector_at(77), np.array([whole.last_step]))
    assert np.array_equal(again[0], whole.state.frame_vector)


def test_it_can_be_stopped_sooner():
    by_steps, by_sweeps = (recalled(random_patterns=30, stop=stop) for stop in ({"steps": 7}, {"epochs": 1}))
    assert [(run.state.stop_reason, run.last_step) for run in (by_steps, by_sweeps)] == [("steps", 7), ("epochs", 100)]
    assert last_metrics(by_sweeps)["unstable"] > 0


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"patterns": [["##", "#"]]}, "patterns.0: row 2 has 1 units, but row 1 has 2"),
        ({"patterns": ["ring", ["#?"]]}, r"patterns.1: row 1 has '\?' in place 2: write # for on"),
        ({"patterns": [[1, 0.5]]}, "patterns.0: row 1 has 0.5 in place 2"),
        ({"patterns": [[1, 0, -1]]}, "both 0 and −1"),
        ({"patterns": ["ring", ["#.", ".#"]]}, "patterns.1: expected 10×10 units .* not 2×2"),
        ({"patterns": ["hart"]}, "there is no picture 'hart': choose from ring"),
        ({"patterns": [""]}, "patterns.0: the pattern is empty"),
        ({"patterns": [[[]]]}, "patterns.0: the pattern is empty"),
        ({"patterns": [1, 0, 1]}, "patterns.0\n.*a pattern of up to"),
        ({"patterns": []}, "nothing to store"),
        ({"patterns": ["#" * 1025]}, "the number of units would be 1,025, and the limit is 1,024"),
        ({"cue": {"patterns": [3]}}, "cue.patterns: expected indexes from 0 to 2"),
        ({"cue": {"state": "#."}}, "cue.state: expected 10×10"),
        ({"cue": {"state": "ring", "patterns": [0]}}, "not both"),
        ({"weights": [[0, 1], [2, 0]]}, "weights.0.1: expected 2, as weights.1.0 is"),
        ({"weights": [[1, 1], [1, 0]]}, "weights.0.0: expected 0"),
        ({"weights": [[0, 1], [1]]}, "weights.1: expected 2 numbers"),
        ({"weights": [[0]], "patterns": ["#"]}, "weights or patterns to store, not both"),
        ({"biases": [1]}, "biases: expected 100 numbers"),
        ({"off": 0}, "0 needs given weights"),
    ],
)
def test_refusals_name_the_cause(fields, message):
    with pytest.raises((InputError, ValidationError), match=message):
        prepared(kind="hopfield", **fields)
