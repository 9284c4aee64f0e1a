"""From a spec to a run that is ready to train."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.catalog import builtin_table
from engine.data.prepared import PreparedData, split_rows
from engine.data.table import Table, inline_table
from engine.defaults import with_data_defaults, with_model_defaults
from engine.errors import at_most, require
from engine.learners.auto_rate import choose_rate, steps_to_arrive
from engine.learners.descent import Descent
from engine.limits import MAX_PASS, MAX_STEPS, MAX_WORK
from engine.network.dense import Dense
from engine.network.starts import draw_weights
from engine.schedule import Schedule, plan_schedule
from engine.spec.data import InlineData
from engine.spec.run import RunSpec
from engine.spec.training import Optimizer


@dataclass(frozen=True)
class Experiment:
    """A spec with its defaults resolved, and all that was drawn at random for it. A saved run keeps exactly this."""

    spec: RunSpec
    table: Table
    parts: Integers  # of the split, for each row
    start: Floats

    @cached_property
    def learner(self) -> Descent:
        data = PreparedData(self.spec, self.table, self.parts)
        return Descent(self.spec, data, _model(self.spec, data), self.start)

    @cached_property
    def schedule(self) -> Schedule:
        return plan_schedule(self.learner)

    @property
    def nbytes(self) -> int:
        """About the memory that it takes once its data is prepared."""
        prepared = len(self.parts) * (self.learner.model.inputs + self.learner.model.outputs) * 8
        return 2**16 + self.table.x.nbytes + self.table.y.nbytes + prepared + 3 * self.start.nbytes

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Travel to a worker without what it can derive, and without the spec's own copy of the rows and weights."""
        spec = self.spec.model_copy(
            update={
                "data": self.spec.data.model_copy(update={"x": [], "y": []}),
                "model": self.spec.model.model_copy(update={"weights": None}),
            }
        )
        return Experiment, (spec, self.table, self.parts, self.start)


def _model(spec: RunSpec, data: PreparedData) -> Dense:
    return Dense.from_spec(spec, data.training.inputs.shape[1], data.training.targets.shape[1])


@np.errstate(all="ignore")
def prepare(spec: RunSpec) -> Experiment:
    """Raises InputError if the spec cannot be run."""
    automatic, open_ended = spec.optimizer.learning_rate == "auto", spec.stop.steps is spec.stop.epochs is None
    spec = with_data_defaults(spec)
    table = inline_table(spec.data) if isinstance(spec.data, InlineData) else builtin_table(spec.data)
    spec = with_model_defaults(spec, table)
    parts = split_rows(table, spec.data.split or [], spec.data.seed or 0)
    data = PreparedData(spec, table, parts)
    model = _model(spec, data)
    at_most(model.size * len(parts), MAX_PASS, "model.hidden", "weights × rows")
    start = _starting_weights(spec, model)

    spec = _at_rate(spec, 0) if automatic else spec
    learner = Descent(spec, data, model, start)
    if automatic and open_ended and (steps := steps_to_arrive(learner)) > learner.last_step:
        spec = spec.model_copy(update={"stop": spec.stop.model_copy(update={"steps": steps})})
        learner = Descent(spec, data, model, start)
    at_most(learner.last_step, MAX_STEPS, "stop.epochs", "the number of updates")
    seen = int(learner.phase_at(learner.last_step).seen_after(learner.last_step))
    at_most(model.size * seen, MAX_WORK, f"stop.{learner.last_reason}", "weights × examples seen")
    if automatic:
        learner = Descent(_at_rate(spec, choose_rate(learner)), data, model, start)

    experiment = Experiment(learner.spec, table, parts, start)
    vars(experiment)["learner"] = learner  # spares preparing the data a second time
    return experiment


def _at_rate(spec: RunSpec, rate: float) -> RunSpec:
    return spec.model_copy(update={"optimizer": Optimizer(name=spec.optimizer.name, learning_rate=rate)})


def _starting_weights(spec: RunSpec, model: Dense) -> Floats:
    if spec.model.weights is None:
        return draw_weights(model.layers, spec.model.init, spec.model.init_scale, spec.seed)
    given = len(spec.model.weights)
    require(given == model.size, "model.weights", f"expected {model.size} numbers, biases included, not {given}")
    return np.array(spec.model.weights, dtype=np.float64)
