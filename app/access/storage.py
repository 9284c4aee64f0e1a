"""The quota on stored bytes."""

import time
from math import inf

from cachetools import TLRUCache
from sqlalchemy import Connection

from app.access.quotas import EVERYBODY, MIB, BusyError, Quota, refusal
from app.store import usage
from app.store.database import Database

COUNTING_SHARE = 0.02  # of the time, which may go to counting one owner's bytes again
RETRY_AFTER = 600  # seconds


class Storage:
    def __init__(self, database: Database, quota: Quota) -> None:
        self.database, self.quota = database, quota
        self._had_room: TLRUCache[str, float] = TLRUCache(4096, lambda _, took, now: now + took / COUNTING_SHARE)

    async def check(self, owner: str) -> None:
        """Raises BusyError if this owner, or the server, has no room left."""
        if owner in self._had_room:
            return
        if self.quota.whole < inf and await self.database.read(usage.in_all) >= self.quota.whole * MIB:
            raise self._full(EVERYBODY, self.quota.whole)
        if self.quota.owner < inf:
            used, took = await self.database.read(_timed_count, owner)
            if used >= self.quota.owner * MIB:
                raise self._full(owner, self.quota.owner)
            self._had_room[owner] = took

    @staticmethod
    def _full(account: str, limit: float) -> BusyError:
        return refusal(account, limit, "MiB of storage", "Delete some runs, sweeps or uploads.", RETRY_AFTER)


def _timed_count(connection: Connection, owner: str) -> tuple[int, float]:
    began = time.thread_time()
    return usage.of_owner(connection, owner), time.thread_time() - began
