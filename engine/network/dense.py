"""The compiled passes, as Python calls them: this class supplies their worksheets."""

from typing import Self

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.lanes import padded
from engine.errors import at_most
from engine.limits import MAX_WEIGHTS
from engine.network import passes
from engine.network.layout import Worksheet, new_worksheet, penalised, stack_layers, weight_count
from engine.network.losses import Loss
from engine.network.passes import Examples, Network
from engine.spec.network import NetworkSpec


class Dense:
    def __init__(self, network: Network) -> None:
        self.network, self.layers = network, network.layers
        self.size = weight_count(self.layers)
        at_most(self.size, MAX_WEIGHTS, "model.hidden", "the number of weights")
        self.penalised = penalised(self.layers)
        self.inputs, self.outputs = int(self.layers.inputs[0]), int(self.layers.units[-1])
        self.units = int(self.layers.units.sum())
        self.output_rows = slice(-self.outputs, None)

    @classmethod
    def from_spec(cls, spec: NetworkSpec, inputs: int, outputs: int) -> Self:
        model, softmax = spec.model, spec.model.output == "softmax"
        hidden = [model.activation] * len(model.hidden) if isinstance(model.activation, str) else model.activation
        activations = [*hidden, "linear" if softmax else str(model.output)]
        layers = stack_layers([inputs, *model.hidden, outputs], activations, model.bias)
        # (tanh(z) + 1)/2 = sigmoid(2z), so a tanh unit reaches a belief at half the lead.
        lead = np.log(spec.threshold / (1 - spec.threshold)) / (2 if model.output == "tanh" else 1)
        return cls(Network(layers, int(Loss[str(spec.loss)]), softmax, float(spec.margin), float(lead)))

    def worksheet(self, examples: int) -> Worksheet:
        """Room for this many examples, or for an equal part of them that stays in the processor's cache."""
        widest = 64 if self.size < 1000 else 256
        parts = -(-examples // widest)
        return new_worksheet(self.inputs + self.units, self.outputs, -(-examples // parts))

    def measure(self, examples: Examples, points: Floats) -> tuple[Floats, Floats]:
        """The mean loss and the accuracy for each weight vector."""
        count, sums = len(examples.inputs), np.zeros((len(points), 2))
        passes.measure(self.network, examples, np.arange(count), points, self.worksheet(count), sums)
        return sums[:, 0] / count, sums[:, 1] / count

    def gradient(self, examples: Examples, weights: Floats, rows: Integers | None = None) -> Floats:
        rows = np.arange(len(examples.inputs)) if rows is None else rows
        gradients = np.zeros((2, self.size))
        passes.batch_gradient(self.network, examples, rows, weights, self.worksheet(len(rows)), gradients)
        return gradients[0]

    def trace(self, examples: Examples, weights: Floats, rows: Integers) -> Worksheet:
        """Every unit's sum, activity and δ for these examples. Each δ carries the batch mean's 1/len(rows)."""
        sheet = new_worksheet(self.inputs + self.units, self.outputs, len(rows))
        passes.batch_gradient(self.network, examples, rows, weights, sheet, np.zeros((2, self.size)))
        return Worksheet._make(part[..., : len(rows)] for part in sheet)

    def activities(self, inputs: Floats, weights: Floats, rows: slice) -> tuple[Floats, Floats]:
        """The sums and activities in these rows of the worksheet, with a column for each row of `inputs`."""
        examples, sheet = Examples(inputs, np.zeros((len(inputs), self.outputs))), self.worksheet(len(inputs))
        width, sums, activities = len(sheet.rows), [], []
        for part in np.split(np.arange(len(inputs)), range(width, len(inputs), width)):
            passes.measure(self.network, examples, part, weights[None], sheet, np.zeros((1, 2)))
            sums.append(sheet.sums[rows, : len(part)].copy())
            activities.append(sheet.activities[rows, : len(part)].copy())
        return np.hstack(sums), np.hstack(activities)

    def forward_effort(self, examples: int) -> float:
        """A formula for the nanoseconds of a forward pass. It sizes slices and logs, and never looks at a clock."""
        return padded(examples) * (0.04 * self.size + 0.5 * self.units + 0.2 * self.inputs + 1)

    def update_effort(self, batch: int) -> float:
        return 2.5 * self.forward_effort(batch) + self.size + 150
