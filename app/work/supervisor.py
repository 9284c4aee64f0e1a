"""Keeps every unfinished run going, a short slice at a time, and tells watchers when the store has changed."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

from sqlalchemy import Connection

from app.store import contents, runs
from app.store.database import Database
from app.work import worker
from app.work.foreground import Foreground
from app.work.pool import Job, Pool
from engine.experiment import Experiment
from engine.training import State, steps_within

# Nanoseconds. Slices are short at a run's start and whenever another run might have to wait for a worker.
FIRST_SLICE, SHORT_SLICE, LONG_SLICE = 4e6, 20e6, 100e6
LARGE_MODEL, MOST_STRETCH = 15_000, 10  # Past this many weights slices stretch, to be worth their checkpoints.

logger = logging.getLogger("uvicorn.error")


class Supervisor:
    def __init__(self, database: Database, workers: int, scheduler: str | None = None) -> None:
        self.database, self.pool = database, Pool(workers, scheduler)
        self.ready = asyncio.Event()
        self.foreground = Foreground()
        self.closing = False
        self._tasks: dict[str, asyncio.Task[None]] = {}
        self._watchers: dict[str, set[asyncio.Event]] = {}

    async def serve(self) -> None:
        """Runs for as long as the server does."""
        try:
            await self.database.write(runs.clear_old_drafts)
            await _warming(self.pool.warm_up())
            for run_id in await self.database.read(runs.active_ids):
                self.start(run_id)
            gc.freeze()  # The libraries' objects stay for good. Searching them for garbage would stall requests.
            self.ready.set()
            await _warming(self.pool.warm_up_the_rest())
            while True:
                await asyncio.sleep(3600)
                await asyncio.gather(self.database.write(runs.clear_old_drafts), return_exceptions=True)
        finally:
            for task in self._tasks.values():
                task.cancel()
            await self.pool.close()

    def start(self, run_id: str, begun: tuple[Experiment, State] | None = None) -> None:
        """Go on from the run's checkpoint. `begun` spares reading back what was only just stored."""
        self._stop(run_id)
        self._tasks[run_id] = task = asyncio.create_task(self._train(run_id, begun))
        task.add_done_callback(lambda _: self._tasks.get(run_id) is task and self._tasks.pop(run_id))

    async def pause(self, run_id: str) -> None:
        await self._change(run_id, runs.ACTIVE, status="paused")

    async def resume(self, run_id: str) -> None:
        await self._change(run_id, ("paused",), status="queued")

    async def cancel(self, run_id: str) -> None:
        await self._change(run_id, (*runs.ACTIVE, "paused"), status="finished", stop_reason="cancelled")

    async def delete(self, run_id: str) -> None:
        await self.database.write(runs.remove, run_id)
        self._stop(run_id)
        self.announce(run_id)

    async def _change(self, run_id: str, among: tuple[str, ...], **values: Any) -> None:
        if await self.database.write(runs.change, run_id, among, **values):
            if values["status"] in runs.ACTIVE:
                self.start(run_id)
            else:
                self._stop(run_id)
            self.announce(run_id)

    def _stop(self, run_id: str) -> None:
        if task := self._tasks.pop(run_id, None):
            task.cancel()

    async def _train(self, run_id: str, begun: tuple[Experiment, State] | None) -> None:
        try:
            # Reading through the writer's queue sees any slice that an earlier task of this run had handed in.
            experiment, state = begun or await self.database.write(_load, run_id)
            with self.pool.reserving():
                await self._train_slices(run_id, experiment, state)
        except Exception as error:
            logger.exception("A run failed")
            cause = str(getattr(error, "orig", error))
            await self.database.write(runs.change, run_id, runs.ACTIVE, status="failed", error=cause)
            self.announce(run_id)

    async def _train_slices(self, run_id: str, experiment: Experiment, state: State) -> None:
        job = Job(run_id, experiment)
        committing: asyncio.Future[bool] | None = None
        while state.stop_reason is None:
            effort = self._effort(experiment.learner.size) if committing else FIRST_SLICE
            part = await self.pool.do(job, worker.train, state, steps_within(experiment, state, effort))
            if committing and not await committing:
                return
            # The next slice trains while this one is written.
            state, committing = part.state, self.database.write(runs.commit_slice, run_id, part)
            committing.add_done_callback(lambda _: self.announce(run_id))
        if committing:
            await committing

    def _effort(self, weights: int) -> float:
        usual = LONG_SLICE if len(self._tasks) < self.pool.size else SHORT_SLICE
        return usual * min(max(self.pool.stretch, weights / LARGE_MODEL), MOST_STRETCH)

    @contextmanager
    def watching(self, run_ids: Sequence[str]) -> Iterator[asyncio.Event]:
        """An event that is set whenever one of these runs, or sweeps, changes in the store."""
        changed = asyncio.Event()
        for run_id in run_ids:
            self._watchers.setdefault(run_id, set()).add(changed)
        try:
            yield changed
        finally:
            for run_id in set(run_ids):
                self._watchers[run_id].discard(changed)
                if not self._watchers[run_id]:
                    del self._watchers[run_id]

    async def wait_for_end(self, run_id: str, seconds: float) -> None:
        await self.wait_until(run_id, lambda connection: runs.get(connection, run_id).status in runs.ENDED, seconds)

    async def wait_until(self, watched_id: str, holds: Callable[[Connection], bool], seconds: float) -> None:
        with self.watching([watched_id]) as changed, suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                while not self.closing and not await self.database.read(holds):
                    await changed.wait()
                    changed.clear()

    def release_watchers(self) -> None:
        self.closing = True
        self.foreground.close()
        for run_id in self._watchers:
            self.announce(run_id)

    def announce(self, run_id: str) -> None:
        for changed in self._watchers.get(run_id, ()):
            changed.set()


async def _warming(work: Awaitable[None]) -> None:
    try:
        await work
    except Exception:
        logger.exception("The engine did not warm up. It will compile when it is first used.")


def _load(connection: Connection, run_id: str) -> tuple[Experiment, State]:
    experiment = contents.read_experiment(connection, run_id)
    _ = experiment.schedule  # prepares the data here, off the event loop
    return experiment, contents.read_state(connection, run_id, runs.get(connection, run_id).stop_reason)
