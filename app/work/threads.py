"""The threads in which the server itself computes previews and pictures. Owners take turns at them."""

import asyncio
import contextvars
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from app.access.quotas import BusyError
from app.access.visitors import Visitor
from app.work.turns import Turns

THREADS, FOR_ONE_OWNER, FOR_ALL_GUESTS = 6, 4, 3
LONGEST_WAIT = 30  # seconds


class _Waiter(NamedTuple):
    is_guest: bool
    turn: asyncio.Future[None]


class Threads:
    def __init__(self) -> None:
        self._executor = ThreadPoolExecutor(THREADS, "computing")
        self._turns: Turns[_Waiter] = Turns()
        self._with_guests = 0

    async def do[Result](self, who: Visitor, work: Callable[[], Result]) -> Result:
        """Once it has a thread, the work goes on to its end even if nobody waits for it any more."""
        return await asyncio.shield(self._in_turn(who, work))

    async def _in_turn[Result](self, who: Visitor, work: Callable[[], Result]) -> Result:
        loop = asyncio.get_running_loop()
        self._turns.put(who.owner, waiter := _Waiter(who.is_guest, loop.create_future()))
        self._deal()
        if not waiter.turn.done():
            await asyncio.wait([waiter.turn], timeout=LONGEST_WAIT)
        if waiter.turn.cancel():
            raise BusyError(f"The server was too busy to compute this within {LONGEST_WAIT} s.", 5)
        began = time.monotonic()
        try:
            return await loop.run_in_executor(self._executor, contextvars.copy_context().run, work)
        finally:
            self._with_guests -= who.is_guest
            self._turns.give_back(who.owner, time.monotonic() - began)
            self._deal()

    def _may(self, owner: str, waiter: _Waiter) -> bool:
        return self._turns.holding[owner] < FOR_ONE_OWNER and self._with_guests + waiter.is_guest <= FOR_ALL_GUESTS

    def _deal(self) -> None:
        while self._turns.holding.total() < THREADS and (owner := self._turns.next_owner(self._may)) is not None:
            if (waiter := self._turns.take(owner)).turn.cancelled():
                self._turns.give_back(owner, 0)
            else:
                self._with_guests += waiter.is_guest
                waiter.turn.set_result(None)
