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
from engine.geometry.lanczos import GLANCE, MAX_PRODUCTS, lanczos
from engine.randomness import Stream, generator

CLOSED_FORM_EFFORT = 5e9  # nanoseconds that are worth waiting for
MOST_AXES, FEWEST_AXES = 64, 8
MANY_ROWS = 4  # for each input and output


class Quadratic:
    def __init__(self, inputs: Floats, targets: Floats, offsets: Floats, bias: bool, l2: float) -> None:
        self.inputs, self.targets, self.bias, self.l2 = inputs, targets, bias, l2
        self.offsets = offsets  # that the inputs had before they were centred
        self.count, self.width = inputs.shape
        self.outputs = targets.shape[1]
        # Every output unit has the same Hessian. places[k] says where unit k's weights and bias lie in the flat vector.
        matrix = np.arange(self.outputs * self.width).reshape(self.outputs, self.width)
        self.places = np.column_stack([matrix, matrix.size + np.arange(self.outputs)]) if bias else matrix

    @property
    def effort(self) -> float:
        """About how many nanoseconds it takes to find all of this."""
        short, long = sorted(self.inputs.shape)
        return long * short * (0.3 * short + 60) + 1.2 * short**3 + self.targets.size * (0.1 * self.width + 20) + 3e5

    @property
    def is_dear(self) -> bool:
        return self.effort > CLOSED_FORM_EFFORT

    @cached_property
    def _root(self) -> Floats:
        """A small matrix R with RᵀR = H for one output unit, without L2. A bias is a weight on an input of 1."""
        design = np.column_stack([self.inputs, np.ones(self.count)]) if self.bias else self.inputs
        return np.asarray(np.linalg.qr(design / np.sqrt(self.count), mode="r"))

    @cached_property
    def _span(self) -> Floats:
        """Orthonormal columns, across which the only curvature is that of L2. Few rows make them few."""
        rows, columns = self._root.shape
        if columns <= max(MOST_AXES, 2 * rows):
            return np.eye(columns)
        last = np.eye(FEWEST_AXES, columns, columns - FEWEST_AXES)  # The bias is among them.
        return np.linalg.qr(np.vstack([self._root, last]).T)[0]

    @property
    def _whole_root(self) -> Floats:
        """With L2, and within the span."""
        root = self._root @ self._span
        return np.vstack([root, np.sqrt(self.l2) * self._span[: self.width]]) if self.l2 else root

    @cached_property
    def eigenvalues(self) -> Floats:
        """Largest first. Exactly zero along directions in which collinear inputs cancel."""
        root, (columns, within) = self._whole_root, self._span.shape
        spreads = np.linalg.svd(root, compute_uv=False)
        spreads = np.concatenate([spreads, np.zeros(within - len(spreads)), [np.sqrt(self.l2)] * (columns - within)])
        spreads = np.sort(spreads)[::-1]
        return np.repeat(np.where(significant(spreads, (len(root), columns)), spreads**2, 0), self.outputs)

    @cached_property
    def _directions(self) -> Floats:
        root = self._whole_root
        return np.linalg.svd(root, full_matrices=len(root) < root.shape[1])[2][:MOST_AXES] @ self._span.T

    def axes(self, count: int) -> Floats:
        """The first eigenvectors, a row each: all of a small model's, or a few."""
        axes = np.zeros((count, self.places.size))
        for rank, axis in enumerate(axes):
            axis[self.places[rank % self.outputs]] = self._directions[rank // self.outputs]
        return axes

    def hessian_between(self, directions: Floats) -> Floats:
        """uᵀHv for every pair of rows u and v."""
        parts = directions[:, self.places]
        images = np.concatenate([parts @ self._root.T, np.sqrt(self.l2) * parts[..., : self.width]], axis=-1)
        images = images.reshape(len(directions), -1)
        return images @ images.T

    @cached_property
    def optimum(self) -> Floats:
        """The least-squares weights. Where collinear inputs leave a flat valley, the smallest that lie in it."""
        x_mean = column_means(self.inputs) if self.bias else np.zeros(self.width)
        t_mean = column_means(self.targets) if self.bias else np.zeros(self.outputs)
        x, t = self.inputs - x_mean, self.targets - t_mean
        W = self._ridge(x, t) if self.l2 else self._least_squares(x, t)
        return np.concatenate([W.ravel(), t_mean - W @ x_mean if self.bias else []])

    def _decomposed(self, x: Floats, t: Floats) -> tuple[Floats, Floats, Floats]:
        """tᵀU, s and Vᵀ, where x = U s Vᵀ. Many rows are first rotated into few, which spares forming a long U."""
        if self.outputs <= self.width and self.count > MANY_ROWS * (self.width + self.outputs):
            x, t = np.hsplit(np.linalg.qr(np.hstack([x, t]), mode="r")[: self.width], [self.width])
        U, s, Vt = np.linalg.svd(x, full_matrices=False)
        return t.T @ U, s, Vt

    def _ridge(self, x: Floats, t: Floats) -> Floats:
        along, s, Vt = self._decomposed(x, t)
        return along * (s / (s * s + self.count * self.l2)) @ Vt

    def _least_squares(self, x: Floats, t: Floats) -> Floats:
        # With the columns at one size, an input in small units is not mistaken for a missing one.
        sizes = root_mean_squares(x)
        along, s, Vt = self._decomposed(x / sizes, t)
        noise = rounding_level(root_mean_squares(self.inputs + self.offsets) / sizes, np.ptp(x, axis=0) > 0)
        keep = significant(s, x.shape) & (s > np.sqrt(self.count) * noise)
        W = along[:, keep] / s[keep] @ Vt[keep] / sizes
        if keep.sum() == self.width:
            return W
        # Slide along the valley to its smallest weights, unless far-apart scales make rounding leave the valley.
        across = Vt[keep] * sizes
        span = np.linalg.qr(across.T)[0]
        smallest = W @ span @ span.T
        stays = np.linalg.norm((smallest - W) @ across.T * s[keep]) <= 1e-9 * np.linalg.norm(t)
        return smallest if stays else W

    @cached_property
    def _lengths(self) -> Floats:
        """Each row's ‖x‖², in rising order."""
        return np.sort(np.sum(self.inputs**2, axis=1) + self.bias)

    @cached_property
    def _steepest(self) -> float:
        """λmax. If all the eigenvalues are dear, this one is searched for, to a thousandth."""
        if not self.is_dear:
            return float(self.eigenvalues[0])

        def hessian_times(v: Floats) -> Floats:
            w, b = v[: self.width], v[self.width :]
            y = (self.inputs @ w + b.sum()) / self.count
            return np.append(y @ self.inputs + self.l2 * w, np.full(len(b), y.sum()))

        size, random = self.width + self.bias, generator(0, Stream.DIRECTIONS)
        found, _ = lanczos(hessian_times, random, np.zeros((0, size)), 1, GLANCE, min(size, MAX_PRODUCTS))
        return float(found.eigenvalues[0])

    def stable_rate(self, batch: int) -> float:
        """A learning rate below this cannot diverge.

        For the full batch it is 2/λmax, and anything above it does diverge. A smaller batch has a Hessian of its own,
        whose top eigenvalue is at most the mean of its ‖x‖². That gives a sufficient bound: online, 2/max‖x‖².
        """
        if batch >= self.count:
            steepest = self._steepest
        else:
            smallest = self.count % batch or batch
            steepest = min(float(self._lengths[-smallest:].mean()) + self.l2, self._steepest * self.count / smallest)
        return 2 / steepest if steepest > 0 else np.inf
