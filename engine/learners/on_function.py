"""Descent on a typed surface. It has no data, so it counts as one example that every update sees."""

from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.function.objective import FunctionObjective
from engine.function.parser import Expression
from engine.function.tape import GRADIENT
from engine.learners.descent import CompiledDescent
from engine.learners.phases import Phase
from engine.network.layout import new_worksheet, stack_layers
from engine.network.passes import Examples, Network
from engine.optimizers.problem import Problem
from engine.spec.run import DescentSpec

NO_NETWORK = Network(stack_layers([0], [], bias=False), 0, False, 0.0, 0.0)
NO_EXAMPLES, NO_SHEET = Examples(np.zeros((0, 0)), np.zeros((0, 0))), new_worksheet(1, 1, 1)


class FunctionDescent(CompiledDescent):
    def __init__(self, spec: DescentSpec, expression: Expression, start: Floats) -> None:
        self.objective = FunctionObjective(expression, len(start))
        self.observe_effort = 2 * self.objective.effort + (30_000 if spec.stop.min_gradient else 0)
        super().__init__(spec, 1, start)

    def with_spec(self, spec: DescentSpec) -> Self:
        return type(self)(spec, self.objective.expression, self.first_weights)

    def objective_at(self, step: int) -> FunctionObjective:
        return self.objective

    def plain_stable_rate(self, step: int) -> float | None:
        optimum = self.objective.optimum
        return None if optimum is None else 2 / float(np.linalg.eigvalsh(self.objective.hessian(optimum))[-1])

    @property
    def work_per_example(self) -> float:
        return self.objective.effort

    def gradient_effort(self, batch: int) -> float:
        return self.objective.effort + 100

    def _problem(self, phase: Phase) -> Problem:
        tape, scratch = self.objective.expression.tape, (np.zeros((2, self.size)), np.zeros((2, 2)))
        own_tape = tape._replace(jets=tape.jets.copy())
        return Problem(NO_NETWORK, NO_EXAMPLES, phase.rule.penalty, NO_SHEET, own_tape, *scratch)

    def _measure(self, steps: Integers, weights: Floats) -> Arrays:
        return {"train_loss": self.objective.values(weights), "penalty": np.zeros(len(steps))}

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        """A run that has come to where the value or the slope does not exist has not diverged."""
        weights = path[:, : self.size]
        value, slopes = np.hsplit(self.objective.jets(weights)[:, : GRADIENT + self.size], [GRADIENT])
        steep = (abs(value[:, 0]) <= self.ceiling) & ~np.isfinite(slopes).all(axis=1)
        undefined = np.isfinite(weights).all(axis=1) & (np.isnan(value[:, 0]) | steep)
        nudged_over_the_edge = np.isnan(weights).any(axis=1)  # while the gradient was being estimated
        return {"undefined": undefined | nudged_over_the_edge, **super().verdicts(steps, path, metrics)}
