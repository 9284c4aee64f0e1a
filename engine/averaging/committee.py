"""A committee is several weight vectors for one network, and it predicts the mean of their outputs.

For classes that is the mean of the probabilities. It is turned back into the output sums that would give it, so the
losses and the accuracy apply to a committee as they do to one network.
"""

from functools import cached_property

import numpy as np
from scipy.special import log_expit, log_softmax

from engine.arrays import Floats, Integers
from engine.compiled.jit import kernel
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.network.dense import NO_DROPOUT, Dense
from engine.network.layout import Worksheet, stack_layers
from engine.network.passes import Examples, Network, forward, present

MOST_AT_ONCE = 2**21  # members × outputs × rows


@kernel
def fill_sums(
    network: Network, examples: Examples, rows: Integers, members: Floats, sheet: Worksheet, Z: Floats
) -> None:
    """Z[member, output, k] is the output's sum for rows[k]."""
    width, top = len(sheet.rows), network.layers[-1].first_row
    for start in range(0, len(rows), width):
        taken = rows[start : start + width]
        present(examples, taken, 1.0, sheet)
        for member in range(len(members)):
            forward(network.layers, members[member], sheet, with_slopes=False)
            for output in range(Z.shape[1]):
                for column in range(len(taken)):
                    Z[member, output, start + column] = sheet.sums[top + output, column]


def sums_of_each(model: Dense, members: Floats, inputs: Floats) -> Floats:
    """By member, output and row."""
    examples, sums = Examples(inputs, np.zeros((len(inputs), 0))), np.empty((len(members), model.outputs, len(inputs)))
    sheet = model.worksheet(len(inputs), NO_DROPOUT)  # This sort serves every model, so one compilation does.
    fill_sums(model.network, examples, np.arange(len(inputs)), members, sheet, sums)
    return sums


def _log_mean(logs: Floats) -> Floats:
    largest = logs.max(axis=0)
    return largest + np.log(np.exp(logs - largest).mean(axis=0))


def averaged(model: Dense, sums: Floats) -> Floats:
    """The sums whose outputs are the mean of the members'. In logarithms, since a probability can round to 0."""
    activation = model.layers[-1].activation
    if model.network.softmax:
        return _log_mean(log_softmax(sums, axis=1))
    if activation == Activation.linear:
        return sums.mean(axis=0)
    steepness = 2 if activation == Activation.tanh else 1  # (tanh(z) + 1)/2 = sigmoid(2z)
    return (_log_mean(log_expit(steepness * sums)) - _log_mean(log_expit(-steepness * sums))) / steepness


class CommitteeDescent(NetworkDescent):
    """Its metrics and predictions are its committee's. Its weights, and all pictures of them, are one network's."""

    def _count_members(self, members: int) -> None:
        """Bring the efforts of looking at it up to date."""
        rows = self.rows + len(self.data.validation_rows)
        self.observe_effort = members * (self.observe_effort + 20 * rows * self.model.outputs) + 150_000
        self.picture_effort *= members

    @cached_property
    def _head(self) -> tuple[Dense, Floats]:
        """The output layer alone, and the weights with which it takes its inputs for its sums."""
        outputs, activation = self.model.outputs, Activation(self.model.layers[-1].activation)
        layers = stack_layers([outputs, outputs], [activation.name], bias=False)
        return Dense(self.model.network._replace(layers=layers)), np.eye(outputs).ravel()

    def _mean_sums(self, members: Floats, inputs: Floats) -> Floats:
        """A row for each example."""
        parts = np.array_split(inputs, 1 + len(members) * self.model.outputs * len(inputs) // MOST_AT_ONCE)
        return np.hstack([averaged(self.model, sums_of_each(self.model, members, part)) for part in parts]).T.copy()

    def outputs(self, vector: Floats, inputs: Floats) -> Floats:
        return self.outputs_from(self._mean_sums(self.committee(vector), inputs))

    def outputs_from(self, sums: Floats) -> Floats:
        """`outputs`, given the sums with a row for each example."""
        head, identity = self._head
        if self.data.table.classes or head.layers[0].activation == Activation.linear:
            return sums.T
        return head.activities(sums, identity, head.output_rows)[1]

    def score(self, examples: Examples, path: Floats) -> tuple[Floats, Floats]:
        (head, identity), scores, before = self._head, np.zeros((2, len(path))), None
        for k, members in enumerate(map(self.committee, path)):
            if before is None or not np.array_equal(members, before):
                found = head.measure(
                    Examples(self._mean_sums(members, examples.inputs), examples.targets), identity[None]
                )
            scores[:, k], before = np.concatenate(found), members
        return scores[0], scores[1]
