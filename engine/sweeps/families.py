"""A family is the cells that differ only in the numbers that their optimizer is set to.

Those numbers change no default, no data and no start, so a family is prepared once, as its first cell, its head.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Integers
from engine.optimizers.update import Rule
from engine.spec.run import DescentSpec, RunSpec
from engine.sweeps.abreast.steps import OWN_TUNING
from engine.sweeps.grid import Grid

RATE = "optimizer.learning_rate"
LIGHT = (RATE, *(f"optimizer.{name}" for name in OWN_TUNING))


@dataclass(frozen=True)
class Families:
    light: list[str]  # the varied fields in which a family's cells differ
    numbers: Integers  # each cell's family
    heads: Integers  # each family's first cell

    def head_of(self, cell: int) -> int:
        return int(self.heads[self.numbers[cell]])

    def rule_of(self, values: dict[str, Any], heads_rule: Rule) -> Rule:
        tuning = {field.removeprefix("optimizer."): float(values[field]) for field in self.light}
        rate = tuning.pop("learning_rate", heads_rule.rate)
        return heads_rule._replace(rate=rate, tuning=heads_rule.tuning._replace(**tuning))


def find_families(base: RunSpec, grid: Grid) -> Families:
    light = _light_fields(base, grid)
    heavy = [column for column, field in enumerate(grid.axes) if field not in light]
    _, heads, numbers = np.unique(grid.places[:, heavy], axis=0, return_index=True, return_inverse=True)
    return Families(light, numbers.ravel(), heads)


def _light_fields(base: RunSpec, grid: Grid) -> list[str]:
    """The rate `auto` depends on the other settings, so with it none of them is light."""
    if not isinstance(base, DescentSpec):
        return []
    axes = {RATE: [base.optimizer.learning_rate], **grid.axes}
    numeric = [field for field in LIGHT if all(type(value) in (int, float) for value in axes.get(field, [None]))]
    return [field for field in numeric if field in grid.axes] if RATE in numeric else []
