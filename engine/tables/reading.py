"""From a file to a sheet, with an account of how it was read. Start here: each step has a module of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass

from engine.errors import require
from engine.limits import MAX_ROWS
from engine.tables import numerals, records
from engine.tables.body import Body
from engine.tables.columns import Typist
from engine.tables.decoding import decode
from engine.tables.layout import Layout, find_layout
from engine.tables.limits import MAX_LINES
from engine.tables.notes import Note, counted, listed, quoted, shortened
from engine.tables.options import Reading
from engine.tables.sheet import Column, Sheet
from engine.tables.suspects import stand_in_notes, totals_notes
from engine.tables.workbook import is_workbook, read_worksheet

__all__ = ["ReadTable", "Reading", "read_table"]

AS_FOUND = Reading()
LONGEST_NAME = 90
NO_NAME = re.compile(r"(Unnamed: \d+)?")
NO_TABLE = re.compile(r"\s*(?:(?P<JSON>\{\s*\"|\[\s*[\[{])|(?P<HTML>(?i:<!doctype|<html|<table))|(?P<XML><\?xml))")
# What 1.234 and 1,234 mean where nothing else in the file tells. Semicolons come from places that write either.
USUAL_MARKS = {"comma": {".": "point", ",": "point"}, "semicolon": {}}


@dataclass(frozen=True)
class ReadTable:
    sheet: Sheet
    reading: Reading  # with nothing left open, so that it gives the same sheet again
    notes: list[Note]
    worksheets: list[str]


def read_table(content: bytes, reading: Reading = AS_FOUND, expected: Collection[str] = ()) -> ReadTable:
    """`expected` are the names that a header would have, if they are known. They settle whether there is one."""
    if not is_workbook(content):
        text, encoding = decode(content, reading.encoding)
        return _read_text(text, reading.model_copy(update={"encoding": encoding, "worksheet": None}), expected, [])
    sheet = read_worksheet(content, reading)
    found = {"encoding": None, "separator": "tab", "quotes": False, "decimal": sheet.decimal, "worksheet": sheet.name}
    return _read_text(sheet.text, reading.model_copy(update=found), expected, sheet.all_names)


def _read_text(text: str, reading: Reading, expected: Collection[str], worksheets: list[str]) -> ReadTable:
    require(
        text.count("\n") <= MAX_LINES,
        "file",
        f"the file has over {MAX_LINES:,} lines, and a table may have {MAX_ROWS:,} rows",
    )
    other = NO_TABLE.match(text) if not reading.separator else None
    require(not other, "file", f"this is {other and other.lastgroup}, not a table. Save it as CSV or xlsx")
    declared = records.declared_separator(text)
    above = max(reading.skip or 0, bool(declared))
    separator = reading.separator or declared or records.find_separator(text, reading.quotes, above)
    reading = reading.model_copy(update={"separator": separator})
    layout = find_layout(records.sample(text, separator, reading.quotes, above), reading, expected)
    body = Body(records.split(text, separator, reading.quotes, max(above, layout.skip)), layout, reading)
    notes = [*layout.notes, *body.notes]
    if others := [quoted(name) for name in worksheets if name != reading.worksheet]:
        notes.append(Note("worksheets", f"Read the sheet {quoted(reading.worksheet or '')}, and not {listed(others)}."))

    texts = _named_columns(layout, body.columns, len(expected), notes)
    bare = {name: _without_unit(name, column, reading, notes) for name, (column, _) in texts.items()}
    numeric = [column for name, column in bare.items() if name not in reading.text_columns]
    mark = reading.decimal or numerals.decimal_mark(numeric, body.lines, USUAL_MARKS.get(separator, {".": "point"}))
    found = {"decimal": mark, "header": bool(layout.header), "skip": layout.skip, "skip_end": body.skip_end}
    reading = reading.model_copy(update=found)

    typist, columns = Typist(reading, body.lines, notes), []
    for name, (column, unnamed) in texts.items():
        numbers = typist.numbers(name, bare[name])
        values, labels = typist.labels(name, column) if numbers is None else (numbers, None)
        columns.append(Column(name, values, labels, unnamed))
    notes += stand_in_notes(columns) + totals_notes(columns, body.lines, body.skip_end)
    return ReadTable(Sheet(columns, tuple(reading.missing_values)), reading, notes, worksheets)


def _named_columns(layout: Layout, columns: list[str], fewest: int, notes: list[Note]) -> dict[str, tuple[str, bool]]:
    """By a name of its own, each column and whether the header leaves it unnamed."""
    kept = [k for k, column in enumerate(columns) if layout.names[k] or column.strip("\n")]
    if not layout.header:  # Columns are then known by their places, which must not shift.
        kept = list(range(min(len(columns), max(kept[-1] + 1, fewest))))
    if empty := len(columns) - len(kept):
        notes.append(Note("empty_columns", f"Skipped {counted(empty, 'column')} with neither a name nor values."))
    named: dict[str, tuple[str, bool]] = {}
    uses: Counter[str] = Counter()
    for place, k in enumerate(kept, 1):
        given = shortened(unicodedata.normalize("NFC", " ".join(layout.names[k].split())), LONGEST_NAME)
        name = stem = given or f"column {place}"
        while name in named:
            uses[stem] += 1
            name = f"{stem} ({uses[stem] + 1})"
        named[name] = columns[k], bool(layout.header and NO_NAME.fullmatch(given))
    if uses:
        notes.append(Note("renamed", f"Columns that share a name were numbered: {listed(list(map(quoted, uses)))}."))
    return named


def _without_unit(name: str, column: str, reading: Reading, notes: list[Note]) -> str:
    if name in reading.text_columns or not (unit := numerals.unit_of(numerals.first_values(column))):
        return column
    message = f"In {quoted(name)}, the {quoted(unit)} beside each number was left off."
    notes.append(Note("unit", message, "Read as text", {"text_columns": [name]}))
    return column.replace(unit, "")
