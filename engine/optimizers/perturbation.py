"""Learning without backpropagation: nudge something, see what the error does, and take that for the gradient.

One trial yields one number. So the more things are nudged at once, the noisier the estimate; there are far fewer
activities than weights, and backpropagation, which gets every derivative exactly from one pass, beats them all.
"""

from engine.arrays import Floats, Integers
from engine.compiled.jit import pasted, separate
from engine.network import penalties
from engine.network.layout import Layers, Worksheet, parameters, rows_of
from engine.network.passes import compare, forward, present
from engine.optimizers.problem import Problem, value_at
from engine.optimizers.searches import value_along
from engine.randomness import below, sign_at


@pasted
def perturb_weights(problem: Problem, batch: Integers, w: Floats, size: float, key: int, only_one: bool) -> None:
    """With a nudge of ±size along ξ, the estimate is ξ (E(w + size·ξ) − E(w)) / size."""
    xi, chosen = problem.gradients[0], below(key, len(w), len(w))
    for k in range(len(w)):
        xi[k] = sign_at(key, k) if k == chosen or not only_one else 0.0
    rise = (value_along(problem, batch, w, size, xi) - value_at(problem, batch, w)) / size
    for k in range(len(w)):
        xi[k] *= rise


@separate
def pass_through(layers: Layers, weights: Floats, sheet: Worksheet) -> None:
    forward(layers, weights, sheet, with_slopes=True)


@pasted
def perturb_activities(problem: Problem, batch: Integers, w: Floats, size: float, key: int) -> None:
    """Each example gets its own nudges. The output units need none, because their targets give their δ."""
    layers, sheet, gradient = problem.network.layers, problem.sheet, problem.gradients[0]
    gradient[:] = 0
    for example in range(len(batch)):
        present(problem.examples, batch[example : example + 1], 1 / len(batch), sheet)
        first_key, rise = example * len(sheet.sums), 0.0
        for nudge in (size, 0.0):
            for depth in range(len(layers)):
                pass_through(layers[depth : depth + 1], w, sheet)
                own = rows_of(layers[depth])[1]
                for row in range(own.start, own.stop if depth + 1 < len(layers) else 0):
                    sheet.activities[row, 0] += nudge * sign_at(key, first_key + row)
            rise += compare(problem.network, sheet)[0] * (1 if nudge else -1) / size

        for row in range(layers[0].first_row, layers[-1].first_row):
            sheet.deltas[row, 0] = rise * sign_at(key, first_key + row) * sheet.slopes[row, 0]
        for layer in layers:
            W_gradient, b_gradient = parameters(layer, gradient)
            for j in range(layer.units):
                delta = sheet.deltas[layer.first_row + j, 0]
                for i in range(layer.inputs):
                    W_gradient[j, i] += delta * sheet.activities[layer.first_row - layer.inputs + i, 0]
                if layer.biases:
                    b_gradient[j] += delta
    problem.tally[1, 0] += 2 * len(batch)
    penalties.add_slopes(problem.penalty, layers, w, gradient)
