"""Numbers and gaps as people write them. A column is one string here, with a value on each line."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice

from engine.errors import InputError
from engine.tables.notes import Note, quoted

SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!", "#NV"}
MISSING = {"", "?", "NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "<NA>", "\\N", *SPREADSHEET_ERRORS}
# Among words these could be labels. Among numbers they cannot, in any letter case.
MISSING_NUMBER = {word.casefold() for word in MISSING} | {
    "none",
    "nil",
    "missing",
    "n.a.",
    ".",
    "..",
    "-",
    "--",
    "–",
    "—",
}

SPACERS = " \u00a0\u202f\u2009'’"
THOUSANDS = {"point": "," + SPACERS, "comma": "." + SPACERS}
TO_ASCII = str.maketrans("０１２３４５６７８９．，－＋−–", "0123456789.,-+--")
UNIT = re.compile(
    r"[-+]?([$€£¥₹] ?)[-+]?[0-9][0-9., ]*|[-+]?[0-9][0-9.,]*(\s?(?:[%$€£¥₹]|°[CF]?|[kcm]m|[km]g)|\s[^\W\d][\w/²³]{0,9})"
)
SAMPLE = 200


def _unsigned(mark: str) -> str:
    point, thousands = r"\." if mark == "point" else ",", f"[{THOUSANDS[mark]}]"
    grouped = rf"[1-9]\d{{0,2}}(?:{thousands}\d{{3}})+|[1-9]\d?(?:,\d\d)+,\d{{3}}"  # the latter as in India
    return rf"(?:(?:\d++|{grouped})(?:{point}\d*+)?|{point}\d++)(?:[eE][-+]?\d++)?"


NUMBER = {mark: re.compile(rf"[-+]?{_unsigned(mark)}", re.ASCII) for mark in THOUSANDS}
# Every line is a number, or has no mark that could stand between thousands.
WELL_GROUPED = {
    mark: re.compile(rf"(?:[^\n{marks}]*+\n|{NUMBER[mark].pattern}\n)*+", re.ASCII) for mark, marks in THOUSANDS.items()
}
ONLY_WITH = {
    mark: re.compile(rf"^(?!{NUMBER[other].pattern}$){NUMBER[mark].pattern}$", re.ASCII | re.MULTILINE)
    for mark, other in (("point", "comma"), ("comma", "point"))
}
EITHER = re.compile(r"^[-+]?[1-9]\d{0,2}([.,])\d{3}$", re.ASCII | re.MULTILINE)


def plain(text: str, mark: str) -> str:
    """As Python writes numbers."""
    for thousands in THOUSANDS[mark]:
        text = text.replace(thousands, "")
    return text.replace(",", ".")


def to_number(cell: str, mark: str) -> float | None:
    cell = cell.translate(TO_ASCII)
    if cell.startswith("(") and cell.endswith(")"):  # Accountants write −5 as (5) or 5-.
        cell = "-" + cell[1:-1]
    elif cell.endswith("-"):
        cell = "-" + cell[:-1]
    if NUMBER[mark].fullmatch(cell):
        return float(plain(cell, mark))
    return math.inf if cell.lstrip("+-").lower() in ("inf", "infinity", "∞") else None


def is_number(cell: str) -> bool:
    """With either decimal mark."""
    return to_number(cell, "point") is not None or to_number(cell, "comma") is not None


def is_gap(cell: str) -> bool:
    return cell.casefold() in MISSING_NUMBER


def first_values(column: str) -> list[str]:
    cells: Iterator[str] = (match[0] for match in re.finditer(r".+", column))
    return list(islice((cell for cell in cells if not is_gap(cell)), SAMPLE))


def unit_of(cells: list[str]) -> str:
    """The sign or word that stands beside the number in most of these cells, and is the only one."""
    units = [match[1] or match[2] for cell in cells if (match := UNIT.fullmatch(cell))]
    return units[0] if 2 * len(units) > len(cells) and len(set(units)) == 1 else ""


def mostly_numbers(cells: list[str]) -> bool:
    return 2 * sum(map(is_number, cells)) >= len(cells) > 0


def decimal_mark(columns: list[str], lines: Sequence[int], trusted: str, notes: list[Note]) -> str:
    """
    One mark for the whole file, from the numbers that can be read in one way only.

    If there are none, a value such as 1,234 is in doubt. If its sign is among the `trusted` ones it is read as in
    English. Otherwise the file is refused.
    """

    def place(match: re.Match[str]) -> str:
        line = lines[match.string.count("\n", 0, match.start())]
        return f"line {line} has {quoted(match[0])}"

    marked = [each for each in columns if ("." in each or "," in each) and mostly_numbers(first_values(each))]
    proofs = {mark: proof for mark in THOUSANDS if (proof := _proof(marked, mark))}
    if len(proofs) == 2:
        both = f"{place(proofs['point'])}, with a decimal point, but {place(proofs['comma'])}, with a decimal comma"
        raise InputError("decimal", f"{both}. Choose the decimal mark: point or comma")
    if proofs:
        return next(iter(proofs))
    doubts = {match[1]: match for column in reversed(marked) if (match := EITHER.search(column))}
    for sign, match in doubts.items():
        if sign not in trusted:
            readings = f"{match[0].replace(',', '.')} or {match[0].replace(sign, '')}"
            raise InputError("decimal", f"{place(match)}, which may be {readings}. Choose the decimal mark")
    if "," in doubts:
        message = f"Commas in numbers were taken for thousands marks: {place(doubts[','])}."
        notes.append(Note("thousands", message, "They are decimal commas", {"decimal": "comma"}))
    return "point"


def _proof(columns: list[str], mark: str) -> re.Match[str] | None:
    own, other = ".," if mark == "point" else ",."
    twice = re.compile(rf"\{other}\d+\{other}")
    possible = (column for column in columns if own in column or twice.search(column))
    return next(filter(None, map(ONLY_WITH[mark].search, possible)), None)
