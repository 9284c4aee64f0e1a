"""Training one restricted machine, by CD-k or by persistent CD."""

import numpy as np

from engine.arrays import Floats
from engine.boltzmann import restricted
from engine.boltzmann.gibbs import Contrast, Restricted, contrast
from engine.boltzmann.learner import WATCHED_ROWS, BoltzmannLearner, spaced
from engine.compiled.lanes import aligned_zeros
from engine.experiment import Experiment
from engine.learners.learner import Position
from engine.spec.boltzmann import BoltzmannSpec


class Trainer:
    """For a machine of one shape. The rows that are left over at the end of an epoch wait for another shuffle."""

    def __init__(self, spec: BoltzmannSpec, rows: int, visible: int, hidden: int, seed: int) -> None:
        rate, sweeps = float(spec.learning_rate or 0), spec.sweeps or 1
        self.rule = Contrast(rate, float(spec.weight_decay), sweeps, spec.rule == "pcd", seed)
        self.visible, self.hidden, self.batch = visible, hidden, min(rows, spec.batch_size or 1)
        self.chain_size = self.batch * hidden * self.rule.persistent
        links, units = visible * hidden, visible + hidden
        self.effort = 1000 + 0.6 * links + self.batch * (0.04 * links * (3 + 2 * sweeps) + 2 * units * (1 + sweeps))

    def train(self, machine: Restricted, chains: Floats, data: Floats, first: int, last: int) -> None:
        batch, visible, hidden = self.batch, self.visible, self.hidden
        h = chains.reshape(batch, hidden) if self.rule.persistent else np.empty((batch, hidden))
        room = aligned_zeros(2 * batch, visible), aligned_zeros(2 * batch, hidden), aligned_zeros(hidden, visible)
        contrast(machine, self.rule, data, first, last, h, *room, np.zeros(len(data), dtype=np.int64))


class Contrastive(BoltzmannLearner):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        visible, hidden = self.visible, self.hidden[0]
        self.trainer = Trainer(self.spec, len(self.patterns), visible, hidden, self.spec.seed)
        self.steps_per_epoch = len(self.patterns) // self.trainer.batch
        self._plan_end(self.steps_per_epoch)
        self.watched = {part: spaced(rows, WATCHED_ROWS) for part, rows in self.measured.items()}
        self.exact_terms = restricted.exact_terms(visible, hidden)
        rows = sum(
            3 * len(self.watched[part]) + bool(self.exact_terms) * len(each) for part, each in self.measured.items()
        )
        questions = sum(min(restricted.QUESTIONS, each.size) for each in self.watched.values())
        self.step_effort = self.trainer.effort
        self.observe_effort = 150_000 + 1.8 * self.exact_terms + questions * (80 + 3 * hidden)
        self.observe_effort += rows * (0.04 * self.size + visible + hidden)

    def machine(self, vector: Floats) -> Restricted:
        return restricted.machine_in(vector, self.visible, self.hidden[0])

    def start(self) -> Position:
        return Position(0, np.concatenate([self.first_weights, np.zeros(self.trainer.chain_size)]), np.zeros(0))

    def learn(self, vector: Floats, first: int, last: int) -> None:
        self.trainer.train(self.machine(vector), vector[self.size :], self.patterns, first, last)

    def measure(self, step: int, vector: Floats) -> dict[str, float]:
        machine, metrics = self.machine(vector), {"epoch": step / self.steps_per_epoch}
        log_z = restricted.log_partition(machine) if self.exact_terms else None
        for part, rows in self.measured.items():
            metrics[f"{part}_loss"] = restricted.pseudo_loss(machine, self.watched[part])
            metrics[f"{part}_reconstruction"] = restricted.reconstruction_error(machine, self.watched[part])
            if log_z is not None:
                metrics[f"{part}_likelihood"] = -float(restricted.free_energy(machine, rows).mean()) - log_z
        return metrics
