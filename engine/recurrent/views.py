"""The numbers behind a recurrent run's pictures."""

import numpy as np

from engine.arrays import Floats
from engine.randomness import Stream, generator
from engine.recording import OpenStep, Recording
from engine.recurrent.baseline import bigram_loss
from engine.recurrent.cells import FORGET, HIDDEN, MEMORY
from engine.recurrent.learner import RecurrentDescent
from engine.recurrent.model import SequenceModel, Sequences
from engine.recurrent.net import backpropagate, predict
from engine.recurrent.sampling import write
from engine.recurrent.tasks import tidied
from engine.recurrent.through_time import NO_ANSWER
from engine.spec.rnn import RnnSpec
from engine.views import View
from engine.views.focus import Focus
from engine.views.overview import NO_DATA, descent_overview
from engine.views.pictures import picture

MOST_SHOWN = 64  # units, and rows or columns of a matrix
LAG_SEQUENCES = 16
HISTORY_EFFORT, MOST_IN_HISTORY = 60e6, 80


def _model(recording: Recording) -> SequenceModel:
    assert isinstance(recording.learner, RecurrentDescent)
    return recording.learner.model


def _is_text(recording: Recording) -> bool:
    assert isinstance(recording.experiment.spec, RnnSpec)
    return recording.experiment.spec.data.task == "text"


def overview(recording: Recording) -> View:
    model, shared = _model(recording), descent_overview(recording)
    loss = bigram_loss(model.training, model.measured["validation"], model.net.inputs, model.net.outputs)
    return {
        **shared,
        "data": {**NO_DATA, "training": len(model.training.inputs)},
        "baseline": {"loss": loss, "name": "bigram model" if _is_text(recording) else "without memory"},
        "sequences": {
            "symbols": model.symbols,
            "answers": model.answers,
            "length": model.length,
            "training": len(model.training.inputs),
            "held_out": len(model.held_out.inputs),
        },
    }


def gradient_by_lag(model: SequenceModel, weights: Floats, sequences: Sequences) -> Floats:
    """[lag, sequence]: the length of the last answer's gradient in the state so many steps before it."""
    targets = np.full_like(sequences.targets, NO_ANSWER)
    targets[:, -1] = sequences.targets[:, -1]
    sheet = model.net.sheet(sequences.inputs, targets)
    backpropagate(model.net.named(weights), sheet, model.net.named(np.zeros(model.size)))
    d_states = sheet.d_states[:0:-1, :, :, : len(targets)]
    return np.sqrt(np.einsum("tpus,tpus->ts", d_states, d_states))


def _typical_by_lag(model: SequenceModel, weights: Floats) -> Floats:
    return np.median(gradient_by_lag(model, weights, model.held_out.sample(LAG_SEQUENCES * model.length)), axis=1)


def lags(recording: Recording, opened: OpenStep, _: Focus) -> View:
    return {"norms": _typical_by_lag(_model(recording), opened.weights)}


def lag_history(recording: Recording, _: Focus) -> View:
    """The same at some snapshots, so that runs can be compared without replaying each."""
    model = _model(recording)
    steps, path = recording.path(
        int(np.clip(HISTORY_EFFORT / model.gradient_effort(LAG_SEQUENCES), 6, MOST_IN_HISTORY))
    )
    return {"step": steps, "norms": [_typical_by_lag(model, weights) for weights in path]}


def unrolled(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """One held-out sequence, step by step. States are [unit, step]."""
    model = _model(recording)
    index = min(focus.rnn.sequence, len(model.held_out.inputs) - 1)
    one = model.held_out.take(slice(index, index + 1))
    sheet = model.net.sheet(*one)
    predict(model.net.named(opened.weights), sheet)
    beliefs, targets, states = sheet.beliefs[:, :, 0], one.targets[0], sheet.states[1:, :, :MOST_SHOWN, 0].T
    view = {
        "sequence": index,
        "inputs": one.inputs[0],
        "targets": targets,
        "guesses": beliefs.argmax(axis=1),
        "guess_chances": beliefs.max(axis=1),
        "target_chances": np.where(targets == NO_ANSWER, np.nan, beliefs[np.arange(model.length), targets]),
        "gradient_norms": gradient_by_lag(model, opened.weights, one)[::-1, 0],
        "hidden": states[:, HIDDEN].round(3),
    }
    if model.net.is_lstm:
        forget = sheet.gates[:, :, 0].reshape(model.length, 4, -1)[:, FORGET, :MOST_SHOWN]
        view |= {"memory": states[:, MEMORY].round(3), "forget": forget.T.round(3)}
    return view


def matrix(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """One of the three shared matrices, [to, from]. Of an LSTM's, the first units of each gate."""
    shape = _model(recording).net
    net, name = shape.named(opened.weights), focus.rnn.matrix
    whole = {"input": net.W_in.T, "recurrent": net.W_rec, "output": net.W_out}[name]
    gates = 4 if shape.is_lstm and name != "output" else 1
    shown = whole.reshape(gates, -1, whole.shape[1])[:, : MOST_SHOWN // gates, :MOST_SHOWN]
    return {"name": name, "whole": whole.shape, **picture(shown.reshape(-1, shown.shape[2]))}


def sample(recording: Recording, opened: OpenStep, focus: Focus) -> View | None:
    """The draws are the same at every step, so the text changes only because the net does."""
    if not _is_text(recording):
        return None
    model, wanted = _model(recording), focus.rnn
    codes, prompt = {symbol: code for code, symbol in enumerate(model.symbols)}, tidied(wanted.prompt)
    known = [codes[symbol] for symbol in prompt if symbol in codes]
    draws = generator(wanted.seed, Stream.NOISE).random(wanted.characters)
    opening = codes.get("\n", codes.get(" ", 0))
    written = write(model.net, opened.weights, known or [opening], wanted.temperature, draws)
    return {
        "prompt": prompt,
        "text": "".join(model.symbols[code] for code in written),
        "unknown": sorted(set(prompt) - set(codes)),
    }
