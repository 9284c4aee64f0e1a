"""
Sound input, spoilt at random. Unlike text that is random throughout, it gets past a reader's first checks.

The fuzz tests are short and seeded. `FUZZ_TIMES=100 pytest -k fuzz` makes them a hundred times as long.
"""

import os
from contextlib import contextmanager
from random import Random

TIMES = int(os.environ.get("FUZZ_TIMES", 1))


def seeds(count):
    return map(Random, range(count * TIMES))


def spoilt(text, pieces, random):
    """With a few stretches dropped, repeated, or replaced by one of the pieces. It may be text or bytes."""
    for _ in range(random.randint(1, 4)):
        start = random.randint(0, len(text))
        end = start + random.choice([0, 0, 1, 1, 2, 5, 20, len(text)])
        old, piece = text[start:end], random.choice(pieces)
        if old and random.random() < 0.2:
            text = text.replace(old, piece)
        else:
            text = text[:start] + random.choice([piece, piece, piece * 3, old * 2, old[:0]]) + text[end:]
    return text


@contextmanager
def showing(*given):
    """A failure says what was tried."""
    try:
        yield
    except Exception as error:
        error.add_note(f"Given: {given!a}"[:3000])
        raise
