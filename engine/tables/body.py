"""From records to columns of text. Every record becomes a row, is reported as skipped, or stops the reading."""

import re
from array import array
from collections import defaultdict
from collections.abc import Iterable

from engine.errors import InputError, require
from engine.tables.layout import Layout
from engine.tables.limits import check_size
from engine.tables.notes import Note, counted, on_lines, quoted
from engine.tables.numerals import is_number
from engine.tables.options import Reading
from engine.tables.records import SIGNS
from engine.tables.shape import filled_width, is_decoration

TOTAL = re.compile(r"((grand )?totals?|sum|summe|gesamt|合计|总计|合計|итого):?", re.IGNORECASE)
REMARK = re.compile(r"(sources?|notes?) ?:.*|\(\d+ rows?.*|\*.*", re.IGNORECASE)
PANDAS_SIZE = re.compile(r"\[\d+ rows x \d+ columns]")
BATCH_CELLS = 2**12  # few enough to stay in the processor's cache
LONGEST_FOOTER = 20

Row = tuple[int, list[str]]


class Body:
    """A column is kept as one string with a value on each line, which takes little more memory than the file."""

    def __init__(self, records: Iterable[Row], layout: Layout, reading: Reading) -> None:
        self.layout, self.reading, self.width = layout, reading, len(layout.names)
        check_size(0, self.width)
        self.lines = array("l")  # where each row stands in the file
        self.notes: list[Note] = []
        self._blocks: list[list[str]] = [[] for _ in layout.names]
        self._skipped: dict[str, list[int]] = defaultdict(list)
        self._filled: list[int] = []
        self._broken: list[int] = []
        self._header: list[str] | None = None
        last = self._add_all_but_the_last(records)
        self.skip_end = self._footer(last) if reading.skip_end is None else min(reading.skip_end, len(last))
        self._add(last[: len(last) - self.skip_end])
        require(self.lines, "header" if layout.header else "file", "there are no rows of data below the first line")
        self._report(last[len(last) - self.skip_end :])
        self.columns = ["\n".join(self._blocks.pop(0)) for _ in layout.names]

    def _add_all_but_the_last(self, records: Iterable[Row]) -> list[Row]:
        held = max(LONGEST_FOOTER, self.reading.skip_end or 0)
        batch: list[Row] = []
        size, blank = 0, list[int]()
        for record in records:
            cells = record[1]
            if not (cells and cells[0].strip()) and not "".join(cells).strip():
                blank.append(record[0])
                continue
            if blank:
                self._skipped["blank row"] += blank
                blank = []
            batch.append(record)
            size += len(cells) + self.width
            if size > 2 * BATCH_CELLS and len(batch) > 2 * held:
                self._add(batch[:-held])
                batch, size = batch[-held:], 0
        if len(blank) > 2:
            self._skipped["blank row"] += blank[:-1]
        return batch

    def _add(self, batch: list[Row]) -> None:
        top = (self.layout.units or self.layout.header or (0,))[0]
        rows = []
        for line, cells in batch:
            usual = len(cells) == self.width and line > top and cells != self._header
            if (usual and "---" not in cells[self.width // 2]) or self._mend(line, cells):
                rows.append(cells)
                self.lines.append(line)
        check_size(len(self.lines), self.width)
        for blocks, column in zip(self._blocks, zip(*rows, strict=True), strict=False):
            block = "\n".join(map(str.strip, column))
            if block.count("\n") >= len(column):
                block = "\n".join(map(self._on_one_line, column, self.lines[-len(rows) :], strict=True))
            blocks.append(block)

    def _on_one_line(self, cell: str, line: int) -> str:
        """Two stray quotation marks look like one long value, and would swallow the rows between them."""
        if "\n" in cell:
            sign = SIGNS[self.reading.separator or "none"]
            stray = sign == " " or cell.startswith(sign) or (cell.startswith("\n") and cell.endswith(sign))
            cause = f"on line {line} a quotation opens that takes in the next rows"
            require(not stray, "quotes", f"{cause}. Mend it, or turn quotes off to keep the marks as text")
            self._broken.append(line)
        return cell.strip().replace("\n", " ")

    def _mend(self, line: int, cells: list[str]) -> bool:
        """Whether an unusual record is a row. If so, it is given the usual width."""
        layout, choice = self.layout, self.reading.uneven_rows
        if layout.header and line == layout.header.line:
            self._header = cells if not any(map(is_number, layout.header.cells)) else None
            return False
        short = len(cells) < self.width and (len(cells) < layout.fewest or not cells[-1].strip())
        long = filled_width(cells) > self.width
        if layout.units and line == layout.units.line:
            kind = "row of units"
        elif cells == self._header:
            kind = "repeated header"
        elif is_decoration(cells) and (self.width > 1 or cells[0].startswith("`")):
            kind = "ruled line"
        elif (short or long) and cells[0].startswith("#"):
            kind = "comment"
        elif (short or long) and choice == "skip":
            kind = "uneven row"
        elif long or (short and choice == "refuse"):
            advice = "skip uneven rows" if long else "have uneven rows filled or skipped"
            cause = f"line {line} has {counted(len(cells), 'value')} where the table has {self.width}"
            raise InputError("uneven_rows", f"{cause}: {quoted(' | '.join(cells))}. Mend it, or {advice}")
        else:
            self._filled += [line] * short
            cells[:] = (cells + [""] * self.width)[: self.width]
            return True
        self._skipped[kind].append(line)
        return False

    def _footer(self, last: list[Row]) -> int:
        """How many of the last records are remarks or a row of totals."""
        filled = [[cell for cell in map(str.strip, cells) if cell] for _, cells in last]
        end = start = len(last)
        if filled and PANDAS_SIZE.fullmatch(" ".join(filled[-1])):
            return 1
        while self.width > 1 and start > max(1, len(last) - LONGEST_FOOTER) and len(filled[start - 1]) == 1:
            start -= 1
            text, after_blank = filled[start][0], last[start][0] > last[start - 1][0] + 1
            if is_number(text):
                break
            if REMARK.fullmatch(text) or (after_blank and " " in text):
                end = start
        if end > 2 and TOTAL.fullmatch(label := filled[end - 1][0]) and any(map(is_number, filled[end - 1])):
            earlier = any(label in row for row in filled[: end - 1])
            end -= not earlier and not any(label in block for blocks in self._blocks for block in blocks)
        return len(last) - end

    def _report(self, footer: list[Row]) -> None:
        for kind, lines in self._skipped.items():
            self.notes.append(Note("skipped", f"Skipped {counted(len(lines), kind)}: {on_lines(lines)}."))
        if footer:
            line, cells = footer[0]
            message = f"Skipped {counted(len(footer), 'row')} at the end, from line {line}: {quoted(' '.join(cells))}."
            self.notes.append(Note("footer", message, "Read as data", {"skip_end": 0}))
        if self._filled:
            message = (
                f"Filled up {counted(len(self._filled), 'short row')} with missing values: {on_lines(self._filled)}."
            )
            self.notes.append(Note("filled", message))
        if self._broken:
            message = (
                f"A quoted value runs over several lines, which make one row: {on_lines(sorted(set(self._broken)))}."
            )
            self.notes.append(Note("line_breaks", message))
