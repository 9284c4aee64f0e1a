"""A Boltzmann machine in which any two units may be linked, and which is small enough to list every state.

    −E(s) = Σ_{i<j} w_ij s_i s_j + Σ_i b_i s_i            p(s) = exp(−E(s)/T) / Z

A state is a whole number whose binary digits are the units, the visible ones first. The weights are the links
(1,2), (1,3), … (2,3), … and then the biases.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import kernel
from engine.randomness import bits_at, key_of


def all_states(units: int) -> Floats:
    """A row of 0s and 1s for each state, counting up in binary."""
    return (np.arange(2**units)[:, None] >> np.arange(units)[::-1] & 1).astype(np.float64)


def log_sum_exp(values: Floats) -> Floats:
    """log Σ exp along the last axis, without overflow."""
    top = values.max(axis=-1)
    return top + np.log(np.exp(values - top[..., None]).sum(axis=-1))


def normalised(logarithms: Floats) -> Floats:
    """Probabilities along the last axis, in proportion to the exponentials of these."""
    odds = np.exp(logarithms - logarithms.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


@kernel
def settle(goodness: Floats, free_units: int, particles: Integers, seed: int, step: int, visits: Integers) -> None:
    """Gibbs sampling of the last `free_units` units of each particle, with a sweep for each row of `visits`.

    `goodness` is −E/T for each state. A unit needs only the gap between its being on and off, and never Z.
    """
    key, draws = key_of(seed, step), 0
    for sweep in range(len(visits)):
        for k in range(len(particles)):
            state = particles[k]
            for unit in range(free_units):
                on, off = state | 1 << unit, state & ~(1 << unit)
                chance = 1 / (1 + np.exp(goodness[off] - goodness[on]))  # σ(ΔE/T)
                state = on if bits_at(key, draws) < chance * 2**32 else off
                draws += 1
            particles[k] = visits[sweep, k] = state


class GeneralMachine:
    def __init__(self, visible: int, hidden: int, bias: bool) -> None:
        self.visible, self.hidden, self.units = visible, hidden, visible + hidden
        self.states = all_states(self.units)
        first, second = np.triu_indices(self.units, 1)
        # A bias is a link from a unit to itself, because s·s = s.
        own = np.arange(self.units if bias else 0)
        self.links = np.column_stack([np.append(first, own), np.append(second, own)])
        self.products = self.states[:, self.links[:, 0]] * self.states[:, self.links[:, 1]]  # s_i s_j, by state
        self.size = len(self.links)

    def goodness(self, weights: Floats, temperature: float) -> Floats:
        """−E/T, with a row for each visible state and a column for each hidden one."""
        return (self.products @ weights / temperature).reshape(2**self.visible, 2**self.hidden)

    def log_probabilities(self, weights: Floats, temperature: float) -> Floats:
        """log p(v) = log Σ_h exp(−E(v, h)/T) − log Z, for each visible state."""
        unnormalised = log_sum_exp(self.goodness(weights, temperature))
        return unnormalised - log_sum_exp(unnormalised)

    def shares_of(self, patterns: Floats) -> Floats:
        """How often each visible state occurs among these patterns."""
        numbers = (patterns @ 2 ** np.arange(self.visible)[::-1]).astype(np.int64)
        return np.bincount(numbers, minlength=2**self.visible) / len(patterns)

    def exact_phases(self, weights: Floats, temperature: float, shares: Floats) -> tuple[Floats, Floats]:
        """⟨s_i s_j⟩ with the visible units clamped to the data, and with all units free.

        Their difference, over T, is the gradient of the mean log-likelihood.
        """
        goodness = self.goodness(weights, temperature)
        clamped, free = shares[:, None] * normalised(goodness), normalised(goodness.ravel())
        return clamped.ravel() @ self.products, free @ self.products
