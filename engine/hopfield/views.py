"""The numbers behind a Hopfield net's pictures."""

import numpy as np

from engine.arrays import Floats
from engine.errors import require
from engine.hopfield.capacity import LOADS, endless_net, recall_by_load
from engine.hopfield.learner import Recall
from engine.hopfield.net import energy, settle, unhappy, with_inputs
from engine.hopfield.pictures import PICTURES, USUAL
from engine.randomness import Stream, generator
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus

MAX_LISTED_UNITS = 12  # in a net whose every state is listed
MOST_PATTERNS = 24  # of each sort that are shown
MOST_MATRIX = 144  # units whose weights are shown
STARTS, MOST_ENDS = 200, 8


def _learner(recording: Recording) -> Recall:
    assert isinstance(recording.learner, Recall)
    return recording.learner


def catalog() -> View:
    return {"pictures": PICTURES, "usual": USUAL, "listed_up_to": MAX_LISTED_UNITS}


def overview(recording: Recording) -> View:
    learner = _learner(recording)
    stable = ~unhappy(learner.net, with_inputs(learner.net, learner.patterns)).any(axis=1)
    return {
        "shape": learner.spec.shape,
        "stored": len(learner.patterns),
        "patterns": learner.patterns[:MOST_PATTERNS].astype(np.int8),
        "stable": stable,
        "cue": learner.cue.astype(np.int8),
    }


def _identify(learner: Recall, state: Floats) -> View:
    """The nearest pattern, and whether the state is that one, its inverse or neither."""
    if not len(learner.patterns):
        return {"nearest": None, "overlap": None, "match": None}
    overlaps = learner.overlaps(state)
    nearest = int(np.argmax(abs(overlaps) + 1e-9 * overlaps))
    match = {1: "stored", -1: "inverse"}.get(overlaps[nearest], "spurious")
    return {"nearest": nearest, "overlap": overlaps[nearest], "match": match}


def visit(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """The units' states, and what happens to the one that is visited next."""
    learner = _learner(recording)
    unit, restless = learner.unit_after(opened.step), unhappy(learner.net, opened.vector)
    return {
        "state": opened.weights.astype(np.int8),
        "inputs": opened.vector[learner.size :],
        "unstable": np.flatnonzero(restless),
        "unit": unit,
        "overlaps": learner.overlaps(opened.weights)[:MOST_PATTERNS],
        **_identify(learner, opened.weights),
    }


def matrix(recording: Recording, focus: Focus) -> View:
    return {"weights": _learner(recording).net.weights[:MOST_MATRIX, :MOST_MATRIX]}


def every_state(recording: Recording, focus: Focus) -> View:
    """A state's number has the first unit as its highest bit."""
    learner = _learner(recording)
    require(learner.size <= MAX_LISTED_UNITS, "name", f"every state is listed for up to {MAX_LISTED_UNITS} units")
    bits = np.arange(2**learner.size)[:, None] >> np.arange(learner.size)[::-1] & 1
    vectors = with_inputs(learner.net, np.where(bits, 1.0, learner.net.off))
    rests = ~unhappy(learner.net, vectors).any(axis=1)
    is_level = np.any(abs(vectors[:, learner.size :]) <= learner.net.ties, axis=1)  # Some flip would cost nothing.
    return {
        "energy": energy(learner.net, vectors),
        "minima": np.flatnonzero(rests & ~is_level),
        "ledges": np.flatnonzero(rests & is_level),
    }


def attractors(recording: Recording, focus: Focus) -> View:
    """Where random states come to rest: the commonest ends, with room kept for spurious ones."""
    learner = _learner(recording)
    starts = np.where(generator(0, Stream.DIRECTIONS).random((STARTS, learner.size)) < 0.5, 1.0, learner.net.off)
    states, counts = np.unique(settle(learner.net, starts, 0).astype(np.int8), axis=0, return_counts=True)
    energies = energy(learner.net, with_inputs(learner.net, states.astype(np.float64)))
    ends = [
        {"state": states[k], "share": counts[k] / STARTS, "energy": energies[k], **_identify(learner, states[k])}
        for k in np.argsort(-counts, kind="stable")
    ]
    spurious = [end for end in ends if end["match"] == "spurious"]
    others = [end for match in ("stored", "inverse", None) for end in ends if end["match"] == match]
    others = others[: MOST_ENDS - min(len(spurious), MOST_ENDS // 2)]
    return {
        "starts": STARTS,
        "ends": (others + spurious)[:MOST_ENDS],
        "spurious": sum(end["share"] for end in spurious),
    }


def capacity(recording: Recording, focus: Focus) -> View:
    """Of nets that store random patterns. It does not depend on the run."""
    loads, overlaps = endless_net()
    return {
        "units": focus.hopfield.units,
        "load": LOADS,
        "overlap": recall_by_load(focus.hopfield.units),
        "critical_load": loads[-1],
        "theory": {"load": loads[::-20][::-1], "overlap": overlaps[::-20][::-1]},
    }
