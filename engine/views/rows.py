"""The rows that the page draws. Test rows are never among them."""

import numpy as np

from engine.data.input_space import InputSpace, evenly
from engine.data.prepared import PreparedData
from engine.data.table import TEST, VALIDATION
from engine.scoring.new_rows import readable
from engine.views import View

MOST_COLUMNS = 64
MOST_LINES = 60


def shown_data(space: InputSpace, with_lines: bool) -> View:
    data, table = space.data, space.data.table
    lines = evenly(np.arange(len(data.training_rows)), MOST_LINES if with_lines else 0)
    return {
        "names": table.names,
        "features": data.names,
        "classes": table.classes,
        "count": len(table.x),
        "training": len(data.training_rows),
        "rows": space.shown,
        "x": space.x[:, :MOST_COLUMNS],
        "y": table.y[space.shown, 0],
        "held_out": data.parts[space.shown] == VALIDATION,
        "components": space.components if table.x.shape[1] > 2 and not with_lines else None,
        "test": int(np.count_nonzero(data.parts == TEST)),
        "columns": _columns(data),
        "left_out": data.source.notes.get("left_out"),
        "lines": {"inputs": data.training.inputs[lines], "targets": data.training.targets[lines, 0]},
    }


def _columns(data: PreparedData) -> list[View]:
    """The features as they were given: how many gaps each has, and its value in the first training row."""
    source, first = data.source, data.training_rows[:1]
    categories = source.categories or [None] * source.x.shape[1]
    gaps = np.isnan(source.x).sum(axis=0) if source.categories else np.zeros(len(categories), dtype=np.int64)
    return [
        {"name": name, "missing": gaps[k], "example": readable(source.x[first, k], labels)[0]}
        for k, (name, labels) in enumerate(zip(source.names, categories[:MOST_COLUMNS], strict=False))
    ]
