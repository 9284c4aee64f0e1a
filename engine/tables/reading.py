"""From a file to a sheet, with an account of how it was read."""

import csv
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from engine.errors import require
from engine.tables.decoding import decode
from engine.tables.options import Reading
from engine.tables.sheet import Column, Sheet

__all__ = ["ReadTable", "Reading", "read_table"]


@dataclass(frozen=True)
class ReadTable:
    sheet: Sheet
    reading: Reading  # with nothing left open
    notes: list[dict[str, Any]] = field(default_factory=list)


def _column(name: str, cells: tuple[str, ...], text: bool) -> Column:
    try:
        if not text:
            return Column(name, np.array([float(cell or "nan") for cell in cells]))
    except ValueError:
        pass
    labels = sorted(set(cells) - {""})
    index = {label: k for k, label in enumerate(labels)}
    return Column(name, np.array([index.get(cell, np.nan) for cell in cells], float), labels)


def read_table(content: bytes, reading: Reading = Reading()) -> ReadTable:  # noqa: B008
    text, encoding = decode(content, reading.encoding)
    lines = text.splitlines()
    names, *rows = filter(None, csv.reader(lines, delimiter=max(",;\t", key=lines[0].count)))
    require(rows and all(len(row) == len(names) for row in rows), "file", "expected rows of equal length")
    columns = [
        _column(name or f"column {k + 1}", cells, name in reading.text_columns)
        for k, (name, cells) in enumerate(zip(names, zip(*rows, strict=True), strict=True))
    ]
    return ReadTable(Sheet(columns), reading.model_copy(update={"encoding": encoding}))
