"""Which runs can be in one team, and what a team needs to know of each."""

from collections.abc import Hashable
from threading import Lock
from typing import NamedTuple

import numba
from cachetools import LRUCache, cached

from engine.arrays import Floats, Integers
from engine.learners.learner import Learner
from engine.learners.on_network import NetworkDescent
from engine.network.starts import draw_weights
from engine.optimizers.catalog import Method
from engine.optimizers.update import Rule
from engine.schedule import plan_schedule
from engine.spec.network import NetworkSpec

MOST_WEIGHTS = 1500  # Past this, a team's weights no longer fit the processor's cache.
MOST_BYTES = 2**22  # of one run's data
MOST_EFFORT = 400e3  # nanoseconds of one look at it, so that a whole team's look fits into a piece


class Member(NamedTuple):
    """Members can share a learner. Each follows its own rule, from its own start."""

    learner: NetworkDescent
    rule: Rule
    init_scale: float

    def first_weights(self) -> Floats:
        spec = self.learner.spec
        assert isinstance(spec, NetworkSpec)
        if spec.model.weights is not None or (self.rule.seed, self.init_scale) == (spec.seed, spec.model.init_scale):
            return self.learner.first_weights
        return draw_weights(self.learner.model.layers, spec.model.init, self.init_scale, self.rule.seed)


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
    small = learner.size <= MOST_WEIGHTS and learner.nbytes <= MOST_BYTES and learner.observe_effort <= MOST_EFFORT
    if not (plain and small and rule.method < Method.bold_driver and learner.last_step > 0):
        return None
    shared = rule.method, rule.tuning.beta1, rule.tuning.beta2, rule.timetable, rule.batch, rule.shuffle
    return network.layers.tobytes(), *network[1:], *shared, _frames_key(learner), learner.rows, stand_ins(learner)


def stand_ins(learner: NetworkDescent) -> int:
    """How many made-up examples can replace the run's own, or 0."""
    count = learner.model.inputs + learner.model.outputs + 1
    fits = count < learner.rows == learner.phases[0].rule.batch and learner.objective_at(0).quadratic
    return count if fits else 0
