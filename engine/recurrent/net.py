"""A recurrent net's shape, and its passes over a batch of sequences."""

from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise
from math import prod

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.lanes import aligned_zeros, padded
from engine.randomness import Stream, generator
from engine.recurrent.cells import FORGET
from engine.recurrent.through_time import NO_ANSWER, Sheet, Weights, backward, blame_states, forward, read_out


def _room(*shape: int) -> Floats:
    return aligned_zeros(1, prod(shape)).reshape(shape)


@dataclass(frozen=True)
class RecurrentNet:
    inputs: int  # how many symbols there are to read
    units: int
    outputs: int
    is_lstm: bool

    @property
    def sums(self) -> int:
        return self.units * (4 if self.is_lstm else 1)

    @cached_property
    def _places(self) -> list[tuple[slice, tuple[int, ...]]]:
        sums, units = self.sums, self.units
        shapes = [(self.inputs, sums), (sums, units), (sums,), (self.outputs, units), (self.outputs,)]
        ends = pairwise(accumulate(map(prod, shapes), initial=0))
        return [(slice(*pair), shape) for pair, shape in zip(ends, shapes, strict=True)]

    @property
    def size(self) -> int:
        return self._places[-1][0].stop

    def named(self, vector: Floats) -> Weights:
        return Weights(*(vector[place].reshape(shape) for place, shape in self._places))

    def draw_weights(self, gain: float, forget_bias: float, seed: int) -> Floats:
        """The eigenvalues of a tanh cell's W_rec fill a disc whose radius is about the gain."""
        vector, random = np.zeros(self.size), generator(seed, Stream.START)
        net = self.named(vector)
        net.W_in[:] = random.normal(0, 0.5, net.W_in.shape)
        net.W_rec[:] = random.normal(0, gain / np.sqrt(self.units), net.W_rec.shape)
        net.W_out[:] = random.normal(0, 0.5 / np.sqrt(self.units), net.W_out.shape)
        if self.is_lstm:
            net.b.reshape(4, -1)[FORGET] = forget_bias
        return vector

    def sheet(self, inputs: Integers, targets: Integers | None = None) -> Sheet:
        """For these sequences, a row each. Their first state is zero."""
        (count, steps), width = inputs.shape, padded(len(inputs))
        state = (steps + 1, 2 if self.is_lstm else 1, self.units, width)
        sheet = Sheet(
            np.zeros((steps, width), dtype=np.int64),
            np.full((steps, width), NO_ANSWER, dtype=np.int64),
            _room(*state),
            _room(*state),
            _room(steps if self.is_lstm else 1, self.sums, width),
            np.empty((steps, self.outputs, width)),
            _room(3, max(self.sums, self.outputs, width) * padded(max(width, self.units))),
        )
        sheet.inputs[:, :count] = inputs.T
        if targets is not None:
            sheet.targets[:, :count] = targets.T
        return sheet


def predict(net: Weights, sheet: Sheet) -> float:
    """Fill in the sheet's states and beliefs. Returns the loss, summed over the answers."""
    forward(net, sheet)
    return read_out(net, sheet)


def backpropagate(net: Weights, sheet: Sheet, d_net: Weights, truncation: int = 0) -> None:
    """Fill in a new sheet's states and their gradients, and add the summed loss's gradient to `d_net`."""
    forward(net, sheet)
    blame_states(net, net.W_out.T.copy(), sheet, d_net)
    backward(net.W_rec.T.copy(), sheet, d_net, truncation)
