"""From text to records: finding the separator, and splitting lines at it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

from engine.errors import InputError, require
from engine.tables.limits import MAX_LINE_LENGTH
from engine.tables.notes import quoted
from engine.tables.numerals import is_number

SIGNS = {"tab": "\t", "semicolon": ";", "bar": "|", "comma": ",", "spaces": " ", "wide_spaces": "\t", "none": "\0"}
SEP_LINE = re.compile(r'"?sep=([,;\t| ])"?[,;\t]*\n', re.IGNORECASE)
PIECE = 2**16  # characters. Other threads get their turn between pieces.
SAMPLE_RECORDS, SAMPLE_CELLS = 400, 20_000


class Record(NamedTuple):
    line: int  # where it starts, counted from 1
    cells: list[str]


def pieces(text: str) -> Iterator[str]:
    """Runs of whole lines, each with its line end."""
    start = 0
    while start <= len(text):
        end = text.find("\n", start + PIECE)
        end = len(text) if end < 0 else end
        yield text[start:end] + "\n"
        start = end + 1


def _tidied(piece: str, separator: str, quotes: bool) -> str:
    """Without the padding that the csv module would take for values."""
    last_line = len(piece) - piece.rfind("\n", 0, -1) - 2  # No other is longer than PIECE.
    require(last_line <= MAX_LINE_LENGTH, "file", f"a line has more than {MAX_LINE_LENGTH:,} characters")
    if separator in ("spaces", "wide_spaces"):
        piece = "\n".join(map(str.strip, piece.split("\n")))
        return piece.replace("\t", " ") if separator == "spaces" else re.sub(r"[ \t]{2,}", "\t", piece)
    return re.sub(rf'" ++(?=[\n{SIGNS[separator]}])', '"', piece) if quotes else piece


def split(
    text: str, separator: str, quotes: bool, skip: int = 0, strict: bool = True
) -> Iterator[tuple[int, list[str]]]:
    """Each record's first line and its cells."""
    lines = chain.from_iterable(io.StringIO(_tidied(piece, separator, quotes)) for piece in pieces(text))
    reader = csv.reader(
        islice(lines, skip, None),
        delimiter=SIGNS[separator],
        quoting=csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE,
        skipinitialspace=True,
        strict=strict,
    )
    line = skip + 1
    try:
        for cells in reader:
            yield line, cells
            line = skip + reader.line_num + 1
    except csv.Error as error:
        require(quotes, "file", f"line {line} has a value of more than {csv.field_size_limit():,} characters")
        cause = "closes in the middle of a value" if "expected after" in str(error) else "is never closed"
        cause = f"or value is over {csv.field_size_limit():,} characters long" if "limit" in str(error) else cause
        advice = "Mend it, or turn quotes off to keep the marks as text"
        raise InputError("quotes", f"on line {line} a quotation {cause}. {advice}") from None


def sample(text: str, separator: str, quotes: bool, skip: int) -> list[Record]:
    """The first records that hold anything, stripped. Faults are left for the full reading to report."""
    records: list[Record] = []
    size = 0
    try:
        for line, cells in split(text, separator, quotes, skip, strict=False):
            if "".join(cells).strip():
                records.append(Record(line, [cell.strip() for cell in cells]))
                size += len(cells)
            if len(records) == SAMPLE_RECORDS or (size > SAMPLE_CELLS and len(records) >= 12) or size > MAX_LINE_LENGTH:
                break
    except InputError:
        if not records:
            raise
    return records


def usual_width(records: list[Record]) -> int:
    """Later lines count for more, because titles and prose come first."""
    votes: Counter[int] = Counter()
    for place, record in enumerate(records):
        votes[len(record.cells)] += len(records) + 2 * place
    return votes.most_common(1)[0][0]


def _merit(records: list[Record], separator: str, has_rival: bool) -> float:
    """The share of rows that have the usual width, plus the share of their cells that are numbers; 0 if unfit."""
    if not records or (width := usual_width(records)) == 1:
        return 0
    even = [record.cells for record in records if len(record.cells) == width]
    cells = [cell for row in even[-30:] for cell in row[:100] if cell]
    evenness, numbers = len(even) / len(records), sum(map(is_number, cells)) / max(1, len(cells))
    # Words have spaces between them too, so spaces must do more to count as the separator.
    if "spaces" in separator and (numbers <= 0.5 if has_rival else not numbers and evenness < 1):
        return 0
    return evenness + numbers


def _is_one_column(records: list[Record]) -> bool:
    """One name, right above numbers with decimal commas."""
    name, *rows = records
    named = len(name.cells) == 1 and not name.cells[0].startswith("#") and not is_number(name.cells[0])
    if not (named and rows[0].line == name.line + 1 and all(is_number(",".join(row.cells)) for row in rows)):
        return False
    doubt = f"line {rows[0].line} has {quoted(','.join(rows[0].cells))}, which may be one number or two"
    require(any(len(row.cells) == 1 for row in rows), "separator", f"{doubt}. Choose the separator: none or comma")
    return True


def declared_separator(text: str) -> str | None:
    """From a first line such as `sep=;`, which Excel obeys."""
    match = SEP_LINE.match(text)
    return next(name for name, sign in SIGNS.items() if sign == match[1]) if match else None


def find_separator(text: str, quotes: bool, skip: int) -> str:
    best, highest = "none", 0.0
    for separator in ("tab", "semicolon", "bar", "comma", "spaces", "wide_spaces"):
        records = sample(text, separator, quotes, skip)
        merit = _merit(records, separator, has_rival=best not in ("none", "spaces"))
        if merit > highest and not (separator == "comma" and _is_one_column(records)):
            best, highest = separator, merit
    return best
