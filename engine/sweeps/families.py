"""A family is cells that differ only in *light* fields, such as the rate. It is prepared once, as its first cell.

Those fields change no default and no data, and all that the rest of a spec asks of them is whether they are zero.
If the rows follow the seed, each seed has a family. One is checked, and its *twins* only draw their own rows and start.
"""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Integers
from engine.data.table import TRAINING
from engine.experiment import Experiment
from engine.learners.on_network import NetworkDescent
from engine.network.penalties import Penalty
from engine.optimizers.catalog import Tuning
from engine.spec.data import BuiltinData, InlineData, UploadData
from engine.spec.network import NetworkSpec
from engine.spec.run import DescentSpec, RunSpec
from engine.sweeps.abreast.member import Member, team_key
from engine.sweeps.abreast.steps import OWN_TUNING
from engine.sweeps.grid import Grid

RATE, SCALE = "optimizer.learning_rate", "model.init_scale"
SETTINGS = (RATE, *(f"optimizer.{name}" for name in OWN_TUNING), *(f"penalty.{name}" for name in Penalty._fields))
STARTS = ("seed", SCALE)  # These are light only for a network that starts tamely and keeps its data.
LARGEST_DRAW = 20  # times the start scale: no starting weight is larger
TAME = 1e90  # An output below this cannot make a loss overflow.


@dataclass(frozen=True)
class Families:
    light: list[str]
    numbers: Integers  # each cell's family
    heads: Integers  # each family's first cell
    twins: dict[int, int]  # from a twin's first cell to that of the family that was checked

    def head_of(self, cell: int) -> int:
        return int(self.heads[self.numbers[cell]])

    def member(self, head: NetworkDescent, values: dict[str, Any]) -> Member:
        """The cell with these values, from the learner of its family's head."""
        rule, spec = head.phases[0].rule, head.spec
        assert isinstance(spec, NetworkSpec)
        own = {field.rpartition(".")[2]: float(values[field]) for field in self.light}
        rule = rule._replace(
            rate=own.get("learning_rate", rule.rate),
            tuning=Tuning._make(map(own.get, Tuning._fields, rule.tuning, strict=True)),
            penalty=Penalty._make(map(own.get, Penalty._fields, rule.penalty, strict=True)),
            seed=int(own.get("seed", rule.seed)),
        )
        return Member(head, rule, own.get("init_scale", spec.model.init_scale))


def light_fields(base: RunSpec, grid: Grid) -> list[str]:
    """The rate `auto` depends on all the others, so with it none of them is light."""
    if not isinstance(base, DescentSpec):
        return []
    optimizers = grid.axes.get("optimizer", [dict(base.optimizer)])
    rates = [each.get("learning_rate") if isinstance(each, dict) else None for each in optimizers]
    axes = {RATE: rates, **grid.axes}

    def is_numeric(field: str) -> bool:
        return all(type(value) in ((int,) if field == "seed" else (int, float)) for value in axes[field])

    return (
        [field for field in grid.axes if field in SETTINGS + STARTS and is_numeric(field)] if is_numeric(RATE) else []
    )


def relatives(grid: Grid, light: list[str]) -> list[list[int]]:
    """The families that there are if every start is light."""
    marks = grid.places.copy()
    for column, (field, axis) in enumerate(grid.axes.items()):
        if field in light:
            marks[:, column] = np.array([field in SETTINGS and value == 0 for value in axis])[marks[:, column]]
    return _grouped(range(len(marks)), marks)


def by_start(grid: Grid, cells: list[int], tame: bool) -> list[list[int]]:
    """By seed and, unless every start is tame, by start scale."""
    return _grouped(cells, grid.places[cells][:, [field in (["seed"] if tame else STARTS) for field in grid.axes]])


def _grouped(cells: Iterable[int], marks: Integers) -> list[list[int]]:
    groups = defaultdict(list)
    for cell, mark in zip(cells, marks.tolist(), strict=True):
        groups[tuple(mark)].append(cell)
    return list(groups.values())


def starts_tamely(experiment: Experiment, scale: float) -> bool:
    """Whether this is a plain network whose first loss is finite, whatever is drawn at up to this start scale."""
    learner, spec = experiment.learner, experiment.spec
    if not (team_key(learner) and isinstance(learner, NetworkDescent) and isinstance(spec, NetworkSpec)):
        return False
    largest = max(abs(part.inputs).max(initial=1) for part in (learner.data.training, learner.data.validation))
    weight = max(LARGEST_DRAW * max(scale, spec.model.init_scale), abs(experiment.start).max())
    return bool(np.log(largest) + np.log((learner.model.layers.inputs + 1) * weight + 1).sum() < np.log(TAME))


def draws_tamely(spec: RunSpec) -> bool:
    """Whether a tame start stays finite on any seed's rows. Built-in rows are bounded, but high powers may overflow."""
    data = getattr(spec, "data", None)
    return isinstance(data, BuiltinData) and data.terms is None and data.degree == 1


def differ_in_seed_alone(grid: Grid, cell: int, other: int) -> bool:
    return grid.values(cell) | {"seed": 0} == grid.values(other) | {"seed": 0}


def keeps_its_data(spec: RunSpec, experiment: Experiment) -> bool:
    """Whether a network has the same rows and split under any seed."""
    assert isinstance(spec, NetworkSpec)
    unsplit = isinstance(spec.data, InlineData) and bool(np.all(experiment.parts == TRAINING))
    return unsplit or isinstance(spec.data, UploadData) or spec.data.seed is not None
