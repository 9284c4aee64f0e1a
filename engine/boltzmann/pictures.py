"""The numbers behind a Boltzmann machine's pictures. A part that the machine in hand lacks is None."""

import numpy as np

from engine.arrays import Floats
from engine.boltzmann import restricted
from engine.boltzmann.contrastive import Contrastive
from engine.boltzmann.general import log_sum_exp, normalised, settle
from engine.boltzmann.learner import BoltzmannLearner
from engine.boltzmann.stack import Stack
from engine.boltzmann.two_phase import TwoPhase
from engine.data.catalog import DATA_SETS
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus
from engine.views.pictures import picture

SHOWN_PATTERNS, SHOWN_SAMPLES, SHOWN_STATES = 8, 18, 16
SHOWN_WEIGHTS = 16_384  # in `filters`
SAMPLING_WORK = 10**9  # weights × chains × sweeps


def overview(recording: Recording) -> View:
    learner, table = recording.learner, recording.experiment.table
    assert isinstance(learner, BoltzmannLearner)
    assert table
    spec, width = learner.spec, learner.spec.data.width or 1
    shares = np.unique(np.packbits(learner.patterns > 0, axis=1), axis=0, return_counts=True)[1] / len(learner.patterns)
    about = {
        "machine": spec.machine,
        "visible": learner.visible,
        "hidden": learner.hidden,
        "shape": [learner.visible // width, width],
        "patterns": len(learner.patterns),
        "held_out": len(learner.held_out),
        "best_likelihood": float(shares @ np.log(shares)),  # No distribution makes the training rows more likely.
        "credit": DATA_SETS["digits"].credit if spec.data.name == "digits" else "",
    }
    if isinstance(learner, TwoPhase):
        about |= {"links": learner.machine.links, "shares": learner.shares["train"]}
    if isinstance(learner, Stack):
        about |= {"tuning_from": learner.tuning_from, "classes": table.classes}
    return {"boltzmann": about}


def distribution(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """p(v) for each visible state: exactly, and as the share of sweeps that one free-running chain spends there."""
    if not isinstance(learner := recording.learner, TwoPhase):
        return None
    machine, temperature = learner.machine, focus.boltzmann.temperature or learner.temperature
    goodness = machine.goodness(opened.weights, temperature)
    visits = np.empty((focus.boltzmann.draws, 1), dtype=np.int64)
    settle(goodness.ravel(), machine.units, np.zeros(1, dtype=np.int64), learner.spec.seed, -1, visits)
    sampled = np.bincount(visits[:, 0] >> machine.hidden, minlength=len(goodness)) / len(visits)
    return {"temperature": temperature, "exact": normalised(log_sum_exp(goodness)), "sampled": sampled}


def states(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """The lecture's table, from all units on to all off. A larger machine gives its likeliest states."""
    if not isinstance(learner := recording.learner, TwoPhase):
        return None
    temperature = focus.boltzmann.temperature or learner.temperature
    goodness = learner.machine.goodness(opened.weights, temperature)
    flat = goodness.ravel()
    shown = np.sort(flat.argsort()[-SHOWN_STATES:])[::-1]
    return {
        "temperature": temperature,
        "states": shown,
        "energies": -temperature * flat[shown],
        "joint": normalised(flat)[shown],
        "visible": normalised(log_sum_exp(goodness))[shown >> learner.machine.hidden],
        "log_z": float(log_sum_exp(flat)),
    }


def phases(recording: Recording, opened: OpenStep, _focus: Focus) -> View | None:
    """The correlations that the next update uses, and their exact values."""
    if not isinstance(learner := recording.learner, TwoPhase):
        return None
    clamped, free = learner.phases(opened.vector.copy(), opened.step)
    exact = learner.machine.exact_phases(opened.weights, learner.temperature, learner.shares["train"])
    return {
        "weights": opened.weights,
        "clamped": clamped,
        "free": free,
        "exact_clamped": exact[0],
        "exact_free": exact[1],
    }


def filters(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """A row for each hidden unit: its weights from the pixels or, higher up, the product of the weights below it."""
    learner = recording.learner
    if isinstance(learner, Contrastive):
        return picture(learner.machine(opened.vector).W[: SHOWN_WEIGHTS // learner.visible])
    if not isinstance(learner, Stack):
        return None
    top = min(focus.boltzmann.layer, len(learner.hidden) - 1)
    W = learner.machine(opened.vector, top).W[: SHOWN_WEIGHTS // learner.visible]
    for layer in reversed(range(top)):
        W = W @ learner.machine(opened.vector, layer).W
    return picture(W)


def reconstructions(recording: Recording, opened: OpenStep, _focus: Focus) -> View | None:
    """Some patterns, held out if any are, and what comes back from the hidden units."""
    if not isinstance(learner := recording.learner, Contrastive | Stack):
        return None
    rows = learner.held_out if len(learner.held_out) else learner.patterns
    shown = rows[:SHOWN_PATTERNS]
    if isinstance(learner, Stack):
        again = learner.reconstruct(opened.vector, shown, learner.layers_begun(opened.step))
    else:
        machine = learner.machine(opened.vector)
        again = restricted.visible_chances(machine, restricted.hidden_chances(machine, shown))
    return {"patterns": picture(shown, 1), "again": picture(again, 1)}


def samples(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """p(v | h) at the end of chains that have seen no data. A stack passes its top machine's result down."""
    if not isinstance(learner := recording.learner, Contrastive | Stack):
        return None
    layers = learner.layers_begun(opened.step) if isinstance(learner, Stack) else 1
    top = learner.machine(opened.vector, layers - 1) if isinstance(learner, Stack) else learner.machine(opened.vector)
    sweeps = min(focus.boltzmann.sweeps, SAMPLING_WORK // (SHOWN_SAMPLES * top.W.size))
    h = restricted.dream(top, SHOWN_SAMPLES, sweeps, learner.spec.seed)
    v: Floats = (
        learner.downward(opened.vector, h, layers) if isinstance(learner, Stack) else restricted.visible_chances(top, h)
    )
    return {**picture(v, 1), "sweeps": sweeps}
