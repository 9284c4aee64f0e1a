"""From a spec to a run that is ready to train."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.table import Table
from engine.kinds import Kind, kind_named
from engine.learners.learner import Learner
from engine.schedule import Schedule, plan_schedule
from engine.spec.network import NetworkSpec
from engine.spec.run import RunSpec
from engine.supplies import NO_SUPPLIES, Loan, Supplies, uploads_in

NO_PARTS = np.zeros(0, dtype=np.int64)


@dataclass(frozen=True)
class Experiment:
    """A spec with its defaults resolved, and all that was drawn at random for it. A saved run keeps exactly this."""

    spec: RunSpec
    table: Table | None  # A typed surface has none.
    parts: Integers  # of the split, for each row
    start: Floats

    @property
    def kind(self) -> Kind:
        return kind_named(self.spec.kind)

    @cached_property
    def learner(self) -> Learner:
        return self.kind.learner(self)

    def with_learner(self, learner: Learner) -> Self:
        """For a kind that has built its learner already. It spares preparing the data a second time."""
        vars(self)["learner"] = learner
        return self

    @cached_property
    def schedule(self) -> Schedule:
        return plan_schedule(self.learner)

    @property
    def supplies(self) -> Supplies:
        """Its own data but the test rows, for preparing a changed spec."""
        if not self.table or not (uploads := uploads_in(self.spec).values()):
            return NO_SUPPLIES
        return dict.fromkeys(uploads, Loan(self.spec, self.table, self.parts).without_test_rows())

    @property
    def nbytes(self) -> int:
        """About the memory that it takes once its data is prepared."""
        return 2**16 + 3 * self.start.nbytes + (self.table.nbytes if self.table else 0) + self.learner.nbytes

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Travel to a worker without what it can derive, and without the spec's own copy of the rows and weights."""
        lighter: dict[str, Any] = {}
        if (data := getattr(self.spec, "data", None)) and getattr(data, "x", None):
            lighter["data"] = data.model_copy(update={"x": [], "y": []})
        if isinstance(self.spec, NetworkSpec):
            lighter["model"] = self.spec.model.model_copy(update={"weights": None})
        return Experiment, (self.spec.model_copy(update=lighter), self.table, self.parts, self.start)


@np.errstate(all="ignore")
def prepare(spec: RunSpec, supplies: Supplies = NO_SUPPLIES) -> Experiment:
    """Raises InputError if the spec cannot be run."""
    return kind_named(spec.kind).prepare(spec, supplies)
