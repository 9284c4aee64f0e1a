"""What a table's rows of data look like, judging by its first few hundred records."""

import re

from engine.tables.limits import check_size
from engine.tables.numerals import UNIT, is_gap, is_number
from engine.tables.records import Record, usual_width

UNIT_NAME = re.compile(
    r"[(\[].*[)\]]|[%$€£¥-]|°[CF]?|[kcmµ]?[mgs][²³23]?(/\w+[²³]?)?|h|min|years|EUR|USD|k?(Wh?|Pa|Hz)|pcs"
)
HASHED_NAME = re.compile(r"#(?! of )( |[^\W\d])")
DECORATION = re.compile(r"```\w*|(?=.*?(---|===))[-=+:| ]+")


def filled_width(cells: list[str]) -> int:
    return next((k + 1 for k in reversed(range(len(cells))) if cells[k].strip()), 0)


def is_decoration(cells: list[str]) -> bool:
    """A ruled line, or the fence around a block of code."""
    filled = [cell for cell in map(str.strip, cells) if cell]
    return len(filled) > 0 and all(DECORATION.fullmatch(cell) for cell in filled)


def is_bare(cells: list[str]) -> bool:
    """Nothing but numbers and gaps."""
    return all(is_gap(cell) or is_number(cell) for cell in cells)


def _is_amount(cell: str) -> bool:
    return is_number(cell) or bool(UNIT.fullmatch(cell))


class Shape:
    """How many cells a row has, and which of them hold numbers."""

    def __init__(self, records: list[Record]) -> None:
        self.width = usual_width(records)
        check_size(0, self.width - 1)
        even = [record.cells for record in records if len(record.cells) == self.width]
        self.rows = even[1:] or even
        self.filled = max(map(filled_width, self.rows))  # the width without trailing separators
        late = self.rows[len(self.rows) // 3 :][-60:]
        present = [[cell for cell in column if not is_gap(cell)] for column in zip(*late, strict=True)]
        self.numeric = [k for k, cells in enumerate(present) if 2 * sum(map(_is_amount, cells)) >= len(cells) > 0]

    def numbers(self, cells: list[str]) -> list[str]:
        return [cells[k] for k in self.numeric if k < len(cells) and _is_amount(cells[k])]

    def words(self, cells: list[str]) -> list[str]:
        """Those that stand where numbers belong."""
        return [cells[k] for k in self.numeric if k < len(cells) and not is_gap(cells[k]) and not _is_amount(cells[k])]

    def names_in(self, cells: list[str]) -> list[str]:
        """Without a mark that opens the line, such as NumPy's #."""
        first, *rest = cells
        if len(cells) == self.width + 1 and cells[-1] and (first in ("#", "%") or first.endswith(":")):
            return rest
        return [first[1:].strip(), *rest] if HASHED_NAME.match(first) else cells

    def is_wide(self, cells: list[str]) -> bool:
        """Whether it is more than a title or a comment."""
        if cells[0].startswith("# ") or cells[0] == "#":
            return len(self.names_in(cells)) == self.width
        after_index = len(cells) == self.width == 2 and not cells[0]
        return after_index or sum(map(bool, cells)) >= min(self.filled, max(2, len(self.numeric) // 2))

    def is_data(self, cells: list[str]) -> bool:
        if not self.numeric:
            return self.is_wide(cells) and len(cells) >= self.filled - 1
        return len(cells) >= self.filled and bool(self.numbers(cells)) and not self.words(cells)

    def is_names(self, cells: list[str]) -> bool:
        names = self.names_in(cells)
        names = ["", *names] if len(names) == self.width - 1 and not any(map(is_number, names)) else names
        return len(self.words(names)) >= max(1, len(self.numbers(names)))

    def is_units(self, cells: list[str]) -> bool:
        words = self.words(cells)
        enough = len(words) > 1 or (len(words) == 1 and self.width > 1)
        return enough and all(UNIT_NAME.fullmatch(cell) for cell in cells if cell)
