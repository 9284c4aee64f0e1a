"""The tasks. Each is a table with a row per sequence: the symbols to read in x, and those to answer in y."""

import unicodedata
from pathlib import Path

import numpy as np

from engine.arrays import Integers
from engine.data.table import TRAINING, VALIDATION, Table
from engine.errors import at_most, require
from engine.randomness import Stream, generator
from engine.recurrent.limits import MAX_SYMBOLS, MIN_TEXT
from engine.recurrent.through_time import NO_ANSWER
from engine.spec.fields import filled
from engine.spec.rnn import RnnData

SONNETS = Path(__file__).with_name("sonnets.txt")
USUAL_LENGTH, USUAL_DELAY, USUAL_BITS, USUAL_SEQUENCES = 32, 10, 8, 1000
FIELDS = {
    "text": ("text", "length"),
    "memory": ("delay", "sequences", "seed"),
    "addition": ("bits", "sequences", "seed"),
}


def _table(inputs: Integers, targets: Integers, symbols: list[str], answers: list[str]) -> Table:
    return Table(inputs.astype(np.float64), targets.astype(np.float64), [], answers, notes={"symbols": symbols})


def tidied(text: str) -> str:
    """The same text gives the same characters, whichever system's line ends and accents it came with."""
    return unicodedata.normalize("NFC", text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n"))


def next_character(text: str, length: int) -> Table:
    """The text is cut into pieces of this length. The answer at each step is the character that follows."""
    count = (len(text) - 1) // length
    require(count >= 2, "data.length", f"this text makes two sequences only if they are at most {(len(text) - 1) // 2}")
    symbols = sorted(set(text))
    require(len(symbols) > 1, "data.text", "expected at least two different characters, or there is nothing to predict")
    at_most(len(symbols), MAX_SYMBOLS, "data.text", "the number of different characters")
    codes = np.searchsorted([ord(symbol) for symbol in symbols], np.frombuffer(text.encode("utf-32-le"), "<u4"))
    inputs, targets = (codes[first : first + count * length].reshape(count, length) for first in (0, 1))
    return _table(inputs, targets, symbols, symbols)


def remember_a_bit(delay: int, count: int, random: np.random.Generator) -> Table:
    """A bit, then random letters to distract, then a question mark, whose answer is the bit."""
    inputs, targets = 2 + random.integers(2, size=(count, delay + 1)), np.full((count, delay + 1), NO_ANSWER)
    inputs[:, 0] = targets[:, -1] = np.arange(count) % 2
    inputs[:, -1] = 4
    return _table(inputs, targets, ["0", "1", "a", "b", "?"], ["0", "1"])


def binary_addition(bits: int, count: int, random: np.random.Generator) -> Table:
    """A column of the sum at each step, from the right. The state has to hold the carry."""
    top, bottom = np.pad(random.integers(2, size=(2, count, bits)), [(0, 0), (0, 0), (0, 1)])
    digits, carry = np.zeros_like(top), np.zeros(count, dtype=np.int64)
    for place in range(bits + 1):
        carry, digits[:, place] = np.divmod(top[:, place] + bottom[:, place] + carry, 2)
    return _table(2 * top + bottom, digits, ["0+0", "0+1", "1+0", "1+1"], ["0", "1"])


def draw_task(data: RnnData, seed: int) -> tuple[RnnData, Table]:
    """The fields with their defaults resolved, and the sequences."""
    own = FIELDS[data.task]
    for name, value in data:
        fits = value is None or name in ("task", "held_out", *own)
        require(fits, f"data.{name}", f"the task {data.task!r} takes {', '.join(own)} and held_out")
    if data.task == "text":
        text = tidied(SONNETS.read_text("utf-8") if data.text is None else data.text)
        require(len(text) >= MIN_TEXT, "data.text", f"expected at least {MIN_TEXT} characters, not {len(text)}")
        length = data.length or min(USUAL_LENGTH, len(text) // 5)
        return filled(data, length=length), next_character(text, length)
    count, seed = data.sequences or USUAL_SEQUENCES, seed if data.seed is None else data.seed
    data, random = filled(data, sequences=count, seed=seed), generator(seed, Stream.INPUTS)
    if data.task == "memory":
        return filled(data, delay=USUAL_DELAY), remember_a_bit(data.delay or USUAL_DELAY, count, random)
    return filled(data, bits=USUAL_BITS), binary_addition(data.bits or USUAL_BITS, count, random)


def split(count: int, held_out: float) -> Integers:
    """The end is held out, so a text's held-out sequences are not the neighbours of those trained on."""
    training = int(np.clip(round(count * (1 - held_out)), 1, count - 1))
    return np.where(np.arange(count) < training, TRAINING, VALIDATION)
