"""Descent on a dense network's loss: online, in mini-batches, or on the full batch."""

from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.data.prepared import PreparedData
from engine.function.tape import new_tape
from engine.learners.descent import CompiledDescent
from engine.learners.phases import Phase
from engine.network.dense import Dense
from engine.network.objective import NetworkObjective
from engine.optimizers.catalog import Method
from engine.optimizers.problem import Problem
from engine.spec.run import DescentSpec

NO_TAPE = new_tape([], [])


class NetworkDescent(CompiledDescent):
    def __init__(self, spec: DescentSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        self.data, self.model = data, model
        super().__init__(spec, len(data.training_rows), start)
        self.objectives = {
            penalty: NetworkObjective(model, data.training, penalty, data.loss_scale, data.input_scaling.offsets)
            for penalty in {phase.rule.penalty for phase in self.phases}
        }
        self.nbytes = data.nbytes
        self.observe_effort = model.forward_effort(self.rows + len(data.validation_rows)) + self.size
        if spec.stop.min_gradient:
            self.observe_effort += model.update_effort(self.rows) + 30_000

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
