"""Whether a table's first row names the columns."""

import re
from collections.abc import Collection
from itertools import pairwise

from engine.errors import InputError, require
from engine.tables.notes import Note, quoted
from engine.tables.numerals import is_number
from engine.tables.records import Record
from engine.tables.shape import Shape
from engine.tables.sheet import label_key

ASK = "so it may be names or data. Say whether the file has a header"


def has_header(records: list[Record], shape: Shape, expected: Collection[str], notes: list[Note]) -> bool:
    line, cells = records[0].line, shape.names_in(records[0].cells)
    keys = [label_key(cell) for cell in cells]
    if any(label_key(name) in keys for name in expected if not is_number(name)):
        return True
    if not shape.numeric:  # Among words, a name is known only by not coming again.
        below = (pair for row in records[1:] for pair in zip(keys, row.cells, strict=False))
        return not expected and not any(key and key == label_key(cell) for key, cell in below)
    if shape.is_names(records[0].cells):
        return True
    if len(records) > 1 and _are_numbered_names(records, shape, expected):
        message = f"Line {line}, {quoted(', '.join(cells))}, was taken for the columns' names."
        notes.append(Note("numbered_header", message, "Read it as data", {"header": False}))
        return True
    if words := shape.words(cells):
        raise InputError("header", f"line {line} has {quoted(words[0])} among numbers, {ASK}")
    return False


def _are_years(values: list[str]) -> bool:
    years = all(re.fullmatch(r"(19|20)\d\d", value) for value in values)
    return len(values) > 1 and years and all(a < b for a, b in pairwise(values))


def _are_numbered_names(records: list[Record], shape: Shape, expected: Collection[str]) -> bool:
    """As pandas writes 0, 1, 2, or as years stand above their figures."""
    line, cells = records[0]
    numbers = shape.numbers(cells)
    if expected:
        return len(numbers) > 1 and set(numbers) <= set(expected)
    if _are_years(numbers) and not any(_are_years(shape.numbers(row.cells)) for row in records[1:]):
        return True
    places = [k for k, cell in enumerate(cells[: shape.width]) if is_number(cell)]
    if not places or [cells[k] for k in places] != [str(k) for k in range(len(places))]:
        return False
    after_index = not cells[0] and all(row[0] for row in shape.rows)
    if shape.words(cells) or after_index:
        return True
    if len(places) < sum(map(bool, cells)):
        return False
    whole = [sum(row[k].lstrip("-").isdigit() for row in shape.rows) / len(shape.rows) for k in places]
    if min(whole) < 0.5:
        return True
    require(len(places) < 3, "header", f"line {line} counts 0, 1, 2 above whole numbers, {ASK}")
    return False
