"""Who works where, and when. Runs go before sweeps, and each sort takes turns in the order of asking."""

import asyncio
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from app.work import worker
from app.work.cluster import Cluster
from app.work.local import LocalCrew
from app.work.seats import Seat, SeatLostError
from engine.warmup import is_cached, warm_up, warm_up_the_rest

ATTEMPTS = 5
CLUSTER_STRETCH = 5  # A round trip through Dask takes 10 to 30 ms, so slices and pieces are longer there.

Result = TypeVar("Result")


@dataclass(frozen=True)
class Job:
    """A run or a sweep. Its cargo is what all its work needs, and travels to each seat once."""

    id: str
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
        self._slices: deque[_Errand] = deque()
        self._pieces: deque[_Errand] = deque()
        self._busy: dict[Seat, _Errand] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self.ready_for_sweeps = asyncio.Event()
        self._reserved = 0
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

    async def warm_up(self) -> None:
        """Ready the kernels in one worker, and here, where previews and pictures are computed."""
        joining = asyncio.create_task(self.cluster.join()) if self.cluster else None
        if not is_cached():  # Compiling holds the GIL and leaves much memory behind, so it gets a process of its own.
            await self._local.in_own_process(int)
        await asyncio.gather(asyncio.to_thread(warm_up), joining or self._local.start_one())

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

    @contextmanager
    def reserving(self) -> Iterator[None]:
        """Keep one seat free of sweeps, also in the moments between a run's slices."""
        self._reserved += 1
        try:
            yield
        finally:
            self._reserved -= 1
            self._deal()

    async def do(self, job: Job, work: Callable[..., Result | None], *arguments: Any) -> Result:
        """Call `work(job.id, job.cargo, *arguments)` in a worker. Work is pure, so if that dies it is done again."""
        for _ in range(ATTEMPTS):
            errand = _Errand(job, work, arguments, asyncio.get_running_loop().create_future())
            (self._pieces if job.is_sweep else self._slices).append(errand)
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
        while free and (errand := self._next(len(seats))):
            seat = next((seat for seat in free if errand.job.id in seat.sent), free[0])
            free.remove(seat)
            self._busy[seat] = errand
            self._tasks.add(task := asyncio.create_task(self._occupy(seat, errand)))
            task.add_done_callback(self._tasks.discard)
        if not self._remote:
            self._local.grow_to(len(self._busy) + len(self._slices) + len(self._pieces))

    def _next(self, seats: int) -> _Errand | None:
        sweeping = sum(errand.job.is_sweep for errand in self._busy.values())
        for queue in (self._slices, self._pieces) if sweeping + self._reserved < seats else (self._slices,):
            while queue:
                if not (errand := queue.popleft()).result.cancelled():
                    return errand
        return None

    async def _occupy(self, seat: Seat, errand: _Errand) -> None:
        """Work cannot be interrupted, so the seat stays taken even if nobody waits for the result any more."""
        try:
            result = await errand.carry_out(seat)
            if not errand.result.cancelled():
                errand.result.set_result(result)
        except Exception as error:
            if not errand.result.cancelled():
                errand.result.set_exception(error)
        finally:
            del self._busy[seat]
            self._deal()

    async def close(self) -> None:
        self._closed = True
        for task in self._tasks:
            task.cancel()
        self._local.close()
        if self.cluster:
            await self.cluster.leave()
