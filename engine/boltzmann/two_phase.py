"""The general machine's learning rule, which needs only how often two units are on together:

    Δw_ij = (ε/T) (⟨s_i s_j⟩_clamped − ⟨s_i s_j⟩_free)

The rule `exact` sums over every state. The rule `sampled` keeps particles, as Radford Neal proposed: one clamped to
each distinct pattern, and a batch that runs free. Each takes a few sweeps from where the last update left it.
"""

import numpy as np

from engine.arrays import Floats
from engine.boltzmann.general import GeneralMachine, settle
from engine.boltzmann.learner import BoltzmannLearner
from engine.experiment import Experiment
from engine.learners.learner import Position
from engine.randomness import Stream, generator


class TwoPhase(BoltzmannLearner):
    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment)
        self.machine = GeneralMachine(self.visible, self.hidden[0], bool(self.spec.model.bias))
        self.temperature = self.spec.temperature or 1.0
        parts = {"train": self.patterns, "validation": self.held_out}
        self.shares = {part: self.machine.shares_of(parts[part]) for part in self.measured}
        self.seen = np.flatnonzero(self.shares["train"])
        self.decay = self.spec.weight_decay * (self.machine.links[:, 0] != self.machine.links[:, 1])
        self._plan_end(1)
        particles = len(self.seen) + (self.spec.batch_size or 0)
        self.observe_effort = 30_000 + len(self.machine.states) * (15 + 0.3 * self.size)
        sampling = particles * (12 * self.sweeps * self.machine.units + self.size)
        self.step_effort = (
            20_000 + sampling + len(self.machine.states) * (self.size if not self.sweeps else self.size / 3)
        )

    def start(self) -> Position:
        if self.spec.rule == "exact":
            return Position(0, self.first_weights.copy(), np.zeros(0))
        free = generator(self.spec.seed, Stream.NOISE).integers(2**self.machine.units, size=self.spec.batch_size)
        return Position(0, np.concatenate([self.first_weights, self.seen << self.machine.hidden, free]), np.zeros(0))

    def phases(self, vector: Floats, step: int) -> tuple[Floats, Floats]:
        """The clamped and the free correlations for the update after this step. It moves the vector's particles on."""
        machine, weights = self.machine, vector[: self.size]
        if self.spec.rule == "exact":
            return machine.exact_phases(weights, self.temperature, self.shares["train"])
        goodness, particles = machine.goodness(weights, self.temperature).ravel(), vector[self.size :].astype(np.int64)
        clamped, free = particles[: len(self.seen)], particles[len(self.seen) :]
        for phase, (chains, units) in enumerate([(clamped, machine.hidden), (free, machine.units)]):
            visits = np.empty((self.sweeps, len(chains)), dtype=np.int64)
            settle(goodness, units, chains, self.spec.seed, 2 * step + phase, visits)
        vector[self.size :] = particles
        return self.shares["train"][self.seen] @ machine.products[clamped], machine.products[free].mean(axis=0)

    def learn(self, vector: Floats, first: int, last: int) -> None:
        weights = vector[: self.size]
        for step in range(first, last):
            clamped, free = self.phases(vector, step)
            weights += self.rate * ((clamped - free) / self.temperature - self.decay * weights)

    def measure(self, step: int, vector: Floats) -> dict[str, float]:
        logarithms = self.machine.log_probabilities(vector[: self.size], self.temperature)
        metrics: dict[str, float] = {}
        for part, shares in self.shares.items():
            likelihood = float(shares @ logarithms)
            metrics |= {f"{part}_loss": -likelihood, f"{part}_likelihood": likelihood}
        return metrics
