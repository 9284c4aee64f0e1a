"""Scores that depend on the predictions alone, so that any two models can be compared by them.

A prediction is a row of outputs in the data's own units or, for classes, a row of probabilities.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.table import Table

SMALLEST_BELIEF = 1e-15  # keeps the cross-entropy of a confident mistake finite

Scores = dict[str, float]


def chosen_classes(beliefs: Floats, threshold: float = 0.5) -> Integers:
    return (beliefs[:, 1] > threshold).astype(np.int64) if beliefs.shape[1] == 2 else beliefs.argmax(axis=1)


def belief_in_truth(beliefs: Floats, y: Floats) -> Floats:
    return beliefs[np.arange(len(y)), y[:, 0].astype(int)]


def score(predictions: Floats, table: Table, rows: Integers, threshold: float = 0.5) -> Scores:
    y = table.y[rows]
    if table.classes:
        return {
            "accuracy": float(np.mean(chosen_classes(predictions, threshold) == y[:, 0])),
            "cross_entropy": float(-np.mean(np.log(belief_in_truth(predictions, y).clip(SMALLEST_BELIEF)))),
        }
    squares = (predictions - y) ** 2
    return {"rmse": float(np.sqrt(squares.mean())), "squared": float(0.5 * squares.sum(axis=1).mean())}


def confusion(beliefs: Floats, y: Floats, threshold: float) -> Integers:
    """counts[true class][chosen class]"""
    classes = beliefs.shape[1]
    pairs = classes * y[:, 0].astype(int) + chosen_classes(beliefs, threshold)
    return np.bincount(pairs, minlength=classes**2).reshape(classes, classes)


def badness(predictions: Floats, table: Table, rows: Integers) -> Floats:
    """For each row: how far off its prediction is."""
    y = table.y[rows]
    return 1 - belief_in_truth(predictions, y) if table.classes else np.linalg.norm(predictions - y, axis=1)
