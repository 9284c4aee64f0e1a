"""The compiled passes, as Python calls them: this class supplies their worksheets."""

from typing import Self

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.lanes import padded
from engine.errors import at_most
from engine.limits import MAX_WEIGHTS
from engine.network import passes
from engine.network.convolution import patches
from engine.network.dropout import fill_masks
from engine.network.layout import Worksheet, listed, new_worksheet, penalised, rows_of, stack_layers, weight_count
from engine.network.losses import Loss
from engine.network.passes import Examples, Network
from engine.spec.network import NetworkSpec

MAX_CONVOLVED = 65_536  # positions × (a filter's weights + filters)
NO_SOURCES, NO_DROPOUT = np.zeros(0, dtype=np.int64), np.zeros(3)


class Dense:
    def __init__(self, network: Network, sources: Integers = NO_SOURCES) -> None:
        self.network, self.layers, self.sources = network, network.layers, sources
        self.size = weight_count(self.layers)
        at_most(self.size, MAX_WEIGHTS, "model.hidden", "the number of weights")
        self.penalised = penalised(self.layers)
        layers = listed(self.layers)
        self.inputs: int = int(sources.max()) + 1 if len(sources) else layers[0].inputs
        self.outputs: int = layers[-1].units
        self.units: int = sum(layer.units * layer.positions for layer in layers)
        self.height: int = layers[-1].first_row + self.outputs  # of a worksheet
        # The multiplications for one example:
        self.work: int = sum((layer.units * layer.inputs + layer.biases) * layer.positions for layer in layers)
        self.output_rows = slice(-self.outputs, None)

    @classmethod
    def from_spec(cls, spec: NetworkSpec, inputs: int, outputs: int) -> Self:
        model, softmax = spec.model, spec.model.output == "softmax"
        sizes, sources, positions, pooled = [inputs, *model.hidden, outputs], NO_SOURCES, 1, False
        if convolution := model.convolution:
            seen = patches(convolution.shape or [inputs], convolution.size)
            sizes[:1] = len(seen), convolution.filters
            sources, positions, pooled = seen.ravel(), seen.shape[1], bool(convolution.pool)
            at_most(positions * sum(sizes[:2]), MAX_CONVOLVED, "model.convolution", "positions × (weights + filters)")
        hidden = [model.activation] * (len(sizes) - 2) if isinstance(model.activation, str) else model.activation
        activations = [*hidden, "linear" if softmax else str(model.output)]
        layers = stack_layers(sizes, activations, model.bias, positions, pooled)
        # (tanh(z) + 1)/2 = sigmoid(2z), so a tanh unit reaches a belief at half the lead.
        lead = np.log(spec.threshold / (1 - spec.threshold)) / (2 if model.output == "tanh" else 1)
        return cls(Network(layers, int(Loss[str(spec.loss)]), softmax, float(spec.margin), float(lead)), sources)

    def worksheet(self, examples: int, dropout: Floats | None = None) -> Worksheet:
        """Room for this many examples, or for an equal part of them that stays in the processor's cache."""
        widest = 32 if len(self.sources) else 64 if self.size < 1000 else 256
        parts = -(-examples // widest)
        return self._worksheet(-(-examples // parts), dropout)

    def _worksheet(self, examples: int, dropout: Floats | None) -> Worksheet:
        sheet = new_worksheet(self.height, self.outputs, examples)
        if dropout is None and not len(self.sources):
            return sheet
        return sheet._replace(sources=self.sources, dropout=np.array(NO_DROPOUT if dropout is None else dropout))

    def measure(self, examples: Examples, points: Floats) -> tuple[Floats, Floats]:
        """The mean loss and the accuracy for each weight vector."""
        count, sums = len(examples.inputs), np.zeros((len(points), 2))
        passes.measure(self.network, examples, np.arange(count), points, self.worksheet(count), sums)
        return sums[:, 0] / count, sums[:, 1] / count

    def gradient(
        self, examples: Examples, weights: Floats, rows: Integers | None = None, dropout: Floats | None = None
    ) -> Floats:
        rows = np.arange(len(examples.inputs)) if rows is None else rows
        gradients = np.zeros((2, self.size))
        passes.batch_gradient(self.network, examples, rows, weights, self.worksheet(len(rows), dropout), gradients)
        return gradients[0]

    def trace(self, examples: Examples, weights: Floats, rows: Integers, dropout: Floats | None = None) -> Worksheet:
        """Every unit's sum, activity and δ for these examples. Each δ carries the batch mean's 1/len(rows)."""
        sheet = self._worksheet(len(rows), dropout)
        passes.batch_gradient(self.network, examples, rows, weights, sheet, np.zeros((2, self.size)))
        return Worksheet._make([*(part[..., : len(rows)] for part in sheet[:-2]), None, None])

    def masks(self, rows: Integers, dropout: Floats) -> list[Floats]:
        """For each hidden layer, the factor on each unit (rows) for each of these examples (columns)."""
        factors = np.ones((self.height, len(rows)))
        fill_masks(dropout, self.layers, np.ascontiguousarray(rows), factors, factors.copy())
        return [factors[rows_of(layer)[1]] for layer in self.layers[:-1]]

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
        return padded(examples) * (0.04 * self.work + 0.5 * self.units + 0.2 * self.inputs + 1)

    def update_effort(self, batch: int) -> float:
        return 2.5 * self.forward_effort(batch) + self.size + 150
