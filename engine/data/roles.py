"""What each column of an upload is good for: as the target, as a feature, or as neither."""

import re

import numpy as np

from engine.spec.data import Task
from engine.tables.sheet import Column, Sheet

ID_NAME = re.compile(r"(?i:(.*[ _.-])?(id|uuid|key)|index|no\.?|nr\.?|#|row|编号)|.*[a-z](Id|ID)")
TARGET_NAME = re.compile(r"target|labels?|class|y|outcome|response|output|result|diagnosis|surviv(ed|al)|churn", re.I)
MOST_CATEGORIES = 100
MOST_CODED_CLASSES = 10


def _distinct(column: Column) -> np.ndarray:
    return np.unique(column.values[~np.isnan(column.values)])


def reason_to_leave_out(column: Column, sheet: Sheet) -> str | None:
    """Why the column is no feature unless it is asked for."""
    distinct, present = _distinct(column), np.count_nonzero(~np.isnan(column.values))
    if len(distinct) < 2:
        return "constant" if present else "empty"
    whole = column.labels is None and np.all(distinct % 1 == 0)
    if len(distinct) == present and (column.labels or whole) and (column.unnamed or ID_NAME.fullmatch(column.name)):
        return "an id"
    counts_rows = whole and distinct[0] in (0, 1) and np.all(np.diff(column.values) == 1)
    if counts_rows and sheet.rows >= 10 and len(sheet.columns) > 2:
        return "an id"
    if column.labels and len(distinct) > min(MOST_CATEGORIES, max(8, present / 2)):
        return "free text"
    return None


def likely_task(column: Column) -> Task:
    """Numbers are taken for classes if they have two values, or are a few codes that count up from 0 or 1."""
    distinct = _distinct(column)
    if column.labels is not None:
        return "classification"
    codes = 0 < len(distinct) <= MOST_CODED_CLASSES and distinct[0] in (0, 1) and np.all(np.diff(distinct) == 1)
    repeated = 2 * len(distinct) <= len(column.values)
    return "classification" if repeated and (codes or len(distinct) == 2) else "regression"


def likely_target(sheet: Sheet) -> Column:
    """The last column that is named like a target, or else the last that is of any use."""
    useful = [column for column in sheet.columns if not reason_to_leave_out(column, sheet)] or sheet.columns
    return ([column for column in useful if TARGET_NAME.fullmatch(column.name)] or useful)[-1]
