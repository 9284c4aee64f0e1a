"""Training in slices. `advance` is pure, so pausing, a crash or another worker changes nothing about a run."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from engine.arrays import Arrays, Flags, Floats, Integers
from engine.errors import require
from engine.experiment import Experiment
from engine.learners.learner import Learner, Position
from engine.log import Log


@dataclass(frozen=True)
class State:
    """A checkpoint. The learner may be ahead of the latest frame, which is what the run shows."""

    position: Position
    frame_step: int
    frame_weights: Floats
    frame_memory: Floats
    stop_reason: str | None = None

    @property
    def frame_vector(self) -> Floats:
        return np.concatenate([self.frame_weights, self.frame_memory])


@dataclass(frozen=True)
class Slice:
    state: State
    log: Log | None  # None if the slice lay between two frames


@np.errstate(all="ignore")
def begin(experiment: Experiment) -> Slice:
    learner, steps = experiment.learner, np.zeros(1, dtype=np.int64)
    position = learner.start()
    path = position.vector[None]
    metrics = learner.observe(steps, path)
    require(_finite(path, metrics)[0], "model.weights", "the loss overflows at the start: use smaller numbers")
    reason = _reasons(learner, steps, path, metrics)[0] or (learner.last_reason if learner.last_step == 0 else None)
    return Slice(_state(learner, position, 0, position.vector, reason), _log(learner, steps, metrics, steps, path))


@np.errstate(all="ignore")
def advance(experiment: Experiment, state: State, steps: int) -> Slice:
    """Make up to this many updates, and record the frames that fall among them."""
    learner, schedule = experiment.learner, experiment.schedule
    target = min(state.position.step + steps, learner.last_step)
    due = schedule.frames[(schedule.frames > state.position.step) & (schedule.frames <= target)]
    journey = learner.travel(state.position, np.union1d(due, [target]))
    count = len(journey.steps) if journey.reason else len(due)
    if count == 0:
        return Slice(replace(state, position=journey.end), None)

    frames, path, end = journey.steps[:count], journey.path[:count], journey.end
    metrics = learner.observe(frames, path)
    reason = journey.reason or (learner.last_reason if target == learner.last_step else None)
    if len(alarms := np.flatnonzero(_reasons(learner, frames, path, metrics) != "")):
        count = alarms[0]
        before = (int(frames[count - 1]), path[count - 1]) if count else (state.frame_step, state.frame_vector)
        step, vector, reason = _pin_down(learner, before[0], before[1], int(frames[count]), path[count])
        end = Position(step, vector, end.watch)
        frames, path = frames[:count], path[:count]
        if step > before[0]:
            frames, path = np.append(frames, step), np.vstack([path, vector])
        if len(frames) == 0:
            return Slice(_state(learner, end, step, vector, reason), None)
        metrics = learner.observe(frames, path)

    kept = np.isin(frames, schedule.snapshots)
    kept[-1] |= reason is not None
    return Slice(
        _state(learner, end, int(frames[-1]), path[-1], reason),
        _log(learner, frames, metrics, frames[kept], path[kept]),
    )


def steps_within(experiment: Experiment, state: State, effort: float) -> int:
    """How many updates fit into about this many nanoseconds, their frames included. At least one."""
    learner, frames = experiment.learner, experiment.schedule.frames
    spent = frames * learner.step_effort + np.arange(len(frames)) * learner.observe_effort
    reach = np.interp(np.interp(state.position.step, frames, spent) + effort, spent, frames)
    return max(1, round(reach) - state.position.step)


def slices(experiment: Experiment, effort: float) -> Iterator[Slice]:
    """A whole run, in slices of about this many nanoseconds."""
    yield (latest := begin(experiment))
    while latest.state.stop_reason is None:
        yield (latest := advance(experiment, latest.state, steps_within(experiment, latest.state, effort)))


def _state(learner: Learner, position: Position, step: int, vector: Floats, reason: str | None) -> State:
    return State(position, step, vector[: learner.size], vector[learner.size :], reason)


def _log(learner: Learner, steps: Integers, metrics: Arrays, snapshot_steps: Integers, vectors: Floats) -> Log:
    return Log(steps, metrics, snapshot_steps, vectors[:, : learner.size].copy(), vectors[:, learner.size :].copy())


def _finite(path: Floats, metrics: Arrays) -> Flags:
    return np.asarray(np.isfinite(path).all(axis=1) & np.isfinite(list(metrics.values())).all(axis=0))


def _reasons(learner: Learner, steps: Integers, path: Floats, metrics: Arrays) -> NDArray[Any]:
    """The reason to stop at each step, or an empty text."""
    verdicts = learner.verdicts(steps, path, metrics)
    verdicts["diverged"] |= ~_finite(path, metrics)
    return np.select(list(verdicts.values()), list(np.array(list(verdicts))), "").astype(object)


def _pin_down(
    learner: Learner, calm: int, calm_vector: Floats, alarmed: int, vector: Floats
) -> tuple[int, Floats, str]:
    """Bisect between a frame with no reason to stop and the next, which has one. Returns the run's last state."""

    def judge(step: int, at: Floats) -> tuple[str, bool]:
        steps = np.array([step])
        metrics = learner.observe(steps, at[None])
        return _reasons(learner, steps, at[None], metrics)[0], _finite(at[None], metrics)[0]

    while alarmed - calm > 1:
        middle = (calm + alarmed) // 2
        halfway = learner.replay(calm, calm_vector, np.array([middle]))[0]
        if judge(middle, halfway)[0]:
            alarmed, vector = middle, halfway
        else:
            calm, calm_vector = middle, halfway
    reason, finite = judge(alarmed, vector)
    return (alarmed, vector, reason) if finite else (calm, calm_vector, reason)
