"""From a file to a sheet, with an account of how it was read. Start here: each step has a module of its own."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from engine.errors import InputError
from engine.tables import numerals, records
from engine.tables.body import Body
from engine.tables.columns import Typist
from engine.tables.decoding import decode
from engine.tables.layout import Layout, find_layout
from engine.tables.limits import check_lines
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
# The signs that are read as in English if only 1.234 or 1,234 occur. Semicolons come from places that write either.
TRUSTED_SIGNS = {"comma": ".,", "semicolon": ""}


@dataclass(frozen=True)
class ReadTable:
    sheet: Sheet
    reading: Reading  # with nothing left open, so that it gives the same sheet again
    notes: list[Note]
    worksheets: list[str]


def read_table(content: bytes, reading: Reading = AS_FOUND, expected: Collection[str] = ()) -> ReadTable:
    """`expected` are the names that a header would have, if they are known. They settle whether there is one."""
    text, reading, worksheets = _as_text(content, reading)
    check_lines(text, reading.skip or 0)
    declared = records.declared_separator(text)
    above = max(reading.skip or 0, bool(declared))
    separator = reading.separator or declared or records.find_separator(text, reading.quotes, above)
    reading = _with(reading, separator=separator)

    layout = find_layout(records.sample(text, separator, reading.quotes, above), reading, expected)
    body = Body(records.split(text, separator, reading.quotes, max(above, layout.skip)), layout, reading)
    reading = _with(reading, header=bool(layout.header), skip=layout.skip, skip_end=body.skip_end)
    notes = [*layout.notes, *body.notes]
    if others := [quoted(name) for name in worksheets if name != reading.worksheet]:
        notes.append(Note("worksheets", f"Read the sheet {quoted(reading.worksheet or '')}, and not {listed(others)}."))

    columns, reading = _typed(_named_columns(layout, body.columns, len(expected), notes), body.lines, reading, notes)
    notes += stand_in_notes(columns) + totals_notes(columns, body.lines, body.skip_end)
    return ReadTable(Sheet(columns, tuple(reading.missing_values)), reading, notes, worksheets)


def _with(reading: Reading, **found: object) -> Reading:
    return reading.model_copy(update=found)


def _as_text(content: bytes, reading: Reading) -> tuple[str, Reading, list[str]]:
    if is_workbook(content):
        sheet = read_worksheet(content, reading)
        plain = _with(reading, encoding=None, separator="tab", quotes=False)
        return sheet.text, _with(plain, decimal=sheet.decimal, worksheet=sheet.name), sheet.all_names
    text, encoding = decode(content, reading.encoding)
    if not reading.separator and (other := NO_TABLE.match(text)):
        raise InputError("file", f"this is {other.lastgroup}, not a table. Save it as CSV or xlsx")
    return text, _with(reading, encoding=encoding, worksheet=None), []


def _typed(
    texts: dict[str, tuple[str, bool]], lines: Sequence[int], reading: Reading, notes: list[Note]
) -> tuple[list[Column], Reading]:
    units = {name: numerals.unit_of(numerals.first_values(column)) for name, (column, _) in texts.items()}
    bare = {name: column.replace(units[name], "") for name, (column, _) in texts.items()}
    if not reading.decimal:
        numeric = [column for name, column in bare.items() if name not in reading.text_columns]
        trusted = TRUSTED_SIGNS.get(reading.separator or "", ".")
        reading = _with(reading, decimal=numerals.decimal_mark(numeric, lines, trusted, notes))
    typist, columns = Typist(reading, lines, notes), []
    for name, (column, unnamed) in texts.items():
        numbers = typist.numbers(name, bare[name])
        values, labels = typist.labels(name, column) if numbers is None else (numbers, None)
        if labels is None and units[name]:
            message = f"In {quoted(name)}, the {quoted(units[name])} beside each number was left off."
            notes.append(Note("unit", message, "Read as text", {"text_columns": [name]}))
        columns.append(Column(name, values, labels, unnamed))
    return columns, reading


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
