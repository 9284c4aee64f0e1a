"""Bayesian fitting: in place of the one best set of weights, many that the data make plausible.

With N rows, the posterior is proportional to exp(−β × (mean loss + penalty)), where β = N for cross-entropy and
N/noise² for squared error. So the error surface is its logarithm upside down, and L2 is a Gaussian prior.
A run descends to the minimum, tunes the length of the sampler's leaps there, and then keeps evenly spaced samples.
"""

from dataclasses import replace

import numpy as np

from engine.arrays import Arrays, Floats, Integers
from engine.averaging.committee import CommitteeDescent
from engine.averaging.sampler import ACCEPTED, LOG_LEAP, Chain, wander
from engine.data.prepared import PreparedData
from engine.errors import at_most
from engine.learners.learner import Position
from engine.limits import MAX_WEIGHTS
from engine.network.dense import NO_DROPOUT, Dense
from engine.network.layout import parameters
from engine.spec.network import NetworkSpec

FIRST_LEAP = 0.03
AIMS = {"hamiltonian": 0.8, "langevin": 0.6}  # about where each method gets furthest for its work
KEPT = 2  # After the optimizer's part the vector has the chain's two numbers, this count, and the samples.


class PosteriorDescent(CommitteeDescent):
    def __init__(self, spec: NetworkSpec, data: PreparedData, model: Dense, start: Floats) -> None:
        assert spec.posterior
        posterior, burn_in = spec.posterior, spec.posterior.burn_in or 0
        at_most(posterior.samples * model.size, MAX_WEIGHTS, "posterior.samples", "samples × weights")
        self.leaps, self.noise = posterior.leaps if posterior.method == "hamiltonian" else 1, posterior.noise
        super().__init__(spec, data, model, start)
        beta = self.rows * (data.loss_scale / self.noise**2 if self.noise else 1.0)
        # Without a prior, a hidden unit's bias would drift off for ever once the unit is saturated.
        extra_l2 = np.zeros(self.size)
        for layer in model.layers[:-1]:
            parameters(layer, extra_l2)[1][:] = spec.penalty.l2
        aim, rows = AIMS[posterior.method], np.arange(self.rows)
        self.chain = Chain(beta, self.leaps, spec.seed, burn_in // 2, burn_in, aim, extra_l2, rows)
        self.sampled_at = (
            burn_in + (self.last_step - burn_in) * np.arange(1, posterior.samples + 1) // posterior.samples
        )
        self.observed = self.core + KEPT + 1 + posterior.samples * self.size
        self._count_members(posterior.samples)

    @property
    def passes_per_update(self) -> float:
        return max(self.leaps + 2, super().passes_per_update)

    def samples(self, vector: Floats) -> Floats:
        return vector[self.core + KEPT + 1 :].reshape(-1, self.size)[: int(vector[self.core + KEPT])]

    def committee(self, vector: Floats) -> Floats:
        """Until there are samples, the weights of the moment."""
        return (self.samples(vector) if vector[self.core + KEPT] else vector[None, : self.size]).copy()

    def _start(self) -> Position:
        position = super()._start()
        vector = np.pad(position.vector, (0, self.observed - self.core))
        vector[self.core] = np.log(FIRST_LEAP)
        return replace(position, vector=vector)

    def _descend(self, step: int, vector: Floats, stops: Integers, path: Floats, watch: Floats) -> int:
        path, first = path[: len(stops)], self.chain.first_step
        early = int(np.searchsorted(stops, first, side="right"))
        if step < first:
            descent = np.tile(vector, (early + 1, 1))
            super()._descend(step, vector, np.append(stops[:early], min(first, stops[-1])), descent, watch)
            path[:early] = descent[:early]
        else:
            path[:early] = vector
        if early < len(stops):
            self._sample(max(step, first), vector, stops[early:], path[early:])
        return 0

    def _sample(self, step: int, vector: Floats, stops: Integers, path: Floats) -> None:
        places = np.append(np.arange(self.size), [self.core, self.core + 1])
        due = self.sampled_at[(self.sampled_at > step) & (self.sampled_at <= stops[-1])]
        visited = np.union1d(stops, due)
        # This sort of worksheet serves every model, so one compilation does.
        problem = self._problem(self.phases[0])._replace(sheet=self.model.worksheet(self.rows, NO_DROPOUT))
        states = np.empty((len(visited), len(places)))
        wander(problem, self.chain, step, vector[places], visited, states, np.zeros((2, self.size)))
        for state, is_due, row in zip(states, np.isin(visited, due), np.searchsorted(stops, visited), strict=True):
            vector[places] = state
            if is_due:
                vector[self.core + KEPT] += 1
                self.samples(vector)[-1] = state[: self.size]
            path[row] = vector  # until the stop itself comes

    def _measure(self, steps: Integers, path: Floats) -> Arrays:
        chain = path[:, self.core : self.core + KEPT]
        return {
            **super()._measure(steps, path),
            "samples": path[:, self.core + KEPT].astype(np.int64),
            "acceptance": chain[:, ACCEPTED] / np.maximum(1, steps - self.chain.tuned_at),
            "leap": np.exp(chain[:, LOG_LEAP]),
        }
