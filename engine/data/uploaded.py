"""From an upload's sheet to a table of the chosen columns. A run keeps nothing else of the file."""

from dataclasses import replace
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.roles import likely_target, likely_task, reason_to_leave_out
from engine.data.table import Table
from engine.errors import InputError, at_most, require
from engine.limits import MAX_CELLS, MAX_OUTPUTS
from engine.spec.data import UploadData
from engine.tables.sheet import Column, Sheet

MOST_NAMED = 30


def _column(sheet: Sheet, wanted: int | str, field: str) -> Column:
    for index, column in enumerate(sheet.columns):
        if wanted in (index, column.name):
            return column
    names = ", ".join(repr(column.name) for column in sheet.columns[:MOST_NAMED])
    more = ", …" if len(sheet.columns) > MOST_NAMED else ""
    raise InputError(field, f"there is no column {wanted!r}: expected {names}{more}, or an index from 0")


def choose_columns(data: UploadData, sheet: Sheet) -> tuple[UploadData, Table]:
    """Returns the spec with its target, features and task resolved, and the rows that can be used."""
    target = likely_target(sheet) if data.target is None else _column(sheet, data.target, "data.target")
    if data.features is None:
        features = [each for each in sheet.columns if each is not target and not reason_to_leave_out(each, sheet)]
        require(features, "data.features", "the other columns are ids, free text or constant: name those to use")
    else:
        features = [_column(sheet, each, f"data.features.{k}") for k, each in enumerate(data.features)]
    names = [column.name for column in features]
    require(target.name not in names, "data.features", f"{target.name!r} is the target, so it cannot be a feature too")
    require(len(set(names)) == len(names), "data.features", "a column is named twice")
    at_most(sheet.rows * len(names), MAX_CELLS, "data.features", "rows × features")

    data = data.model_copy(update={"target": target.name, "features": names, "task": data.task or likely_task(target)})
    x, categories = np.column_stack([column.values for column in features]), [column.labels for column in features]
    table = Table(x, target.values[:, None], [*names, target.name], None, categories, np.arange(1, sheet.rows + 1))
    notes = {
        "left_out": {"without_target": 0, "without_feature": 0},
        "missing_values": list(sheet.missing_values),
    }
    table = usable_rows(replace(table, notes=notes), data)
    y, classes = _targets(table.y[:, 0], target, data)
    return data, replace(table, y=y[:, None], classes=classes)


def usable_rows(table: Table, data: UploadData) -> Table:
    """Rows are left out for two reasons only, and are counted."""
    no_target = np.isnan(table.y[:, 0])
    no_feature = np.isnan(table.x).any(axis=1) & ~no_target & (data.missing == "drop")
    require(not no_target.all(), "data.target", f"the column {data.target!r} is empty")
    kept = np.flatnonzero(~no_target & ~no_feature)
    require(len(kept), "data.missing", "every row lacks some feature: use 'mean', or choose other features")
    counts = {"without_target": int(no_target.sum()), "without_feature": int(no_feature.sum())}
    left_out = {name: table.notes["left_out"][name] + count for name, count in counts.items()}
    return replace(table.take(kept), notes=table.notes | {"left_out": left_out})


def _targets(values: Floats, target: Column, data: UploadData) -> tuple[Floats, list[Any] | None]:
    if data.task == "regression":
        require(
            target.labels is None, "data.task", f"the column {target.name!r} holds text, so it takes classification"
        )
        return values, None
    distinct, indexes = np.unique(values, return_inverse=True)
    require(len(distinct) > 1, "data.target", f"the column {target.name!r} has only one value")
    at_most(len(distinct), MAX_OUTPUTS, "data.target", "the number of classes")
    if target.labels:
        return indexes.astype(np.float64), [target.labels[int(index)] for index in distinct]
    return indexes.astype(np.float64), [int(n) if n % 1 == 0 and abs(n) < 2**53 else n for n in distinct.tolist()]


def narrow_columns(data: UploadData, lender: UploadData, table: Table) -> tuple[UploadData, Table]:
    """The same for another run's table, which holds only the columns that were chosen for that run."""
    why = "the upload is deleted or someone else's, and the run's copy has"
    require(data.target in (None, lender.target), "data.target", f"{why} only the target {lender.target!r}")
    require(data.task in (None, lender.task), "data.task", f"{why} the task {lender.task!r}")
    refilled = data.missing == "mean" and table.notes["left_out"]["without_feature"]
    require(not refilled, "data.missing", f"{why} none of the rows that 'drop' left out")
    offered = table.names[:-1]
    names = [str(name) for name in data.features or offered]
    fits = len(set(names) & set(offered)) == len(names)
    require(fits, "data.features", f"{why} only {', '.join(map(repr, offered[:MOST_NAMED]))}: choose those by name")
    chosen = [offered.index(name) for name in names]
    categories = [(table.categories or [])[index] for index in chosen]
    table = replace(table, x=table.x[:, chosen], names=[*names, table.names[-1]], categories=categories)
    data = data.model_copy(update={"target": lender.target, "features": names, "task": lender.task})
    return data, usable_rows(table, data)
