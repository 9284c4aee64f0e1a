"""The worker processes, rebuilt when one of them dies."""

import asyncio
import multiprocessing
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor

from app.work import worker
from engine.experiment import Experiment
from engine.training import Slice, State
from engine.warmup import is_cached, warm_up

ATTEMPTS = 5
SMALL_EXPERIMENT = 2**18  # bytes that are cheaper to send along than to be asked for


def _processes(count: int) -> Executor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), worker.start)


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = _processes(workers)
        self._turns = asyncio.Semaphore(workers)  # first come, first served: runs take turns

    async def warm_up(self) -> None:
        """Ready the kernels in every worker, and here, where previews and pictures are computed."""
        if not is_cached():
            # Compiling holds the GIL and leaves much memory behind, so a process of its own fills the disk cache.
            compiler = _processes(1)
            try:
                await asyncio.wrap_future(compiler.submit(int))
            finally:
                compiler.shutdown(wait=False)
        started = [asyncio.wrap_future(self._executor.submit(int)) for _ in range(self.workers)]
        await asyncio.gather(asyncio.to_thread(warm_up), *started)

    async def train(self, run_id: str, experiment: Experiment, state: State, steps: int) -> Slice:
        """Slices are pure, so one that was lost with its worker is simply done again."""
        async with self._turns:
            for _ in range(ATTEMPTS):
                executor = self._executor
                try:
                    for sent in (experiment if experiment.nbytes < SMALL_EXPERIMENT else None, experiment):
                        if part := await asyncio.wrap_future(executor.submit(worker.train, run_id, sent, state, steps)):
                            return part
                except BrokenExecutor:
                    if self._executor is executor:
                        self._executor = _processes(self.workers)
        raise RuntimeError(f"a worker process died {ATTEMPTS} times in a row, perhaps for lack of memory")

    def close(self) -> None:
        self._executor.shutdown(cancel_futures=True)
