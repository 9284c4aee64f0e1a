"""Examples in their own units, as they were measured or generated."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from engine.arrays import Floats, Integers
from engine.errors import at_most, require
from engine.limits import MAX_INPUTS, MAX_OUTPUTS
from engine.spec.data import InlineData

TRAINING, VALIDATION, TEST = range(3)  # the parts of a split
NUMERAL = re.compile(r"\s*[-+−]?[.,]?[0-9][0-9.,]*([eE][-+]?[0-9]+)?\s*")
SUBSCRIPTS = str.maketrans("0123456789", "₀₁₂₃₄₅₆₇₈₉")


@dataclass(frozen=True)
class Table:
    x: Floats  # a row per example
    y: Floats  # a row of targets per example; for classes, one column with the class's index
    names: list[str]  # of the inputs, then of the target
    classes: list[Any] | None = None
    # In a table from an upload, x is NaN where a value is missing, and holds a text column's values as indexes:
    categories: list[list[str] | None] | None = None  # for each input; None for one of numbers
    lines: Integers | None = None  # each row's place in the upload, from 1
    notes: dict[str, Any] = field(default_factory=dict)  # anything else that a kind keeps with its data, as JSON

    @property
    def nbytes(self) -> int:
        return self.x.nbytes + self.y.nbytes

    def take(self, rows: Integers) -> Table:
        return replace(self, x=self.x[rows], y=self.y[rows], lines=None if self.lines is None else self.lines[rows])


def _names(count: int, target: str) -> list[str]:
    return [f"x{i + 1}".translate(SUBSCRIPTS) for i in range(count)] + [target]


def numbers(x: Floats, y: Any, names: list[str] | None = None) -> Table:
    targets = np.array(y, dtype=np.float64).reshape(len(x), -1)
    return Table(np.ascontiguousarray(x, dtype=np.float64), targets, names or _names(x.shape[1], "t"))


def labelled(x: Floats, labels: Sequence[Any], names: list[str] | None = None, classes: Sequence[Any] = ()) -> Table:
    classes = sorted({*labels, *classes})
    index = {label: position for position, label in enumerate(classes)}
    table = numbers(x, [index[label] for label in labels])
    return Table(table.x, table.y, names or _names(x.shape[1], "class"), classes)


def inline_table(data: InlineData) -> Table:
    require(len(data.y) == len(data.x), "data.y", f"expected {len(data.x)} targets, one per row, not {len(data.y)}")
    _require_alike([f"{len(row)} inputs" for row in data.x], "data.x")
    x = np.array(data.x)
    at_most(x.shape[1], MAX_INPUTS, "data.x", "the number of inputs")
    count = x.shape[1] + 1
    require(data.names is None or len(data.names) == count, "data.names", f"expected {count}: the inputs, then y")
    _require_alike([_describe(target) for target in data.y], "data.y")
    first = data.y[0]
    ambiguous = data.task is None and all(isinstance(target, str) and NUMERAL.fullmatch(target) for target in data.y)
    require(not ambiguous, "data.y", "these numbers are in quotes: remove those, or set data.task to 'classification'")
    if data.task == "classification" or (data.task is None and isinstance(first, str)):
        require(not isinstance(first, list), "data.y", "classification takes one label per row, not a list")
        table = labelled(x, data.y, data.names)
        at_most(len(table.classes or ()), MAX_OUTPUTS, "data.y", "the number of classes")
        return table
    require(not isinstance(first, str), "data.y", "regression takes numbers; for labels use the task 'classification'")
    table = numbers(x, data.y, data.names)
    at_most(table.y.shape[1], MAX_OUTPUTS, "data.y", "the number of outputs")
    return table


def _describe(target: Any) -> str:
    if isinstance(target, list):
        return f"{len(target)} numbers"
    return "text" if isinstance(target, str) else "a number"


def _require_alike(descriptions: list[str], field: str) -> None:
    odd = next((row for row, text in enumerate(descriptions) if text != descriptions[0]), 0)
    require(odd == 0, f"{field}.{odd}", f"expected {descriptions[0]}, as in the first row, not {descriptions[odd]}")
