"""What training, the log and the server need to know about any learner.

A learner's *vector* is its weights, followed by whatever else its next step depends on, such as a velocity.
"""

from dataclasses import dataclass
from typing import Protocol

from engine.arrays import Arrays, Floats, Integers

FAILED = ("diverged", "undefined")  # the reasons to stop after which a run's error means nothing


@dataclass(frozen=True)
class Position:
    """All that a learner needs to go on."""

    step: int
    vector: Floats
    watch: Floats  # whatever its rules for stopping carry from step to step


@dataclass(frozen=True)
class Journey:
    steps: Integers
    path: Floats  # the vector after each of those steps
    end: Position
    reason: str | None = None  # set if the learner stopped by itself, at the last of the steps


class Learner(Protocol):
    size: int  # the number of weights
    last_step: int
    last_reason: str  # why it stops at `last_step`
    step_effort: float  # about how many nanoseconds a step takes
    observe_effort: float
    picture_effort: float  # of one part of a moment
    nbytes: int  # of what it derives from the data
    landmarks: list[int]  # steps that always get a frame

    def start(self) -> Position: ...

    def travel(self, position: Position, steps: Integers) -> Journey:
        """Go on through these later steps, in rising order. The result may not depend on how a run is cut up."""

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        """The vectors at later steps of a run that is known to have got that far."""

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        """A column for each metric, with a finite value for each step. One of them is `train_loss`."""

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        """For each reason to stop, most urgent first, whether it holds at each step. One of them is `diverged`."""
