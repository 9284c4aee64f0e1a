"""Numbers that are probably no data. They are pointed out, and stay as they are until the user decides."""

import re
from collections.abc import Sequence

import numpy as np

from engine.arrays import Floats
from engine.tables.notes import Note, counted, listed, quoted
from engine.tables.sheet import Column

ROUND = re.compile(r"-(1|9+|[1-9]00+|9+\.9+|9+[78]|32768)|99+|99+\.9+")
FEWEST_OTHERS = 3


def _stand_ins(values: Floats) -> list[float]:
    """A round number at either end of a column that lies far from the rest, or is its only negative one."""
    present = values[~np.isnan(values)]
    found = []
    for end in {float(present.min()), float(present.max())} if len(present) else ():
        if not ROUND.fullmatch(f"{end:.12g}") or len(rest := np.unique(present[present != end])) < FEWEST_OTHERS:
            continue
        gap, spread = np.abs(rest - end).min(), rest[-1] - rest[0]
        repeated = np.count_nonzero(present == end) > 1
        lone_negative = end < 0 <= rest[0] and (end < -1 or (repeated and len(rest) > 10))
        if lone_negative or (gap > spread and (repeated or abs(end) >= 999)):
            found.append(end)
    return found


def stand_in_notes(columns: list[Column]) -> list[Note]:
    numeric = [column for column in columns if column.labels is None]
    notes = []
    for value in sorted({value for column in numeric for value in _stand_ins(column.values)}):
        counts = {column.name: count for column in numeric if (count := int(np.sum(column.values == value)))}
        where = f"{counted(sum(counts.values()), 'time')}, in {listed(list(map(quoted, counts)))}"
        shown = f"{value:.12g}".replace("-", "−")
        message = f"{shown} looks like a stand-in for a missing value. It occurs {where}."
        notes.append(Note("stand_in", message, f"Count {shown} as missing", {"missing_values": [f"{value:.12g}"]}))
    return notes


def totals_notes(columns: list[Column], lines: Sequence[int], skip_end: int) -> list[Note]:
    numeric = [each.values for each in columns if each.labels is None and abs(each.values[-1]) > 0]
    sums = [
        np.isclose(np.nansum(values[:-1]), values[-1], 1e-6, 0) and np.count_nonzero(values) > 4 for values in numeric
    ]
    if 2 * sum(sums) <= len(sums):
        return []
    message = f"The last row, line {lines[-1]}, holds the sums of the rows above it."
    return [Note("totals", message, "Skip it", {"skip_end": skip_end + 1})]
