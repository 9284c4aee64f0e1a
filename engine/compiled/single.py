"""The products of `products.py` for a single example. It would fill only one lane, so here the lanes hold units.

X, Z, D and P are single columns, padded to whole sets of lanes. The output layer's Z and D have their usual width.
"""

from engine.arrays import Floats
from engine.compiled.jit import inner
from engine.compiled.lanes import LANES, Lanes, as_matrix, load, load_some, pair_sums, spread, store, store_some, total


@inner
def multiply(W: Floats, X: Floats, b: Floats, Z: Floats) -> None:
    x, biases = as_matrix(X, 1, len(X)), as_matrix(b, 1, len(b))
    if Z.shape[1] == 1:
        for j in range(0, len(W), LANES):
            z = pair_sums(four_rows(W, j, x), four_rows(W, j + 4, x) if j + 4 < len(W) else spread(0.0))
            store(as_matrix(Z, 1, len(Z)), 0, j, z + load_some(biases, 0, j))
        return
    for j in range(len(W)):
        z = spread(0.0)
        for first in range(0, len(X), LANES):
            z += load_some(W, j, first) * load(x, 0, first)
        store(Z, j, 0, spread(total(z) + (b[j] if len(b) else 0.0)))


@inner
def four_rows(W: Floats, j: int, x: Floats) -> Lanes:
    """Their products with x, each in two lanes that remain to be added. Rows past the last repeat it."""
    z0, z1, z2, z3, last = spread(0.0), spread(0.0), spread(0.0), spread(0.0), len(W) - 1
    for first in range(0, x.shape[1], LANES):
        inputs = load(x, 0, first)
        z0 += load_some(W, j, first) * inputs
        z1 += load_some(W, min(j + 1, last), first) * inputs
        z2 += load_some(W, min(j + 2, last), first) * inputs
        z3 += load_some(W, min(j + 3, last), first) * inputs
    return pair_sums(pair_sums(z0, z1), pair_sums(z2, z3))


@inner
def multiply_back(W: Floats, D: Floats, P: Floats) -> None:
    for first in range(0, len(P), LANES):
        pull = spread(0.0)
        for j in range(len(W)):
            pull += D[j, 0] * load_some(W, j, first)
        store(as_matrix(P, 1, len(P)), 0, first, pull)


@inner
def correlate(D: Floats, X: Floats, G: Floats) -> None:
    for first in range(0, len(X), LANES):
        x = load(as_matrix(X, 1, len(X)), 0, first)
        for j in range(len(G)):
            store_some(G, j, first, D[j, 0] * x)
