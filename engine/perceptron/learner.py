"""The perceptron's rule as a learner."""

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.learners.learner import Journey, Position
from engine.perceptron.examples import SignedExamples
from engine.perceptron.rule import NO_ROW, ROUNDING, SEEN, WRONG_ROW, Rule, count_mistakes, learn, take_stock
from engine.spec.perceptron import PerceptronSpec

ENDINGS = (None, "converged", "cycled", "epochs")  # in the order of the rule's codes
NO_WATCH = np.zeros(0)


def mistakes(weights: Floats, signed: Floats) -> Floats:
    counts = np.zeros(len(weights))
    count_mistakes(np.ascontiguousarray(weights), signed, counts)
    return counts


def _least_changes(signed: Floats) -> Floats:
    """The least that an update moves each weight, if at all. Beside an outlier, real moves would pass for rounding."""
    sizes = abs(signed)
    return np.where(sizes > 0, sizes, sizes.max(axis=0)).min(axis=0)


class Perceptron:
    last_reason = "steps"

    def __init__(self, spec: PerceptronSpec, examples: SignedExamples, start: Floats) -> None:
        self.spec, self.examples, self.first_weights = spec, examples, start
        self.rows, self.size = examples.signed.shape
        at_random = spec.pick == "random"
        most_seen = np.inf if spec.stop.epochs is None else float(spec.stop.epochs * self.rows)
        rounding = ROUNDING * _least_changes(examples.signed)
        self.rule = Rule(examples.signed, spec.shuffle, at_random, spec.pocket, spec.seed, most_seen, rounding)
        # In a random order, weights that come round again may yet go on to better ones for the pocket.
        self.watches = not (spec.pocket and (spec.shuffle or at_random))
        self.last_step = spec.stop.steps or 0
        self.landmarks = [0]
        self.nbytes = 2 * examples.nbytes
        one_pass = self.rows * (self.size + 2.0)
        self.step_effort = 40 + self.size + one_pass * ((1 if at_random else 0.2) + spec.pocket)
        self.observe_effort = 100 + one_pass * (1 + spec.pocket) + examples.held_out.size
        self.picture_effort = 1e5 + 3000 * self.size

    def latest(self, vectors: Floats) -> Floats:
        """The weights that the rule works on, which a pocket's answer lags behind."""
        return vectors[..., self.size : 2 * self.size]

    def start(self) -> Position:
        vector = np.concatenate([self.first_weights, self.first_weights, [np.inf, 0, 0]])
        take_stock(self.rule, vector, 0, 0, np.arange(self.rows))
        return Position(0, vector, vector.copy() if self.watches else NO_WATCH)

    def travel(self, position: Position, steps: Integers) -> Journey:
        vector, earlier, steps = position.vector.copy(), position.watch.copy(), steps.astype(np.int64)
        path = np.empty((len(steps), len(vector)))
        count, ending = learn(self.rule, vector, position.step, earlier, np.arange(self.rows), steps, path)
        return Journey(steps[:count], path[:count], Position(int(steps[count - 1]), vector, earlier), ENDINGS[ending])

    def replay(self, step: int, vector: Floats, steps: Integers) -> Floats:
        path = self.travel(Position(step, vector, NO_WATCH), steps).path
        return path[np.minimum(np.arange(len(steps)), len(path) - 1)]  # Another machine's rounding may end it early.

    def observe(self, steps: Integers, path: Floats) -> Arrays:
        answers, held_out = path[:, : self.size], self.examples.held_out
        wrong = mistakes(answers, self.rule.signed)
        metrics = {"mistakes": wrong, "train_loss": wrong / self.rows, "epoch": path[:, SEEN] / self.rows}
        if self.spec.pocket:
            metrics["latest_mistakes"] = mistakes(self.latest(path), self.rule.signed)
        if len(held_out):
            metrics["validation_loss"] = mistakes(answers, held_out) / len(held_out)
        return metrics

    def verdicts(self, steps: Integers, path: Floats, metrics: Arrays) -> Arrays:
        target = self.spec.stop.target_loss
        return {
            "diverged": np.zeros(len(steps), dtype=bool),
            "converged": path[:, WRONG_ROW] == NO_ROW,
            "target_loss": metrics["train_loss"] <= (-1 if target is None else target),
            "epochs": path[:, SEEN] >= self.rule.most_seen,
        }
