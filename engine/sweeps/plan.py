"""A sweep whose every cell has been checked."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from threading import Lock
from typing import Any

import numpy as np
from cachetools import LRUCache

from engine.arrays import Floats, Integers
from engine.errors import at_most
from engine.experiment import Experiment
from engine.kinds.network import with_seed
from engine.spec.run import RunSpec, with_changes
from engine.supplies import NO_SUPPLIES, Supplies
from engine.sweeps.checking import Checker
from engine.sweeps.efforts import KEPT_BYTES, form_teams
from engine.sweeps.families import Families
from engine.sweeps.grid import Grid, lay_out
from engine.sweeps.limits import MAX_SWEEP_HOURS
from engine.sweeps.provisions import Provisions
from engine.sweeps.spec import SweepSpec

_keeping = Lock()


@dataclass(frozen=True)
class Plan:
    sweep: SweepSpec
    grid: Grid
    provisions: Provisions
    families: Families
    teams: Integers  # Cells with the same number can be trained side by side. Those with −1 go alone.
    efforts: Floats  # about how many nanoseconds each cell takes, if it runs to its end

    @property
    def count(self) -> int:
        return len(self.grid.places)

    @property
    def axes(self) -> dict[str, list[Any]]:
        return self.grid.axes

    @property
    def nbytes(self) -> int:
        """About the most memory that it takes in a worker."""
        rows = getattr(getattr(self.sweep.base, "data", None), "x", None) or [[]]
        inline = len(rows) * (32 * len(rows[0]) + 100)
        return KEPT_BYTES + inline + self.provisions.nbytes + 64 * self.grid.places.size

    def values(self, cell: int) -> dict[str, Any]:
        return self.grid.values(cell)

    def spec(self, cell: int) -> RunSpec:
        """Run alone, it gives what the cell gave."""
        return with_changes(self.sweep.base, self.values(cell))

    def experiment(self, cell: int, settled: Mapping[str, Any] | None = None) -> Experiment:
        """`settled` is what the rate `auto` came to, if that is known."""
        with _keeping:
            experiment = self._kept.get(cell)
        if experiment is None:
            experiment = self._prepare(cell, settled)
            with _keeping:
                self._kept[cell] = experiment
        return experiment

    def _prepare(self, cell: int, settled: Mapping[str, Any] | None) -> Experiment:
        if cell in self.families.twins:
            return with_seed(self.experiment(self.families.twins[cell]), self.values(cell)["seed"])
        return self.provisions.prepare(with_changes(self.spec(cell), settled) if settled else self.spec(cell))

    @cached_property
    def _kept(self) -> LRUCache[int, Experiment]:
        return LRUCache(KEPT_BYTES, lambda experiment: min(experiment.nbytes, KEPT_BYTES))

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        """Travel to a worker without the prepared runs."""
        return Plan, tuple(getattr(self, field.name) for field in fields(self))


def plan_sweep(spec: SweepSpec, supplies: Supplies = NO_SUPPLIES, pause: Callable[[], object] = int) -> Plan:
    """Raises InputError for a cell that cannot be run. `pause` is called often, to let other threads go first."""
    grid = lay_out(spec)
    checker = Checker(spec.base, grid, Provisions(supplies), pause)
    families, costs = checker.check()
    teams, efforts = form_teams(families.numbers, costs)
    at_most(np.ceil(efforts.sum() / 3600e9), MAX_SWEEP_HOURS, "vary", "the hours of work for one core")
    return Plan(spec, grid, checker.provisions.narrowed(), families, teams, efforts)
