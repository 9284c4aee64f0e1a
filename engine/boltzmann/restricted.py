"""What a restricted machine believes. One layer can be summed out, which leaves the other's free energy:

    −E(v, h) = a·v + b·h + hᵀ W v            −F(v) = a·v + Σ_j log(1 + exp(b_j + W_j·v))            p(v) = exp(−F(v))/Z

Its weights are W row by row, then the hidden biases b, then the visible biases a.
"""

import numpy as np

from engine.arrays import Floats
from engine.boltzmann.general import all_states, log_sum_exp
from engine.boltzmann.gibbs import Restricted, add_flipped, add_softplus, alternate, down, up
from engine.boltzmann.limits import MAX_EXACT_TERMS
from engine.compiled.lanes import padded

QUESTIONS = 2048  # pairs of a pattern and a unit, from which the pseudo-likelihood is estimated


def machine_in(vector: Floats, visible: int, hidden: int) -> Restricted:
    """Views of the vector's first numbers."""
    links = visible * hidden
    return Restricted(
        vector[:links].reshape(hidden, visible), vector[links : links + hidden], vector[links + hidden :][:visible]
    )


def hidden_chances(machine: Restricted, v: Floats) -> Floats:
    up(machine, np.ascontiguousarray(v), chances := np.empty((len(v), len(machine.b))))
    return chances


def visible_chances(machine: Restricted, h: Floats) -> Floats:
    down(machine, h, chances := np.empty((len(h), len(machine.a))))
    return chances


def reconstruction_error(machine: Restricted, v: Floats) -> float:
    """The mean squared error of a unit, after going up and down again with chances in place of samples."""
    return float(np.mean((v - visible_chances(machine, hidden_chances(machine, v))) ** 2))


def _summed_out(sums: Floats, biases: Floats) -> Floats:
    """Σ_j log(1 + exp(bias_j + sum_j)), for each row of biases and each column of sums."""
    count = sums.shape[1]
    totals = np.empty((len(biases), padded(count)))
    whole = sums if count == padded(count) else np.pad(sums, [(0, 0), (0, padded(count) - count)])
    add_softplus(np.ascontiguousarray(whole), np.ascontiguousarray(biases), totals)
    return totals[:, :count]


def free_energy(machine: Restricted, v: Floats) -> Floats:
    return -(v @ machine.a) - _summed_out(machine.W @ v.T, machine.b[None])[0]


def exact_terms(visible: int, hidden: int) -> int:
    """How many terms Z has, or 0 if they are too many to add up."""
    terms = 2 ** min(visible, hidden) * max(visible, hidden)
    return terms if terms <= MAX_EXACT_TERMS else 0


def log_partition(machine: Restricted) -> float:
    """log Z = log Σ exp(−F) over every state of the smaller layer. Listing its two halves apart saves memory."""
    W, b, a = machine if len(machine.a) <= len(machine.b) else (machine.W.T, machine.a, machine.b)
    half = len(a) // 2
    left, right = all_states(half), all_states(len(a) - half)
    summed = _summed_out(W[:, half:] @ right.T, b + left @ W[:, :half].T)
    return float(log_sum_exp((summed + (left @ a[:half])[:, None] + right @ a[half:]).ravel()))


def pseudo_loss(machine: Restricted, v: Floats) -> float:
    """−Σ_i log p(v_i | all other units), which needs no Z. Each term is log(1 + exp(F(v) − F(v with unit i flipped))).

    It asks about every unit of every pattern if those are few, and else about a fixed, even choice of them.
    """
    count = min(QUESTIONS, v.size)
    asked = np.arange(padded(count)) % count
    rows, units = asked * len(v) // count, asked % v.shape[1]
    flips, sums, after = 1 - 2 * v[rows, units], v @ machine.W.T, np.empty((1, len(asked)))
    add_flipped(sums + machine.b, machine.W.T.copy(), rows, units, flips[None], after)
    gaps = flips * machine.a[units] + after[0] - _summed_out(sums.T, machine.b[None])[0, rows]
    return float(v.shape[1] * np.logaddexp(0, gaps[:count]).mean())


def dream(machine: Restricted, chains: int, sweeps: int, seed: int) -> Floats:
    """Hidden states after Gibbs sampling from random ones."""
    h = np.random.default_rng(seed).integers(2, size=(chains, len(machine.b))).astype(np.float64)
    alternate(machine, h, np.empty((chains, len(machine.a))), np.empty_like(h), sweeps, seed)
    return h


def log_odds(patterns: Floats) -> Floats:
    """Visible biases that match how often each unit is on, so that no hidden unit is spent on that."""
    on = patterns.sum(axis=0)
    return np.log((on + 1) / (len(patterns) - on + 1))
