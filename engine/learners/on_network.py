"""Descent on a dense network's loss: online, in mini-batches, or on the full batch."""

from dataclasses import replace
from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.data.prepared import PreparedData
from engine.errors import require
from engine.function.tape import new_tape
from engine.learners.descent import CompiledDescent
from engine.learners.early_stopping import BEST_STEP, EarlyStopping
from engine.learners.learner import Journey, Position
from engine.learners.phases import Phase
from engine.network.dense import Dense
from engine.network.objective import NetworkObjective
from engine.optimizers.catalog import Method
from engine.optimizers.problem import Problem
from engine.spec.network import NetworkSpec
from engine.spec.run import DescentSpec

NO_TAPE = new_tape([], [])


class NetworkDescent(CompiledDescent):
    def __init__(self, spec: DescentSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        assert isinstance(spec, NetworkSpec)
        self.data, self.model, self.patience = data, model, spec.stop.patience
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
            checking = model.forward_effort(len(data.validation_rows)) + 10 * self.size + 200
            self.step_effort += checking * self.phases[0].rule.batch / self.rows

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
        return self.model.update_effort(batch)

    @property
    def weight_places(self) -> Integers:
        """Where in the vector the weights lie on which predictions depend."""
        return np.arange(self.size)

    def validation_losses(self, path: Floats) -> Floats:
        return self.model.measure(self.data.validation, np.ascontiguousarray(path[:, : self.size]))[0]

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
        at_once = 1 if self.method == Method.perturb_activity else phase.rule.batch
        sheet, scratch = self.model.worksheet(at_once), (np.zeros((2, self.size)), np.zeros((2, 2)))
        return Problem(self.model.network, self.data.training, phase.rule.penalty, sheet, NO_TAPE, *scratch)

    def _measure(self, steps: Integers, weights: Floats) -> Arrays:
        metrics: Arrays = {}
        for part, examples in (("train", self.data.training), ("validation", self.data.validation)):
            if len(examples.inputs):
                loss, accuracy = self.model.measure(examples, weights)
                metrics[f"{part}_loss"] = self.data.loss_scale * loss
                if self.data.table.classes:
                    metrics[f"{part}_accuracy"] = accuracy
        penalty = np.zeros(len(steps))
        for phase, within in self._by_phase(steps):
            if any(phase.rule.penalty):
                penalty[within] = self.data.loss_scale * self.objectives[phase.rule.penalty].penalties(weights[within])
        return {**metrics, "penalty": penalty}
