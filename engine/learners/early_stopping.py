"""Early stopping: keep the weights with the lowest validation loss, and go back to them when it has stopped falling.

The validation loss is checked at the start, after every epoch and at the last step. What has been found so far, the
*record*, ends the learner's vector, so a run stops at the same step however it is sliced, logged or replayed.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from engine.arrays import Floats, Integers
from engine.learners.learner import Journey, Position

if TYPE_CHECKING:
    from engine.learners.on_network import NetworkDescent

# A record is the best weights, and then these:
BEST_LOSS, BEST_STEP, WAITED = -3, -2, -1
LEG_EFFORT, LEG_NUMBERS = 2e6, 2**20  # Short epochs are trained and checked many at a time, within these bounds.


class EarlyStopping:
    def __init__(self, learner: NetworkDescent, patience: int) -> None:
        self.learner, self.patience = learner, patience
        self.places = learner.weight_places
        self.length = len(self.places) + 3

    def start(self, vector: Floats) -> Floats:
        return np.concatenate([vector, vector[self.places], self.learner.validation_losses(vector[None]), [0, 0]])

    def travel(self, train: Callable[[Position, Integers], Journey], position: Position, steps: Integers) -> Journey:
        """`train` goes on without a thought of stopping early."""
        legs: list[Journey] = []
        while position.step < steps[-1] and not (legs and legs[-1].reason):
            legs.append(self._leg(train, position, steps[steps > position.step]))
            position = legs[-1].end
        if not legs:
            return Journey(steps, position.vector[None], position)
        visited, path = np.concatenate([leg.steps for leg in legs]), np.vstack([leg.path for leg in legs])
        return Journey(visited, path, position, legs[-1].reason)

    def _leg(self, train: Callable[[Position, Integers], Journey], position: Position, steps: Integers) -> Journey:
        vector, record = position.vector[: -self.length], position.vector[-self.length :]
        checks, reach = self._checks(position.step, int(steps[-1]))
        stops = np.union1d(np.append(checks, reach), steps[steps < reach])
        journey = train(Position(position.step, vector, position.watch), stops)
        checked = np.isin(journey.steps, checks)
        records = self._records(record, journey.steps[checked], journey.path[checked])
        path = np.hstack([journey.path, records[np.cumsum(checked)]])

        weary = (path[:, WAITED] >= self.patience) & (journey.steps < self.learner.last_step)
        last = int(np.argmax(weary)) if weary.any() else len(path) - 1
        step, reason = int(journey.steps[last]), "patience" if weary.any() else journey.reason
        if weary.any() or step == self.learner.last_step:
            self._restore(step, path[last])
        kept = np.isin(journey.steps, steps) & (journey.steps <= step)
        kept[last] |= reason is not None
        return Journey(journey.steps[kept], path[kept], Position(step, path[last].copy(), journey.end.watch), reason)

    def _checks(self, step: int, target: int) -> tuple[Integers, int]:
        """The next few steps at which to check, and how far to train for them."""
        learner, phase = self.learner, self.learner.phase_at(step)
        stride = -(-learner.rows // phase.rule.batch)
        first = phase.step_reaching((int(phase.seen_after(step)) // learner.rows + 1) * learner.rows)
        count = int(min(LEG_EFFORT / (stride * learner.step_effort), LEG_NUMBERS / self.length))
        reach = min(target, first + count * stride, *(landmark for landmark in learner.landmarks if landmark > step))
        checks = np.arange(first, reach + 1, stride)
        return np.append(checks, reach) if reach == learner.last_step else checks, reach

    def _records(self, record: Floats, steps: Integers, path: Floats) -> Floats:
        """The record so far, and then what it is after each of these checks."""
        losses = self.learner.validation_losses(path)
        found = np.vstack([record, np.column_stack([path[:, self.places], losses, steps, np.zeros(len(steps))])])
        better = np.append(True, losses < np.fmin.accumulate(found[:-1, BEST_LOSS]))
        best = np.maximum.accumulate(np.where(better, np.arange(len(found)), 0))
        records = found[best]
        records[:, WAITED] += np.arange(len(found)) - best
        return records

    def _restore(self, step: int, vector: Floats) -> None:
        """Unless another rule has ended the run by now. Going back would hide that, a blow-up above all."""
        steps, path = np.array([step]), vector[None]
        metrics = self.learner.observe(steps, path)
        alarms = self.learner.verdicts(steps, path, metrics)
        if np.isfinite(vector).all() and np.isfinite(list(metrics.values())).all() and not np.any([*alarms.values()]):
            vector[self.places] = vector[-self.length : BEST_LOSS]
