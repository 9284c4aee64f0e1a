"""The recurrent net's passes, against published values, closed forms and numerical gradients."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

from engine.recurrent.model import Sequences
from engine.recurrent.net import RecurrentNet, backpropagate, predict
from engine.recurrent.sampling import choose, write
from engine.recurrent.through_time import NO_ANSWER, backward, forward
from engine.recurrent.views import gradient_by_lag
from tests.support import prepared


def course_example(*names):
    """From deeplearning.ai's Sequence Models, "RNN step by step", as in Kulbear/deep-learning-coursera.

    Its inputs are dense, so each of the 40 is a symbol of its own, whose row of W_in is Wax x.
    """
    shapes = {"x": (3, 10, 4), "a0": (5, 10), "Waa": (5, 5), "Wax": (5, 3), "Wya": (2, 5), "ba": (5,), "by": (2,)}
    random = np.random.RandomState(1)
    drawn = {name: random.randn(*shapes.get(name, (5, 10, 4))) for name in names}
    shape = RecurrentNet(40, 5, 2, is_lstm=False)
    parts = [(drawn["Wax"] @ drawn["x"].reshape(3, 40)).T, *(drawn[name] for name in ("Waa", "ba", "Wya", "by"))]
    sheet = shape.sheet(np.arange(40).reshape(10, 4))
    sheet.states[0, 0, :, :10] = drawn["a0"]
    return drawn, shape, shape.named(np.concatenate([part.ravel() for part in parts])), sheet


def test_the_published_forward_pass():
    _, _, net, sheet = course_example("x", "a0", "Waa", "Wax", "Wya", "ba", "by")
    predict(net, sheet)
    assert sheet.states[1:, 0, 4, 1] == approx([-0.99999375, 0.77911235, -0.99861469, -0.99833267], abs=1e-8)
    assert sheet.beliefs[:, 1, 3] == approx([0.79560373, 0.86224861, 0.11118257, 0.81515947], abs=1e-8)


def test_the_published_backward_pass():
    drawn, shape, net, sheet = course_example("x", "a0", "Wax", "Waa", "Wya", "ba", "by", "da")
    d_net = shape.named(np.zeros(shape.size))
    forward(net, sheet)
    sheet.d_states[1:, 0, :, :10] = drawn["da"].transpose(2, 0, 1)
    backward(net.W_rec.T.copy(), sheet, d_net, 0)
    dx = (d_net.W_in @ drawn["Wax"]).T.reshape(3, 10, 4)
    assert dx[1, 2] == approx([-2.07101689, -0.59255627, 0.02466855, 0.01483317], abs=1e-8)
    assert sheet.d_states[0, 0, 2, 3] == approx(-0.314942375127, abs=1e-8)
    assert (drawn["x"].reshape(3, 40) @ d_net.W_in)[1, 3] == approx(11.2641044965, abs=1e-8)
    assert d_net.W_rec[1, 2] == approx(2.30333312658, abs=1e-8)
    assert d_net.b[4] == approx(-0.74747722, abs=1e-8)


def textbook_states(net, inputs):
    """[step, (h, c), sequence, unit], by the equations in PyTorch's manual."""
    h = c = np.zeros((len(inputs), net.W_rec.shape[1]))
    for symbols in inputs.T:
        z = net.W_in[symbols] + h @ net.W_rec.T + net.b
        if z.shape == h.shape:
            h = np.tanh(z)
        else:
            i, f, _, o = np.hsplit(1 / (1 + np.exp(-z)), 4)
            c = f * c + i * np.tanh(np.hsplit(z, 4)[2])
            h = o * np.tanh(c)
        yield h, c


def textbook_loss(net, inputs, targets):
    loss = 0
    for (h, _), wanted in zip(textbook_states(net, inputs), targets.T, strict=True):
        odds = np.exp(h @ net.W_out.T + net.b_out)
        loss -= np.log(odds[np.arange(len(h)), wanted] / odds.sum(axis=1))[wanted != NO_ANSWER].sum()
    return loss


def random_case(is_lstm, units, count, steps, seed):
    shape, random = RecurrentNet(5, units, 3, is_lstm), np.random.default_rng(seed)
    inputs, targets = random.integers(5, size=(count, steps)), random.integers(3, size=(count, steps))
    targets[:, :-1][:, random.random(steps - 1) < 0.3] = NO_ANSWER
    return shape, random.normal(0, units**-0.5, shape.size), inputs, targets


def gradient_of(shape, weights, sheet, truncation=0):
    gradient = np.zeros(shape.size)
    backpropagate(shape.named(weights), sheet, shape.named(gradient), truncation)
    return gradient


@pytest.mark.parametrize("is_lstm", [False, True])
@settings(max_examples=30)
@given(units=st.integers(1, 41), count=st.integers(1, 35), steps=st.integers(1, 6), seed=st.integers(0, 99))
def test_the_loss_is_the_textbooks_and_the_gradient_is_its_slope(is_lstm, units, count, steps, seed):
    shape, weights, inputs, targets = random_case(is_lstm, units, count, steps, seed)
    loss = predict(shape.named(weights), shape.sheet(inputs, targets))
    assert loss == approx(textbook_loss(shape.named(weights), inputs, targets), rel=1e-12)
    gradient = gradient_of(shape, weights, shape.sheet(inputs, targets))
    for part in range(5):
        direction = np.zeros(shape.size)
        shape.named(direction)[part][:] = np.random.default_rng(seed).normal(size=shape.named(direction)[part].shape)
        nudged = shape.named(weights + 1e-20j * direction)  # A complex step has no rounding error.
        assert gradient @ direction == approx(textbook_loss(nudged, inputs, targets).imag / 1e-20, rel=1e-9, abs=1e-11)


@pytest.mark.parametrize("is_lstm", [False, True])
def test_truncation_is_the_sum_over_pieces_that_each_start_from_a_given_state(is_lstm):
    shape, weights, inputs, targets = random_case(is_lstm, 6, 3, 8, 0)
    whole, expected = shape.sheet(inputs, targets), 0
    truncated = gradient_of(shape, weights, whole, truncation=3)
    for first, last in ((0, 2), (2, 5), (5, 8)):
        piece = shape.sheet(inputs[:, first:last], targets[:, first:last])
        piece.states[0] = whole.states[first]
        expected += gradient_of(shape, weights, piece)
    assert truncated == approx(expected, abs=1e-12)
    assert truncated != approx(gradient_of(shape, weights, shape.sheet(inputs, targets)), abs=1e-3)


def test_a_large_batch_gives_the_mean_of_its_sequences():
    learner = prepared(kind="rnn", data={"task": "addition"}).learner
    model, weights = learner.model, learner.first_weights
    singles = [model.gradient(weights, np.array([row])) for row in range(75)]
    assert model.gradient(weights, np.arange(75)) == approx(np.mean(singles, axis=0), abs=1e-13)


@pytest.mark.parametrize(("cell", "factor"), [("tanh", 0.5), ("tanh", 1.5), ("lstm", 0.9)])
def test_at_rest_each_step_back_multiplies_the_gradient_by_the_weight_or_the_forget_gate(cell, factor):
    model = prepared(kind="rnn", data={"task": "memory", "delay": 20}, model={"cell": cell, "units": 1}).learner.model
    net = model.net.named(weights := np.zeros(model.size))
    net.W_out[:, 0] = 1, -1
    if cell == "tanh":
        net.W_rec[:] = factor
    else:
        net.b[1] = np.log(factor / (1 - factor))
    norms = gradient_by_lag(model, weights, Sequences(*model.held_out.take(slice(1))))[:, 0]
    assert norms[2:] / norms[1:-1] == approx(factor)
    assert norms[1] == approx(factor if cell == "tanh" else factor / 2)


@pytest.mark.parametrize(
    ("temperature", "odds"), [(1, [1, 2, 5]), (0.5, [1, 4, 25]), (0, [0, 0, 1]), (1e-9, [0, 0, 1])]
)
def test_temperature_raises_the_chances_to_a_power(temperature, odds):
    chosen = [choose(np.array([1, 2, 5]) / 8, temperature, draw) for draw in (np.arange(240) + 0.5) / 240]
    assert np.bincount(chosen, minlength=3) / 240 == approx(np.array(odds) / sum(odds))


@pytest.mark.parametrize("is_lstm", [False, True])
def test_writing_carries_the_state_from_symbol_to_symbol(is_lstm):
    shape = RecurrentNet(5, 30, 5, is_lstm)
    net = shape.named(weights := np.random.default_rng(1).normal(size=shape.size))
    net.W_in[:] *= 3
    written = write(shape, weights, [3, 1], 0, np.zeros(12))
    states = textbook_states(net, np.array([[3, 1, *written[:-1]]]))
    assert written == [(h @ net.W_out.T + net.b_out).argmax() for h, _ in states][1:]
    assert len(set(written)) > 1
