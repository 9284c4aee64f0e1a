"""Which steps of a run go into its log. It depends on the spec alone, never on the clock or on how a run is sliced.

A short run keeps every step. A long one keeps every step at first, then every second, every fourth and so on, up to
an even stride for the rest. Frames hold the metrics; snapshots are the frames that also hold the weights.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Integers
from engine.learners.learner import Learner

SHORT_RUN = 2000  # steps
FEWEST_FRAMES, USUAL_FRAMES, MOST_FRAMES = 48, 256, 8192
FEWEST_SNAPSHOTS, SNAPSHOT_NUMBERS = 12, 262_144
# A long and costly run keeps more, so that a step is soon recomputed: that many numbers for each million steps.
MOST_SNAPSHOT_NUMBERS, SNAPSHOT_EFFORT = 8 * SNAPSHOT_NUMBERS, 1e9
# Observing may take a twentieth of the training's effort, or in any case this many nanoseconds:
FREE_EFFORT, PATIENT_EFFORT = 15e6, 100e6


@dataclass(frozen=True)
class Schedule:
    frames: Integers
    snapshots: Integers


def thinned(last: int, count: int) -> Integers:
    """At most about `count` of the steps from 0 to `last`. Strides are powers of two, so fewer steps are among more."""
    if last < count:
        return np.arange(last + 1)
    doublings = (2 * last // count).bit_length()
    head = 1 << max(0, (count // (doublings + 1)).bit_length() - 1)
    early = np.outer(1 << np.arange(doublings), np.arange(head)).ravel()
    return np.unique(np.concatenate([early[early < last], np.arange(0, last, 1 << doublings), [last]]))


def _snapshot_count(learner: Learner) -> int:
    last, length = learner.last_step, len(learner.start().vector)
    room = min(MOST_SNAPSHOT_NUMBERS, SNAPSHOT_NUMBERS * last // 10**6) // length
    needed = int(last * learner.step_effort / SNAPSHOT_EFFORT)
    return max(FEWEST_SNAPSHOTS, SNAPSHOT_NUMBERS // length, min(room, needed))


def plan_schedule(learner: Learner) -> Schedule:
    last, each = learner.last_step, learner.observe_effort + 1000
    wanted = last + 1 if last <= SHORT_RUN else USUAL_FRAMES
    effort = max(0.05 * last * learner.step_effort, FREE_EFFORT, min(wanted * each, PATIENT_EFFORT))
    frames = int(np.clip(np.ceil(effort / each), FEWEST_FRAMES, MOST_FRAMES))
    snapshots = thinned(last, min(frames, _snapshot_count(learner)))
    return Schedule(np.unique(np.concatenate([thinned(last, frames), snapshots, learner.landmarks])), snapshots)
