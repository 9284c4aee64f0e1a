"""What a restricted machine believes. One layer can be summed out, which leaves the other's free energy:

    −E(v, h) = a·v + b·h + hᵀ W v            −F(v) = a·v + Σ_j log(1 + exp(b_j + W_j·v))            p(v) = exp(−F(v))/Z

Its weights are W row by row, then the hidden biases b, then the visible biases a.
"""

import numpy as np

from engine.arrays import Floats
from engine.boltzmann.general import all_states, log_sum_exp
from engine.boltzmann.gibbs import Restricted, add_softplus, alternate
from engine.boltzmann.limits import MAX_EXACT_TERMS
from engine.compiled.lanes import aligned_zeros, padded

QUESTIONS = 2048  # pairs of a pattern and a unit, from which the pseudo-likelihood is estimated


def machine_in(vector: Floats, visible: int, hidden: int) -> Restricted:
    """Views of the vector's first numbers."""
    links = visible * hidden
    return Restricted(
        vector[:links].reshape(hidden, visible), vector[links : links + hidden], vector[links + hidden :][:visible]
    )


def _logistic(sums: Floats) -> Floats:
    return 0.5 + 0.5 * np.tanh(0.5 * sums)


def hidden_chances(machine: Restricted, v: Floats) -> Floats:
    return _logistic(v @ machine.W.T + machine.b)


def visible_chances(machine: Restricted, h: Floats) -> Floats:
    return _logistic(h @ machine.W + machine.a)


def reconstruction_error(machine: Restricted, v: Floats) -> float:
    """The mean squared error of a unit, after going up and down again with chances in place of samples."""
    return float(np.mean((v - visible_chances(machine, hidden_chances(machine, v))) ** 2))


def _summed_out(W: Floats, states: Floats, biases: Floats) -> Floats:
    """Σ_j log(1 + exp(bias_j + W_j·state)), with a row for each row of biases and a column for each state."""
    sums, totals = aligned_zeros(len(W), padded(len(states))), aligned_zeros(len(biases), padded(len(states)))
    sums[:, : len(states)] = W @ states.T
    add_softplus(sums, np.ascontiguousarray(biases), totals)
    return totals[:, : len(states)]


def free_energy(machine: Restricted, v: Floats) -> Floats:
    return -v @ machine.a - _summed_out(machine.W, v, machine.b[None])[0]


def exact_terms(visible: int, hidden: int) -> int:
    """How many terms Z has, or 0 if they are too many to add up."""
    terms = 2 ** min(visible, hidden) * max(visible, hidden)
    return terms if terms <= MAX_EXACT_TERMS else 0


def log_partition(machine: Restricted) -> float:
    """log Z = log Σ exp(−F) over every state of the smaller layer. Listing its two halves apart saves memory."""
    W, b, a = machine if len(machine.a) <= len(machine.b) else (machine.W.T, machine.a, machine.b)
    half = len(a) // 2
    left, right = all_states(half), all_states(len(a) - half)
    summed = _summed_out(W[:, half:], right, b + left @ W[:, :half].T)
    return float(log_sum_exp((summed + (left @ a[:half])[:, None] + right @ a[half:]).ravel()))


class Quiz:
    """The pseudo-likelihood Σ_i log p(v_i | all other units), which needs no Z.

    It asks about every unit of every pattern if those are few, and else about a fixed, even choice of them.
    """

    def __init__(self, patterns: Floats) -> None:
        count, units = patterns.shape
        asked = np.arange(min(QUESTIONS, patterns.size))
        self.rows = asked * count // len(asked)
        self.flipped = patterns[self.rows]
        self.flipped[asked, asked % units] = 1 - self.flipped[asked, asked % units]

    def loss(self, machine: Restricted, free_energies: Floats) -> float:
        """−log p(v_i | others) = log(1 + exp(F(v) − F(v with unit i flipped))), given each pattern's F(v)."""
        gaps = free_energies[self.rows] - free_energy(machine, self.flipped)
        return float(len(machine.a) * np.logaddexp(0, gaps).mean())


def dream(machine: Restricted, chains: int, sweeps: int, seed: int) -> Floats:
    """Hidden states after Gibbs sampling from random ones."""
    h = np.random.default_rng(seed).integers(2, size=(chains, len(machine.b))).astype(np.float64)
    alternate(machine, h, np.empty((chains, len(machine.a))), np.empty_like(h), sweeps, seed)
    return h


def log_odds(patterns: Floats) -> Floats:
    """Visible biases that match how often each unit is on, so that no hidden unit is spent on that."""
    on = patterns.sum(axis=0)
    return np.log((on + 1) / (len(patterns) - on + 1))
