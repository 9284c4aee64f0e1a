"""How large a table may be. docs/uploads.md lists the same numbers for users."""

import re
from typing import BinaryIO

from engine.errors import require
from engine.limits import MAX_ROWS

MAX_COLUMNS = 5000
MAX_VALUES = 30_000_000  # rows × columns
MAX_LINES = 1_100_000  # with blank ones, of which a spreadsheet may save a million
MAX_LINE_LENGTH = 1_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_SHEET_BYTES = 200 * 2**20  # as text. A workbook can hold a long text once, and show it in every cell.
MAX_MEMBERS = 10_000  # files within a workbook
MAX_WORKBOOK_MEMORY = 2 * 2**30
MAX_WORKBOOK_SECONDS = 120

ROOM_FOR_TITLES = 1000  # lines that may turn out to be no rows
FILLED_LINE = re.compile(r"\n(?=[^\w\n]*+\w)")


def check_size(rows: int, columns: int) -> None:
    for amount, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_VALUES, "values"),
    ):
        require(amount <= limit, "file", f"the table has more than {limit:,} {what}, which is the limit")


def check_members(archive: BinaryIO) -> None:
    """Opening a zip archive lists them all, at ten times their size. So their entries' marks are counted first."""
    archive.seek(0)
    members = sum(piece.count(b"PK\x01\x02") for piece in iter(lambda: archive.read(2**20), b""))
    require(members <= MAX_MEMBERS, "file", f"it is an archive of more than {MAX_MEMBERS:,} files, which is the limit")


def check_lines(text: str, skipped: int) -> None:
    """Refuses at a glance most files that have too many rows. The others are stopped as they are read."""
    lines, most = text.count("\n"), MAX_ROWS + skipped + ROOM_FOR_TITLES
    require(
        lines <= MAX_LINES, "file", f"the file has over {MAX_LINES:,} lines, and a table may have {MAX_ROWS:,} rows"
    )
    if lines > most and not ('"' in text and any(line.count('"') % 2 for line in text.split("\n"))):
        check_size(len(FILLED_LINE.findall(text)) - skipped - ROOM_FOR_TITLES, 1)
