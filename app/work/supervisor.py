"""Keeps every unfinished run going, a short slice at a time."""

import asyncio
import gc
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial
from typing import Any

from sqlalchemy import Connection
from sqlalchemy.exc import OperationalError

from app.access.quotas import MIB, BusyError
from app.access.storage import Storage
from app.settings import Settings
from app.store import contents, runs, shares
from app.store.database import Database, cause_of
from app.work import worker
from app.work.foreground import Foreground
from app.work.pool import Job, Pool
from app.work.watchers import Watchers
from app.work.workload import Workload
from engine.experiment import Experiment
from engine.training import State, steps_within

# Nanoseconds. Slices are short at a run's start and whenever another run might have to wait for a worker.
FIRST_SLICE, SHORT_SLICE, LONG_SLICE = 4e6, 20e6, 100e6
LARGE_MODEL, MOST_STRETCH = 15_000, 10  # Past this many weights slices stretch, to be worth their checkpoints.
UNCHECKED_BYTES = 8 * MIB  # that a run may add to its log before the storage quota is looked at again
RETRY_EVERY = 1  # seconds, while the store cannot be written

logger = logging.getLogger("uvicorn.error")


class Supervisor:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.database, self.pool = database, Pool(settings.workers, settings.scheduler)
        self.workload, self.storage = Workload(settings.quotas), Storage(database, settings.quotas.storage)
        self.watchers, self.foreground = Watchers(database), Foreground()
        self.ready = asyncio.Event()
        self.held_up: dict[str, str] = {}  # the runs and sweeps that wait for the store, and why
        self._first_workers = settings.workers if settings.class_key else 1  # A class starts all at once.
        self._tasks: dict[str, asyncio.Task[None]] = {}

    async def serve(self) -> None:
        """Runs for as long as the server does."""
        try:
            await self._tidy()
            await _warming(self.pool.warm_up(self._first_workers))
            for row in await self.database.read(runs.active):
                self.start(row.id, row.owner)
            gc.freeze()  # The libraries' objects stay for good. Searching them for garbage would stall requests.
            self.ready.set()
            await _warming(self.pool.warm_up_the_rest())
            while True:
                await asyncio.sleep(3600)
                await self._tidy()
        finally:
            for task in self._tasks.values():
                task.cancel()
            await self.pool.close()

    async def _tidy(self) -> None:
        with suppress(OperationalError):  # On a full disk the server still starts, so that runs can be read.
            await self.database.write(runs.clear_old_drafts)
            await self.database.write(shares.clear_empty)

    def start(self, run_id: str, owner: str, begun: tuple[Experiment, State] | None = None) -> None:
        """Go on from the run's checkpoint. `begun` spares reading back what was only just stored."""
        self._stop(run_id)
        fresh = [begun] if begun else []
        work = self.persisting(run_id, lambda: self._train(run_id, owner, fresh.pop() if fresh else None))
        self._tasks[run_id] = task = self.workload.start(owner, work)
        task.add_done_callback(lambda _: self._tasks.get(run_id) is task and self._tasks.pop(run_id))

    async def pause(self, run_id: str, error: str | None = None) -> None:
        await self._end(run_id, runs.ACTIVE, status="paused", error=error)

    async def resume(self, run_id: str, owner: str) -> None:
        with self.workload.admitting(owner, run_id not in self._tasks):
            if await self.database.write(runs.change, run_id, ("paused",), status="queued", error=None):
                self.start(run_id, owner)
                self.watchers.announce(run_id)

    async def cancel(self, run_id: str) -> None:
        await self._end(run_id, (*runs.ACTIVE, "paused"), status="finished", stop_reason="cancelled", error=None)

    async def delete(self, run_id: str) -> None:
        await self.database.write(runs.remove, run_id)
        self._stop(run_id)
        self.watchers.announce(run_id)

    async def wait_for_end(self, run_id: str, seconds: float) -> None:
        await self.watchers.wait_until(run_id, lambda c: runs.get(c, run_id).status in runs.ENDED, seconds)

    async def _end(self, run_id: str, among: tuple[str, ...], **values: Any) -> None:
        if await self.database.write(runs.change, run_id, among, **values):
            self._stop(run_id)
            self.watchers.announce(run_id)

    def _stop(self, run_id: str) -> None:
        if task := self._tasks.pop(run_id, None):
            task.cancel()

    async def persisting(self, job_id: str, attempt: Callable[[], Awaitable[None]]) -> None:
        """While the store cannot be written, as on a full disk, work waits and then goes on from what was stored."""
        try:
            while True:
                try:
                    return await attempt()
                except OperationalError as error:
                    if not self.held_up:
                        logger.error("Work is held up until the store can be written again: %s.", cause_of(error))
                    self.held_up[job_id] = f"It goes on once the server can save again: {cause_of(error)}."
                    self.watchers.announce(job_id)
                    await asyncio.sleep(RETRY_EVERY)
        finally:
            self.held_up.pop(job_id, None)

    def error_of(self, job_id: str, stored: str | None) -> str | None:
        """Why a job is held up cannot be stored, since it is the store that it waits for."""
        return stored or self.held_up.get(job_id)

    def note_saved(self, job_id: str) -> None:
        self.held_up.pop(job_id, None)
        self.watchers.announce(job_id)

    async def _train(self, run_id: str, owner: str, begun: tuple[Experiment, State] | None) -> None:
        try:
            # Reading through the writer's queue sees any slice that an earlier task of this run had handed in.
            experiment, state = begun or await self.database.write(_load, run_id)
            with self.workload.keeping(owner, experiment.nbytes):
                await self._train_slices(Job(run_id, owner, experiment), state)
        except OperationalError:
            raise
        except BusyError as error:
            await self.pause(run_id, error.detail)
        except Exception as error:
            logger.exception("A run failed")
            await self._end(run_id, runs.ACTIVE, status="failed", error=str(getattr(error, "orig", error)))

    async def _train_slices(self, job: Job, state: State) -> None:
        experiment, unchecked = job.cargo, 0
        committing: asyncio.Future[bool] | None = None
        while state.stop_reason is None:
            is_crowded = len(self._tasks) > 2 * self.pool.size  # Then an early picture is not worth another turn.
            effort = self._effort(experiment.learner.size) if committing or is_crowded else FIRST_SLICE
            part = await self.pool.do(job, worker.train, state, steps_within(experiment, state, effort))
            if committing and not await committing:
                return
            if (
                part.log
                and (unchecked := unchecked + part.log.snapshots.nbytes + part.log.memories.nbytes) > UNCHECKED_BYTES
            ):
                await self.storage.check(job.owner)
                unchecked = 0
            # The next slice trains while this one is written.
            state, committing = part.state, self.database.write_progress(runs.commit_slice, job.id, part)
            committing.add_done_callback(partial(self._committed, job.id))
        if committing:
            await committing

    def _committed(self, run_id: str, commit: asyncio.Future[bool]) -> None:
        if not commit.cancelled() and not commit.exception():
            self.note_saved(run_id)

    def _effort(self, weights: int) -> float:
        usual = LONG_SLICE if len(self._tasks) < self.pool.size else SHORT_SLICE
        return usual * min(max(self.pool.stretch, weights / LARGE_MODEL), MOST_STRETCH)


async def _warming(work: Awaitable[None]) -> None:
    try:
        await work
    except Exception:
        logger.exception("The engine did not warm up. It will compile when it is first used.")


def _load(connection: Connection, run_id: str) -> tuple[Experiment, State]:
    experiment = contents.read_experiment(connection, run_id)
    _ = experiment.schedule  # prepares the data here, off the event loop
    return experiment, contents.read_state(connection, run_id, runs.get(connection, run_id).stop_reason)
