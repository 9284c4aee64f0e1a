"""Worker processes on this machine. They start when there is work for them, and stay."""

import asyncio
import logging
import multiprocessing
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any

from app.work import worker
from app.work.seats import Seat, SeatLostError

logger = logging.getLogger("uvicorn.error")


class Process(Seat):
    def __init__(self, on_loss: Callable[[Process], object] = id) -> None:
        super().__init__()
        self._executor = ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), worker.start)
        self._on_loss = on_loss

    async def call(self, work: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return await self._submit(work, *arguments)
        except BrokenExecutor:
            self._on_loss(self)
            raise SeatLostError from None

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> asyncio.Future[Any]:
        """This may start the process. It inherits a blocked Ctrl+C, which it could not ignore until it has loaded."""
        if sys.platform == "win32":
            return asyncio.wrap_future(self._executor.submit(work, *arguments))
        before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
        try:
            return asyncio.wrap_future(self._executor.submit(work, *arguments))
        finally:
            signal.pthread_sigmask(signal.SIG_SETMASK, before)

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)


class LocalCrew:
    def __init__(self, most: int, on_change: Callable[[], None]) -> None:
        self.most, self._on_change = most, on_change
        self.seats: list[Process] = []
        self._loading: dict[Process, asyncio.Task[None]] = {}
        self._extra: list[Process] = []

    async def in_own_process(self, work: Callable[[], object]) -> None:
        """If this is cancelled, `close` ends the process. Left to end by itself, it would race with Python's exit."""
        self._extra.append(process := Process())
        await process.call(work)
        await asyncio.to_thread(process.close)

    def grow_to(self, wanted: int) -> None:
        """A process takes a second or two to load. Until then the others do its share."""
        while len(self.seats) + len(self._loading) < min(wanted, self.most):
            process = Process(self._drop)
            self._loading[process] = asyncio.create_task(self._load(process))

    async def start(self, count: int) -> None:
        self.grow_to(count)
        await asyncio.gather(*self._loading.values())

    async def _load(self, process: Process) -> None:
        with suppress(SeatLostError):  # It is offered even so. Work then fails after some attempts, and does not hang.
            await process.call(worker.step_back)
        del self._loading[process]
        self.seats.append(process)
        self._on_change()

    def _drop(self, process: Process) -> None:
        if process in self.seats:
            self.seats.remove(process)
            logger.warning("A worker process died. It is replaced, and its work is done again.")

    def close(self) -> None:
        """Nothing that a worker holds is needed, so neither a long slice nor the compiler is waited for."""
        for loading in self._loading.values():
            loading.cancel()
        for child in multiprocessing.active_children():
            child.terminate()
        for process in (*self.seats, *self._loading, *self._extra):
            process.close()
