"""Typing a column. It holds numbers only if every value is a number or missing, unless the user says otherwise."""

import re
import unicodedata
from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain, count

import numpy as np

from engine.arrays import Floats, Integers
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


def _numbered(texts: list[str], sought: Set[str]) -> tuple[list[str], Integers, dict[str, int]]:
    """The different texts as they first appear; the place among those of each text, and of each sought one."""
    places = dict.fromkeys(texts, 0)
    found = sought & places.keys()
    if len(places) == len(texts) and not found:  # as in ids and free text, which are the slowest to number
        return texts, np.arange(len(texts)), {}
    places.update(zip(different := list(places), count()))
    return different, np.fromiter(map(places.__getitem__, texts), np.int64), {text: places[text] for text in found}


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
            return np.fromiter(map(float, map(GAPS.get, cells, cells, strict=True)), np.float64, len(cells))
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
        normal = (unicodedata.normalize("NFC", piece).split("\n")[:-1] for piece in pieces(column))
        gap_words = numerals.MISSING - set(self.reading.kept_labels)
        spelled, spelling_of_row, gaps = _numbered(list(chain.from_iterable(normal)), gap_words)
        keys, key_of, extra = _numbered("\n".join(spelled).casefold().split("\n"), self.extra_words)
        is_label = ~np.isin(key_of, list(extra.values()))
        is_label[list(gaps.values())] = False

        by_count = np.argsort(-np.bincount(spelling_of_row), kind="stable")
        by_count = by_count[is_label[by_count]]
        commonest = by_count[np.unique(key_of[by_count], return_index=True)[1]]
        in_order = sorted(commonest.tolist(), key=spelled.__getitem__)
        labels, label_of_key = list(map(spelled.__getitem__, in_order)), np.full(len(keys), np.nan)
        label_of_key[key_of[in_order]] = np.arange(len(labels))
        label_of = np.where(is_label, label_of_key[key_of], np.nan)

        merged = [(spelled[k], labels[int(label_of[k])]) for k in by_count[~np.isin(by_count, commonest)]]
        self._note_labels(name, sorted(gaps.keys() - {""}), merged)
        return label_of[spelling_of_row], labels

    def _note_labels(self, name: str, gaps: list[str], merged: list[tuple[str, str]]) -> None:
        if gaps:
            message = f"In {quoted(name)}, {listed(list(map(quoted, gaps)))} counts as missing."
            self.notes.append(Note("missing_label", message, "Keep as a label", {"kept_labels": gaps}))
        if merged:
            pairs = listed([f"{quoted(one)} is {quoted(other)}" for one, other in merged[:9]], len(merged))
            self.notes.append(Note("merged", f"In {quoted(name)}, letter case makes no difference: {pairs}."))
