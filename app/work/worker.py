"""What runs inside a worker process. Workers never touch the database."""

import multiprocessing
import os
import signal
import threading

from cachetools import LRUCache

from engine.experiment import Experiment
from engine.training import Slice, State, advance
from engine.warmup import warm_up

_experiments: LRUCache[str, Experiment] = LRUCache(256 * 2**20, lambda experiment: min(experiment.nbytes, 256 * 2**20))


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
    experiment = _experiments.get(run_id, experiment)
    if experiment is None:
        return None
    _experiments[run_id] = experiment
    return advance(experiment, state, steps)
