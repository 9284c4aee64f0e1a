"""A team is up to RUNS runs that are trained side by side. This supplies the kernel, and reads its results."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from threading import Lock
from typing import NamedTuple

import numba
import numpy as np
from cachetools import LRUCache, cached

from engine.arrays import Floats, Integers
from engine.compiled.lanes import aligned_zeros
from engine.learners.learner import Learner
from engine.learners.on_network import NetworkDescent
from engine.network.layout import new_worksheet
from engine.optimizers.catalog import Method
from engine.optimizers.update import Rule
from engine.schedule import plan_schedule
from engine.spec.network import NetworkSpec
from engine.sweeps.abreast.courses import courses_of, stand_ins
from engine.sweeps.abreast.instructions import RUNS
from engine.sweeps.abreast.steps import OWN_TUNING, Desk, Settings, descend
from engine.sweeps.abreast.watch import RETIRED, Watch, limits_of

MOST_WEIGHTS = 1500  # Past this, a team's weights no longer fit the processor's cache.
MOST_BYTES = 2**20  # of one run's data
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


def _frames_key(learner: Learner) -> Hashable:
    efforts = learner.step_effort, learner.observe_effort
    return learner.last_step, *efforts, len(learner.start().vector), *learner.landmarks


@cached(LRUCache(16), _frames_key, Lock())
def frames_of(learner: Learner) -> Integers:
    """The steps at which a run alone is checked for divergence."""
    return plan_schedule(learner).frames


def team_key(learner: Learner) -> Hashable | None:
    """Equal for runs that can be in one team. None for a run that must go alone."""
    if numba.config.DISABLE_JIT or type(learner) is not NetworkDescent or not isinstance(learner.spec, NetworkSpec):
        return None
    spec, rule, network = learner.spec, learner.phases[0].rule, learner.model.network
    stops = {name for name, value in spec.stop if value is not None}
    plain = not (spec.edits or spec.has_remedy or rule.clip) and stops <= {"steps", "epochs"}
    small = learner.size <= MOST_WEIGHTS and learner.nbytes <= MOST_BYTES
    if not (plain and small and rule.method < Method.bold_driver and learner.last_step > 0):
        return None
    shared = rule.method, rule.tuning.beta1, rule.tuning.beta2, rule.timetable, rule.batch, rule.shuffle
    return network.layers.tobytes(), *network[1:], *shared, _frames_key(learner), learner.rows, stand_ins(learner)


def team_step_effort(learner: NetworkDescent) -> float:
    """About how many nanoseconds an update of a whole team takes."""
    model, examples = learner.model, stand_ins(learner) or learner.phases[0].rule.batch
    each = 0.1 * model.size + 0.3 * model.units + 0.2 * model.inputs + 0.3
    return RUNS * (examples * each + 0.15 * learner.core + 2 * len(model.layers))


class Team:
    def __init__(self, learners: Sequence[NetworkDescent], rules: Sequence[Rule]) -> None:
        """Each run follows its rule in place of its learner's, from which it may differ in its rate and OWN_TUNING."""
        self.learners, self.rules, self.first = learners, rules, learners[0]
        self.frames = frames_of(self.first)

    def start(self) -> Standing:
        starts = {learner: learner.start().vector for learner in set(self.learners)}
        states = np.array([starts[learner] for learner in self.learners])
        return Standing(0, states, np.zeros(len(states), dtype=np.int64))

    def is_over(self, standing: Standing) -> bool:
        return standing.step == self.first.last_step or bool(standing.alarms.all())

    def advance(self, standing: Standing, steps: int) -> Standing:
        """Make up to this many updates. Spare lanes repeat the last run, and count as retired."""
        model, count, last = self.first.model, len(self.learners), min(standing.step + steps, self.first.last_step)
        courses = courses_of([*self.learners, *[self.learners[-1]] * (RUNS - count)])
        states, watch = _columns(standing.states), self._watch(standing, courses.orders.shape[1])
        desk = self._desk(min(len(watch.rows), self.rules[0].batch))
        step = descend(model.network, courses, self._settings(), standing.step, last, states, desk, watch)
        return Standing(step, np.where(watch.alarms[:, None], watch.vectors, states.T[:count]), watch.alarms)

    def _settings(self) -> Settings:
        tunings = _columns([[getattr(rule.tuning, name) for name in OWN_TUNING] for rule in self.rules])
        rates, penalties = _columns([[rule.rate] for rule in self.rules]), _columns([r.penalty for r in self.rules])
        return Settings(self.rules[0], rates, tunings, penalties)

    def _watch(self, standing: Standing, rows: int) -> Watch:
        own = {learner: limits_of(learner) for learner in set(self.learners)}
        limits = _columns([[*own[learner], 1, 0] for learner in self.learners])
        limits[RETIRED, : len(self.learners)] = standing.alarms > 0
        frames, sheet = self.frames[self.frames > standing.step], self.first.model.worksheet(rows)
        alarms, vectors = standing.alarms.copy(), standing.states.copy()
        return Watch(frames, limits, alarms, vectors, np.arange(rows), sheet, np.zeros((1, 2)))

    def _desk(self, batch: int) -> Desk:
        """Of the parts that fit, the size that makes the fewest passes: what is left over goes one by one."""
        model, rows = self.first.model, self.first.rows
        height = model.inputs + model.units
        sizes = range(1, min(batch, max(1, SHEET_BYTES // (4 * 8 * RUNS * height))) + 1)
        part = min(sizes, key=lambda size: rows // batch * sum(divmod(batch, size)) + sum(divmod(rows % batch, size)))
        several, single = (new_worksheet(height, model.outputs, RUNS * count) for count in (part, 1))
        return Desk(several, single, aligned_zeros(2, RUNS * model.size))

    def endings(self, standing: Standing) -> list[Ending | None]:
        """Of a team that is over. The learners have the last word, and None means that a run must be done alone.

        That is a run which overflowed, or diverged between two frames, and so ended before its alarm.
        """
        alarmed = standing.alarms > 0
        steps = np.where(alarmed, standing.alarms, standing.step)
        exact = ~alarmed | (self.frames[np.searchsorted(self.frames, steps) - 1] == steps - 1)
        endings: list[Ending | None] = [None] * len(steps)
        for learner in set(self.learners):
            runs = np.array([run for run, its in enumerate(self.learners) if its is learner])
            path = standing.states[runs]
            metrics = learner.observe(steps[runs], path)
            finite = np.isfinite(path).all(axis=1) & np.isfinite(list(metrics.values())).all(axis=0)
            agreed = learner.verdicts(steps[runs], path, metrics)["diverged"] == alarmed[runs]
            rows = zip(*(column.tolist() for column in metrics.values()), strict=True)
            for run, row, sure in zip(runs.tolist(), rows, finite & agreed & exact[runs], strict=True):
                reason = "diverged" if alarmed[run] else learner.last_reason
                endings[run] = Ending(reason, int(steps[run]), dict(zip(metrics, row, strict=True))) if sure else None
        return endings


def _columns(by_run: Sequence[Sequence[float]] | Floats) -> Floats:
    """A column for each lane."""
    columns = aligned_zeros(len(by_run[0]), RUNS)
    columns.T[: len(by_run)], columns.T[len(by_run) :] = by_run, by_run[-1]
    return columns
