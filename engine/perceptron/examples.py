"""Two-class data as a perceptron sees it."""

from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.input_space import InputSpace
from engine.data.prepared import PreparedData
from engine.data.table import Table
from engine.errors import require
from engine.perceptron.geometry import Contradiction, Separation, examine
from engine.spec.model import Model
from engine.spec.network import NetworkSpec
from engine.spec.perceptron import PerceptronSpec


class SignedExamples(PreparedData):
    """The first class has t = −1 and the second t = +1. Each example is kept as t x."""

    def __init__(self, spec: PerceptronSpec, table: Table, parts: Integers) -> None:
        self.wired, self.bias = spec.model.wired, spec.model.bias
        # The rows are prepared as for a tanh neuron, whose targets are ±1 too.
        super().__init__(NetworkSpec.model_construct(data=spec.data, model=Model(output="tanh")), table, parts)
        self.wired_to = self.names
        if self.wired:
            self.names = [f"unit {unit + 1}" for unit in range(len(self.wired))]
        self.signed = self.training.targets * self.with_bias(self.training.inputs)
        self.held_out = self.validation.targets * self.with_bias(self.validation.inputs)

    def features(self, x: Floats) -> Floats:
        inputs = super().features(x)
        if not self.wired:
            return inputs
        for index, unit in enumerate(self.wired):
            expected = f"expected {inputs.shape[1] + 1} numbers, a weight for each input and a bias, not {len(unit)}"
            require(len(unit) == inputs.shape[1] + 1, f"model.wired.{index}", expected)
        units = np.array(self.wired)
        return (inputs @ units[:, :-1].T + units[:, -1] > 0).astype(np.float64)

    def with_bias(self, inputs: Floats) -> Floats:
        """A bias is the weight of one more input, which is always 1."""
        return np.ascontiguousarray(np.column_stack([inputs, np.ones(len(inputs))]) if self.bias else inputs)

    @cached_property
    def geometry(self) -> Separation | Contradiction | None:
        return examine(self.signed)

    @cached_property
    def space(self) -> InputSpace:
        return InputSpace(self)
