"""Stored uploads, as their readers give them. The store keeps the file itself, and how it was read."""

import asyncio
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any, Literal

from cachetools import LRUCache
from fastapi import UploadFile

from app.store import uploads
from app.store.database import Database
from engine.tables.decoding import decode
from engine.tables.reading import Reading, read_table
from engine.tables.summary import summarize
from engine.words.files import read_conll, read_glove

Format = Literal["table", "conll", "glove"]


CACHE_BYTES = 256 * 2**20

# Few threads bound the memory that reading takes. The second lets small files pass a large one.
_readers = ThreadPoolExecutor(2, "upload-reader")


class FileForm(Reading):
    """A file, and how to read it."""

    file: UploadFile

    async def read[Result](self, reader: Callable[[bytes, Reading], Result]) -> Result:
        reading = Reading(**self.model_dump(include=set(Reading.model_fields)))
        return await asyncio.wrap_future(_readers.submit(lambda: reader(self.file.file.read(), reading)))


@dataclass(frozen=True)
class ReadFile:
    contents: Any  # a Sheet, or what another format's reader gives
    reading: Reading
    summary: dict[str, Any]


def read_file(content: bytes, format: Format, reading: Reading) -> ReadFile:
    if format == "table":
        table = read_table(content, reading)
        return ReadFile(table.sheet, table.reading, summarize(table))
    text, encoding = decode(content, reading.encoding)
    words = read_conll(text) if format == "conll" else read_glove(text)
    return ReadFile(words, Reading(encoding=encoding), words.summary())


class Uploads:
    """Its methods block, so call them from a thread."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._cache: LRUCache[str, Any] = LRUCache(CACHE_BYTES, lambda each: min(CACHE_BYTES, 4096 + each.nbytes))
        self._cache_lock, self._reading_lock = threading.Lock(), threading.Lock()

    def contents(self, upload_id: str) -> Any:
        """The caller has checked whose it is."""
        if (known := self._known(upload_id)) is not None:
            return known
        with self._reading_lock:  # A page asks several times at once, and one reading serves them all.
            if (known := self._known(upload_id)) is None:
                stored = self.database.transact(uploads.get_file, upload_id)
                known = read_file(stored.content, stored.format, Reading(**stored.reading)).contents
                self.remember(upload_id, known)
            return known

    def remember(self, upload_id: str, contents: Any) -> None:
        with self._cache_lock:
            self._cache[upload_id] = contents

    def forget(self, upload_id: str) -> None:
        with self._cache_lock:
            self._cache.pop(upload_id, None)

    def _known(self, upload_id: str) -> Any:
        with self._cache_lock:
            return self._cache.get(upload_id)
