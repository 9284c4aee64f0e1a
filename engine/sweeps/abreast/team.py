"""A team is up to RUNS runs that are trained side by side. This supplies the kernel, and reads its results."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isfinite
from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.lanes import aligned_zeros
from engine.learners.descent import DIVERGED_AT
from engine.learners.on_network import NetworkDescent
from engine.network.layout import new_worksheet
from engine.network.penalties import Penalty, cost
from engine.sweeps.abreast.courses import courses_of
from engine.sweeps.abreast.instructions import RUNS
from engine.sweeps.abreast.member import Member, frames_of, stand_ins
from engine.sweeps.abreast.steps import OWN_TUNING, Desk, Settings, descend
from engine.sweeps.abreast.watch import CEILING, REACH, RETIRED, SLACK, STRENGTH, Watch, reach_and_slack

SHEET_BYTES = 2**19


class Ending(NamedTuple):
    stop_reason: str
    step: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Standing:
    """All that a team needs to go on."""

    step: int
    states: Floats  # a row for each run
    alarms: Integers  # the step of each run's alarm, or 0. Its state is then that of this step.
    ceilings: Floats  # as `Descent.ceiling`, in the units of training


def team_step_effort(learner: NetworkDescent) -> float:
    """About how many nanoseconds an update of a whole team takes."""
    model, examples = learner.model, stand_ins(learner) or learner.phases[0].rule.batch
    each = 0.1 * model.size + 0.3 * model.units + 0.2 * model.inputs + 0.3
    return RUNS * (examples * each + 0.15 * learner.core + 2 * len(model.layers))


class Team:
    def __init__(self, members: Sequence[Member]) -> None:
        self.members, self.first, self.frames = members, members[0].learner, frames_of(members[0].learner)
        self.penalties = np.array([member.rule.penalty for member in members])
        self.runs_of: dict[NetworkDescent, list[int]] = defaultdict(list)
        for run, member in enumerate(members):
            self.runs_of[member.learner].append(run)

    def start(self) -> Standing:
        weights = np.array([member.first_weights() for member in self.members])
        memory = np.tile(self.first.start().vector[self.first.size :], (len(weights), 1))
        values = self._costs(weights)
        for learner, runs in self.runs_of.items():
            losses = learner.model.measure(learner.data.training, weights[runs])[0]
            values[runs] = np.maximum(1 / learner.data.loss_scale, losses + values[runs])
        return Standing(0, np.hstack([weights, memory]), np.zeros(len(weights), dtype=np.int64), DIVERGED_AT * values)

    def _costs(self, states: Floats) -> Floats:
        """What each run's penalty adds to its loss."""
        weights = states[:, : self.first.size] * self.first.model.penalised
        return np.sum(cost(Penalty(*self.penalties.T[:, :, None]), weights), axis=1)

    def is_over(self, standing: Standing) -> bool:
        return standing.step == self.first.last_step or bool(standing.alarms.all())

    def advance(self, standing: Standing, steps: int) -> Standing:
        """Make up to this many updates."""
        courses, last = courses_of(self.members), min(standing.step + steps, self.first.last_step)
        states, watch = _columns(standing.states), self._watch(standing, courses.orders.shape[1])
        desk = self._desk(min(len(watch.rows), self.members[0].rule.batch))
        step = descend(self.first.model.network, courses, self._settings(), standing.step, last, states, desk, watch)
        states = np.where(watch.alarms[:, None], watch.vectors, states.T[: len(self.members)])
        return replace(standing, step=step, states=states, alarms=watch.alarms)

    def _settings(self) -> Settings:
        rules = [member.rule for member in self.members]
        tunings = _columns([[getattr(rule.tuning, name) for name in OWN_TUNING] for rule in rules])
        return Settings(rules[0], _columns([[rule.rate] for rule in rules]), tunings, _columns(self.penalties))

    def _watch(self, standing: Standing, rows: int) -> Watch:
        limits, count = aligned_zeros(6, RUNS), len(self.members)
        for learner, runs in self.runs_of.items():
            limits[REACH, runs], limits[SLACK, runs] = reach_and_slack(learner)
        limits[CEILING, :count], limits[STRENGTH, :count] = standing.ceilings, self.penalties.sum(axis=1)
        limits[RETIRED, :count], limits[RETIRED, count:] = standing.alarms > 0, 1
        frames, sheet = self.frames[self.frames > standing.step], self.first.model.worksheet(rows)
        alarms, vectors = standing.alarms.copy(), standing.states.copy()
        return Watch(frames, limits, alarms, vectors, np.arange(rows), sheet, np.zeros((1, 2)))

    def _desk(self, batch: int) -> Desk:
        """Of the parts that fit, the size that makes the fewest passes: what is left over goes one by one."""
        model, rows = self.first.model, self.first.rows
        sizes = range(1, min(batch, max(1, SHEET_BYTES // (4 * 8 * RUNS * model.height))) + 1)
        part = min(sizes, key=lambda size: rows // batch * sum(divmod(batch, size)) + sum(divmod(rows % batch, size)))
        several, single = (new_worksheet(model.height, model.outputs, RUNS * count) for count in (part, 1))
        return Desk(several, single, aligned_zeros(2, RUNS * model.size))

    def endings(self, standing: Standing) -> list[Ending | None]:
        """Of a team that is over. None means that a run must be done alone.

        That is a run which overflowed, or diverged between two frames, and so ended before its alarm.
        """
        alarmed = standing.alarms > 0
        steps = np.where(alarmed, standing.alarms, standing.step)
        exact = ~alarmed | (self.frames[np.searchsorted(self.frames, steps) - 1] == steps - 1)
        sound, costs = exact & np.isfinite(standing.states).all(axis=1), self._costs(standing.states)
        endings: list[Ending | None] = [None] * len(steps)
        for learner, runs in self.runs_of.items():
            columns, scale = learner.observe(steps[runs], standing.states[runs]), learner.data.loss_scale
            for run, *row in zip(runs, *(column.tolist() for column in columns.values()), strict=True):
                metrics = dict(zip(columns, row, strict=True)) | {"penalty": float(scale * costs[run])}
                too_high = metrics["train_loss"] + metrics["penalty"] > scale * standing.ceilings[run]
                if sound[run] and too_high == alarmed[run] and all(map(isfinite, metrics.values())):
                    endings[run] = Ending("diverged" if too_high else learner.last_reason, int(steps[run]), metrics)
        return endings


def _columns(by_run: Sequence[Sequence[float]] | Floats) -> Floats:
    """A column for each lane."""
    columns = aligned_zeros(len(by_run[0]), RUNS)
    columns.T[: len(by_run)], columns.T[len(by_run) :] = by_run, by_run[-1]
    return columns
