"""A run as far as it has got. Any of its steps can be opened: stored ones as they are, the others recomputed."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.input_space import InputSpace
from engine.errors import InputError, require
from engine.experiment import Experiment
from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.log import Log
from engine.training import Slice, State, slices

AGREEMENT = 1e-9  # relative difference that counts as rounding


@dataclass(frozen=True)
class OpenStep:
    step: int
    weights: Floats
    vector: Floats  # the weights, then the optimizer's memory
    metrics: dict[str, float]
    recomputed: bool
    agrees: bool  # whether this machine, going on to the next stored frame, arrives at what is stored there


class Recording:
    def __init__(self, experiment: Experiment, log: Log, state: State) -> None:
        self.experiment, self.learner, self.log, self.state = experiment, experiment.learner, log, state
        self.last_step = state.frame_step
        self._remembered: dict[Hashable, Any] = {}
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
        earlier = np.searchsorted(self.snapshot_steps, step, side="right") - 1
        start, vector = self._snapshot(earlier)
        return vector if start == step else self.learner.replay(start, vector, np.array([step]))[0]

    def open(self, steps: Sequence[int]) -> list[OpenStep]:
        """These steps, in rising order. Steps that follow the same snapshot share one replay."""
        wanted = np.unique([self.checked(step) for step in steps])
        earlier = np.searchsorted(self.snapshot_steps, wanted, side="right") - 1
        return [opened for index in np.unique(earlier) for opened in self._open_from(index, wanted[earlier == index])]

    def _open_from(self, snapshot: int, steps: Integers) -> list[OpenStep]:
        (start, vector), size = self._snapshot(snapshot), self.learner.size
        frames = np.searchsorted(self.log.steps, steps)
        visited = np.unique([start, *steps, *self.log.steps[frames]])
        path = (
            np.vstack([vector, self.learner.replay(start, vector, visited[1:])]) if len(visited) > 1 else vector[None]
        )
        fresh = Log(visited, self.learner.observe(visited, path), visited, path, path[:, :0])
        opened = []
        for step, frame in zip(steps.tolist(), frames, strict=True):
            here, there = np.searchsorted(visited, [step, self.log.steps[frame]])
            metrics = self.log.metrics_at(frame) if here == there else fresh.metrics_at(here)
            agrees = self._agrees(frame, path[there, :size], fresh.metrics["train_loss"][there])
            opened.append(OpenStep(step, path[here, :size], path[here], metrics, step != start, agrees))
        return opened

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
