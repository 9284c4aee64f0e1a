"""A run on a typed surface: its value may be negative, so it is measured from the minimum that lies ahead."""

from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.diagnosis.case import Case, Goal
from engine.diagnosis.suspicion import Suspicion, number, with_optimizer
from engine.experiment import prepare
from engine.learners.on_function import FunctionDescent
from engine.recording import Recording
from engine.spec.function import FunctionSpec
from engine.spec.run import parse_spec

SEARCH_STEPS = 100  # of Newton's method
PLATEAU = 0.05


class SurfaceCase(Case):
    noun = "value"

    def __init__(self, recording: Recording, learner: FunctionDescent) -> None:
        super().__init__(recording)
        self.objective = learner.objective
        # A run that slid down a surface with no bottom, or off its edge, did as it was asked.
        at_fault = self.values[-1] > self.first or (self.goal and len(self.goal.curvatures) == learner.size)
        self.diverged = self.diverged and bool(at_fault)

    @cached_property
    def optimum(self) -> Floats | None:
        """Exact in a bowl. Elsewhere it is where Newton's method comes to rest, if it does."""
        if (exact := self.objective.optimum) is not None:
            return exact
        origin = self.end if self.last <= self.first and not self.diverged else self.start
        search = prepare(parse_spec({"kind": "function", "optimizer": {"name": "newton"}})).spec
        assert isinstance(search, FunctionSpec)
        learner = FunctionDescent(search, self.objective.expression, origin)
        steps = np.array([SEARCH_STEPS // 2, SEARCH_STEPS])
        path = learner.replay(0, learner.start().vector, steps)[:, : learner.size].copy()
        halfway, last = self.objective.values(path)
        rests = abs(last) <= self.learner.ceiling and halfway - last <= 1e-3 * max(0, self.first - last)
        return path[-1] if rests else None

    @cached_property
    def goal(self) -> Goal | None:
        if self.optimum is None:
            return None
        hessian = self.objective.hessian(self.optimum)
        eigenvalues = np.linalg.eigvalsh(hessian)[::-1] if np.isfinite(hessian).all() else np.zeros(1)
        curvatures = eigenvalues[eigenvalues > 1e-14 * abs(eigenvalues[0])]
        way_left = np.linalg.norm(self.end - self.optimum) / np.linalg.norm(self.start - self.optimum)
        value = self.objective.values(self.optimum[None])[0]
        return Goal(float(value), curvatures, float(way_left), exact=self.objective.optimum is not None)

    @property
    def floor(self) -> float:
        return self.goal.value if self.goal else self.first

    @property
    def baseline(self) -> float:
        drop = self.first - self.floor
        return drop if drop > 1e-9 * abs(self.first) else max(1.0, abs(self.first))

    @property
    def preparing_effort(self) -> float:
        return 1e6 + 300 * self.objective.effort

    def top_eigenvalue(self, weights: Floats) -> float:
        hessian = self.objective.hessian(weights)
        return float(np.linalg.eigvalsh(hessian)[-1]) if np.isfinite(hessian).all() else np.nan


def plateau(case: SurfaceCase) -> Suspicion | None:
    """In a bowl, slope × distance is at least the drop to the bottom. On a plateau it is far less."""
    if case.optimum is None or case.diverged or not (case.short_of_goal and case.had_time):
        return None
    slope, distance = case.objective.steepest_slope(case.end), np.linalg.norm(case.end - case.optimum)
    drop = case.values[-1] - case.floor
    if not slope * distance < PLATEAU * drop:
        return None
    message = (
        f"The run is on a plateau: the gradient's length is only {number(slope, 2)}, although a minimum lies "
        f"{number(drop)} lower, at an estimated distance of {number(float(distance), 2)}."
    )
    remedies = [with_optimizer("rprop", 0.01), with_optimizer("adam", 0.1)]
    return Suspicion("vanishing_gradient", message, remedies)
