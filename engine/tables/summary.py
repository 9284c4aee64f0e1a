"""What the preview of a table shows."""

from dataclasses import asdict
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data.roles import likely_target, likely_task, reason_to_leave_out
from engine.tables.notes import shortened
from engine.tables.reading import ReadTable
from engine.tables.sheet import Column, Sheet

BINS = 16
COMMONEST = 8
FIRST_ROWS = 8
LONGEST_SHOWN = 80


def _histogram(values: Floats) -> dict[str, Any]:
    """A few whole numbers get a bar each."""
    low, high = values.min(), values.max()
    whole = high - low < BINS and np.all(values % 1 == 0)
    bins = int(high - low) + 1 if whole else BINS
    places = ((values - low) / ((high - low) or 1) * bins).astype(np.intp)
    counts = np.bincount(np.minimum(places, bins - 1)).tolist()
    return {"low": float(low), "high": float(high), "counts": counts, "whole": bool(whole)}


def _describe(column: Column, sheet: Sheet) -> dict[str, Any]:
    present = column.values[~np.isnan(column.values)]
    facts = {
        "name": column.name,
        "type": "number" if column.labels is None else "text",
        "missing": sheet.rows - len(present),
        "task": likely_task(column),
        "left_out": reason_to_leave_out(column, sheet),
    }
    if column.labels is None:
        return facts | {"histogram": _histogram(present) if len(present) else None}
    counts = np.bincount(present.astype(np.intp))
    order = np.argsort(-counts, kind="stable")[:COMMONEST]
    commonest = [{"label": shortened(column.labels[k], LONGEST_SHOWN), "count": int(counts[k])} for k in order]
    return facts | {"labels": len(column.labels), "commonest": commonest}


def _cell(column: Column, row: int) -> float | str | None:
    value = float(column.values[row])
    if np.isnan(value):
        return None
    return value if column.labels is None else shortened(column.labels[int(value)], LONGEST_SHOWN)


def summarize(table: ReadTable) -> dict[str, Any]:
    sheet = table.sheet
    return {
        "rows": sheet.rows,
        "columns": [_describe(column, sheet) for column in sheet.columns],
        "target": likely_target(sheet).name,
        "first_rows": [[_cell(column, row) for column in sheet.columns] for row in range(min(FIRST_ROWS, sheet.rows))],
        "notes": [asdict(note) for note in table.notes],
        "worksheets": table.worksheets,
    }
