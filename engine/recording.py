"""A run as far as it has got. Any of its steps can be opened: stored ones as they are, the others recomputed."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from engine.allowance import left, spend
from engine.arrays import Floats, Integers
from engine.data.input_space import InputSpace
from engine.errors import InputError, require
from engine.experiment import Experiment
from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.log import Log
from engine.replaying import effort_between, replay
from engine.training import Slice, State, slices

AGREEMENT = 1e-9  # relative difference that counts as rounding
SLIGHT_EFFORT, CHECK_EFFORT = 2e6, 1e9  # nanoseconds that are not worth a waypoint, and that a check may take


@dataclass(frozen=True)
class OpenStep:
    step: int
    weights: Floats
    vector: Floats  # the weights, then the optimizer's memory
    metrics: dict[str, float]
    recomputed: bool
    # Whether this machine, going on to the next stored frame, arrives at what is stored there. None if that is too far.
    agrees: bool | None


class Recording:
    def __init__(self, experiment: Experiment, log: Log, state: State, name: str | None = None) -> None:
        """Recordings with one `name` are of the same run, and share what has been recomputed."""
        self._name = name or object()
        self.experiment, self.learner, self.log, self.state = experiment, experiment.learner, log, state
        self.last_step = state.frame_step
        self._remembered: dict[Hashable, Any] = {}
        self._agreements: dict[int, bool] = {}  # by frame
        self.snapshot_steps, self.snapshots, self.memories = log.snapshot_steps, log.snapshots, log.memories
        if self.snapshot_steps[-1] < self.last_step:
            self.snapshot_steps = np.append(self.snapshot_steps, self.last_step)
            self.snapshots = np.vstack([self.snapshots, state.frame_weights])
            self.memories = np.vstack([self.memories, state.frame_memory])

    @property
    def descent(self) -> Descent:
        """The learner, for views that need an objective and its gradient."""
        if not isinstance(self.learner, Descent):
            raise InputError("kind", f"this view needs gradient descent, which {self.experiment.spec.kind!r} is not")
        return self.learner

    @property
    def network(self) -> NetworkDescent:
        """The learner, for views that need data and layers."""
        if not isinstance(self.learner, NetworkDescent):
            raise InputError("kind", "this view needs a run of the kind 'network'")
        return self.learner

    @cached_property
    def input_space(self) -> InputSpace:
        return InputSpace(self.network.data)

    def remember(self, key: Hashable, compute: Callable[[], Any]) -> Any:
        """Keep the few latest results of work that one picture after another would repeat."""
        found = self._remembered.get(key) or compute()
        self._remembered = dict([*self._remembered.items(), (key, found)][-4:])
        return found

    def checked(self, step: int | None) -> int:
        require((step or 0) <= self.last_step, "step", f"expected a step from 0 to {self.last_step}")
        return self.last_step if step is None else step

    def weights_at(self, step: int) -> Floats:
        return self.vector_at(step)[: self.learner.size]

    def _snapshot(self, index: Any) -> tuple[int, Floats]:
        return int(self.snapshot_steps[index]), np.concatenate([self.snapshots[index], self.memories[index]])

    def vector_at(self, step: int) -> Floats:
        return self._replayed(np.searchsorted(self.snapshot_steps, step, side="right") - 1, np.array([step]))[0]

    def _stored_near(self, snapshot: int) -> str:
        nearest = " and ".join(f"{step:,}" for step in self.snapshot_steps[snapshot : snapshot + 2])
        return f"The nearest steps that are stored whole are {nearest}"

    def _replayed(self, snapshot: Any, steps: Integers) -> Floats:
        """The vectors at these steps, none of which is before the snapshot."""
        start, vector = self._snapshot(snapshot)
        later = steps[steps > start]
        if len(later) == 0:
            return vector[None]
        if effort_between(self.learner, start, int(later[-1])) <= SLIGHT_EFFORT:
            path = list(self.learner.replay(start, vector, later))
        else:
            stored = self._stored_near(snapshot)
            path = [replay(self._name, self.learner, start, vector, goal, stored) for goal in later.tolist()]
        return np.array([vector, *path][-len(steps) :])

    def open(self, steps: Sequence[int], check_effort: float = CHECK_EFFORT) -> list[OpenStep]:
        """These steps, in rising order. Steps that follow the same snapshot share one replay."""
        wanted = np.unique([self.checked(step) for step in steps])
        earlier = np.searchsorted(self.snapshot_steps, wanted, side="right") - 1
        groups = (self._open_from(index, wanted[earlier == index], check_effort) for index in np.unique(earlier))
        return [opened for group in groups for opened in group]

    def _open_from(self, snapshot: int, steps: Integers, check_effort: float) -> list[OpenStep]:
        start, size = int(self.snapshot_steps[snapshot]), self.learner.size
        frames = np.searchsorted(self.log.steps, steps)
        path, ahead = self._replayed(snapshot, steps), self.log.steps[frames]
        fresh = iter(self._measured(snapshot, steps[steps < ahead], path[steps < ahead]))
        # Of the steps before one frame, the last has the shortest way there.
        for frame, (step, vector) in dict(
            zip(frames.tolist(), zip(steps.tolist(), path, strict=True), strict=True)
        ).items():
            if step > start and frame not in self._agreements:
                self._check(frame, step, vector, check_effort)
        opened = []
        for step, vector, frame, there in zip(steps.tolist(), path, frames.tolist(), ahead, strict=True):
            metrics = self.log.metrics_at(frame) if step == there else next(fresh)
            agrees = step == start or self._agreements.get(frame)
            opened.append(OpenStep(step, vector[:size], vector, metrics, step != start, agrees))
        return opened

    def _measured(self, snapshot: int, steps: Integers, path: Floats) -> list[dict[str, float]]:
        if len(steps) == 0:
            return []
        spend(len(steps) * self.learner.observe_effort, "step", "measuring it", self._stored_near(snapshot))
        metrics = self.learner.observe(steps, path)
        return [{name: column[k].item() for name, column in metrics.items()} for k in range(len(steps))]

    def _check(self, frame: int, step: int, vector: Floats, most_effort: float) -> None:
        """Go on to the frame and compare, unless that is too much."""
        learner, there = self.learner, self.log.steps[frame : frame + 1]
        effort = effort_between(learner, step, int(there[0])) + learner.observe_effort
        if effort <= min(most_effort, left() / 4):
            spend(effort, "step", "checking it")
            path = learner.replay(step, vector, there) if step < there[0] else vector[None]
            loss = learner.observe(there, path)["train_loss"][0]
            self._agreements[frame] = self._agrees(frame, path[0, : learner.size], loss)

    def _agrees(self, frame: int, weights: Floats, loss: float) -> bool:
        losses = self.log.metrics["train_loss"]
        differences = [(abs(loss - losses[frame]), abs(losses[frame]) + AGREEMENT * abs(losses[0]))]
        snapshot = np.searchsorted(self.snapshot_steps, self.log.steps[frame])
        if self.snapshot_steps[snapshot] == self.log.steps[frame]:
            differences.append((abs(weights - self.snapshots[snapshot]).max(), abs(self.snapshots[snapshot]).max()))
        return all(difference <= AGREEMENT * size for difference, size in differences)

    def path(self, most: int, readable: bool = False) -> tuple[Integers, Floats]:
        """Evenly chosen snapshots. `readable` leaves out a diverged run's blow-up, which would dwarf all the rest."""
        count = len(self.snapshot_steps)
        if readable and self.state.stop_reason == "diverged":
            values = self.log.metrics["train_loss"] + self.log.metrics["penalty"]
            last_readable = self.log.steps[
                np.flatnonzero(abs(values) <= 100 * max(abs(values[0]), values.min() < 0))[-1]
            ]
            count = int(np.searchsorted(self.snapshot_steps, last_readable, side="right"))
        chosen = np.unique(np.linspace(0, count - 1, min(most, count)).round().astype(int))
        return self.snapshot_steps[chosen], self.snapshots[chosen]


def record(experiment: Experiment, effort: float) -> Recording:
    """Train here and now, for about this many nanoseconds at most."""
    return _joined(experiment, list(islice(slices(experiment, effort), 2)))


def record_whole(experiment: Experiment) -> Recording:
    return _joined(experiment, list(slices(experiment, 1e9)))


def _joined(experiment: Experiment, parts: Sequence[Slice]) -> Recording:
    return Recording(experiment, Log.join([part.log for part in parts if part.log]), parts[-1].state)
