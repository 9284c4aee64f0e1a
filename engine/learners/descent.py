"""Gradient descent on a dense network: online, in mini-batches, or on the full batch."""

from bisect import bisect_right
from collections.abc import Iterator

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.data.prepared import PreparedData
from engine.learners.learner import Journey, Position
from engine.learners.phases import Phase, plan_phases
from engine.learners.steps import arrange_rows, descend
from engine.limits import MAX_STEPS
from engine.network.dense import Dense
from engine.network.objective import NetworkObjective
from engine.spec.run import NetworkSpec

DIVERGED_AT = 1e12  # times the starting loss


class Descent:
    def __init__(self, spec: NetworkSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        self.spec, self.data, self.model, self.size = spec, data, model, model.size
        self.rows = len(data.training_rows)
        self.phases = plan_phases(spec, self.rows, self.size)
        self.last_step, self.last_reason = self._planned_end()
        self.phases = [phase for phase in self.phases if phase.step <= self.last_step]
        self.landmarks = [phase.step for phase in self.phases]
        self.objectives = {
            penalty: NetworkObjective(model, data.training, penalty, data.loss_scale, data.input_scaling.offsets)
            for penalty in {phase.rule.penalty for phase in self.phases}
        }
        ends = [*self.landmarks[1:], self.last_step]
        efforts = (model.update_effort(p.rule.batch) * (end - p.step) for p, end in zip(self.phases, ends, strict=True))
        self.step_effort = max(1.0, sum(efforts) / max(1, self.last_step))
        self.observe_effort = model.forward_effort(self.rows + len(data.validation_rows)) + self.size
        if spec.stop.min_gradient:
            self.observe_effort += model.update_effort(self.rows) + 30_000
        self.first_weights = start.copy()
        self.phases[0].edit(self.first_weights)
        self._ceiling: float | None = None

    def _planned_end(self) -> tuple[int, str]:
        stop = self.spec.stop
        ends = [(MAX_STEPS + 1 if stop.steps is None else stop.steps, "steps")]
        if stop.epochs is not None:
            seen = stop.epochs * self.rows
            last = [self.phases[0], *(phase for phase in self.phases if phase.seen < seen)][-1]
            ends.append((last.step_reaching(seen), "epochs"))
        return min(ends)

    def phase_at(self, step: int) -> Phase:
        """The phase that governs the update after this step."""
        return self.phases[bisect_right(self.landmarks, step) - 1]

    def objective_at(self, step: int) -> NetworkObjective:
        return self.objectives[self.phase_at(step).rule.penalty]

    def batch_at(self, step: int) -> Integers:
        """The training rows that the update after this step looks at."""
        phase, order = self.phase_at(step), np.zeros(self.rows, dtype=np.int64)
        epoch, position = divmod(int(phase.seen_after(step)), self.rows) if phase.rule.batch < self.rows else (0, 0)
        arrange_rows(order, phase.rule, epoch)
        return order[position : position + phase.rule.batch]

    def start(self) -> Position:
        return Position(0, self.first_weights, self.first_weights if self.spec.stop.min_change else np.zeros(0))

    def replay(self, step: int, weights: Floats, steps: Integers) -> Floats:
        return self.travel(Position(step, weights, np.zeros(0)), steps).path

    def travel(self, position: Position, steps: Integers) -> Journey:
        step, weights, epoch_start = position.step, position.weights.copy(), position.memory.copy()
        stops = np.union1d(steps, [landmark for landmark in self.landmarks if step < landmark < steps[-1]]).astype(int)
        path, done = np.empty((len(stops), self.size)), 0
        for leg in np.split(stops, np.flatnonzero(np.isin(stops[:-1], self.landmarks)) + 1):
            if updates := self._descend(step, weights, leg - step, path[done:], epoch_start):
                end = Position(step + updates, weights, epoch_start)
                if end.step in self.landmarks:
                    self.phase_at(end.step).edit(weights)
                kept = np.isin(stops, steps) & (stops < end.step)
                return Journey(np.append(stops[kept], end.step), np.vstack([path[kept], weights]), end, "min_change")
            step, done = int(leg[-1]), done + len(leg)
            if step in self.landmarks:
                self.phase_at(step).edit(weights)
                path[done - 1] = weights
        path = path if len(stops) == len(steps) else path[np.isin(stops, steps)]
        return Journey(steps, path, Position(step, weights, epoch_start))

    def update_at(self, step: int, weights: Floats) -> Floats:
        """The change that the update after this step makes to these weights."""
        after = np.empty((1, self.size))
        self._descend(step, weights.copy(), np.ones(1, dtype=np.int64), after, np.zeros(0))
        return after[0] - weights

    def _descend(self, step: int, weights: Floats, marks: Integers, path: Floats, epoch_start: Floats) -> int:
        phase = self.phase_at(step)
        min_change = float(self.spec.stop.min_change or 0) if len(epoch_start) else 0.0
        setting = self.model.network, self.data.training, phase.rule
        room = self.model.worksheet(phase.rule.batch), np.zeros((2, self.size)), np.zeros(self.rows, dtype=np.int64)
        return descend(*setting, weights, int(phase.seen_after(step)), marks, path, min_change, epoch_start, *room)

    def _by_phase(self, steps: Integers) -> Iterator[tuple[Phase, Integers]]:
        indexes = np.searchsorted(self.landmarks, steps, side="right") - 1
        for index in np.unique(indexes):
            yield self.phases[index], np.flatnonzero(indexes == index)

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        metrics: Arrays = {}
        for part, examples in (("train", self.data.training), ("validation", self.data.validation)):
            if len(examples.inputs):
                loss, accuracy = self.model.measure(examples, path)
                metrics[f"{part}_loss"] = self.data.loss_scale * loss
                if self.data.table.classes:
                    metrics[f"{part}_accuracy"] = accuracy
        penalty, seen = np.zeros(len(steps)), np.zeros(len(steps), dtype=np.int64)
        for phase, within in self._by_phase(steps):
            seen[within] = phase.seen_after(steps[within])
            if any(phase.rule.penalty):
                penalty[within] = self.data.loss_scale * self.objectives[phase.rule.penalty].penalties(path[within])
        return {**metrics, "penalty": penalty, "examples": seen, "epoch": seen / self.rows}

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        if self._ceiling is None:
            first = self.data.loss_scale * self.objective_at(0).values(self.first_weights[None])[0]
            self._ceiling = DIVERGED_AT * max(1.0, first)
        stop = self.spec.stop
        verdicts: Arrays = {"diverged": metrics["train_loss"] + metrics["penalty"] > self._ceiling}
        if stop.target_loss is not None:
            verdicts["target_loss"] = metrics["train_loss"] <= stop.target_loss
        if stop.min_gradient:
            slopes = [self.objective_at(step).steepest_slope(w) for step, w in zip(steps, path, strict=True)]
            verdicts["min_gradient"] = np.array(slopes) < stop.min_gradient
        return verdicts
