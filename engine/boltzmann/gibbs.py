"""A restricted machine's sampling and learning. With no links inside a layer, a whole layer is sampled at once:

    p(h_j = 1 | v) = σ(b_j + Σ_i W_ji v_i)            p(v_i = 1 | h) = σ(a_i + Σ_j W_ji h_j)

Here a matrix of units has a row for each example or chain.
"""

from typing import NamedTuple

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.elementary import sigmoid, softplus
from engine.compiled.jit import inner, kernel, separate
from engine.compiled.lanes import LANES, as_matrix, gather, load, spread, store
from engine.compiled.products import blas_product
from engine.randomness import bits_at, key_of, shuffle_rows


class Restricted(NamedTuple):
    W: Floats  # a row for each hidden unit
    b: Floats  # hidden biases
    a: Floats  # visible biases


class Contrast(NamedTuple):
    """The settings of contrastive divergence."""

    rate: float
    decay: float
    sweeps: int  # the k of CD-k
    persistent: bool
    seed: int


@separate
def squash(sums: Floats, biases: Floats) -> None:
    """Replace each sum z by σ(z + bias)."""
    for row in range(len(sums)):
        for unit in range(len(biases)):
            sums[row, unit] += biases[unit]
    flat, whole = as_matrix(sums, 1, sums.size), sums.size // LANES * LANES
    for first in range(0, whole, LANES):
        store(flat, 0, first, sigmoid(load(flat, 0, first)))
    for k in range(whole, sums.size):
        flat[0, k] = 1 / (1 + np.exp(-flat[0, k]))


@separate
def sample(chances: Floats, units: Floats, key: int) -> None:
    """Turn each unit on with its chance."""
    p, s = as_matrix(chances, 1, chances.size)[0], as_matrix(units, 1, units.size)[0]
    for k in range(len(p)):
        s[k] = 1.0 if bits_at(key, k) < p[k] * 2.0**32 else 0.0


@kernel
def up(machine: Restricted, v: Floats, chances: Floats) -> None:
    blas_product(v, machine.W.T, chances)
    squash(chances, machine.b)


@kernel
def down(machine: Restricted, h: Floats, chances: Floats) -> None:
    blas_product(h, machine.W, chances)
    squash(chances, machine.a)


@kernel
def alternate(machine: Restricted, h: Floats, v: Floats, chances: Floats, sweeps: int, key: int) -> None:
    """Gibbs sampling from the hidden states `h`: down and up again, `sweeps` times. `chances` ends as p(h | v)."""
    for sweep in range(sweeps):
        down(machine, h, v)
        sample(v, v, key_of(key, 2 * sweep + 1))
        up(machine, v, chances)
        sample(chances, h, key_of(key, 2 * sweep + 2))


@inner
def learn(machine: Restricted, rule: Contrast, v: Floats, p: Floats, G: Floats) -> None:
    """ΔW = ε (⟨h v⟩_data − ⟨h v⟩_model − λ W). The first half of the rows is the data, and the second the model's."""
    batch, W = len(v) // 2, machine.W
    for row in range(len(v)):
        share = rule.rate / batch if row < batch else -rule.rate / batch
        for j in range(len(machine.b)):
            p[row, j] *= share
            machine.b[j] += p[row, j]
        for i in range(len(machine.a)):
            machine.a[i] += share * v[row, i]
    blas_product(p.T, v, G)
    kept = 1 - rule.rate * rule.decay
    for j in range(len(W)):
        for i in range(W.shape[1]):
            W[j, i] = kept * W[j, i] + G[j, i]


@kernel
def contrast(
    machine: Restricted,
    rule: Contrast,
    data: Floats,
    first: int,
    last: int,
    h: Floats,
    v: Floats,
    p: Floats,
    G: Floats,
    order: Integers,
) -> None:
    """Make the updates from step `first` up to `last`. `h` holds the chains; the arrays after it are workspace."""
    batch = len(h)
    for step in range(first, last):
        epoch, place = divmod(step, len(data) // batch)
        if place == 0 or step == first:
            shuffle_rows(order, rule.seed, epoch)
        for row in range(batch):
            pattern = data[order[place * batch + row]]
            for i in range(len(pattern)):
                v[row, i] = pattern[i]
        key = key_of(~rule.seed, step)
        up(machine, v[:batch], p[:batch])
        if not rule.persistent:  # CD starts its chains at the data. Persistent CD goes on where they were.
            sample(p[:batch], h, key)
        alternate(machine, h, v[batch:], p[batch:], rule.sweeps, key)
        learn(machine, rule, v, p, G)


@kernel
def add_softplus(sums: Floats, offsets: Floats, totals: Floats) -> None:
    """totals[r, c] = Σ_j log(1 + exp(sums[j, c] + offsets[r, j])). The columns come in whole sets of lanes."""
    for row in range(len(offsets)):
        for first in range(0, sums.shape[1], LANES):
            running = spread(0.0)
            for j in range(len(sums)):
                running += softplus(load(sums, j, first) + offsets[row, j])
            store(totals, row, first, running)


@kernel
def add_flipped(sums: Floats, links: Floats, rows: Integers, units: Integers, flips: Floats, totals: Floats) -> None:
    """totals[0, k] = Σ_j log(1 + exp(sums[rows[k], j] + flips[0, k]·links[units[k], j])), likewise."""
    for first in range(0, len(rows), LANES):
        running, flip = spread(0.0), load(flips, 0, first)
        for j in range(sums.shape[1]):
            running += softplus(gather(sums, rows, first, j) + flip * gather(links, units, first, j))
        store(totals, 0, first, running)
