"""New rows, brought into the form of a run's own table."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.arrays import Flags, Floats
from engine.data.prepared import PreparedData
from engine.data.table import Table
from engine.errors import InputError, at_most, require
from engine.limits import MAX_CELLS, MAX_MAGNITUDE
from engine.tables.sheet import Column, Sheet, label_key

PLAIN_NUMBER = re.compile(r"[-+]?[0-9]+(\.[0-9]*)?")
Cell = float | str | None


@dataclass(frozen=True)
class NewRows:
    x: Floats  # as `PreparedData.table` has them
    gaps: Flags  # for each row and feature: whether it was missing or unknown, and so was filled in


def _name_key(name: str) -> str:
    """x1 is as good as x₁."""
    return label_key(unicodedata.normalize("NFKC", name))


def _listed(names: Sequence[str]) -> str:
    return ", ".join(map(repr, names[:30])) + (", …" if len(names) > 30 else "")


def _places(table: Table, names: Sequence[str], field: str) -> list[int]:
    """Where each of the run's features is among these names. An exact match goes first."""
    loose, exact = {_name_key(name): k for k, name in enumerate(names)}, {name: k for k, name in enumerate(names)}
    places = [exact.get(name, loose.get(_name_key(name), -1)) for name in table.names[:-1]]
    lacking = [name for name, place in zip(table.names, places, strict=False) if place < 0]
    require(not lacking, field, f"expected the column{'s' * (len(lacking) > 1)} {_listed(lacking)}")
    return places


def feature_columns(table: Table, sheet: Sheet, has_header: bool) -> list[Column]:
    """By name. A file without a header may also hold just the features, in their order."""
    names, features = [column.name for column in sheet.columns], table.names[:-1]
    if not has_header and not set(features) <= set(names):
        expected = f"expected a header, or {len(features)} columns: {_listed(features)}"
        require(len(names) == len(features), "file", f"{expected}. It has {len(names)}")
        return sheet.columns
    return [sheet.columns[place] for place in _places(table, names, "file")]


def columns_of_rows(table: Table, rows: Sequence[Sequence[Cell] | Mapping[str, Cell]]) -> list[Column]:
    """From lists in the order of the features, or from objects by their names."""
    features, cells, places = table.names[:-1], [], {}
    for index, row in enumerate(rows):
        if isinstance(row, Mapping):
            if (names := tuple(row)) not in places:
                places[names] = _places(table, names, f"rows.{index}")
            row = [row[names[place]] for place in places[names]]
        if len(row) != len(features):
            raise InputError(f"rows.{index}", f"expected {len(features)} values, for {_listed(features)}")
        cells.append(row)
    categories = table.categories or [None] * len(features)
    return [_column(*each) for each in zip(features, zip(*cells, strict=True), categories, strict=True)]


def _column(name: str, cells: Sequence[Cell], categories: list[str] | None) -> Column:
    if categories is None and not any(isinstance(cell, str) for cell in cells):
        return Column(name, np.array(cells, dtype=np.float64))
    if categories is None:
        row = next(index for index, cell in enumerate(cells) if isinstance(cell, str))
        raise InputError(f"rows.{row}", f"expected a number or null for {name!r}, not text")
    texts = [cell if cell is None or isinstance(cell, str) else f"{cell:.15g}" for cell in cells]
    index = {label: k for k, label in enumerate(sorted({text for text in texts if text is not None}))}
    return Column(name, np.array([np.nan if text is None else index[text] for text in texts]), list(index))


def _values(column: Column, categories: list[str] | None, stand_ins: Sequence[float], field: str) -> Floats:
    if categories is None:
        require(column.labels is None, field, f"the column {column.name!r} must hold numbers, but has text")
        require(not np.any(abs(column.values) > MAX_MAGNITUDE), field, f"{column.name!r} has a number beyond 1e50")
        return np.where(np.isin(column.values, stand_ins), np.nan, column.values)
    index = {label_key(label): k for k, label in enumerate(categories)}
    recoded = np.array([*(index.get(label_key(label), np.nan) for label in column.labels or ()), np.nan])
    return recoded[
        np.nan_to_num(column.values, nan=-1).astype(int) if column.labels else np.full(len(column.values), -1)
    ]


def _stand_ins(table: Table) -> list[float]:
    """The numbers that meant "missing" in the run's upload."""
    return [float(text) for text in table.notes.get("missing_values", ()) if PLAIN_NUMBER.fullmatch(text)]


def new_rows(data: PreparedData, columns: Sequence[Column], field: str) -> NewRows:
    """Coded and filled in exactly as the training rows were."""
    table = data.source
    at_most(len(columns[0].values) * max(len(data.names), data.table.x.shape[1]), MAX_CELLS, field, "rows × inputs")
    categories, stand_ins = table.categories or [None] * len(columns), _stand_ins(table)
    x = np.column_stack([_values(*each, stand_ins, field) for each in zip(columns, categories, strict=True)])
    if data.coding:
        gaps = np.column_stack([code.gaps(values) for code, values in zip(data.coding.codes, x.T, strict=True)])
        return NewRows(data.coding.apply(x), gaps)
    if len(gaps := np.argwhere(np.isnan(x))):
        raise InputError(field, f"row {gaps[0][0] + 1} has no value for {table.names[gaps[0][1]]!r}")
    return NewRows(x, np.isnan(x))


def readable(values: Floats, labels: Sequence[Any] | None) -> list[Any]:
    """A column's cells as people read them: None for a gap, a label for its index, and 3 for 3.0."""
    if labels is not None:
        return [None if value != value else labels[int(value)] for value in values.tolist()]
    return [None if n != n else int(n) if n % 1 == 0 and abs(n) < 2**53 else n for n in values.tolist()]
