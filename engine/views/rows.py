"""The rows that the page draws. Test rows are never among them."""

import numpy as np

from engine.data.input_space import InputSpace, evenly
from engine.data.table import VALIDATION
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
        "lines": {"inputs": data.training.inputs[lines], "targets": data.training.targets[lines, 0]},
    }
