"""Turning an upload's columns into numbers: text becomes one-hot inputs, and a gap is filled with the mean."""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.table import Table
from engine.errors import at_most, require
from engine.limits import MAX_CELLS, MAX_INPUTS


@dataclass(frozen=True)
class ColumnCode:
    """Fitted on the training rows. A category that is not among them counts as a gap."""

    names: list[str]  # of the inputs that the column becomes
    fill: Floats  # for each of those: its mean, which for a category is its share
    known: Floats | None = None  # the categories' indexes; of two, the first needs no input of its own

    def gaps(self, values: Floats) -> np.ndarray:
        return np.isnan(values) if self.known is None else ~np.isin(values, self.known)

    def apply(self, values: Floats) -> Floats:
        inputs = values[:, None] if self.known is None else values[:, None] == self.known[-len(self.names) :]
        return np.where(self.gaps(values)[:, None], self.fill, inputs)


def _fit(name: str, values: Floats, labels: list[str] | None) -> ColumnCode:
    present = values[~np.isnan(values)]
    require(len(present), "data.features", f"the column {name!r} has no value in any training row")
    if labels is None:
        return ColumnCode([name], np.array([present.mean() if np.ptp(present) else present[0]]))
    known, counts = np.unique(present, return_counts=True)
    at_most(len(known), MAX_INPUTS, "data.features", f"the number of categories in {name!r}")
    own = slice(len(known) == 2, None)
    return ColumnCode([f"{name} = {labels[int(index)]}" for index in known[own]], counts[own] / len(present), known)


class Coding:
    def __init__(self, table: Table, training_rows: Integers) -> None:
        columns = zip(table.names, table.x[training_rows].T, table.categories or (), strict=False)
        self.codes = [_fit(name, values, labels) for name, values, labels in columns]
        self.names = [name for code in self.codes for name in code.names]
        at_most(len(self.names), MAX_INPUTS, "data.features", "the number of inputs, with one for each category,")
        at_most(
            len(self.names) * len(table.x), MAX_CELLS, "data.features", "rows × inputs, with one for each category,"
        )

    def apply(self, x: Floats) -> Floats:
        return np.hstack(
            [code.apply(values) for code, values in zip(self.codes, np.ascontiguousarray(x.T), strict=True)]
        )


def coded(table: Table, training_rows: Integers) -> tuple[Coding | None, Table]:
    """A table of plain numbers. One that is not from an upload is that already."""
    if table.categories is None:
        return None, table
    coding = Coding(table, training_rows)
    return coding, Table(coding.apply(table.x), table.y, [*coding.names, table.names[-1]], table.classes)
