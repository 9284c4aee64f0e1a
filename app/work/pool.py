"""Who works where, and when. Owners take turns, and runs go before sweeps."""

import asyncio
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from app.work import worker
from app.work.cluster import Cluster
from app.work.local import LocalCrew
from app.work.seats import Seat, SeatLostError
from app.work.turns import Turns
from engine.warmup import is_cached, warm_up, warm_up_the_rest

ATTEMPTS = 5
SWEEP_SHARE = 0.25  # of the time that an owner's runs get, when both wait for a seat
CLUSTER_STRETCH = 5  # A round trip through Dask takes 10 to 30 ms, so slices and pieces are longer there.


@dataclass(frozen=True)
class Job:
    """A run or a sweep. Its cargo is what all its work needs, and travels to each seat once."""

    id: str
    owner: str
    cargo: Any
    is_sweep: bool = False


@dataclass(frozen=True)
class _Errand:
    job: Job
    work: Callable[..., Any]
    arguments: tuple[Any, ...]
    result: asyncio.Future[Any]

    async def carry_out(self, seat: Seat) -> Any:
        """A worker that has forgotten the cargo answers None."""
        job = self.job
        if job.id in seat.sent and (result := await seat.call(self.work, job.id, None, *self.arguments)) is not None:
            return result
        seat.sent[job.id] = True
        return await seat.call(self.work, job.id, job.cargo, *self.arguments)


class Pool:
    def __init__(self, workers: int, scheduler: str | None = None) -> None:
        self._local = LocalCrew(workers, self._deal)
        self.cluster = Cluster(scheduler, self._deal) if scheduler else None
        self._slices: Turns[_Errand] = Turns()
        self._pieces: Turns[_Errand] = Turns()
        self._busy: dict[Seat, _Errand] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.ready_for_sweeps = asyncio.Event()
        self._closed = False

    @property
    def _remote(self) -> Sequence[Seat]:
        return self.cluster.seats if self.cluster else ()

    @property
    def size(self) -> int:
        return len(self._remote) or self._local.most

    @property
    def stretch(self) -> float:
        """How many times the usual length a slice or piece should have."""
        return CLUSTER_STRETCH if self._remote else 1

    async def warm_up(self, workers: int) -> None:
        """Ready the kernels in this many workers, and here, where previews and pictures are computed."""
        joining = asyncio.create_task(self.cluster.join()) if self.cluster else None
        if not is_cached():  # Compiling holds the GIL and leaves much memory behind, so it gets a process of its own.
            await self._local.in_own_process(int)
        await asyncio.gather(asyncio.to_thread(warm_up), joining or self._local.start(workers))

    async def warm_up_the_rest(self) -> None:
        """Sweeps wait for their kernel. A worker that compiled it would keep runs waiting."""
        cached = is_cached(everything=True)
        try:
            if not cached and not self._remote:
                await self._local.in_own_process(worker.warm_up_for_sweeps)
        finally:
            self.ready_for_sweeps.set()
        if not cached:
            await self._local.in_own_process(warm_up_the_rest)
        await asyncio.to_thread(warm_up_the_rest)

    async def do[Result](self, job: Job, work: Callable[..., Result | None], *arguments: Any) -> Result:
        """Call `work(job.id, job.cargo, *arguments)` in a worker. Work is pure, so if that dies it is done again."""
        for _ in range(ATTEMPTS):
            errand = _Errand(job, work, arguments, asyncio.get_running_loop().create_future())
            self._queue(job).put(job.owner, errand)
            self._deal()
            with suppress(SeatLostError):
                return await errand.result
        raise RuntimeError(f"a worker process died {ATTEMPTS} times in a row, perhaps for lack of memory")

    def _deal(self) -> None:
        """The local processes stand in whenever the cluster has no seat."""
        if self._closed:
            return
        seats = self._remote or self._local.seats
        free = [seat for seat in seats if seat not in self._busy]
        while free and (errand := self._next()):
            seat = next((seat for seat in free if errand.job.id in seat.sent), free[0])
            free.remove(seat)
            self._busy[seat] = errand
            self._tasks.add(task := asyncio.create_task(self._occupy(seat, errand)))
            task.add_done_callback(self._tasks.discard)
        if not self._remote:
            self._local.grow_to(len(self._busy) + len(self._slices) + len(self._pieces))

    def _queue(self, job: Job) -> Turns[_Errand]:
        return self._pieces if job.is_sweep else self._slices

    def _next(self) -> _Errand | None:
        while turn := self._whose_turn():
            queue, owner = turn
            if not (errand := queue.take(owner)).result.cancelled():
                return errand
            queue.give_back(owner, 0)
        return None

    def _whose_turn(self) -> tuple[Turns[_Errand], str] | None:
        """While runs wait, sweeps get one seat at most, and only once the runs have had much more time than they."""
        runner, sweeper = self._slices.next_owner(), self._pieces.next_owner()
        if sweeper is None:
            return None if runner is None else (self._slices, runner)
        if runner is None:
            return self._pieces, sweeper
        is_due = not self._pieces.holding and self._pieces.used(sweeper) < SWEEP_SHARE * self._slices.used(runner)
        return (self._pieces, sweeper) if is_due else (self._slices, runner)

    async def _occupy(self, seat: Seat, errand: _Errand) -> None:
        """Work cannot be interrupted, so the seat stays taken even if nobody waits for the result any more."""
        began = time.monotonic()
        try:
            result = await errand.carry_out(seat)
            if not errand.result.cancelled():
                errand.result.set_result(result)
        except Exception as error:
            if not errand.result.cancelled():
                errand.result.set_exception(error)
        finally:
            del self._busy[seat]
            self._queue(errand.job).give_back(errand.job.owner, time.monotonic() - began)
            asyncio.get_running_loop().call_soon(self._deal)  # The run that had the seat may ask again first.

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        self._local.close()
        if self.cluster:
            await self.cluster.leave()
