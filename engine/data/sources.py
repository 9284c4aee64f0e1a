"""A spec's rows, from whichever source, and their split into training, validation and test rows."""

from typing import Any

import numpy as np

from engine.arrays import Integers
from engine.data.catalog import builtin_table, data_set
from engine.data.table import TRAINING, Table, inline_table
from engine.data.uploaded import choose_columns, narrow_columns
from engine.errors import require
from engine.randomness import Stream, generator
from engine.spec.data import BuiltinData, Data, InlineData, UploadData
from engine.spec.fields import filled
from engine.supplies import Loan, Supplies, supply
from engine.tables.sheet import Sheet

PLAIN: dict[str, Any] = {"split": [1, 0, 0], "scale": "none", "scale_target": "none"}
# An upload's split does not follow the run's seed, so that trying other seeds never trains on the test rows.
UPLOADED: dict[str, Any] = {"seed": 0, "split": [0.8, 0.1, 0.1], "scale": "standardize"}


def draw_rows(data: Data, seed: int, supplies: Supplies) -> tuple[Data, Table, Integers]:
    """Returns the data's spec with its defaults resolved, the table, and the part that each row belongs to."""
    if isinstance(data, UploadData):
        return _uploaded_rows(filled(data, **UPLOADED), supply(supplies, data.id))
    own = data_set(data.name).knobs | data_set(data.name).preparation if isinstance(data, BuiltinData) else {}
    data = filled(data, **PLAIN | {"seed": seed} | own)
    table = inline_table(data) if isinstance(data, InlineData) else builtin_table(data)
    return data, table, split_rows(table, data.split or [], data.seed or 0)


def _uploaded_rows(data: UploadData, upload: Any) -> tuple[UploadData, Table, Integers]:
    is_loan = isinstance(upload, Loan) and isinstance(upload.spec.data, UploadData)
    require(is_loan or isinstance(upload, Sheet), "data.id", "this upload is not a table")
    data, table = narrow_columns(data, upload.spec.data, upload.table) if is_loan else choose_columns(data, upload)
    data = filled(data, scale_target="none" if table.classes else "standardize")
    if is_loan and (data.split, data.seed) == (upload.spec.data.split, upload.spec.data.seed):
        parts = upload.parts[np.isin(upload.table.lines, np.asarray(table.lines))]
        require(np.any(parts == TRAINING), "data.missing", "every training row lacks some feature: use 'mean'")
        return data, table, parts
    return data, table, split_rows(table, data.split or [], data.seed or 0)


def split_rows(table: Table, shares: list[float], seed: int) -> Integers:
    """The part that each row belongs to. Each class is spread evenly over the parts."""
    count = len(table.x)
    if not any(shares[1:]):
        return np.full(count, TRAINING)
    place = generator(seed, Stream.SPLIT).random(count)
    for label in range(len(table.classes or ())):
        members = np.flatnonzero(table.y[:, 0] == label)
        place[members] = (place[members].argsort().argsort() + 0.5) / len(members)
    ends = np.maximum(1, np.round(np.cumsum(shares)[:2] / sum(shares) * count))
    return np.searchsorted(ends, place.argsort(kind="stable").argsort(), side="right")
