"""Descent on an objective, by any optimizer. What the objective is, a subclass says."""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import Self

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.errors import require
from engine.geometry.objective import Objective
from engine.learners.learner import Journey, Position
from engine.learners.phases import Phase, plan_phases
from engine.learners.steps import arrange_rows, descend
from engine.limits import MAX_STEPS
from engine.optimizers.catalog import OPTIMIZERS, Method
from engine.optimizers.problem import Problem
from engine.optimizers.schedules import share_of_rate
from engine.optimizers.theory import limit_over_plain
from engine.spec.run import DescentSpec

DIVERGED_AT = 1e12  # times the starting value


class Descent(ABC):
    observe_effort: float
    nbytes = 0

    def __init__(self, spec: DescentSpec, rows: int, start: Floats) -> None:
        self.spec, self.rows, self.size = spec, rows, len(start)
        self.optimizer, self.method = OPTIMIZERS[spec.optimizer.name], Method[spec.optimizer.name]
        # The part of the vector that the optimizer works on. A remedy may keep more behind it.
        self.core = self.size * (1 + len(self.optimizer.memory)) + (self.method >= Method.bold_driver)
        self.observed = self.size  # how much of the vector the metrics depend on
        name, most = spec.optimizer.name, self.optimizer.most_weights
        require(self.size <= most, "optimizer.name", f"{name} takes at most {most:,} weights, not {self.size:,}")
        self.phases = plan_phases(spec, rows, self.size)
        self.last_step, self.last_reason = self._planned_end()
        self.phases = [phase for phase in self.phases if phase.step <= self.last_step]
        self.landmarks = [phase.step for phase in self.phases]
        ends = [*self.landmarks[1:], self.last_step]
        efforts = (self._update_effort(p.rule.batch) * (end - p.step) for p, end in zip(self.phases, ends, strict=True))
        self.step_effort = max(1.0, sum(efforts) / max(1, self.last_step))
        self.picture_effort = self.gradient_effort(2000)
        self.first_weights = start.copy()
        self.phases[0].edit(self.first_weights)

    @abstractmethod
    def with_spec(self, spec: DescentSpec) -> Self:
        """The same objective and start, under other settings."""

    @abstractmethod
    def objective_at(self, step: int) -> Objective: ...

    @abstractmethod
    def plain_stable_rate(self, step: int) -> float | None:
        """The limit of plain descent with the batches of this step. Only a quadratic has a single one."""

    @abstractmethod
    def gradient_effort(self, batch: int) -> float: ...

    @abstractmethod
    def _descend(self, step: int, vector: Floats, stops: Integers, path: Floats, watch: Floats) -> int:
        """Within one phase, as `steps.descend` does it."""

    @abstractmethod
    def _measure(self, steps: Integers, weights: Floats) -> Arrays:
        """At least `train_loss` and `penalty`."""

    def _planned_end(self) -> tuple[int, str]:
        stop = self.spec.stop
        ends = [(MAX_STEPS + 1 if stop.steps is None else stop.steps, "steps")]
        if stop.epochs is not None:
            seen = stop.epochs * self.rows
            last = [self.phases[0], *(phase for phase in self.phases if phase.seen < seen)][-1]
            ends.append((last.step_reaching(seen), "epochs"))
        return min(ends)

    @property
    def work_per_example(self) -> float:
        """About the multiplications of one forward pass."""
        return self.size

    @property
    def passes_per_update(self) -> float:
        """About how many times an update puts its batch through the model."""
        return 1 + self.optimizer.evaluations + (2 * self.size if self.method == Method.newton else 0)

    @property
    def solving_effort(self) -> int:
        """Of an update's linear algebra, which no batch size changes."""
        return self.size**3 if self.method == Method.newton else 0

    def _update_effort(self, batch: int) -> float:
        remembering = self.size * len(self.optimizer.memory)
        return self.gradient_effort(batch) * self.passes_per_update + remembering + self.solving_effort

    def phase_at(self, step: int) -> Phase:
        """The phase that governs the update after this step."""
        return self.phases[bisect_right(self.landmarks, step) - 1]

    def rate_at(self, step: int) -> float:
        """The learning rate of the update after this step, with the schedule applied."""
        rule = self.phase_at(step).rule
        return float(rule.rate * share_of_rate(rule.timetable, step))

    def batch_at(self, step: int) -> Integers:
        """The training rows that the update after this step looks at."""
        phase, order = self.phase_at(step), np.zeros(self.rows, dtype=np.int64)
        epoch, position = divmod(int(phase.seen_after(step)), self.rows) if phase.rule.batch < self.rows else (0, 0)
        arrange_rows(order, phase.rule, epoch)
        return order[position : position + phase.rule.batch]

    def batch_gradient(self, step: int, weights: Floats) -> Floats:
        """The gradient that the update after this step follows."""
        return self.objective_at(step).gradient(weights, self.batch_at(step))

    def stable_rate(self, step: int) -> float | None:
        """The limit of the method in use at this step, where theory gives one."""
        rule = self.phase_at(step).rule
        factor = limit_over_plain(self.method.name, rule.tuning.momentum)
        if factor is None or (rule.tuning.momentum and rule.batch < self.rows):
            return None
        plain = self.plain_stable_rate(step)
        return plain and plain * factor

    def start(self) -> Position:
        """Optimizers that make passes of their own count them in the vector's last place."""
        memory = np.repeat(list(self.optimizer.memory.values()), self.size)
        vector = np.concatenate([self.first_weights, memory, [0] * (self.method >= Method.bold_driver)])
        return Position(0, vector, self.first_weights if self.spec.stop.min_change else np.zeros(0))

    def memory_of(self, vector: Floats) -> dict[str, Floats]:
        names = self.optimizer.memory
        return dict(zip(names, vector[self.size : self.size * (1 + len(names))].reshape(-1, self.size), strict=True))

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        return self.travel(Position(step, vector, np.zeros(0)), steps).path

    def travel(self, position: Position, steps: Integers) -> Journey:
        step, vector, watch = position.step, position.vector.copy(), position.watch.copy()
        stops = np.union1d(steps, [landmark for landmark in self.landmarks if step < landmark < steps[-1]]).astype(int)
        path, done = np.empty((len(stops), len(vector))), 0
        for leg in np.split(stops, np.flatnonzero(np.isin(stops[:-1], self.landmarks)) + 1):
            rested = self._descend(step, vector, leg, path[done:], watch)
            step, done = rested or int(leg[-1]), done + len(leg)
            if step in self.landmarks:
                self.phase_at(step).edit(vector[: self.size])
            if rested:
                kept, end = np.isin(stops, steps) & (stops < step), Position(step, vector, watch)
                return Journey(np.append(stops[kept], step), np.vstack([path[kept], vector]), end, "min_change")
            path[done - 1] = vector
        path = path if len(stops) == len(steps) else path[np.isin(stops, steps)]
        return Journey(steps, path, Position(step, vector, watch))

    def update_at(self, step: int, vector: Floats) -> Floats:
        """The vector after the update that follows this step, before any edit."""
        after = vector[None].copy()
        self._descend(step, vector.copy(), np.array([step + 1]), after, np.zeros(0))
        return after[0]

    def _by_phase(self, steps: Integers) -> Iterator[tuple[Phase, Integers]]:
        if len(self.phases) == 1:
            yield self.phases[0], np.arange(len(steps))
            return
        indexes = np.searchsorted(self.landmarks, steps, side="right") - 1
        for index in np.unique(indexes):
            yield self.phases[index], np.flatnonzero(indexes == index)

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        seen = np.zeros(len(steps), dtype=np.int64)
        for phase, within in self._by_phase(steps):
            seen[within] = phase.seen_after(steps[within])
        passes = path[:, self.core - 1].astype(np.int64) if self.method >= Method.bold_driver else seen
        measured = self._measure(steps, np.ascontiguousarray(path[:, : self.observed]))
        return {**measured, "examples": seen, "epoch": seen / self.rows, "passes": passes}

    @cached_property
    def ceiling(self) -> float:
        """A value larger in size than this means divergence."""
        objective = self.objective_at(0)
        return DIVERGED_AT * max(1.0, abs(objective.scale * objective.values(self.first_weights[None])[0]))

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        stop = self.spec.stop
        verdicts: Arrays = {"diverged": abs(metrics["train_loss"] + metrics["penalty"]) > self.ceiling}
        if stop.target_loss is not None:
            verdicts["target_loss"] = metrics["train_loss"] <= stop.target_loss
        if stop.min_gradient:
            slopes = [
                self.objective_at(step).steepest_slope(v[: self.size]) for step, v in zip(steps, path, strict=True)
            ]
            verdicts["min_gradient"] = np.array(slopes) < stop.min_gradient
        return verdicts


class CompiledDescent(Descent):
    """Its objective is a `Problem`, so the whole loop is compiled and every optimizer applies."""

    @abstractmethod
    def _problem(self, phase: Phase) -> Problem: ...

    def _descend(self, step: int, vector: Floats, stops: Integers, path: Floats, watch: Floats) -> int:
        phase = self.phase_at(step)
        min_change = float(self.spec.stop.min_change or 0) if len(watch) else 0.0
        order = np.zeros(self.rows, dtype=np.int64)
        room = np.zeros((2 * self.size + 2 if self.method == Method.newton else 0, self.size))
        seen = int(phase.seen_after(step))
        state = vector[: self.core]
        return descend(self._problem(phase), phase.rule, step, seen, state, stops, path, min_change, watch, order, room)
