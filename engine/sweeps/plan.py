"""A sweep whose every cell has been checked."""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from pydantic import ValidationError

from engine.arrays import Floats
from engine.errors import InputError, at_most
from engine.experiment import Experiment, prepare
from engine.spec.run import RunSpec, complaint, field_name, with_changes
from engine.supplies import NO_SUPPLIES, Supplies
from engine.sweeps.grid import Grid, lay_out
from engine.sweeps.limits import MAX_SWEEP_EFFORT
from engine.sweeps.spec import SweepSpec
from engine.training import begin


@dataclass(frozen=True)
class Plan:
    sweep: SweepSpec
    grid: Grid
    supplies: Supplies
    efforts: Floats  # about how many nanoseconds each cell takes, if it runs to its end

    @property
    def count(self) -> int:
        return len(self.grid.places)

    @property
    def axes(self) -> dict[str, list[Any]]:
        return self.grid.axes

    def values(self, cell: int) -> dict[str, Any]:
        return self.grid.values(cell)

    def spec(self, cell: int) -> RunSpec:
        """Run alone, it gives what the cell gave."""
        return with_changes(self.sweep.base, self.values(cell))

    def experiment(self, cell: int) -> Experiment:
        return prepare(self.spec(cell), self.supplies)


def plan_sweep(spec: SweepSpec, supplies: Supplies = NO_SUPPLIES) -> Plan:
    """Raises InputError for the first cell that cannot be run."""
    grid = lay_out(spec)
    plan = Plan(spec, grid, supplies, np.zeros(len(grid.places)))
    for cell in range(plan.count):
        values = json.dumps(plan.values(cell), ensure_ascii=False)
        try:
            experiment = plan.experiment(cell)
            begin(experiment)
        except ValidationError as error:
            first = error.errors()[0]
            raise InputError("vary", f"in the cell {values}, {field_name(first)}: {complaint(first)}") from None
        except InputError as error:
            raise InputError("vary", f"in the cell {values}, {error}") from None
        learner = experiment.learner
        frames = len(experiment.schedule.frames)
        plan.efforts[cell] = 1e6 + learner.last_step * learner.step_effort + frames * learner.observe_effort
    at_most(plan.efforts.sum() / 3600e9, MAX_SWEEP_EFFORT / 3600e9, "vary", "the hours of work for one core")
    return plan
