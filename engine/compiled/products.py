"""The matrix products of a dense layer. X, Z and D hold a row per unit and a column per example.

Large products go to BLAS. Small ones are loops over lanes, which finish before BLAS would have started.
"""

import numpy as np

from engine.arrays import Floats
from engine.compiled.jit import allocating, inner
from engine.compiled.lanes import LANES, load, spread, store, total

BLAS_FROM = 200  # weights in a layer


@allocating
def blas_product(left: Floats, right: Floats, out: Floats) -> None:
    np.dot(left, right, out)


@inner
def multiply(W: Floats, X: Floats, Z: Floats) -> None:
    """Z = W X. W may be a transposed view."""
    if W.size >= BLAS_FROM:
        blas_product(W, X, Z)
        return
    for first in range(0, X.shape[1], LANES):
        for j in range(W.shape[0]):
            z = spread(0.0)
            for i in range(W.shape[1]):
                z += W[j, i] * load(X, i, first)
            store(Z, j, first, z)


@inner
def correlate(D: Floats, X: Floats, G: Floats) -> None:
    """G = D Xᵀ: for each pair of rows, the sum over the examples of their product."""
    if G.size >= BLAS_FROM:
        blas_product(D, X.T, G)
        return
    for j in range(G.shape[0]):
        for i in range(G.shape[1]):
            products = load(D, j, 0) * load(X, i, 0)
            for first in range(LANES, X.shape[1], LANES):
                products += load(D, j, first) * load(X, i, first)
            G[j, i] = total(products)


@inner
def sum_rows(D: Floats, sums: Floats) -> None:
    for j in range(len(sums)):
        running = spread(0.0)
        for first in range(0, D.shape[1], LANES):
            running += load(D, j, first)
        sums[j] = total(running)
