"""What runs inside a worker process. Workers never touch the database."""

import multiprocessing
import os
import signal
import threading

from cachetools import TTLCache

from engine.experiment import Experiment
from engine.training import Slice, State, advance
from engine.warmup import warm_up

KEPT_BYTES, KEPT_SECONDS = 256 * 2**20, 10
_experiments: TTLCache[str, Experiment] = TTLCache(
    KEPT_BYTES, KEPT_SECONDS, getsizeof=lambda experiment: min(experiment.nbytes, KEPT_BYTES)
)


def start() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server, which then stops its workers.
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    warm_up()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def train(run_id: str, experiment: Experiment | None, state: State, steps: int) -> Slice | None:
    """One slice. None asks for the experiment, so that a run's data travels to each worker once."""
    experiment = _experiments.pop(run_id, experiment)
    if experiment is None:
        return None
    part = advance(experiment, state, steps)
    if part.state.stop_reason is None:
        _experiments[run_id] = experiment
    return part
