"""Precision, recall and F1. Most words are O, so accuracy would flatter a model that finds nothing."""

from typing import NamedTuple

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.words.text import Text


class Tally(NamedTuple):
    right: int  # found, and really there
    found: int
    there: int

    @property
    def precision(self) -> float:
        return self.right / max(1, self.found)

    @property
    def recall(self) -> float:
        return self.right / max(1, self.there)

    @property
    def f1(self) -> float:
        """The harmonic mean of the two."""
        return 2 * self.right / max(1, self.found + self.there)


def by_class(text: Text, rows: Integers, chosen: Integers) -> list[Tally]:
    """Of single words, for each class but O."""
    true = text.tags[rows]
    counts = [np.bincount(tags, minlength=len(text.classes)).tolist() for tags in (true[true == chosen], chosen, true)]
    return [Tally(*each) for each in zip(*counts, strict=True)][text.first_entity :]


def by_word(text: Text, rows: Integers, chosen: Integers) -> Tally:
    """Those classes together: the micro-average."""
    return Tally(*map(sum, zip(*by_class(text, rows, chosen), strict=True)))


def by_entity(text: Text, rows: Integers, chosen: Integers) -> Tally:
    """As CoNLL counts: an entity is right if its class and both its ends are. A run of one class is one entity."""
    new_sentence = np.diff(text.corpus.sentences[rows], prepend=-1) != 0
    there = _entities(text, text.tags[rows], new_sentence | text.corpus.opens[rows])
    found = _entities(text, chosen, new_sentence)
    return Tally(len(np.intersect1d(there, found, assume_unique=True)), len(found), len(there))


def _entities(text: Text, tags: Integers, breaks: Flags) -> Integers:
    """Each one's start, end and class, as a single number."""
    starts = np.flatnonzero(breaks | (np.diff(tags, prepend=-1) != 0))
    ends = np.append(starts[1:], len(tags))
    codes = (starts * (len(tags) + 1) + ends) * len(text.classes) + tags[starts]
    return codes[tags[starts] >= text.first_entity]


def best_threshold(scores: Floats, is_true: Flags) -> float:
    """The line between two neighbouring scores above which the true ones are found with the highest F1."""
    order = np.argsort(-scores)
    falling, right = scores[order], np.cumsum(is_true[order])
    if not right[-1]:
        return float(falling[0] + 1)
    next_lower = np.append(falling[1:], falling[-1] - 1)
    f1 = 2 * right / (np.arange(1, len(scores) + 1) + right[-1])
    last = np.argmax(np.where(falling > next_lower, f1, -1))
    return float((falling[last] + next_lower[last]) / 2)
