"""Descent on a dense network's loss: online, in mini-batches, or on the full batch."""

from dataclasses import replace
from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.compiled.lanes import padded
from engine.data.prepared import PreparedData
from engine.errors import require
from engine.function.tape import new_tape
from engine.learners.descent import CompiledDescent
from engine.learners.early_stopping import BEST_STEP, EarlyStopping
from engine.learners.learner import Journey, Position
from engine.learners.phases import Phase
from engine.network.dense import Dense
from engine.network.layout import packed
from engine.network.objective import NetworkObjective
from engine.network.passes import Examples
from engine.optimizers.catalog import Method
from engine.optimizers.problem import Problem
from engine.spec.network import NetworkSpec
from engine.spec.run import DescentSpec

NO_TAPE = new_tape([], [])


class NetworkDescent(CompiledDescent):
    def __init__(self, spec: DescentSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        assert isinstance(spec, NetworkSpec)
        self.data, self.model, self.patience, self.dropout = data, model, spec.stop.patience, spec.model.dropout
        super().__init__(spec, len(data.training_rows), start)
        self.objectives = {
            penalty: NetworkObjective(model, data.training, penalty, data.loss_scale, data.input_scaling.offsets)
            for penalty in {phase.rule.penalty for phase in self.phases}
        }
        self.nbytes = data.nbytes
        self.observe_effort = model.forward_effort(self.rows + len(data.validation_rows)) + self.size
        if spec.stop.min_gradient:
            self.observe_effort += model.update_effort(self.rows) + 30_000
        if self.patience:
            require(
                len(data.validation_rows), "stop.patience", "it needs validation rows: give them a share of data.split"
            )
            self.step_effort += self.checking_effort() * self.phases[0].rule.batch / self.rows

    def with_spec(self, spec: DescentSpec) -> Self:
        other = type(self)(spec, self.data, self.model, self.first_weights)
        other.objectives = {penalty: self.objectives.get(penalty, own) for penalty, own in other.objectives.items()}
        return other

    def objective_at(self, step: int) -> NetworkObjective:
        return self.objectives[self.phase_at(step).rule.penalty]

    def plain_stable_rate(self, step: int) -> float | None:
        quadratic = self.objective_at(step).quadratic
        return quadratic.stable_rate(self.phase_at(step).rule.batch) if quadratic else None

    def gradient_effort(self, batch: int) -> float:
        masking = 1.5 * padded(batch) * self.model.units if self.dropout else 0
        return self.model.update_effort(batch) + masking

    @property
    def work_per_example(self) -> float:
        return self.model.work

    def dropout_at(self, step: int) -> Floats | None:
        """What decides the masks of the update after this step."""
        return np.array([self.dropout, self.spec.seed, step], dtype=np.float64) if self.dropout else None

    def masks_at(self, step: int, most: int) -> list[Floats]:
        """Those of the update after this step, for its first few examples. There are none without dropout."""
        dropout = self.dropout_at(step)
        return [] if dropout is None else self.model.masks(self.batch_at(step)[:most], dropout)

    def batch_gradient(self, step: int, weights: Floats) -> Floats:
        return self.objective_at(step).gradient(weights, self.batch_at(step), self.dropout_at(step))

    @property
    def weight_places(self) -> Integers:
        """Where in the vector the weights lie on which predictions depend."""
        return np.arange(self.size)

    def committee(self, vector: Floats) -> Floats:
        """The weight vectors whose predictions are averaged. Here there is one."""
        return vector[None, : self.size]

    def checking_effort(self) -> float:
        """Of one check for early stopping."""
        return self.model.forward_effort(len(self.data.validation_rows)) + 10 * self.size + 200

    def outputs(self, vector: Floats, inputs: Floats) -> Floats:
        """The output layer's activities or, for classes, its sums, with a column for each row of `inputs`."""
        sums, activities = self.model.activities(inputs, vector[: self.size], self.model.output_rows)
        return sums if self.data.table.classes else activities

    def score(self, examples: Examples, path: Floats) -> tuple[Floats, Floats]:
        """The mean loss and the accuracy for each vector."""
        return self.model.measure(examples, np.ascontiguousarray(path[:, : self.size]))

    def validation_losses(self, path: Floats) -> Floats:
        return self.score(self.data.validation, path)[0]

    def start(self) -> Position:
        position = self._start()
        if self.patience:
            return replace(position, vector=EarlyStopping(self, self.patience).start(position.vector))
        return position

    def _start(self) -> Position:
        return super().start()

    def travel(self, position: Position, steps: Integers) -> Journey:
        if self.patience:
            return EarlyStopping(self, self.patience).travel(super().travel, position, steps)
        return super().travel(position, steps)

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        metrics = super().observe(steps, path)
        return {**metrics, "best_step": path[:, BEST_STEP].astype(np.int64)} if self.patience else metrics

    def _problem(self, phase: Phase) -> Problem:
        nudges_units, scratch = self.method == Method.perturb_activity, (np.zeros((2, self.size)), np.zeros((2, 2)))
        sheet = self.model.worksheet(1 if nudges_units else phase.rule.batch, self.dropout_at(0))
        if phase.rule.batch == 1 and not nudges_units and not len(self.model.sources):
            sheet = packed(sheet)
        return Problem(self.model.network, self.data.training, phase.rule.penalty, sheet, NO_TAPE, *scratch)

    @property
    def measured_parts(self) -> list[tuple[str, Examples]]:
        parts = {"train": self.data.training, "validation": self.data.validation}
        return [(name, examples) for name, examples in parts.items() if len(examples.inputs)]

    def _measure(self, steps: Integers, path: Floats) -> Arrays:
        metrics: Arrays = {}
        for part, examples in self.measured_parts:
            loss, accuracy = self.score(examples, path)
            metrics[f"{part}_loss"] = self.data.loss_scale * loss
            if self.data.table.classes:
                metrics[f"{part}_accuracy"] = accuracy
        penalty = np.zeros(len(steps))
        for phase, within in self._by_phase(steps):
            if any(phase.rule.penalty):
                weights = path[within, : self.size]
                penalty[within] = self.data.loss_scale * self.objectives[phase.rule.penalty].penalties(weights)
        return {**metrics, "penalty": penalty}
