"""Rescaling the inputs changes the shape of the error surface, and with it the speed of learning.

Centring removes the steep direction that a shared offset makes. Standardizing evens out the inputs' scales.
Whitening also removes their correlations, which turns the ellipses into circles.
"""

from dataclasses import dataclass

import numpy as np

from engine.arrays import Flags, Floats


@dataclass(frozen=True)
class Scaling:
    """x ↦ ((x − mean) / deviation) @ mixing"""

    mean: Floats
    deviation: Floats
    mixing: Floats | None = None

    @property
    def offsets(self) -> Floats:
        """How far each input was shifted, in its new units. None is left once whitening has dropped the noise."""
        return self.mean / self.deviation if self.mixing is None else np.zeros_like(self.mean)

    def apply(self, x: Floats) -> Floats:
        scaled = (x - self.mean) / self.deviation
        return scaled if self.mixing is None else scaled @ self.mixing

    def undo(self, scaled: Floats) -> Floats:
        """The inverse of `apply`, for a scaling that does not mix."""
        return scaled * self.deviation + self.mean

    def pull_back(self, W: Floats, b: Floats) -> tuple[Floats, Floats]:
        """The W and b that give on raw inputs what these give on scaled ones."""
        slopes = (W if self.mixing is None else W @ self.mixing.T) / self.deviation
        return slopes, b - slopes @ self.mean


def column_means(x: Floats) -> Floats:
    """Exact for a constant column, where a rounded mean would leave noise for standardizing to blow up."""
    return np.where(np.ptp(x, axis=0) == 0, x[0], x.mean(axis=0))


def root_mean_squares(x: Floats) -> Floats:
    """Of each column; 1 for a column of zeros, so that it can be divided by."""
    sizes = np.sqrt(np.mean(x * x, axis=0))
    return np.where(sizes > 0, sizes, 1.0)


def significant(singular_values: Floats, shape: tuple[int, ...]) -> Flags:
    """Which of a matrix's singular values are more than rounding error."""
    return singular_values > singular_values[0] * max(*shape, 16) * np.finfo(float).eps


def rounding_level(offsets: Floats, varying: Flags) -> float:
    """The noise in columns of size 1 that once lay this far from zero. Centring cannot give back the lost digits."""
    return float(16 * np.finfo(float).eps * np.max(abs(offsets), where=varying, initial=1))


def fit_inputs(x: Floats, method: str) -> Scaling:
    mean = np.zeros(x.shape[1]) if method == "none" else column_means(x)
    if method in ("none", "center"):
        return Scaling(mean, np.ones_like(mean))
    standard = Scaling(mean, root_mean_squares(x - mean))
    if method == "standardize":
        return standard
    # Of all whitenings, the symmetric one keeps each new input closest to its original.
    _, spreads, axes = np.linalg.svd(standard.apply(x) / np.sqrt(len(x)), full_matrices=False)
    keep = spreads > max(1e-8 * spreads[0], rounding_level(standard.offsets, np.ptp(x, axis=0) > 0))
    return Scaling(mean, standard.deviation, axes[keep].T / spreads[keep] @ axes[keep])


def fit_targets(y: Floats, method: str) -> Scaling:
    """Several outputs share one deviation, so that one factor turns the loss back into the data's own units."""
    if method == "none":
        return fit_inputs(y, method)
    mean = column_means(y)
    return Scaling(mean, np.repeat(root_mean_squares((y - mean).reshape(-1, 1)), len(mean)))
