"""From a spec's data to the table that a run keeps, and back: its text, and the vectors of that text's words only."""

from base64 import b64decode, b64encode
from collections.abc import Iterable
from typing import Any

import numpy as np

from engine.arrays import Flags, Integers
from engine.data.table import TRAINING, VALIDATION, Table
from engine.errors import at_most, require
from engine.randomness import Stream, generator
from engine.spec.window import TextData, UploadedText, WindowSpec
from engine.supplies import Loan, Supplies, supply
from engine.words.files import Corpus, Vectors
from engine.words.generated import PLACED, PLACED_VECTORS, generate

MAX_KEPT = 8_000_000  # words × dimensions


def draw_text(data: TextData, supplies: Supplies) -> tuple[Table, Integers]:
    """The table has a row for each word. Whole sentences are held out, so no window reaches across the split."""
    vectors = _uploaded(data, "vectors", supplies) if data.vectors else None
    if isinstance(data, UploadedText):
        corpus = _uploaded(data, "id", supplies)
        held_out = _held_out(int(corpus.sentences[-1]) + 1, data)
        vectors = vectors and _narrowed(vectors, corpus.words)
    else:
        held_out = _held_out(data.sentences, data)
        corpus = generate(held_out, data.seed)
        vectors = _narrowed(vectors or PLACED_VECTORS, PLACED)
    parts = np.where(held_out[corpus.sentences], VALIDATION, TRAINING)
    varied = len(np.unique(corpus.tags[parts == TRAINING])) > 1
    require(varied, "data.held_out", "the sentences left for training have only one tag: hold out fewer, or others")
    return _table(corpus, vectors), parts


def _uploaded(data: TextData, field: str, supplies: Supplies) -> Any:
    upload_id, where = getattr(data, field), f"data.{field}"
    upload = supply(supplies, upload_id, where)
    if isinstance(upload, Loan) and isinstance(upload.spec, WindowSpec):
        lent = getattr(upload.spec.data, field, None) == upload_id
        upload = lent and (corpus_in if field == "id" else vectors_in)(upload.table)
    wanted, form = (Corpus, "conll") if field == "id" else (Vectors, "glove")
    require(isinstance(upload, wanted), where, f"expected a file that was uploaded with the format {form!r}")
    return upload


def _held_out(sentences: int, data: TextData) -> Flags:
    require(sentences > 1, "data.id", "the text is one sentence, so none can be held out: put a blank line after each")
    count = np.clip(round(data.held_out * sentences), 1, sentences - 1)
    return generator(data.seed, Stream.SPLIT).permutation(sentences) < count


def look_up(words: Iterable[str], known: list[str]) -> Integers:
    """Each word's place among the known ones, as it is spelt or else in lower case. −1 if it is not there."""
    places = {word: place for place, word in enumerate(known)}
    return np.array([places.get(word, places.get(word.lower(), -1)) for word in words], dtype=np.int64)


def _narrowed(vectors: Vectors, words: Iterable[str]) -> Vectors:
    found = look_up(words, vectors.words)
    used = np.unique(found[found >= 0])
    require(len(used), "data.vectors", "none of the text's words is among these vectors")
    at_most(len(used) * vectors.values.shape[1], MAX_KEPT, "data.vectors", "the text's words × dimensions")
    return Vectors([vectors.words[row] for row in used], vectors.values[used])


def _table(corpus: Corpus, vectors: Vectors | None) -> Table:
    x = np.column_stack([corpus.tokens, corpus.opens, corpus.sentences]).astype(np.float64)
    kept = vectors and {"words": vectors.words, "values": b64encode(vectors.values.astype("<f8").tobytes()).decode()}
    y, names = corpus.tags[:, None].astype(np.float64), ["word", "opens an entity", "sentence", "tag"]
    return Table(x, y, names, corpus.classes, notes={"words": corpus.words, "vectors": kept})


def corpus_in(table: Table) -> Corpus:
    tokens, opens, sentences = table.x.T.astype(np.int64, order="C")
    tags = table.y[:, 0].astype(np.int64)
    return Corpus(table.notes["words"], table.classes or [], tokens, tags, opens.astype(bool), sentences)


def vectors_in(table: Table) -> Vectors | None:
    kept = table.notes["vectors"]
    return kept and Vectors(
        kept["words"], np.frombuffer(b64decode(kept["values"]), "<f8").reshape(len(kept["words"]), -1)
    )
