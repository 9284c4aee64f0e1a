"""The matrix products of a dense layer, with a run in each lane. Nothing is summed across the lanes."""

from typing import Any

from engine.arrays import Floats
from engine.compiled import products
from engine.compiled.jit import for_runs_abreast, inner
from engine.sweeps.abreast.instructions import Runs, in_each, in_lanes


@inner
def bias(b: Runs, j: int) -> Any:
    return b[j] if len(b) else in_each(0.0)


@inner
def product(A: Runs, B: Runs, b: Runs, C: Runs) -> None:
    """C = A B + b. Four rows at a time share each load from B."""
    for four in range(len(A) // 4):
        j = 4 * four
        for k in range(C.shape[1]):
            c0, c1, c2, c3 = bias(b, j), bias(b, j + 1), bias(b, j + 2), bias(b, j + 3)
            for i in range(len(B)):
                x = B[i, k]
                c0 += A[j, i] * x
                c1 += A[j + 1, i] * x
                c2 += A[j + 2, i] * x
                c3 += A[j + 3, i] * x
            C[j, k], C[j + 1, k], C[j + 2, k], C[j + 3, k] = c0, c1, c2, c3
    for j in range(len(A) // 4 * 4, len(A)):
        for k in range(C.shape[1]):
            c = bias(b, j)
            for i in range(len(B)):
                c += A[j, i] * B[i, k]
            C[j, k] = c


@for_runs_abreast(products.multiply)
def multiply(W: Runs, X: Floats, b: Runs, Z: Floats) -> None:
    product(W, in_lanes(X), b, in_lanes(Z))


@for_runs_abreast(products.multiply_back)
def multiply_back(W: Runs, D: Floats, P: Floats) -> None:
    product(W.T, in_lanes(D), W[0, :0], in_lanes(P))


@for_runs_abreast(products.correlate)
def correlate(D: Floats, X: Floats, G: Runs) -> None:
    deltas = in_lanes(D)
    product(deltas, in_lanes(X).T, deltas[0, :0], G)


@for_runs_abreast(products.sum_rows)
def sum_rows(D: Floats, sums: Runs) -> None:
    deltas = in_lanes(D)
    for j in range(len(sums)):
        running = in_each(0.0)
        for k in range(deltas.shape[1]):
            running += deltas[j, k]
        sums[j] = running
