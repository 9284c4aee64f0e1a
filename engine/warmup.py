"""Compile the kernels, or load them from the disk cache, before anybody waits for them.

Networks and typed surfaces come first. Sweeps and the other kinds follow while the server is already answering.
"""

from contextlib import suppress
from pathlib import Path

from engine.compiled.jit import ENGINE, cache_folder
from engine.experiment import prepare
from engine.kinds import KINDS, kind_named
from engine.recording import record
from engine.spec.run import parse_spec
from engine.sweeps.pieces import warm_up as warm_up_sweeps


def _marker(everything: bool) -> Path:
    """An interrupted start leaves only some of the kernels in the cache, so a file marks it as complete."""
    packages = sorted(path.name for path in ENGINE.iterdir()) if everything else []
    return cache_folder(*packages) / ("all" if everything else "complete")


def is_cached(everything: bool = False) -> bool:
    return _marker(everything).exists()


def _mark(everything: bool) -> None:
    with suppress(OSError):
        _marker(everything).parent.mkdir(parents=True, exist_ok=True)
        _marker(everything).touch()


def warm_up() -> None:
    """Shapes are data to the kernels, so one small network compiles them for all."""
    spec = {"model": {"hidden": [16, 16]}, "optimizer": {"learning_rate": 0.01}, "stop": {"steps": 1}}
    recording = record(prepare(parse_spec(spec)), 1e6)
    objective, weights = recording.descent.objective_at(0), recording.weights_at(0)
    objective.hessian_product(weights)
    recording.descent.batch_at(0)
    prepare(parse_spec({"kind": "function", "optimizer": {"learning_rate": 0.01}}))
    _mark(everything=False)


def warm_up_the_rest() -> None:
    warm_up_sweeps()
    for name in reversed(KINDS):  # The networks' remedies take longest.
        kind_named(name).warm_up()
    _mark(everything=True)


if __name__ == "__main__":
    warm_up()
    warm_up_the_rest()
