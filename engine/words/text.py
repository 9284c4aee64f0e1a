"""Text made ready for a model: each word has a row among the vectors, and a window of neighbours."""

import numpy as np

from engine.arrays import Integers
from engine.data.table import TRAINING, VALIDATION, Table
from engine.randomness import Stream, generator
from engine.spec.window import WindowSpec
from engine.words.files import OUTSIDE, Corpus, Vectors
from engine.words.sources import corpus_in, look_up, vectors_in

# The first two vectors stand for what lies beyond a sentence's ends, and for every word that has none of its own.
PADDING, UNKNOWN = range(2)
STAND_INS = ["(edge)", "(unknown)"]
RANDOM_DIMENSIONS, RANDOM_SPREAD = 16, 0.1
MEASURED_TRAINING, MEASURED_VALIDATION = 4000, 20_000  # about the most words that a frame's metrics look at


class Text:
    """A *row* is one word of the running text, as the centre of its window."""

    def __init__(self, spec: WindowSpec, table: Table, parts: Integers) -> None:
        self.corpus = corpus = corpus_in(table)
        self.parts, self.tags, self.classes = parts, corpus.tags, corpus.classes
        self.first_entity = int(self.classes[0] == OUTSIDE)  # Every class from this one on is an entity's.
        self.training, self.validation = np.flatnonzero(parts == TRAINING), np.flatnonzero(parts == VALIDATION)
        self.measured = {
            "train": self._sample(self.training, MEASURED_TRAINING),
            "validation": self._sample(self.validation, MEASURED_VALIDATION),
        }

        given = vectors_in(table) or _random_vectors(corpus, self.training, spec.seed)
        self.vocabulary = STAND_INS + given.words
        self.vectors = np.vstack([np.zeros((len(STAND_INS), given.values.shape[1])), given.values])
        found = look_up(corpus.words, given.words)[corpus.tokens]
        self.entries = np.where(found < 0, UNKNOWN, found + len(STAND_INS))  # each row's place in the vocabulary
        self.times_trained = np.bincount(self.entries[self.training], minlength=len(self.vocabulary))

        reach = spec.model.width // 2
        self.offsets = np.arange(-reach, reach + 1)
        self._places = np.arange(len(parts)) + reach * (corpus.sentences + 1)
        self._padded = np.full(self._places[-1] + reach + 1, PADDING)
        self._padded[self._places] = self.entries
        self.nbytes = 4 * self.vectors.nbytes + 2 * corpus.nbytes + self._padded.nbytes

    def windows(self, rows: Integers) -> Integers:
        """For each row, the vocabulary's entries from left to right."""
        return self._padded[self._places[rows, None] + self.offsets]

    def spelling(self, row: int) -> str:
        return self.corpus.words[self.corpus.tokens[row]]

    def _sample(self, rows: Integers, most: int) -> Integers:
        """Whole sentences, evenly spread."""
        _, nth_sentence = np.unique(self.corpus.sentences[rows], return_inverse=True)
        return rows[nth_sentence % -(-len(rows) // most) == 0]


def _random_vectors(corpus: Corpus, training: Integers, seed: int) -> Vectors:
    """For the words that training sees at least twice. The rarer ones teach it what to do with an unknown word."""
    counts = np.bincount(corpus.tokens[training], minlength=len(corpus.words))
    words = [corpus.words[token] for token in np.flatnonzero(counts > 1)]
    return Vectors(words, generator(seed, Stream.NOISE).normal(0, RANDOM_SPREAD, (len(words), RANDOM_DIMENSIONS)))
