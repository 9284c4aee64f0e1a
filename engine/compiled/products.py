"""The matrix products of a dense layer. X, Z and D hold a row per unit and a column per example.

Small products are loops over lanes, which finish before BLAS would have started. Large ones go to BLAS, unless their
shape suits the loops. Those of a single example are in `single.py`.
"""

from collections.abc import Callable

import numpy as np
from llvmlite.binding import get_host_cpu_features

from engine.arrays import Floats
from engine.compiled import single
from engine.compiled.jit import allocating, for_one_run, inner
from engine.compiled.lanes import LANES, WIDE, Lanes, as_matrix, load, load_wide, spread, spread_wide, store, total

BLAS_FROM = 200  # weights in a layer
# Only AVX-512 has the registers for four wide rows. With them the loops beat BLAS, which first copies its operands.
WIDE_FITS = bool(get_host_cpu_features().get("avx512f"))


@allocating
def blas_product(left: Floats, right: Floats, out: Floats) -> None:
    np.dot(left, right, out)


def _multiplier(load: Callable[..., Lanes], spread: Callable[[float], Lanes]) -> Callable[..., None]:
    @inner
    def multiply_columns(W: Floats, X: Floats, b: Floats, Z: Floats, first: int) -> None:
        """One set of columns of Z = W X + b. Four rows at a time share each load from X."""
        for four in range(len(W) // 4):
            j = 4 * four
            z0, z1, z2, z3 = spread(bias(b, j)), spread(bias(b, j + 1)), spread(bias(b, j + 2)), spread(bias(b, j + 3))
            for i in range(len(X)):
                x = load(X, i, first)
                z0 += W[j, i] * x
                z1 += W[j + 1, i] * x
                z2 += W[j + 2, i] * x
                z3 += W[j + 3, i] * x
            store(Z, j, first, z0)
            store(Z, j + 1, first, z1)
            store(Z, j + 2, first, z2)
            store(Z, j + 3, first, z3)
        for j in range(len(W) // 4 * 4, len(W)):
            z = spread(bias(b, j))
            for i in range(len(X)):
                z += W[j, i] * load(X, i, first)
            store(Z, j, first, z)

    return multiply_columns


multiply_narrow, multiply_wide = _multiplier(load, spread), _multiplier(load_wide, spread_wide)


@inner
def in_wide_sets(count: int) -> int:
    """How many of these numbers to take in wide sets. The rest go in plain lanes."""
    return count // WIDE * WIDE if WIDE_FITS else 0


@inner
def bias(b: Floats, j: int) -> float:
    return b[j] if len(b) else 0.0


@for_one_run
def multiply(W: Floats, X: Floats, b: Floats, Z: Floats) -> None:
    """Z = W X + b, where b may be empty."""
    if X.shape[1] == 1:
        single.multiply(W, X, b, Z)
    else:
        multiply_many(W, X, b, Z)


@for_one_run
def multiply_back(W: Floats, D: Floats, P: Floats) -> None:
    """P = Wᵀ D."""
    if P.shape[1] == 1:
        single.multiply_back(W, D, P)
    else:
        multiply_many(W.T, D, W[0, :0], P)


@inner
def multiply_many(W: Floats, X: Floats, b: Floats, Z: Floats) -> None:
    columns = X.shape[1]
    wide = in_wide_sets(columns)
    if W.size >= BLAS_FROM and columns - wide > LANES:
        blas_product(W, X, Z)
        for j in range(len(b)):
            for first in range(0, columns, LANES):
                store(Z, j, first, load(Z, j, first) + b[j])
        return
    for first in range(0, wide, WIDE):
        multiply_wide(W, X, b, Z, first)
    for first in range(wide, columns, LANES):
        multiply_narrow(W, X, b, Z, first)


@for_one_run
def correlate(D: Floats, X: Floats, G: Floats) -> None:
    """G = D Xᵀ: for each pair of rows, the sum over the examples of their product."""
    if X.shape[1] == 1:
        single.correlate(D, X, G)
    elif G.size >= BLAS_FROM:
        blas_product(D, X.T, G)
    else:
        for j in range(G.shape[0]):
            for i in range(G.shape[1]):
                products = load(D, j, 0) * load(X, i, 0)
                for first in range(LANES, X.shape[1], LANES):
                    products += load(D, j, first) * load(X, i, first)
                G[j, i] = total(products)


@for_one_run
def sum_rows(D: Floats, sums: Floats) -> None:
    for j in range(len(sums)):
        if D.shape[1] == 1:
            sums[j] = D[j, 0]
            continue
        running = spread(0.0)
        for first in range(0, D.shape[1], LANES):
            running += load(D, j, first)
        sums[j] = total(running)


@inner
def scale_each(D: Floats, S: Floats) -> None:
    """D *= S, entry by entry."""
    d, s = as_matrix(D, 1, D.size), as_matrix(S, 1, D.size)
    for first in range(0, D.size, LANES):
        store(d, 0, first, load(d, 0, first) * load(s, 0, first))
