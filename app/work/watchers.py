"""Tells those who watch a run or a sweep when it has changed in the store."""

import asyncio
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection

from app.store.database import Database


class Watchers:
    def __init__(self, database: Database) -> None:
        self.database = database
        self.closing = False
        self._events: dict[str, set[asyncio.Event]] = {}
        self._reads: dict[str, dict[Hashable, asyncio.Future[Any]]] = {}  # begun since the last change, and under way

    @contextmanager
    def watching(self, ids: Sequence[str]) -> Iterator[asyncio.Event]:
        """An event that is set whenever one of these changes."""
        changed = asyncio.Event()
        for each in ids:
            self._events.setdefault(each, set()).add(changed)
        try:
            yield changed
        finally:
            for each in set(ids):
                self._events[each].discard(changed)
                if not self._events[each]:
                    del self._events[each]
                    self._reads.pop(each, None)

    def announce(self, changed_id: str) -> None:
        self._reads.pop(changed_id, None)
        for changed in self._events.get(changed_id, ()):
            changed.set()

    async def read[Result](self, work: Callable[..., Result], watched_id: str, *arguments: Hashable) -> Result:
        """`work(connection, watched_id, *arguments)`. A class that watches one run shares one reading of it."""
        reads, key = self._reads.setdefault(watched_id, {}), (work, *arguments)
        if key not in reads:
            reads[key] = self.database.read(work, watched_id, *arguments)
            reads[key].add_done_callback(lambda _: reads.pop(key).exception())  # Its readers may all have left.
        return await asyncio.shield(reads[key])

    async def wait_until(self, watched_id: str, holds: Callable[[Connection], bool], seconds: float) -> None:
        with self.watching([watched_id]) as changed, suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.closing and not await self.database.read(holds):
                    await changed.wait()
                    changed.clear()

    def release(self) -> None:
        """Open streams and waits would hold a shutdown up."""
        self.closing = True
        for watched_id in self._events:
            self.announce(watched_id)
