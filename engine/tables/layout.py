"""Where the table starts, and what its columns are called."""

from collections.abc import Collection
from dataclasses import dataclass

from engine.errors import InputError, require
from engine.tables.header import has_header
from engine.tables.notes import Note, counted, quoted
from engine.tables.options import Reading
from engine.tables.records import Record
from engine.tables.shape import Shape, filled_width, is_bare, is_decoration

MOST_DETAILS = 5  # lines such as "Rows,120", above a table whose rows they resemble


@dataclass(frozen=True)
class Layout:
    skip: int  # lines above the table
    header: Record | None
    names: list[str]  # one for each cell of a row; blank where there is none
    fewest: int  # A row may end here: the cells after it come only from trailing separators.
    units: Record | None
    notes: list[Note]


def _after_blank(records: list[Record], k: int) -> bool:
    return k > 0 and records[k].line > records[k - 1].line + 1


def _first_sound_row(records: list[Record], shape: Shape) -> int:
    first = next((k for k, record in enumerate(records) if shape.is_data(record.cells)), 0)
    for k in range(first + 1, min(len(records) - 1, first + MOST_DETAILS + 1)):
        cells = records[k].cells
        details = all(filled_width(record.cells) <= 2 and not is_bare(record.cells) for record in records[:k])
        if details and _after_blank(records, k) and shape.is_wide(cells) and shape.is_names(cells):
            return k + 1
    return first


def _find_start(records: list[Record], shape: Shape, spaced: bool) -> int:
    """The header's place or, without one, the first row's. A faulty row counts as a row, so that it is reported."""
    first = _first_sound_row(records, shape)
    wide = [k for k in range(first) if shape.is_wide(records[k].cells)]
    named = [k for k in wide if shape.is_names(records[k].cells)]
    if len(named) > 1 and shape.is_units(records[named[-1]].cells):
        named.pop()
    if named:
        top = max((k for k in range(named[-1] + 1) if _after_blank(records, k)), default=0)
        # Of two such rows the upper has the names, unless a title may fill a row by chance.
        order = named[::-1] if len(shape.numeric) == shape.width and (spaced or shape.width <= 2) else named
        return max((k for k in order if k >= top), key=lambda k: _fit(shape.names_in(records[k].cells), shape))
    top = max((k for k in range(first + 1) if _after_blank(records, k)), default=0)
    faulty = (k for k in range(first) if is_bare(records[k].cells) or (k in wide and k >= top))
    return next(faulty, first)


def _fit(names: list[str], shape: Shape) -> tuple[bool, bool, int]:
    fills_the_width = shape.filled - 1 <= filled_width(names) <= shape.width
    spelled = not shape.numbers(names) and all(any(map(str.isalpha, word)) for word in shape.words(names))
    return fills_the_width, spelled, len(set(names) - {""})


def _names(records: list[Record], shape: Shape, reading: Reading, notes: list[Note]) -> list[str]:
    line, names = records[0].line, shape.names_in(records[0].cells)
    if len(names) == shape.filled - 1 and len({row[0] for row in shape.rows}) == len(shape.rows):
        message = f"Line {line} has one name too few, so the first column was taken for the rows' names."
        notes.append(Note("row_names", message))
        names = ["", *names]
    longer = next((record for record in records[1:] if filled_width(record.cells) > len(names)), None)
    if longer and len(names) < shape.filled and reading.uneven_rows == "refuse":
        cause = f"line {line} has {counted(len(names), 'name')}, but line {longer.line} has {len(longer.cells)} values"
        raise InputError("uneven_rows", f"{cause}. Check the separator and the lines to skip, or fill uneven rows")
    return names + [""] * (shape.width - len(names))


def find_layout(sample: list[Record], reading: Reading, expected: Collection[str]) -> Layout:
    """The sample starts below the lines that `reading` skips."""
    records = [record for record in sample if not is_decoration(record.cells)]
    require(records, "skip" if reading.skip else "file", "there are no rows to read")
    skip, notes = reading.skip, list[Note]()
    if skip is None:
        records = records[_find_start(records, Shape(records), reading.separator == "spaces") :]
        skip = records[0].line - 1
        if records[0] is not sample[0]:
            title = quoted(" ".join(sample[0].cells))
            notes.append(Note("title", f"Skipped {counted(skip, 'line')} above the table, starting with {title}."))
    shape = Shape(records)
    if not (has_header(records, shape, expected, notes) if reading.header is None else reading.header):
        return Layout(skip, None, [""] * shape.width, shape.filled, None, notes)
    names = _names(records, shape, reading, notes)
    units = records[1] if len(records) > 2 and shape.is_units(records[1].cells) else None
    return Layout(skip, records[0], names, max(shape.filled, filled_width(names)), units, notes)
