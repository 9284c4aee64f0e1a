"""How large a table may be. docs/uploads.md lists the same numbers for users."""

from engine.errors import require
from engine.limits import MAX_ROWS

MAX_COLUMNS = 5000
MAX_VALUES = 30_000_000  # rows × columns
MAX_LINES = 1_100_000  # with blank ones, of which a spreadsheet may save a million
MAX_LINE_LENGTH = 1_000_000
MAX_UNPACKED_BYTES = 400 * 2**20
MAX_WORKBOOK_MEMORY = 2 * 2**30
MAX_WORKBOOK_SECONDS = 120


def check_size(rows: int, columns: int) -> None:
    for amount, limit, what in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_COLUMNS, "columns"),
        (rows * columns, MAX_VALUES, "values"),
    ):
        require(amount <= limit, "file", f"the table has more than {limit:,} {what}, which is the limit")
