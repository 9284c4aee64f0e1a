"""What runs inside a worker, on this machine or in a cluster. Workers never touch the database or share a disk."""

import multiprocessing
import os
import pickle
import signal
import sys
import threading
from functools import cache
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any

from cachetools import TTLCache

import engine
from engine.experiment import Experiment
from engine.sweeps import pieces
from engine.sweeps.pieces import Piece, Summary
from engine.sweeps.plan import Plan
from engine.training import Slice, State, advance
from engine.warmup import warm_up

KEPT_BYTES, KEPT_SECONDS = 256 * 2**20, 60
NICENESS = 10


class _Shelf(threading.local):
    """The cargo of recent jobs. Learners compute in buffers of their own, so a Dask worker's threads share none."""

    def __init__(self) -> None:
        self.cargo: TTLCache[str, Any] = TTLCache(
            KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda cargo: min(cargo.nbytes, KEPT_BYTES)
        )


_shelf = _Shelf()


def start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops its workers.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warm_up()


def step_back() -> None:
    """When cores are short, the server's previews and the browser go first."""
    if sys.platform != "win32":
        os.nice(NICENESS)


def warm_up_for_sweeps() -> None:
    warm_up()
    pieces.warm_up()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


@cache
def build() -> str:
    """Equal builds compute the same. Two checkouts can share a version number, so their code counts too."""
    folders = (Path(engine.__file__).parent, Path(__file__).parent)
    sources = sorted(path.read_text("utf-8") for folder in folders for path in folder.rglob("*.py"))
    code = sha256("".join(sources).encode()).hexdigest()[:8]
    return f"Ravine version {version('ravine')} (engine {engine.VERSION}, code {code})"


def unpack_and_do(message: bytes) -> bytes:
    function, arguments = pickle.loads(message)
    return pickle.dumps(function(*arguments))


def train(run_id: str, experiment: Experiment | None, state: State, steps: int) -> Slice | None:
    """One slice. None asks for the experiment."""
    experiment = _shelf.cargo.pop(run_id, experiment)
    if experiment is None:
        return None
    part = advance(experiment, state, steps)
    if part.state.stop_reason is None:
        _shelf.cargo[run_id] = experiment
    return part


def sweep(sweep_id: str, plan: Plan | None, piece: Piece, effort: float) -> tuple[list[Summary], Piece | None] | None:
    """The cells that end within this effort, and the rest of the piece. None asks for the plan."""
    plan = _shelf.cargo.pop(sweep_id, plan)
    if plan is None:
        return None
    _shelf.cargo[sweep_id] = plan
    return pieces.work(plan, piece, effort)
