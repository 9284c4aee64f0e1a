"""Unfinished runs and sweeps, counted against the quotas."""

import asyncio
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from app.access.quotas import MIB, Quotas, Tally

ADVICE, RETRY_AFTER = "Wait for one to end, or pause or cancel one under “My runs”.", 5


class Workload:
    def __init__(self, quotas: Quotas) -> None:
        self._jobs = Tally(quotas.jobs, "unfinished runs and sweeps", ADVICE, RETRY_AFTER)
        self._memory = Tally(quotas.memory, "MiB of data and weights in unfinished work", ADVICE, RETRY_AFTER)

    @contextmanager
    def admitting(self, owner: str, count: int = 1) -> Iterator[None]:
        """Raises BusyError if there is no place for this many more. Their places are kept while they are prepared."""
        if count:
            self._jobs.check(owner, wanted=count)
            self._memory.check(owner)
        with self._jobs.holding(owner, amount=count):
            yield

    def start(self, owner: str, work: Coroutine[Any, Any, None]) -> asyncio.Task[None]:
        """It has a place until it ends. What was once admitted goes on after a restart, whatever the quotas."""
        place, task = ExitStack(), asyncio.create_task(work)
        place.enter_context(self._jobs.holding(owner))
        task.add_done_callback(lambda _: place.close())
        return task

    @contextmanager
    def keeping(self, owner: str, nbytes: int) -> Iterator[None]:
        with self._memory.holding(owner, amount=nbytes // MIB):
            yield
