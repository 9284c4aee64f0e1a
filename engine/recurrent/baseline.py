"""The loss to beat: that of a bigram model, which sees only the latest symbol and so has no memory."""

import numpy as np

from engine.recurrent.model import Sequences
from engine.recurrent.through_time import NO_ANSWER

SMOOTHINGS = np.geomspace(0.01, 10_000, 25)


def bigram_loss(training: Sequences, held_out: Sequences, inputs: int, outputs: int) -> float:
    """P(b | a) = (count(a, b) + α P(b)) / (count(a) + α). The α that does best on the held-out pairs is taken."""
    seen, asked = (_pairs(sequences, outputs) for sequences in (training, held_out))
    counts = np.bincount(seen, minlength=inputs * outputs).reshape(inputs, outputs)
    alone = (counts.sum(axis=0) + 1) / (counts.sum() + outputs)
    pairs, times = np.unique(asked, return_counts=True)
    (a, b), alpha = np.divmod(pairs, outputs), SMOOTHINGS[:, None]
    chances = (counts[a, b] + alpha * alone[b]) / (counts.sum(axis=1)[a] + alpha)
    return float(np.min(-np.log(chances) @ times) / len(asked))


def _pairs(sequences: Sequences, outputs: int) -> np.ndarray:
    return (sequences.inputs * outputs + sequences.targets)[sequences.targets != NO_ANSWER]
