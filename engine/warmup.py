"""Compile every kernel, or load it from the disk cache, before anybody waits for it."""

from contextlib import suppress

from engine.compiled.jit import CACHE_FOLDER
from engine.experiment import prepare
from engine.recording import record
from engine.spec.run import parse_spec

_COMPLETE = CACHE_FOLDER / "complete"  # An interrupted start leaves only some of the kernels there.


def is_cached() -> bool:
    return _COMPLETE.exists()


def warm_up() -> None:
    """Shapes are data to the kernels, so one small network compiles them for all."""
    spec = {"model": {"hidden": [16, 16]}, "optimizer": {"learning_rate": 0.01}, "stop": {"steps": 1}}
    recording = record(prepare(parse_spec(spec)), 1e6)
    objective, weights = recording.learner.objective_at(0), recording.weights_at(0)
    objective.hessian_product(weights)
    recording.learner.batch_at(0)
    prepare(parse_spec({"kind": "function", "optimizer": {"learning_rate": 0.01}}))
    with suppress(OSError):
        _COMPLETE.touch()
