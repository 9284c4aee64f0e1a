"""Typing a column. It holds numbers only if every value is a number or missing, unless the user says otherwise."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import repeat

import numpy as np

from engine.arrays import Floats
from engine.limits import MAX_MAGNITUDE
from engine.tables import numerals
from engine.tables.notes import Note, counted, listed, quoted
from engine.tables.options import Reading
from engine.tables.records import pieces
from engine.tables.sheet import label_key

GAPS = dict.fromkeys(numerals.MISSING, "nan")
CODE = re.compile(r"\n(0\d+|\d{16,})\n")  # As a number it would lose its leading zeros or its last digits.
LABEL_LIKE = ("none", "None", "NONE", "nil", "Nil", "NIL")
MOST_STRAY_WORDS = 3


@dataclass
class Typist:
    """Types the columns of one file, and adds to its notes."""

    reading: Reading  # with the decimal mark decided
    lines: Sequence[int]
    notes: list[Note]

    def __post_init__(self) -> None:
        self.mark = self.reading.decimal or "point"
        self.extra_words = set(map(label_key, self.reading.missing_values))
        self.extra_numbers = [number for word in self.extra_words if (number := self._number(word)) is not None]

    def _number(self, word: str) -> float | None:
        number = numerals.to_number(word, self.mark)
        return numerals.to_number(word, "point") if number is None else number

    def numbers(self, name: str, column: str) -> Floats | None:
        """None if the column is text."""
        forced = name in self.reading.number_columns
        if name in self.reading.text_columns or (not forced and self._holds_codes(name, column)):
            return None
        first = numerals.first_values(column)
        if len(set(first)) > MOST_STRAY_WORDS and not forced and not any(map(numerals.is_number, first)):
            return None
        parts, strays, rows = [], dict[int, str](), 0
        for piece in pieces(column):
            part = self._quickly(piece)
            parts.append(self._one_by_one(piece, rows, strays) if part is None else part)
            rows += len(parts[-1])
            if 2 * len(strays) > rows and not forced:
                return None
        values = np.concatenate(parts)
        if strays:
            self._point_out(name, strays, int(np.sum(~np.isnan(values))), forced)
        if not forced and (strays or (np.isnan(values).all() and set(column.split("\n")) - numerals.MISSING)):
            return None
        if not forced and (word := next((word for word in LABEL_LIKE if word in column), None)):
            message = f"In {quoted(name)}, {quoted(word)} stands among numbers and counts as missing."
            self.notes.append(Note("missing_label", message, "Read as text", {"text_columns": [name]}))
        values[np.isin(values, self.extra_numbers)] = np.nan
        return self._bounded(name, values)

    def _quickly(self, piece: str) -> Floats | None:
        """A whole piece at once, if nothing in it is odd."""
        grouped = any(sign in piece for sign in numerals.THOUSANDS[self.mark])
        if "_" in piece or (grouped and not numerals.WELL_GROUPED[self.mark].fullmatch(piece)):
            return None
        cells = numerals.plain(piece, self.mark).split("\n")[:-1]
        try:
            return np.fromiter(map(float, map(GAPS.get, cells, cells)), np.float64, len(cells))
        except ValueError:
            return None

    def _one_by_one(self, piece: str, first_row: int, strays: dict[int, str]) -> Floats:
        cells = piece.split("\n")[:-1]
        known = {
            cell: np.nan
            if numerals.is_gap(cell) or label_key(cell) in self.extra_words
            else numerals.to_number(cell, self.mark)
            for cell in set(cells)
        }
        strays.update((row, cell) for row, cell in enumerate(cells, first_row) if known[cell] is None)
        return np.array([known[cell] for cell in cells], np.float64)

    def _holds_codes(self, name: str, column: str) -> bool:
        if not all(map(str.isdigit, numerals.first_values(column))) or not (code := CODE.search(f"\n{column}\n")):
            return False
        line = self.lines[column.count("\n", 0, code.start())]
        message = (
            f"{quoted(name)} was read as text, to keep every digit of codes such as {quoted(code[1])} on line {line}."
        )
        self.notes.append(Note("codes", message, "Read as numbers", {"number_columns": [name]}))
        return True

    def _point_out(self, name: str, strays: dict[int, str], numbers: int, forced: bool) -> None:
        row, cell = next(iter(strays.items()))
        what = f"{quoted(cell)} on line {self.lines[row]}"
        what += f" and {counted(len(strays) - 1, 'more value')} are no numbers" if len(strays) > 1 else " is no number"
        few = 9 * len(strays) <= numbers or len(set(strays.values())) <= MOST_STRAY_WORDS
        if forced:
            self.notes.append(Note("made_missing", f"In {quoted(name)}, {what}: counted as missing."))
        elif few and len(strays) <= numbers:
            message = f"{quoted(name)} was read as text, because {what}."
            self.notes.append(Note("stray", message, "Count as missing", {"number_columns": [name]}))

    def _bounded(self, name: str, values: Floats) -> Floats:
        if len(rows := np.flatnonzero(np.abs(values) > MAX_MAGNITUDE)):
            what = f"{counted(len(rows), 'value')} beyond ±{MAX_MAGNITUDE:g}, first on line {self.lines[rows[0]]}"
            self.notes.append(Note("infinite", f"{quoted(name)} has {what}: counted as missing."))
            values[rows] = np.nan
        return values

    def labels(self, name: str, column: str) -> tuple[Floats, list[str]]:
        """Each row's index into the sorted labels. Of a label's spellings, the commonest stands for all."""
        cells = [cell for piece in pieces(column) for cell in unicodedata.normalize("NFC", piece).split("\n")[:-1]]
        counts = Counter(cells)
        gaps = (numerals.MISSING - set(self.reading.kept_labels)) & counts.keys()
        for gap in gaps:
            del counts[gap]
        spelled = sorted(counts, key=counts.__getitem__, reverse=True)
        keys = list(map(label_key, spelled))
        commonest = dict(zip(reversed(keys), reversed(spelled), strict=True))
        labels = sorted(label for key, label in commonest.items() if key not in self.extra_words)
        index = dict(zip(labels, range(len(labels)), strict=True))
        others = zip(spelled, keys, strict=True) if len(labels) < len(spelled) else ()
        merged = [(cell, commonest[key]) for cell, key in others if cell not in index and key not in self.extra_words]
        index |= {cell: index[label] for cell, label in merged}
        self._note_labels(name, sorted(gaps - {""}), merged)
        return np.fromiter(map(index.get, cells, repeat(np.nan)), np.float64, len(cells)), labels

    def _note_labels(self, name: str, gaps: list[str], merged: list[tuple[str, str]]) -> None:
        if gaps:
            message = f"In {quoted(name)}, {listed(list(map(quoted, gaps)))} counts as missing."
            self.notes.append(Note("missing_label", message, "Keep as a label", {"kept_labels": gaps}))
        if merged:
            pairs = listed([f"{quoted(one)} is {quoted(other)}" for one, other in merged[:9]], len(merged))
            self.notes.append(Note("merged", f"In {quoted(name)}, letter case makes no difference: {pairs}."))
