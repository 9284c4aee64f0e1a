"""From a spec to a run that is ready to train."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.catalog import builtin_table
from engine.data.prepared import PreparedData, split_rows
from engine.data.table import Table, inline_table
from engine.defaults import (
    with_data_defaults,
    with_function_defaults,
    with_model_defaults,
    with_optimizer_defaults,
    with_period,
)
from engine.errors import at_most, require
from engine.function.parser import parse
from engine.learners.auto_rate import choose_rate, steps_to_arrive
from engine.learners.descent import Descent
from engine.learners.on_function import FunctionDescent
from engine.learners.on_network import NetworkDescent
from engine.limits import MAX_PASS, MAX_STEPS, MAX_WORK
from engine.network.dense import Dense
from engine.network.starts import draw_weights
from engine.schedule import Schedule, plan_schedule
from engine.spec.data import InlineData
from engine.spec.run import FunctionSpec, NetworkSpec, RunSpec, at_rate


@dataclass(frozen=True)
class Experiment:
    """A spec with its defaults resolved, and all that was drawn at random for it. A saved run keeps exactly this."""

    spec: RunSpec
    table: Table | None  # A typed surface has none.
    parts: Integers  # of the split, for each row
    start: Floats

    @cached_property
    def learner(self) -> Descent:
        if isinstance(self.spec, FunctionSpec):
            return FunctionDescent(self.spec, parse(str(self.spec.expression)), self.start)
        assert self.table
        data = PreparedData(self.spec, self.table, self.parts)
        return NetworkDescent(self.spec, data, _model(self.spec, data), self.start)

    @cached_property
    def schedule(self) -> Schedule:
        return plan_schedule(self.learner)

    @property
    def nbytes(self) -> int:
        """About the memory that it takes once its data is prepared."""
        size = 2**16 + 3 * self.start.nbytes
        if isinstance(learner := self.learner, NetworkDescent):
            prepared = len(self.parts) * (learner.model.inputs + learner.model.outputs) * 8
            size += learner.data.table.x.nbytes + learner.data.table.y.nbytes + prepared
        return size

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Travel to a worker without what it can derive, and without the spec's own copy of the rows and weights."""
        spec = self.spec
        if isinstance(spec, NetworkSpec):
            data, model = (
                spec.data.model_copy(update={"x": [], "y": []}),
                spec.model.model_copy(update={"weights": None}),
            )
            spec = spec.model_copy(update={"data": data, "model": model})
        return Experiment, (spec, self.table, self.parts, self.start)


@np.errstate(all="ignore")
def prepare(spec: RunSpec) -> Experiment:
    """Raises InputError if the spec cannot be run."""
    automatic, open_ended = spec.optimizer.learning_rate == "auto", spec.stop.steps is spec.stop.epochs is None
    spec = with_optimizer_defaults(at_rate(spec, 0) if automatic else spec)
    drawn, learner = _on_function(spec) if isinstance(spec, FunctionSpec) else _on_network(spec)
    spec = drawn.spec
    if automatic and open_ended and (steps := steps_to_arrive(learner)) > learner.last_step:
        spec = spec.model_copy(update={"stop": spec.stop.model_copy(update={"steps": steps})})
        learner = learner.with_spec(spec)
    _check_work(learner)
    if spec.optimizer.schedule.name != "constant":
        learner = learner.with_spec(spec := with_period(spec, learner.last_step))
    if automatic:
        learner = learner.with_spec(at_rate(spec, choose_rate(learner)))

    experiment = Experiment(learner.spec, drawn.table, drawn.parts, drawn.start)
    vars(experiment)["learner"] = learner  # spares preparing the data a second time
    return experiment


def _check_work(learner: Descent) -> None:
    at_most(learner.last_step, MAX_STEPS, "stop.epochs", "the number of updates")
    seen = int(learner.phase_at(learner.last_step).seen_after(learner.last_step))
    size = learner.objective.effort if isinstance(learner, FunctionDescent) else learner.size
    # An optimizer's own trials are work too.
    passes = learner.passes_per_update
    work = size * seen * passes + learner.last_step * learner.solving_effort
    at_most(work, MAX_WORK, f"stop.{learner.last_reason}", "weights × examples seen")
    at_most(
        size * max(phase.rule.batch for phase in learner.phases) * passes, MAX_PASS, "batch_size", "one update's work"
    )


def _on_function(spec: FunctionSpec) -> tuple[Experiment, Descent]:
    spec, expression = with_function_defaults(spec)
    learner = FunctionDescent(spec, expression, start := np.array(spec.start, dtype=np.float64))
    finite = np.isfinite(learner.objective.values(learner.first_weights[None])[0])
    require(finite, "start", f"the expression is undefined or too large at {learner.first_weights.tolist()}")
    return Experiment(spec, None, np.zeros(0, dtype=np.int64), start), learner


def _on_network(spec: NetworkSpec) -> tuple[Experiment, Descent]:
    spec = with_data_defaults(spec)
    table = inline_table(spec.data) if isinstance(spec.data, InlineData) else builtin_table(spec.data)
    spec = with_model_defaults(spec, table)
    parts = split_rows(table, spec.data.split or [], spec.data.seed or 0)
    data = PreparedData(spec, table, parts)
    model = _model(spec, data)
    at_most(model.size * len(parts), MAX_PASS, "model.hidden", "weights × rows")
    start = _starting_weights(spec, model)
    return Experiment(spec, table, parts, start), NetworkDescent(spec, data, model, start)


def _model(spec: NetworkSpec, data: PreparedData) -> Dense:
    return Dense.from_spec(spec, data.training.inputs.shape[1], data.training.targets.shape[1])


def _starting_weights(spec: NetworkSpec, model: Dense) -> Floats:
    if spec.model.weights is None:
        return draw_weights(model.layers, spec.model.init, spec.model.init_scale, spec.seed)
    given = len(spec.model.weights)
    require(given == model.size, "model.weights", f"expected {model.size} numbers, biases included, not {given}")
    return np.array(spec.model.weights, dtype=np.float64)
