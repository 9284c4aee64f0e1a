"""The worker processes, rebuilt when one of them dies."""

import asyncio
import multiprocessing
import signal
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from typing import Any, TypeVar

from app.work import worker
from engine.experiment import Experiment
from engine.training import Slice, State
from engine.warmup import is_cached, warm_up, warm_up_the_rest

ATTEMPTS = 5
SMALL_EXPERIMENT = 2**18  # bytes that are cheaper to send along than to be asked for

Result = TypeVar("Result")


def _processes(count: int) -> Executor:
    return ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), worker.start)


def _submit(executor: Executor, work: Callable[..., Result], *arguments: Any) -> asyncio.Future[Result]:
    """This may start a worker. It inherits a blocked Ctrl+C, which it could not ignore until it has loaded."""
    if sys.platform == "win32":
        return asyncio.wrap_future(executor.submit(work, *arguments))
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        return asyncio.wrap_future(executor.submit(work, *arguments))
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


async def _compile(more: Callable[[], object]) -> None:
    """Compiling holds the GIL and leaves much memory behind, so a process of its own fills the disk cache."""
    compiler = _processes(1)
    try:
        await _submit(compiler, more)
    finally:
        compiler.shutdown(wait=False)


class Pool:
    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._executor = _processes(workers)
        self._turns = asyncio.Semaphore(workers)  # first come, first served: runs take turns

    async def warm_up(self) -> None:
        """Ready the kernels in one worker, and here, where previews and pictures are computed.

        The executor starts the other workers once runs overlap. Until one has loaded, the first takes its slices.
        """
        if not is_cached():
            await _compile(int)
        await asyncio.gather(asyncio.to_thread(warm_up), _submit(self._executor, int))

    async def warm_up_the_rest(self) -> None:
        if not is_cached(everything=True):
            await _compile(warm_up_the_rest)
        await asyncio.to_thread(warm_up_the_rest)

    async def train(self, run_id: str, experiment: Experiment, state: State, steps: int) -> Slice:
        """Slices are pure, so one that was lost with its worker is simply done again."""
        send_along = state.position.step == 0 or experiment.nbytes < SMALL_EXPERIMENT
        async with self._turns:
            for _ in range(ATTEMPTS):
                executor = self._executor
                try:
                    for sent in (experiment if send_along else None, experiment):
                        if part := await _submit(executor, worker.train, run_id, sent, state, steps):
                            return part
                except BrokenExecutor:
                    if self._executor is executor:
                        self._executor = _processes(self.workers)
        raise RuntimeError(f"a worker process died {ATTEMPTS} times in a row, perhaps for lack of memory")

    def close(self) -> None:
        """Nothing that a worker holds is needed, so neither a long slice nor the compiler is waited for."""
        for process in multiprocessing.active_children():
            process.terminate()
        self._executor.shutdown(cancel_futures=True)
