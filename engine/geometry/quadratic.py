"""The exact error surface of a linear layer with squared error.

    E(w) = E(w*) + ½ (w − w*)ᵀ H (w − w*),    H = XᵀX / N

Its contours are ellipses around the least-squares optimum w*, and every vertical cut is a parabola. The eigenvectors
of H are the ellipses' axes, and its eigenvalues are the curvatures along them. Everything is computed from X itself,
because forming XᵀX would lose half the digits.
"""

from functools import cached_property

import numpy as np

from engine.arrays import Floats
from engine.data.scaling import column_means, root_mean_squares, rounding_level, significant


class Quadratic:
    def __init__(self, inputs: Floats, targets: Floats, offsets: Floats, bias: bool, l2: float) -> None:
        self.inputs, self.targets, self.bias, self.l2 = inputs, targets, bias, l2
        self.offsets = offsets  # that the inputs had before they were centred
        self.count, self.width = inputs.shape
        self.outputs = targets.shape[1]
        # Every output unit has the same Hessian. places[k] says where unit k's weights and bias lie in the flat vector.
        matrix = np.arange(self.outputs * self.width).reshape(self.outputs, self.width)
        self.places = np.column_stack([matrix, matrix.size + np.arange(self.outputs)]) if bias else matrix

    @cached_property
    def root(self) -> Floats:
        """A small matrix R with RᵀR = H for one output unit. A bias is a weight on an input that is always 1."""
        design = np.column_stack([self.inputs, np.ones(self.count)]) if self.bias else self.inputs
        root = np.asarray(np.linalg.qr(design / np.sqrt(self.count), mode="r"))
        return np.vstack([root, np.sqrt(self.l2) * np.eye(self.width, design.shape[1])]) if self.l2 else root

    @cached_property
    def eigenvalues(self) -> Floats:
        """Largest first. Exactly zero along directions in which collinear inputs cancel."""
        spreads = np.linalg.svd(self.root, compute_uv=False)
        curvatures = np.where(significant(spreads, self.root.shape), spreads**2, 0)
        return np.repeat(np.pad(curvatures, (0, self.root.shape[1] - len(spreads))), self.outputs)

    def axes(self, count: int) -> Floats:
        """The first eigenvectors, a row each."""
        directions = np.linalg.svd(self.root, full_matrices=count > len(self.root))[2]
        axes = np.zeros((count, self.places.size))
        for rank, axis in enumerate(axes):
            axis[self.places[rank % self.outputs]] = directions[rank // self.outputs]
        return axes

    def hessian_between(self, directions: Floats) -> Floats:
        """uᵀHv for every pair of rows u and v."""
        images = (directions[:, self.places] @ self.root.T).reshape(len(directions), -1)
        return images @ images.T

    @cached_property
    def optimum(self) -> Floats:
        """The least-squares weights. Where collinear inputs leave a flat valley, the smallest that lie in it."""
        x_mean = column_means(self.inputs) if self.bias else np.zeros(self.width)
        t_mean = column_means(self.targets) if self.bias else np.zeros(self.outputs)
        x, t = self.inputs - x_mean, self.targets - t_mean
        W = self._ridge(x, t) if self.l2 else self._least_squares(x, t)
        return np.concatenate([W.ravel(), t_mean - W @ x_mean if self.bias else []])

    def _ridge(self, x: Floats, t: Floats) -> Floats:
        U, s, Vt = np.linalg.svd(x, full_matrices=False)
        return t.T @ U * (s / (s * s + self.count * self.l2)) @ Vt

    def _least_squares(self, x: Floats, t: Floats) -> Floats:
        # With the columns at one size, an input in small units is not mistaken for a missing one.
        sizes = root_mean_squares(x)
        U, s, Vt = np.linalg.svd(x / sizes, full_matrices=False)
        noise = rounding_level(root_mean_squares(self.inputs + self.offsets) / sizes, np.ptp(x, axis=0) > 0)
        keep = significant(s, x.shape) & (s > np.sqrt(self.count) * noise)
        W = t.T @ U[:, keep] / s[keep] @ Vt[keep] / sizes
        if keep.sum() == self.width:
            return W
        # Slide along the valley to its smallest weights, unless far-apart scales make rounding leave the valley.
        across = Vt[keep] * sizes
        span = np.linalg.qr(across.T)[0]
        smallest = W @ span @ span.T
        stays = np.linalg.norm((smallest - W) @ across.T * s[keep]) <= 1e-9 * np.linalg.norm(t)
        return smallest if stays else W

    def stable_rate(self, batch: int) -> float:
        """A learning rate below this cannot diverge.

        For the full batch it is 2/λmax, and anything above it does diverge. A smaller batch has a Hessian of its own,
        whose top eigenvalue is at most the mean of its ‖x‖². That gives a sufficient bound: online, 2/max‖x‖².
        """
        if batch >= self.count:
            steepest = self.eigenvalues[0]
        else:
            smallest = self.count % batch or batch
            lengths = np.sort(np.sum(self.inputs**2, axis=1) + self.bias)
            steepest = min(lengths[-smallest:].mean() + self.l2, self.eigenvalues[0] * self.count / smallest)
        return 2 / float(steepest) if steepest > 0 else np.inf
