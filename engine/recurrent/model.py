"""A recurrent net on its sequences: the mean loss of an answer, and its gradient."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.lanes import WIDE, padded
from engine.data.input_space import evenly
from engine.data.table import TRAINING, VALIDATION, Table
from engine.recurrent.net import RecurrentNet, backpropagate, predict
from engine.recurrent.through_time import NO_ANSWER, Sheet
from engine.spec.rnn import RnnSpec

# Metrics are taken on evenly chosen sequences with at most this many steps in all:
MEASURED_TRAINING, MEASURED_HELD_OUT = 4096, 10_000


class Sequences(NamedTuple):
    inputs: Integers  # a row each
    targets: Integers

    def take(self, rows: Integers | slice) -> Sequences:
        return Sequences(self.inputs[rows], self.targets[rows])

    def sample(self, steps: int) -> Sequences:
        count, length = self.inputs.shape
        return self.take(evenly(np.arange(count), steps // length))

    @property
    def answers(self) -> int:
        return int(np.count_nonzero(self.targets != NO_ANSWER))


class SequenceModel:
    def __init__(self, spec: RnnSpec, table: Table, parts: Integers) -> None:
        self.symbols: list[str] = table.notes["symbols"]
        self.answers: list[str] = table.classes or []
        self.net = RecurrentNet(len(self.symbols), spec.model.units or 1, len(self.answers), spec.model.cell == "lstm")
        self.size, self.length, self.truncation = self.net.size, table.x.shape[1], spec.truncation
        self.training, self.held_out = (
            Sequences(table.x[parts == part].astype(np.int64), table.y[parts == part].astype(np.int64))
            for part in (TRAINING, VALIDATION)
        )
        self.measured = {
            "train": self.training.sample(MEASURED_TRAINING),
            "validation": self.held_out.sample(MEASURED_HELD_OUT),
        }
        self.measured_rows = len(self.measured["train"].inputs)
        self.effort = self.forward_effort(self.measured_rows)

    def forward_effort(self, count: int) -> float:
        net = self.net
        each = 0.024 * net.units * (net.sums + net.outputs) + 1.5 * net.sums + net.outputs + 5
        return padded(count) * self.length * each + 15_000 * -(-count // WIDE)

    def gradient_effort(self, batch: int) -> float:
        return 2 * self.forward_effort(batch) + 3 * self.size

    def _sheets(self, sequences: Sequences) -> Iterator[Sheet]:
        """A few sequences at a time, so that memory does not grow with the batch."""
        for first in range(0, len(sequences.inputs), WIDE):
            yield self.net.sheet(*sequences.take(slice(first, first + WIDE)))

    def measure(self, weights: Floats, sequences: Sequences) -> tuple[float, float]:
        """The mean loss, and the share of answers whose target is the likeliest symbol."""
        net, loss, right = self.net.named(weights), 0.0, 0
        for sheet in self._sheets(sequences):
            loss += predict(net, sheet)
            right += int(np.count_nonzero(sheet.beliefs.argmax(axis=1) == sheet.targets))
        return loss / sequences.answers, right / sequences.answers

    def loss(self, weights: Floats) -> float:
        net, sequences = self.net.named(weights), self.measured["train"]
        return sum(predict(net, sheet) for sheet in self._sheets(sequences)) / sequences.answers

    def gradient(self, weights: Floats, rows: Integers | None = None) -> Floats:
        """On a batch it is truncated, as training has it. Without rows it is the exact gradient of `loss`."""
        sequences = self.measured["train"] if rows is None else self.training.take(rows)
        gradient = np.zeros(self.size)
        net, d_net = self.net.named(weights), self.net.named(gradient)
        for sheet in self._sheets(sequences):
            backpropagate(net, sheet, d_net, 0 if rows is None else self.truncation)
        gradient *= 1 / sequences.answers
        return gradient

    def filters(self, vector: Floats) -> list[Floats]:
        net = self.net.named(vector)
        return [net.W_in.T, net.W_rec, net.W_out]
