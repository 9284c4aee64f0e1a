"""Recomputing a step that lies far from a snapshot. The way there is kept, so that the next look goes on from it."""

import threading
from collections.abc import Hashable
from time import thread_time

import numpy as np
from cachetools import LRUCache

from engine.allowance import NotYetError, left, spend
from engine.arrays import Floats
from engine.learners.descent import Descent
from engine.learners.learner import Learner

REPLAY_EFFORT, LEG_EFFORT = 5e9, 250e6  # nanoseconds for one look, and between two waypoints
ALL_BYTES, RUN_BYTES, MOST_WAYPOINTS = 2**26, 2**22, 64

Waypoints = dict[int, Floats]  # by step, the latest last


def _size(waypoints: Waypoints) -> int:
    """The largest vectors count for less than they are, or any other run's would push them out."""
    return min(ALL_BYTES // 2, sum(vector.nbytes + 1000 for vector in waypoints.values()))


_kept: LRUCache[Hashable, Waypoints] = LRUCache(ALL_BYTES, _size)
_lock = threading.Lock()


def _keep(run: Hashable, step: int, vector: Floats) -> None:
    room = int(np.clip(RUN_BYTES // vector.nbytes, 1, MOST_WAYPOINTS))
    with _lock:
        _kept[run] = dict([*_kept.get(run, {}).items(), (step, vector)][-room:])


def _nearest(run: Hashable, step: int, vector: Floats, goal: int) -> tuple[int, Floats]:
    with _lock:
        known = _kept.get(run, {}) | {step: vector}
    nearest = max(at for at in known if at <= goal)
    return nearest, known[nearest]


def update_effort(learner: Learner, step: int) -> float:
    """Of the update after this step. An edit of the batch size can make it far dearer than the run's average."""
    if not isinstance(learner, Descent):
        return learner.step_effort
    own = learner.gradient_effort(learner.phase_at(step).rule.batch) * learner.passes_per_update
    return max(own, learner.step_effort)


def effort_between(learner: Learner, first: int, last: int) -> float:
    starts = [first, *(landmark for landmark in learner.landmarks if first < landmark < last)]
    return sum(update_effort(learner, at) * (end - at) for at, end in zip(starts, [*starts[1:], last], strict=True))


def replay(run: Hashable, learner: Learner, step: int, vector: Floats, goal: int, stored: str) -> Floats:
    """From a snapshot to the goal. `stored` names the steps that need no replay, in case this one cannot be had.

    The clock decides only when to leave off, on a machine that is slower than the efforts assume.
    """
    step, vector = _nearest(run, step, vector, goal)
    spent, deadline = 0.0, thread_time() + REPLAY_EFFORT / 1e9
    while step < goal:
        each = update_effort(learner, step)
        end = min(goal, step + max(1, int(LEG_EFFORT / each)), *(at for at in learner.landmarks if at > step))
        effort = (end - step) * each
        if spent and (effort > min(left(), REPLAY_EFFORT - spent) or thread_time() > deadline):
            to_go = f"has got to {step:,}, with about {effort_between(learner, step, goal) / 1e9:,.1f} s to go"
            raise NotYetError("step", f"recomputing step {goal:,} {to_go}. Ask again to go on. {stored}")
        spend(effort, "step", "recomputing it", stored, kept=True)
        step, vector, spent = end, learner.replay(step, vector, np.array([end]))[0], spent + effort
        _keep(run, step, vector)
    return vector
