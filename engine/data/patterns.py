"""Patterns of units that are on or off, as people write them: rows of text or of numbers, or one flat list."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field

from engine.arrays import Flags
from engine.errors import require
from engine.spec.fields import one_error

LONGEST = 4096  # Each kind has its own, lower limit on units.
MARKS: dict[Any, bool] = dict.fromkeys([*"#1+*xX", 1], True) | dict.fromkeys([*".0-_ ", 0, -1], False)

Text = Annotated[str, Field(max_length=2 * LONGEST)]
Row = Annotated[list[float], Field(max_length=LONGEST, fail_fast=True)]
Pattern = Annotated[
    Text | Row | Annotated[list[Text] | list[Row], Field(max_length=LONGEST)],
    one_error(f'a pattern of up to {LONGEST:,} units: rows of text like ["#.#", ".#."], or lists of 1 and 0 or −1'),
]


def read_pattern(pattern: Any, field: str) -> Flags:
    """As [row][column]. One text may hold several lines, and a flat list is a single row."""
    rows = pattern.strip("\r\n").splitlines() if isinstance(pattern, str) else pattern
    rows = [rows] if rows and not isinstance(rows[0], str | list) else rows
    require(rows and len(rows[0]), field, "the pattern is empty")
    require(len(rows) * len(rows[0]) <= LONGEST, field, f"the pattern has more than {LONGEST:,} units")
    for number, row in enumerate(rows, start=1):
        require(len(row) == len(rows[0]), field, f"row {number} has {len(row)} units, but row 1 has {len(rows[0])}")
        odd = next((place for place, mark in enumerate(row) if mark not in MARKS), None)
        if odd is not None:
            accepted = "# for on and . for off" if isinstance(row, str) else "1 for on, and 0 or −1 for off"
            require(False, field, f"row {number} has {row[odd]!r} in place {odd + 1}: write {accepted}")
    values = {mark for row in rows for mark in row}
    require(not {0, -1} <= values, field, "the pattern has both 0 and −1: write off in one way, and on as 1")
    return np.array([[MARKS[mark] for mark in row] for row in rows])
