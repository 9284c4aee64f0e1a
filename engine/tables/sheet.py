"""A table as it was read from a file."""

from dataclasses import dataclass
from statistics import fmean

from engine.arrays import Floats


@dataclass(frozen=True)
class Column:
    name: str  # never empty, and unlike the sheet's other names
    values: Floats  # numbers or, in a text column, indexes into `labels`; NaN where a value is missing
    labels: list[str] | None = None  # sorted
    unnamed: bool = False  # whether the file has a header, which leaves this column's name blank


@dataclass(frozen=True)
class Sheet:
    columns: list[Column]
    missing_values: tuple[str, ...] = ()  # what the user had counted as missing, beside the usual spellings

    @property
    def rows(self) -> int:
        return len(self.columns[0].values)

    @property
    def nbytes(self) -> int:
        """Judging the labels' length by a sample."""
        texts = (column.labels for column in self.columns if column.labels)
        labels = sum(len(each) * (60 + fmean(map(len, each[:: 1 + len(each) // 1000]))) for each in texts)
        return round(labels) + sum(column.values.nbytes for column in self.columns)


def label_key(label: str) -> str:
    """Labels that differ only in case or surrounding space are the same."""
    return label.strip().casefold()
