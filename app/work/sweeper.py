"""Keeps every unfinished sweep going, a short piece at a time, and commits its finished cells in batches."""

import asyncio
import logging
import time
from collections import deque
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from app.store import runs, sweeps
from app.supplier import Supplier
from app.work import worker
from app.work.planning import CannotGoOnError, plan_again, plan_new
from app.work.pool import Job
from app.work.supervisor import Supervisor
from engine.sweeps.best import best_cell
from engine.sweeps.pieces import Piece, Summary, cut
from engine.sweeps.plan import Plan
from engine.sweeps.spec import SweepSpec

PIECE = 40e6  # nanoseconds: the longest that a new run should wait for a worker
COMMIT_EVERY = 0.1  # seconds
RANKING_SHARE = 0.02  # of the time, which may go to finding the best cell so far
PACE_WINDOW = 20  # seconds over which the pace is measured


logger = logging.getLogger("uvicorn.error")


class Pace:
    """How much of a sweep's effort is left, and how fast that has been falling."""

    def __init__(self, total: float, left: float) -> None:
        self._total, self._left = total, left
        self._marks = deque([(time.monotonic(), left)])

    def advance(self, effort: float) -> None:
        now, self._left = time.monotonic(), max(0, self._left - effort)
        self._marks.append((now, self._left))
        while len(self._marks) > 2 and self._marks[1][0] < now - PACE_WINDOW:
            self._marks.popleft()

    @property
    def share_done(self) -> float:
        return max(0, 1 - self._left / self._total)

    @property
    def seconds_left(self) -> float | None:
        then, left_then = self._marks[0]
        return (time.monotonic() - then) * self._left / (left_then - self._left) if left_then > self._left else None


class Sweeper:
    def __init__(self, supervisor: Supervisor, supplier: Supplier) -> None:
        self.supervisor, self.supplier = supervisor, supplier
        self.database, self.pool = supervisor.database, supervisor.pool
        self.workload, self.watchers = supervisor.workload, supervisor.watchers
        self.paces: dict[str, Pace] = {}
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._planners = ThreadPoolExecutor(4, "planner")  # so that long checks take no thread from previews

    async def serve(self) -> None:
        """Runs for as long as the server does."""
        try:
            for row in await self.database.read(sweeps.active):
                self._go_on(row.id, row.owner)
            await asyncio.Future()
        finally:
            for task in self._tasks.values():
                task.cancel()

    async def start(self, owner: str, spec: SweepSpec) -> str:
        """Once this returns, every cell has been checked and the sweep is on the disk."""
        with self.workload.admitting(owner):
            plan, new = await self._plan(plan_new, spec, owner)
            sweep_id = await self.database.write(sweeps.add, owner, new)
            self._go_on(sweep_id, owner, plan)
        return sweep_id

    async def cancel(self, sweep_id: str) -> None:
        await self._end(sweep_id, status="finished", stop_reason="cancelled")
        self._stop(sweep_id)

    async def delete(self, sweep_id: str) -> None:
        await self.database.write(sweeps.remove, sweep_id)
        self._stop(sweep_id)
        self.watchers.announce(sweep_id)

    async def wait(self, sweep_id: str, seconds: float, after: float = float("inf")) -> None:
        """Until the sweep has ended, or more than `after` cells have."""

        def has_news(connection: Connection) -> bool:
            row = sweeps.get(connection, sweep_id)
            return row.status in runs.ENDED or row.done > after

        await self.watchers.wait_until(sweep_id, has_news, seconds)

    async def _plan[Result](self, planner: Callable[..., Result], *arguments: Any) -> Result:
        await self.supervisor.ready.wait()
        pause = self.supervisor.foreground.give_way
        return await asyncio.wrap_future(self._planners.submit(planner, *arguments, self.supplier, pause))

    def _go_on(self, sweep_id: str, owner: str, plan: Plan | None = None) -> None:
        work = self.supervisor.persisting(sweep_id, lambda: self._sweep(sweep_id, owner, plan))
        self._tasks[sweep_id] = task = self.workload.start(owner, work)
        task.add_done_callback(lambda _: (self._tasks.pop(sweep_id), self.paces.pop(sweep_id, None)))

    def _stop(self, sweep_id: str) -> None:
        if task := self._tasks.get(sweep_id):
            task.cancel()

    async def _sweep(self, sweep_id: str, owner: str, plan: Plan | None) -> None:
        try:
            plan = plan or await self._plan(plan_again, sweep_id)
            done = list(await self.database.read(sweeps.get_results, sweep_id))
            pieces = deque(await asyncio.to_thread(cut, plan, PIECE * self.pool.stretch, done))
            await self.pool.ready_for_sweeps.wait()
            self.paces[sweep_id] = Pace(float(plan.efforts.sum()), sum(piece.effort for piece in pieces))
            with self.workload.keeping(owner, plan.nbytes):
                await self._work_and_commit(Job(sweep_id, owner, plan, is_sweep=True), pieces)
            await self._end(sweep_id, status="finished", stop_reason="completed")
        except OperationalError:
            raise
        except InterruptedError:
            pass  # The server is stopping. The sweep goes on after the next start.
        except Exception as error:
            if not isinstance(error, CannotGoOnError):
                logger.exception("A sweep failed")
            await self._end(sweep_id, status="failed", error=str(getattr(error, "orig", error)))

    async def _work_and_commit(self, job: Job, pieces: deque[Piece]) -> None:
        """Workers get their next pieces while a batch is written."""
        sweep_id, plan = job.id, job.cargo
        ended: list[Summary] = []
        working = asyncio.create_task(self._work(job, pieces, ended))
        ranking_due = 0.0
        try:
            while ended or not working.done():
                await asyncio.wait([working], timeout=COMMIT_EVERY)
                if not (count := len(ended)):
                    continue
                batch = await asyncio.to_thread(sweeps.Batch.of, plan.grid, ended[:count])
                await self.database.write(sweeps.commit_batch, sweep_id, batch)
                del ended[:count]
                if not working.done() and (began := time.monotonic()) > ranking_due:
                    best = await self.database.read(_best, sweep_id)
                    ranking_due = began + (time.monotonic() - began) / RANKING_SHARE
                    await self.database.write(sweeps.change, sweep_id, best=best)
                self.supervisor.note_saved(sweep_id)
            await working
        finally:
            working.cancel()

    async def _work(self, job: Job, pieces: deque[Piece], ended: list[Summary]) -> None:
        """One piece more than there are seats is always handed in, so that no worker waits for this loop."""
        out: dict[asyncio.Task[tuple[list[Summary], Piece | None]], Piece] = {}
        pace = self.paces[job.id]
        try:
            while pieces or out:
                while pieces and len(out) <= self.pool.size:
                    piece = pieces.popleft()
                    out[asyncio.create_task(self.pool.do(job, worker.sweep, piece, PIECE * self.pool.stretch))] = piece
                for task in (await asyncio.wait(out, return_when=asyncio.FIRST_COMPLETED))[0]:
                    summaries, rest = task.result()
                    ended.extend(summaries)
                    pace.advance(out.pop(task).effort - (rest.effort if rest else 0))
                    if rest:  # What is begun goes first, so that few cells are ever held half done.
                        pieces.appendleft(rest)
        finally:
            for task in out:
                task.cancel()

    async def _end(self, sweep_id: str, **values: Any) -> None:
        """The writer ranks the cells itself, so that it counts every batch that was handed in before."""
        with suppress(runs.NotFoundError):
            await self.database.write(lambda c: sweeps.change(c, sweep_id, best=_best(c, sweep_id), **values))
        self.watchers.announce(sweep_id)


def _best(connection: Connection, sweep_id: str) -> dict[str, Any] | None:
    return best_cell(sweeps.get_grid(connection, sweep_id), sweeps.get_summaries(connection, sweep_id))
