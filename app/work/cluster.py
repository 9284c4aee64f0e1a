"""The workers of a Dask cluster, as seats. Dask is imported only when a server is given a scheduler."""

import asyncio
import logging
import operator
import pickle
from collections.abc import Callable
from contextlib import suppress
from pkgutil import resolve_name
from typing import Any

from app.work.seats import Seat, SeatLostError
from app.work.worker import build

PATIENCE = 5  # seconds for an answer from the scheduler
LOOK_EVERY = 0.5  # seconds between looks at which workers there are
NO_DASK = "--scheduler needs Dask, which is not installed. Install Ravine with its extra: pip install 'ravine[cluster]'"

logger = logging.getLogger("uvicorn.error")


class ClusterError(Exception):
    """The cluster cannot be used."""


async def _connect(address: str) -> Any:
    try:
        import dask
        from distributed import Client
    except ImportError:
        raise ClusterError(NO_DASK) from None
    dask.config.set({"distributed.admin.large-graph-warning-threshold": "1TB"})  # Data travels in a task, once.
    for name in ("distributed", "distributed.client"):  # A lost connection is reported here, in one line.
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=PATIENCE, set_as_default=False, asynchronous=True, name="ravine")  # type: ignore[no-untyped-call]
        return await asyncio.wait_for(client, PATIENCE + 1)
    except Exception as error:
        cause = str(error.__cause__ or error).rpartition(">: ")[2] or "no answer"
        raise ClusterError(f"Cannot reach a Dask scheduler at {address} ({cause}).") from None


async def _close(client: Any) -> None:
    with suppress(Exception):
        await asyncio.wait_for(client.close(), 1)


class _Worker:
    """Tasks are pinned to it, so that they find the data that earlier ones left there."""

    def __init__(self, client: Any, address: str) -> None:
        self.client, self.address = client, address
        self.seats: list[Seat] = []
        self.fault: str | None = None
        self.gone: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def call(self, name: str, *arguments: bytes) -> Any:
        """A function of `worker.py` goes by name, and all else as bytes, so the scheduler needs no Ravine."""
        from dask.task_spec import Task
        from distributed import KilledWorker

        if self.gone.done() or self.client.status != "running":
            raise self.lose()
        function = Task(None, resolve_name, f"app.work.worker:{name}")
        future = self.client.submit(operator.call, function, *arguments, workers=[self.address], pure=False)
        answer = asyncio.ensure_future(future)
        try:
            await asyncio.wait([answer, self.gone], return_when=asyncio.FIRST_COMPLETED)
            if not answer.done() or answer.cancelled() or future.cancelled():
                raise self.lose()
            return answer.result()
        except KilledWorker:
            raise self.lose() from None
        finally:
            if not answer.cancel() and not answer.cancelled():
                answer.exception()  # It counts as seen.
            future.release()

    def lose(self) -> SeatLostError:
        """If it is there after all, the next look at the cluster admits it anew."""
        if not self.gone.done():
            self.gone.set_result(None)
        return SeatLostError()

    async def find_fault(self) -> str | None:
        try:
            theirs = await self.call("build")
        except (ImportError, AttributeError) as error:
            theirs = f"no Ravine that can work in a cluster ({error})"
        advice = "Install the same Ravine on both, and restart the worker."
        return None if theirs == build() else f"has {theirs}, but this server has {build()}. {advice}"


class _Thread(Seat):
    def __init__(self, worker: _Worker) -> None:
        super().__init__()
        self.worker = worker

    async def call(self, work: Callable[..., Any], *arguments: Any) -> Any:
        message = await asyncio.to_thread(pickle.dumps, (work, arguments))
        return pickle.loads(await self.worker.call("unpack_and_do", message))


def check(address: str) -> None:
    """Raises ClusterError if the scheduler does not answer, or if any of its workers has another Ravine."""

    async def ask(worker: _Worker) -> None:
        with suppress(SeatLostError, TimeoutError):  # One that is busy with other work is asked again later.
            if fault := await asyncio.wait_for(worker.find_fault(), 6 * PATIENCE):
                raise ClusterError(f"The Dask worker at {worker.address} {fault}")

    async def ask_all() -> None:
        client = await _connect(address)
        try:
            await asyncio.gather(*(ask(_Worker(client, each)) for each in await client.nthreads()))
        finally:
            await _close(client)

    asyncio.run(ask_all())


class Cluster:
    """Follows the cluster as workers come and go, and as the scheduler does."""

    def __init__(self, address: str, on_change: Callable[[], None]) -> None:
        self.address, self._on_change = address, on_change
        self.connected = False
        self._workers: dict[str, _Worker] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._settled = asyncio.Event()
        self._told: str | None = None

    @property
    def seats(self) -> list[Seat]:
        return [seat for worker in self._workers.values() if not worker.gone.done() for seat in worker.seats]

    @property
    def problem(self) -> str | None:
        """In words that any visitor may read, so without addresses."""
        faults = [f"A Dask worker is left out: it {each.fault}" for each in self._workers.values() if each.fault]
        lack = "The Dask cluster has no usable worker" if self.connected else "The Dask scheduler cannot be reached"
        return " ".join(faults[:1] + ([] if self.seats else [f"{lack}, so this server does the training."])) or None

    async def join(self) -> None:
        """Returns once a worker is ready, or none is in sight."""
        self._spawn(self._follow())
        await self._settled.wait()

    async def leave(self) -> None:
        for task in self._tasks:
            task.cancel()
        await asyncio.gather(*self._tasks, return_exceptions=True)

    def _spawn(self, work: Any) -> None:
        self._tasks.add(task := asyncio.create_task(work))
        task.add_done_callback(self._tasks.discard)

    async def _follow(self) -> None:
        while True:
            with suppress(Exception):  # Whatever broke the connection, the remedy is a new one.
                await self._follow_until_lost(await _connect(self.address))
            self.connected = False
            self._take_roll(None, {})
            await asyncio.sleep(LOOK_EVERY)

    async def _follow_until_lost(self, client: Any) -> None:
        try:
            self.connected = True
            while client.status == "running":
                self._take_roll(client, await asyncio.wait_for(client.nthreads(), PATIENCE))
                await asyncio.sleep(LOOK_EVERY)
        finally:
            await _close(client)

    def _take_roll(self, client: Any, threads: dict[str, int]) -> None:
        for address, worker in list(self._workers.items()):
            if address not in threads or worker.gone.done():
                self._workers.pop(address).lose()
        for address in threads.keys() - self._workers.keys():
            self._workers[address] = _Worker(client, address)
            self._spawn(self._admit(self._workers[address], threads[address]))
        self._review()

    async def _admit(self, worker: _Worker, threads: int) -> None:
        try:
            worker.fault = await worker.find_fault()
            if not worker.fault:
                await worker.call("warm_up_for_sweeps")
                worker.seats = [_Thread(worker) for _ in range(threads)]
        except SeatLostError:
            return
        except Exception as error:
            worker.fault = f"could not load Ravine's engine ({type(error).__name__})."
        if worker.fault:
            logger.warning("The Dask worker at %s is left out: it %s", worker.address, worker.fault)
        self._review()

    def _review(self) -> None:
        self._on_change()
        if self.seats or all(worker.fault for worker in self._workers.values()):
            self._settled.set()
            if (news := None if self.seats else self.problem) != self._told:
                logger.warning("%s", news or "The Dask cluster does the training.")
                self._told = news
