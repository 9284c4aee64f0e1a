"""The Hessian times a vector, exactly, without forming the Hessian (Pearlmutter, 1994).

Nudge the weights along a direction v, and write R(a) for the rate at which any quantity a changes. Then Hv is
R(gradient), and each equation of backpropagation gives, by the product rule, the equation for its R.
"""

import numpy as np

from engine.arrays import Floats, Integers
from engine.compiled.jit import kernel
from engine.compiled.lanes import LANES, load, padded, store
from engine.network.activations import activate
from engine.network.dense import Dense
from engine.network.layout import Layers, parameters, pooled_rows, rows_of
from engine.network.losses import Loss
from engine.network.passes import Examples


@kernel
def fill_bends(layers: Layers, sums: Floats, bends: Floats) -> None:
    for layer in layers:
        for row in range(layer.first_row, layer.first_row + layer.units * layer.positions):
            for first in range(0, sums.shape[1], LANES):
                store(bends, row, first, activate(layer.activation, load(sums, row, first))[2])


class HessianProduct:
    """v ↦ Hv for the mean loss over these rows, at fixed weights."""

    def __init__(self, model: Dense, examples: Examples, weights: Floats, rows: Integers) -> None:
        self.model, self.count = model, len(rows)
        self.sheet = sheet = model.trace(examples, weights, rows)
        self.layers = [(layer, *rows_of(layer)) for layer in model.layers]
        self.matrices = [parameters(layer, weights)[0] for layer in model.layers]
        self.inputs = [sheet.activities[below].reshape(layer.inputs, -1) for layer, below, _ in self.layers]
        sums = np.pad(sheet.sums, [(0, 0), (0, padded(self.count) - self.count)])
        bends = np.zeros_like(sums)
        fill_bends(model.layers, sums, bends)
        # ∂E/∂y f″(z): how δ changes with its own unit's sum, the rest held still.
        self.own_bend = bends[:, : self.count]
        for depth in range(1, len(self.layers)):
            lower, own = self.layers[depth - 1][2], self.layers[depth][2]
            self.own_bend[lower] *= self._unpooled(depth - 1, self.matrices[depth].T @ sheet.deltas[own])

    def __call__(self, direction: Floats) -> Floats:
        sheet, product = self.sheet, np.zeros_like(direction)
        R_z, R_y = np.zeros_like(sheet.sums), np.zeros_like(sheet.sums)
        nudges = [parameters(layer, direction) for layer, _, _ in self.layers]
        for depth, (layer, below, own) in enumerate(self.layers):
            V, v = nudges[depth]
            R_z[own] = (V @ self.inputs[depth] + (v[:, None] if len(v) else 0)).reshape(-1, self.count)
            if depth > 0:
                R_z[own] += self.matrices[depth] @ R_y[below]
            R_y[own] = sheet.slopes[own] * R_z[own]
            if layer.pooled:
                R_y[pooled_rows(layer)] = R_y[own].reshape(layer.units, layer.positions, -1).mean(axis=1)

        R_delta = self._output_change(R_z) / self.count
        for depth, (layer, below, own) in reversed(list(enumerate(self.layers))):
            R_W, R_b = parameters(layer, product)
            R_delta = R_delta.reshape(layer.units, -1)  # A convolution's positions count as examples.
            R_W[:] = R_delta @ self.inputs[depth].T
            R_b[:] = R_delta.sum(axis=1)[: len(R_b)]
            if depth > 0:
                R_W += sheet.deltas[own] @ R_y[below].T
                R_pull = self.matrices[depth].T @ R_delta + nudges[depth][0].T @ sheet.deltas[own]
                lower = self.layers[depth - 1][2]
                R_delta = sheet.slopes[lower] * self._unpooled(depth - 1, R_pull) + self.own_bend[lower] * R_z[lower]
        return product

    def _unpooled(self, depth: int, pull: Floats) -> Floats:
        """From the pull on what a layer passes on, the pull on its activities."""
        layer = self.layers[depth][0]
        return np.repeat(pull / layer.positions, layer.positions, axis=0) if layer.pooled else pull

    def _output_change(self, R_sums: Floats) -> Floats:
        """R(δ) of the output layer, for each example alone."""
        network, own = self.model.network, self.layers[-1][2]
        R_z, y, slope = R_sums[own], self.sheet.activities[own], self.sheet.slopes[own]
        residual = y - self.sheet.targets
        R_y = y * (R_z - np.sum(y * R_z, axis=0)) if network.softmax else slope * R_z
        if network.loss == Loss.hinge:
            return np.zeros_like(R_z)
        if network.loss == Loss.cross_entropy:
            return R_y
        if network.softmax:
            return R_y * (residual - np.sum(y * residual, axis=0)) + y * (R_y - np.sum(R_y * (residual + y), axis=0))
        return slope * R_y + residual * self.own_bend[own] * R_z
