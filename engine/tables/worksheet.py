"""
The program that `workbook.py` starts. It reads a line of JSON and a workbook from standard input. It writes a sheet's
rows as tab-separated text, then a line of JSON about it. It imports little, so that it starts at once.
"""

import contextlib
import io
import json
import re
import sys
from typing import Any

from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from engine.errors import InputError, require
from engine.tables.limits import MAX_LINES, MAX_SHEET_BYTES, MAX_WORKBOOK_MEMORY, ROOM_FOR_TITLES, check_size
from engine.tables.notes import listed, quoted
from engine.tables.numerals import decimal_mark

DAMAGED = "this is an archive, another kind of document or a damaged workbook. Send the table itself, as CSV or xlsx"
TOO_LONG = f"the sheet's values take more than {MAX_SHEET_BYTES // 2**20} MiB as text, which is the limit"
MARKED = re.compile(r"\d[.,]\d")


def _choose(book: CalamineWorkbook, wanted: str | None) -> tuple[CalamineSheet, list[str]]:
    """The wanted sheet, or else the visible one with the most values."""
    best, highest, names = None, (False, False, 0), []
    for about in book.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        sheet = book.get_sheet_by_name(about.name, load_merged_cells=False)
        if not sheet.height:
            continue
        names.append(about.name)
        alone = len(book.sheet_names) == 1
        values = 1 if alone else sum(len(row) - row.count("") for row in sheet.iter_rows())
        if (merit := (about.name == wanted, about.visible == SheetVisibleEnum.Visible, values)) > highest:
            best, highest = sheet, merit
    if best is None:
        raise InputError("file", "every sheet of the workbook is empty")
    there = listed(list(map(quoted, names)))
    require(wanted in (None, best.name), "worksheet", f"no sheet with data has that name: expected {there}")
    return best, names


def _decimal_mark(rows: list[list[Any]]) -> str:
    """Only numbers that are stored as text have one."""
    if not any(MARKED.search(cell) for row in rows for cell in row if type(cell) is str):
        return "point"
    # A real number still counts towards a column's being numeric.
    texts_only = ([_text(cell, "point") if type(cell) is str else "0" for cell in row] for row in rows)
    columns = ["\n".join(column) for column in zip(*texts_only, strict=True)]
    return decimal_mark(columns, range(1, len(rows) + 1), ".", [])


def _text(cell: Any, mark: str) -> str:
    if type(cell) is float:
        text = repr(cell).removesuffix(".0")
        return text if mark == "point" else text.replace(".", ",")
    return " ".join(str(cell).split())


def _open(content: bytes, wanted: str | None) -> tuple[CalamineSheet, list[str]]:
    try:
        return _choose(CalamineWorkbook.from_filelike(io.BytesIO(content)), wanted)
    except PasswordError:
        raise InputError("file", "the workbook has a password. Save it without one") from None
    except CalamineError as error:
        if "limit exceeded" in str(error):
            raise MemoryError from error
        raise


def _write_sheet(content: bytes, wanted: str | None, mark: str | None) -> dict[str, Any]:
    sheet, names = _open(content, wanted)
    check_size(0, sheet.width)
    above = sheet.start[0] if sheet.start else 0
    require(above + sheet.height <= MAX_LINES, "file", f"the sheet has more than {MAX_LINES:,} rows")
    rows = sheet.to_python()
    check_size(sum(row.count("") < len(row) for row in rows) - ROOM_FOR_TITLES, sheet.width)
    rows[:0] = [[""] * sheet.width] * above
    mark, written = mark or _decimal_mark(rows), 0
    for row in rows:
        written += sys.stdout.buffer.write(("\t".join([_text(cell, mark) for cell in row]) + "\n").encode())
        require(written <= MAX_SHEET_BYTES, "file", TOO_LONG)
    return {"name": sheet.name, "decimal": mark, "all_names": names}


def main() -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with contextlib.suppress(ValueError, OSError):  # macOS refuses it, and so does a lower limit
            resource.setrlimit(resource.RLIMIT_AS, (MAX_WORKBOOK_MEMORY, MAX_WORKBOOK_MEMORY))
    wanted, mark = json.loads(sys.stdin.buffer.readline())
    try:
        facts = _write_sheet(sys.stdin.buffer.read(), wanted, mark)
    except InputError as error:
        facts = {"refusal": [error.field, error.message]}
    except MemoryError:
        raise
    except BaseException:  # The library's panics are no Exceptions.
        facts = {"refusal": ["file", DAMAGED]}
    sys.stdout.buffer.write(json.dumps(facts).encode())


if __name__ == "__main__":
    main()
