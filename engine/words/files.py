"""Tagged text in CoNLL's columns, and word vectors in GloVe's text format."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from itertools import islice
from typing import Any

import numpy as np

from engine.arrays import Flags, Floats, Integers
from engine.errors import InputError, at_most, require

MAX_LINES = 1_000_000
MAX_WORDS = 500_000  # of tagged text
MAX_SENTENCE = 2000  # words
MAX_LENGTH = 1000  # characters of a word or a tag
MAX_CLASSES = 100
MAX_DIMENSIONS = 1024
MAX_COMPONENT = 1e6

OUTSIDE = "O"  # the tag of a word that is in no entity
PREFIXED = re.compile(r"([BIESLU])-(.+)", re.IGNORECASE)  # IOB1, IOB2, IOBES and BILOU
HEADER = re.compile(r"(words?|tokens?|id|index)\s.*\b(tags?|labels?|ner|ner_tags?|entity)", re.IGNORECASE)


@dataclass(frozen=True)
class Corpus:
    """The arrays have an entry for each word of the running text."""

    words: list[str]  # each spelling once
    classes: list[str]  # the tags without their prefixes: O first, then the others in sorted order
    tokens: Integers  # indexes into `words`
    tags: Integers  # indexes into `classes`
    opens: Flags  # whether the word is the first of an entity
    sentences: Integers  # which one the word is in, from 0

    @property
    def nbytes(self) -> int:
        return 25 * len(self.tokens) + _size(self.words)

    def summary(self) -> dict[str, Any]:
        return {
            "sentences": int(self.sentences[-1]) + 1,
            "words": len(self.tokens),
            "distinct_words": len(self.words),
            "classes": dict(zip(self.classes, np.bincount(self.tags).tolist(), strict=True)),
        }


@dataclass(frozen=True)
class Vectors:
    words: list[str]
    values: Floats  # a row per word
    repeated: int = 0  # lines that were left out because an earlier one has the same word

    @property
    def nbytes(self) -> int:
        return self.values.nbytes + _size(self.words)

    def summary(self) -> dict[str, Any]:
        return {"words": len(self.words), "dimensions": self.values.shape[1], "repeated": self.repeated}


Line = tuple[int, list[str]]  # its number from 1, and its columns
Sentence = list[tuple[str, str]]  # words with their tags


def _size(words: list[str]) -> int:
    return sum(60 + len(word) for word in words)


def _fault(line: int, cause: str) -> InputError:
    return InputError("file", f"line {line:,}: {cause}")


def _quote(text: str) -> str:
    return repr(text if len(text) <= 40 else f"{text[:40]}…")


def _lines(text: str) -> list[str]:
    """Not `splitlines`, which also breaks at characters that are words in published vectors."""
    text = text.removeprefix("\ufeff").replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    at_most(text.count("\n"), MAX_LINES, "file", "the number of lines")
    return text.rstrip("\x1a").split("\n")


def _composed(word: str) -> str:
    """With each accented letter as one character. That takes quadratic time, so it is for short words only."""
    return unicodedata.normalize("NFC", word) if len(word) <= 64 else word


def _split(line: str, separator: str) -> list[str]:
    return list(filter(None, line.split(separator)))


def read_conll(text: str) -> Corpus:
    """A word and its tag on each line, in the first and last columns, and a blank line after each sentence."""
    blocks = _blocks(text)
    require(blocks, "file", "there are no words in it: expected a word and its tag on each line")
    width = Counter(len(columns) for block in blocks for _, columns in block).most_common(1)[0][0]
    number = next(number for block in blocks for number, columns in block if len(columns) == width)
    if not 2 <= width <= 4:
        raise _fault(number, f"expected 2 to 4 columns between spaces or tabs, from the word to its tag, not {width}")
    for block in blocks:
        _check_sentence(block, width)
    at_most(sum(map(len, blocks)), MAX_WORDS, "file", "the number of words")
    longest = max(map(len, blocks))
    require(longest > 1, "file", "every sentence has one word: blank lines belong between sentences only")
    _check_tags(blocks)
    word = int(width > 2 and all(map(_is_numbered, blocks)))
    return corpus_of([[(columns[word], columns[-1]) for _, columns in block] for block in blocks])


def _blocks(text: str) -> list[list[Line]]:
    """The lines of each sentence, without the marks of documents, comments or a header."""
    blocks: list[list[Line]] = [[]]
    for number, line in enumerate(_lines(text), 1):
        if len(line) > 4 * MAX_LENGTH:
            raise _fault(number, f"expected one word and its tag, not {len(line):,} characters")
        line = line.strip()
        columns = [each.strip() for each in _split(line, "\t" if "\t" in line else " ")]
        if not columns or line.startswith("-DOCSTART-"):
            if blocks[-1]:
                blocks.append([])
        elif number > 1 or not HEADER.fullmatch(line):
            blocks[-1].append((number, columns))
    tags = {"#"} | {columns[-1] for block in blocks for _, columns in block if not columns[0].startswith("#")}
    return [kept for block in blocks if (kept := _after_comments(block, tags))]


def _after_comments(block: list[Line], tags: set[str]) -> list[Line]:
    """Comments stand above a sentence. But # and #hashtag are words too, and then their line ends in a tag."""
    for place, (_, columns) in enumerate(block):
        tagged = 2 <= len(columns) <= 4 and (columns[-1] in tags or PREFIXED.fullmatch(columns[-1]))
        if not columns[0].startswith("#") or (tagged and "=" not in columns[1:]):
            return block[place:]
    return []


def _is_numbered(block: list[Line]) -> bool:
    """Whether the first column only counts the sentence's words."""
    first = block[0][1][0]
    return first in ("0", "1") and all(line[1][0] == str(count) for count, line in enumerate(block, int(first)))


def _check_sentence(block: list[Line], width: int) -> None:
    for number, columns in block:
        if len(columns) != width:
            raise _fault(
                number,
                f"expected {width} columns, as on most lines, but {_quote(' '.join(columns))} has {len(columns)}",
            )
        if max(map(len, columns)) > MAX_LENGTH:
            raise _fault(number, f"a word or a tag may have {MAX_LENGTH:,} characters at most")
    if len(block) > MAX_SENTENCE:
        raise _fault(block[0][0], f"this sentence has over {MAX_SENTENCE:,} words: put a blank line after each")


def _check_tags(blocks: list[list[Line]]) -> None:
    """Where tags have prefixes, a tag without one is a slip, which would otherwise become a class."""
    first_line = {columns[-1]: number for block in reversed(blocks) for number, columns in reversed(block)}
    bare = [
        (number, tag) for tag, number in first_line.items() if tag.upper() != OUTSIDE and not PREFIXED.fullmatch(tag)
    ]
    if bare and any(tag.startswith(("B-", "I-")) for tag in first_line):
        number, tag = min(bare)
        raise _fault(number, f"expected the letter O, or a tag such as B-PER or I-PER, not {_quote(tag)}")


def _parse_tag(tag: str) -> tuple[str, str]:
    """Its prefix and its class."""
    found = PREFIXED.fullmatch(tag)
    return (found[1].upper(), found[2]) if found else ("I", OUTSIDE if tag.upper() == OUTSIDE else tag)


def corpus_of(sentences: list[Sentence]) -> Corpus:
    parsed = {tag: _parse_tag(tag) for tag in {tag for sentence in sentences for _, tag in sentence}}
    classes = sorted({name for _, name in parsed.values()}, key=lambda name: (name != OUTSIDE, name))
    count = len(classes)
    many = (
        f"its last column has {count:,} different tags, and the limit is {MAX_CLASSES}: is the tag in another column?"
    )
    require(count <= MAX_CLASSES, "file", many)
    require(count > 1, "file", f"every word has the tag {_quote(classes[0])}, so there is nothing to learn")
    class_index = {name: index for index, name in enumerate(classes)}
    words: dict[str, int] = {}
    rows = []
    for number, sentence in enumerate(sentences):
        unfinished = None  # the class of an entity that this word could continue
        for word, tag in sentence:
            prefix, name = parsed[tag]
            opens = name != OUTSIDE and (prefix in "BSU" or name != unfinished)
            unfinished = name if prefix in "BI" else None
            rows.append((words.setdefault(_composed(word), len(words)), class_index[name], opens, number))
    tokens, tags, openings, numbers = np.array(rows, dtype=np.int64).T.copy()
    return Corpus(list(words), classes, tokens, tags, openings.astype(bool), numbers)


def read_glove(text: str) -> Vectors:
    """A word and its numbers on each line. Before them, word2vec and fastText count the words and dimensions."""
    lines = [(number, line) for number, line in enumerate(_lines(text), 1) if line.strip()]
    counts = re.fullmatch(r"\s*[0-9]{1,12}\s+([0-9]{1,12})\s*", lines[0][1]) if lines else None
    lines = lines[1:] if counts else lines
    require(lines, "file", "there are no vectors in it: expected a word and its numbers on each line")
    widths = Counter(len(_vector_columns(*line)) - 1 for line in islice(lines, 100))
    dimensions = int(counts[1]) if counts else widths.most_common(1)[0][0]
    if not 2 <= dimensions <= MAX_DIMENSIONS:
        expected = f"expected a word and 2 to {MAX_DIMENSIONS:,} numbers between spaces or tabs"
        raise _fault(lines[0][0], f"{expected}, not {_quote(lines[0][1])}")
    rows: dict[str, Floats] = {}
    for number, line in lines:
        rows.setdefault(*_vector(number, _vector_columns(number, line), dimensions))
    return Vectors(list(rows), np.array(list(rows.values())), len(lines) - len(rows))


def _vector_columns(number: int, line: str) -> list[str]:
    if len(line) > MAX_LENGTH + 32 * MAX_DIMENSIONS:
        raise _fault(number, f"expected a word and at most {MAX_DIMENSIONS:,} numbers, not {len(line):,} characters")
    return _split(line.replace("\t", " "), " ")


def _vector(number: int, columns: list[str], dimensions: int) -> tuple[str, Floats]:
    """A few published words have spaces in them, so the numbers are counted from the right."""
    word, numerals = columns[:-dimensions], columns[-dimensions:]
    if not word or any(map(_is_component, word[1:])):
        found = len(columns) - 1
        raise _fault(
            number, f"expected {dimensions} numbers after {_quote(columns[0])}, as on other lines, not {found}"
        )
    try:
        values = np.array(numerals, dtype=np.float64)
        if np.abs(values).max() <= MAX_COMPONENT:
            return _composed(" ".join(word)), values
    except ValueError:
        pass
    odd = next(numeral for numeral in numerals if not _is_component(numeral))
    raise _fault(number, f"expected a number such as -0.25, up to {MAX_COMPONENT:,.0f} in size, not {_quote(odd)}")


def _is_component(numeral: str) -> bool:
    try:
        return abs(float(numeral)) <= MAX_COMPONENT
    except ValueError:
        return False
