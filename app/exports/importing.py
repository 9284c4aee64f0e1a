"""From a run file to a run of this server's. The spec is prepared anew, and all else must agree with it."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from pydantic import ValidationError
from sqlalchemy import Connection

from app.exports.checks import check_upload, check_vectors, finite, rising, take
from app.exports.run_file import Description, RunFile, with_upload_ids
from app.store import runs
from app.store.contents import METRIC
from engine.arrays import Arrays, Integers
from engine.data.table import TEST, Table
from engine.errors import InputError, at_most, require
from engine.experiment import Experiment, prepare
from engine.learners.descent import Descent
from engine.learners.learner import Position
from engine.log import Log
from engine.schedule import MOST_FRAMES
from engine.spec.run import complaint, field_name
from engine.supplies import Loan, uploads_in
from engine.training import Slice, State, begin

ROUNDING = 1e-9  # by which another machine's generated data may differ
QUICK_REPLAY = 1e9  # nanoseconds


@dataclass(frozen=True)
class Imported:
    description: Description
    experiment: Experiment
    whole: Slice


def checked(file: RunFile) -> Imported:
    try:
        experiment = _experiment(file)
        log = _log(file.arrays, experiment)
        state = _state(file.arrays, experiment, log, file.description.stop_reason)
        return Imported(file.description, experiment, Slice(state, log))
    except InputError as error:
        cause = str(error)
    except ValidationError as error:
        cause = f"notes.{field_name(error.errors()[0])}: {complaint(error.errors()[0])}"
    raise InputError("file", f"it is inconsistent: {cause}")


def add(connection: Connection, owner: str, run: Imported) -> str:
    """An unfinished run waits, paused, until its new owner resumes it."""
    run_id = runs.add(connection, owner, run.experiment, run.whole, True, None)
    runs.change(connection, run_id, runs.ACTIVE, status="paused")
    runs.change(connection, run_id, ("paused", "finished"), engine_version=run.description.engine_version)
    if run.description.unsealed and np.any(run.experiment.parts == TEST):
        runs.change(connection, run_id, ("finished",), unsealed=True)
    return run_id


def _experiment(file: RunFile) -> Experiment:
    # The file's ids could name anything on this server. New ones name nothing, so the run has its own copy only.
    spec = file.description.spec
    spec = with_upload_ids(spec, ids := {field: runs.new_id() for field in uploads_in(spec)})
    table, supplies = _table(file), {}
    if ids:
        require(table, "labels", "a run on an upload needs its table")
        assert table
        check_upload(loan := Loan(spec, table, take(file.arrays, "parts", np.int64, len(table.x))))
        supplies = dict.fromkeys(ids.values(), loan)
    drawn = prepare(spec, supplies)
    require(bool(table) == bool(drawn.table), "labels", "expected a table for every kind but a typed surface")
    if table and drawn.table:
        _check_same_table(table, drawn.table)
        _check_same(take(file.arrays, "parts", np.int64, None), drawn.parts, "parts")
    _check_same(start := take(file.arrays, "start", np.float64, None), drawn.start, "start")
    return Experiment(drawn.spec, table, drawn.parts, start)


def _table(file: RunFile) -> Table | None:
    if not (labels := file.description.labels):
        return None
    x = take(file.arrays, "x", np.float64, None, None)
    lines = take(file.arrays, "lines", np.int64, len(x)) if "lines" in file.arrays else None
    return Table(x, take(file.arrays, "y", np.float64, len(x), None), lines=lines, **dict(labels))


def _check_same_table(table: Table, drawn: Table) -> None:
    for name in ("x", "y"):
        _check_same(getattr(table, name), getattr(drawn, name), name)
    for name in ("names", "classes", "categories", "notes"):
        require(getattr(table, name) == getattr(drawn, name), name, "they are not those of the spec's data")
    require((table.lines is None) == (drawn.lines is None), "lines", "only a table from an upload has them")


def _check_same(given: Any, drawn: Any, name: str) -> None:
    """Whole numbers may be indexes, so they must be exact."""
    require(given.shape == drawn.shape, name, f"the spec gives the shape {drawn.shape}, not {given.shape}")
    if not np.array_equal(given, drawn, equal_nan=True):
        is_close = np.any(drawn % 1) and np.all(abs(given - drawn) <= ROUNDING * abs(drawn).max())
        require(is_close, name, "the spec gives other values")


def _log(arrays: Arrays, experiment: Experiment) -> Log:
    learner, first = experiment.learner, begin(experiment)
    assert first.log
    rising(steps := take(arrays, "steps", np.int64, None), 0, learner.last_step, "steps")
    metrics = {
        name: take(arrays, METRIC + name, column.dtype, len(steps)) for name, column in first.log.metrics.items()
    }
    for name, column in metrics.items():
        finite(column, METRIC + name)
    rising(kept := take(arrays, "snapshot_steps", np.int64, None), 0, learner.last_step, "snapshot_steps")
    require(kept[0] == 0 and np.isin(kept, steps).all(), "snapshot_steps", "expected some of `steps`, from 0")
    _check_spacing(steps, kept, experiment)
    vectors = take(arrays, "snapshots", np.float64, len(kept), len(first.state.position.vector))
    finite(vectors, "snapshots")
    check_vectors(learner, vectors, "snapshots")
    _check_same(vectors[0, : learner.size], first.state.frame_weights, "snapshots, at step 0")
    return Log(steps, metrics, kept, vectors[:, : learner.size], vectors[:, learner.size :])


def _check_spacing(steps: Integers, kept: Integers, experiment: Experiment) -> None:
    """Opening a step replays it from the snapshot before it. Other versions may space them a little differently."""
    at_most(len(steps), 2 * MOST_FRAMES, "steps", "the number of frames")
    usual = np.diff(experiment.schedule.snapshots).max(initial=0)
    longest = max(8 * usual, QUICK_REPLAY / experiment.learner.step_effort)
    at_most(np.diff(kept, append=steps[-1]).max(), longest, "snapshot_steps", "the updates after one of them")


def _state(arrays: Arrays, experiment: Experiment, log: Log, stop_reason: str | None) -> State:
    learner, frame_step = experiment.learner, int(log.steps[-1])
    first = learner.start()
    frame, vector = (take(arrays, name, np.float64, len(first.vector)) for name in ("frame", "checkpoint"))
    step = take(arrays, "checkpoint_step", np.int64, 1)
    rising(step, frame_step, learner.last_step - (stop_reason is None), "checkpoint_step")
    position = Position(int(step[0]), vector, take(arrays, "watch", np.float64, len(first.watch)))
    finite(frame, "frame")
    if not isinstance(learner, Descent):  # A descent may have blown up since its last frame.
        finite(vector, "checkpoint")
    check_vectors(learner, np.array([frame, vector]), "checkpoint")
    if log.snapshot_steps[-1] == frame_step:
        require(np.array_equal(frame[: learner.size], log.snapshots[-1]), "frame", "it is not the last snapshot")
    if position.step == frame_step:
        position = replace(position, vector=frame)
    return State(position, frame_step, frame[: learner.size], frame[learner.size :], stop_reason)
