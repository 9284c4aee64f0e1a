"""How wrong the output is. Each loss returns its value for one set of examples and writes δ = ∂E/∂z beside it.

Z, Y, T and D are the output layer's sums, activities, targets and deltas, a row per output unit.
"""

from enum import IntEnum

from engine.arrays import Floats
from engine.compiled.elementary import exp, log, softplus
from engine.compiled.jit import inner
from engine.compiled.lanes import Lanes, load, spread, store, where


class Loss(IntEnum):
    squared = 0
    cross_entropy = 1
    hinge = 2


@inner
def softmax(Z: Floats, Y: Floats, first: int) -> Lanes:
    """yₖ = exp(zₖ) / Σ exp(z), with the largest z taken out so that nothing overflows. Returns log Σ exp(z)."""
    largest = load(Z, 0, first)
    for k in range(1, len(Z)):
        largest = where(load(Z, k, first) > largest, load(Z, k, first), largest)
    normalizer = spread(0.0)
    for k in range(len(Z)):
        store(Y, k, first, exp(load(Z, k, first) - largest))
        normalizer += load(Y, k, first)
    for k in range(len(Z)):
        store(Y, k, first, load(Y, k, first) / normalizer)
    return largest + log(normalizer)


@inner
def squared(Y: Floats, slopes: Floats, T: Floats, D: Floats, first: int) -> Lanes:
    """E = ½ Σ (y − t)², so δ = (y − t) f′(z). The ½ cancels the 2 of the derivative."""
    error = spread(0.0)
    for k in range(len(Y)):
        residual = load(Y, k, first) - load(T, k, first)
        error += 0.5 * residual * residual
        store(D, k, first, residual * load(slopes, k, first))
    return error


@inner
def back_through_softmax(Y: Floats, D: Floats, first: int) -> None:
    """Turn g = ∂E/∂y into δₖ = yₖ (gₖ − Σ y g). Every output of a softmax depends on every sum."""
    mean = spread(0.0)
    for k in range(len(Y)):
        mean += load(Y, k, first) * load(D, k, first)
    for k in range(len(Y)):
        store(D, k, first, load(Y, k, first) * (load(D, k, first) - mean))


@inner
def logistic_cross_entropy(Z: Floats, Y: Floats, T: Floats, D: Floats, first: int) -> Lanes:
    """E = −Σ t log y + (1 − t) log(1 − y) = Σ softplus(z) − t z, so δ = y − t: the slope y(1 − y) cancels."""
    error = spread(0.0)
    for k in range(len(Z)):
        z, t = load(Z, k, first), load(T, k, first)
        error += where(z > 0.0, (1.0 - t) * z, -t * z) + softplus(-abs(z))
        store(D, k, first, load(Y, k, first) - t)
    return error


@inner
def softmax_cross_entropy(Z: Floats, Y: Floats, T: Floats, D: Floats, first: int, log_normalizer: Lanes) -> Lanes:
    """E = −Σ t log y, so δ = y − t."""
    error = spread(0.0)
    for k in range(len(Z)):
        t = load(T, k, first)
        error += t * (log_normalizer - load(Z, k, first))
        store(D, k, first, load(Y, k, first) - t)
    return error


@inner
def hinge(Z: Floats, T: Floats, D: Floats, first: int, margin: float) -> Lanes:
    """E = Σ over wrong classes of max(0, margin + z − z_true). Each violation pushes z down and z_true up."""
    true_score, error, violations = spread(0.0), spread(0.0), spread(0.0)
    for k in range(len(Z)):
        true_score += load(T, k, first) * load(Z, k, first)
    for k in range(len(Z)):
        shortfall = (1.0 - load(T, k, first)) * (margin + load(Z, k, first) - true_score)
        error += where(shortfall < 0.0, 0.0, shortfall)
        store(D, k, first, where(shortfall > 0.0, 1.0, 0.0))
        violations += load(D, k, first)
    for k in range(len(Z)):
        store(D, k, first, load(D, k, first) - load(T, k, first) * violations)
    return error


@inner
def correct(Z: Floats, T: Floats, first: int, threshold: float) -> Lanes:
    """One where the chosen class is the true one. With two classes, the second must lead by more than `threshold`."""
    if len(Z) == 1:
        is_second = where(load(T, 0, first) > 0.5, 1.0, 0.0)
        return where(load(Z, 0, first) > threshold, is_second, 1.0 - is_second)
    best, its_target = load(Z, 0, first) + threshold, load(T, 0, first)
    for k in range(1, len(Z)):
        leads = load(Z, k, first) > best
        best, its_target = where(leads, load(Z, k, first), best), where(leads, load(T, k, first), its_target)
    return where(its_target > 0.5, 1.0, 0.0)
