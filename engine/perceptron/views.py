"""The numbers behind a perceptron's pictures."""

import numpy as np

from engine.arrays import Floats
from engine.data.catalog import DataSet
from engine.data.input_space import evenly
from engine.errors import at_most, require
from engine.perceptron.examples import SignedExamples
from engine.perceptron.geometry import Contradiction, Separation, every_labelling
from engine.perceptron.learner import Perceptron, mistakes
from engine.perceptron.rule import NO_ROW, WRONG_ROW
from engine.perceptron.sets import SETS
from engine.recording import OpenStep, Recording
from engine.views import View
from engine.views.focus import Focus
from engine.views.rows import MOST_COLUMNS, shown_data

MOST_PLANES = 300
MOST_LISTED = 100  # of the examples in a contradiction
MOST_POINTS = 2000  # of a curve
MOST_LABELLED = 5  # examples whose every labelling is tried
GRID = 64


def _learner(recording: Recording) -> Perceptron:
    assert isinstance(recording.learner, Perceptron)
    return recording.learner


def catalog() -> View:
    def describe(chosen: DataSet) -> View:
        inputs = chosen.make(0, **chosen.knobs).x.shape[1]
        return {"title": chosen.title, "credit": chosen.credit, "knobs": chosen.knobs, "inputs": inputs}

    return {"data_sets": {name: describe(chosen) for name, chosen in SETS.items()}}


def overview(recording: Recording) -> View:
    learner = _learner(recording)
    examples, found = learner.examples, learner.examples.geometry
    return {
        "bias": examples.bias,
        "data": shown_data(examples.space, with_lines=False),
        "wired_to": examples.wired_to,
        "planes": _planes(examples) if learner.size <= MOST_COLUMNS else None,
        "separation": _separation(found, learner.first_weights) if isinstance(found, Separation) else None,
        "contradiction": _contradiction(found, examples) if isinstance(found, Contradiction) else None,
    }


def _planes(examples: SignedExamples) -> View:
    """Of many examples, a sample, with those that decide the matter."""
    found, chosen = examples.geometry, evenly(np.arange(len(examples.signed)), MOST_PLANES)
    if found:
        chosen = np.union1d(chosen, found.tight if isinstance(found, Separation) else found.rows[:MOST_LISTED])
    targets = examples.training.targets[chosen, 0]
    return {"rows": examples.training_rows[chosen], "signed": examples.signed[chosen], "targets": targets}


def _separation(found: Separation, start: Floats) -> View:
    names = ("direction", "margin", "radius", "generous", "barely")
    return {**{name: getattr(found, name) for name in names}, "bound": found.bound(start)}


def _contradiction(found: Contradiction, examples: SignedExamples) -> View:
    """Each class's examples, times their multipliers, have the same sum."""
    t = examples.training.targets[found.rows, 0]
    x = t[:, None] * examples.signed[found.rows] + 0.0
    return {
        "count": len(t),
        "rows": examples.training_rows[found.rows[:MOST_LISTED]],
        "multipliers": found.multipliers[:MOST_LISTED],
        "targets": t[:MOST_LISTED],
        "inputs": x[:MOST_LISTED, :MOST_COLUMNS],
        "sums": [(found.multipliers * (t == side)) @ x + 0.0 for side in (-1, 1)],
    }


def next_update(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """The weights that the rule works on and, unless they are all right, the example that it corrects next."""
    learner, row = _learner(recording), int(opened.vector[WRONG_ROW])
    examples, w = learner.examples, learner.latest(opened.vector)
    if row == NO_ROW:
        return {"weights": w, "row": None}
    t = examples.training.targets[row, 0]
    x = t * examples.signed[row] + 0.0
    return {"weights": w, "row": examples.training_rows[row], "inputs": x, "target": t, "score": w @ x}


def boundary(recording: Recording, opened: OpenStep, focus: Focus) -> View:
    """The answer's w·x over the first two inputs, or the principal components of more, and the rows that it gets wrong.

    Without hand-made features w·x is a·across + b·up + c, and `line` is (a, b, c). With them it is given on a grid.
    """
    examples = _learner(recording).examples
    space, inputs = examples.space, examples.space.x.shape[1]
    axes = tuple(range(inputs)) if inputs <= 2 else ()
    t = 2 * examples.table.y[space.shown, 0] - 1
    # Weights and examples can change places in t (w·x), so this counts 0 or 1 for each example.
    wrong = np.flatnonzero(mistakes(t[:, None] * examples.with_bias(space.encoded), opened.weights[None].copy()))
    if examples.terms or examples.wired:
        ranges, points = space.grid(axes, GRID)
        return {"wrong": wrong, "ranges": ranges, "scores": _rounded(examples.with_bias(points) @ opened.weights)}
    return {"wrong": wrong, "line": _line(examples, axes, opened.weights)}


def _line(examples: SignedExamples, axes: tuple[int, ...], w: Floats) -> list[float]:
    _, corners = examples.space.grid(axes, 2, [[0, 1]] * (len(axes) or 2))
    c, right, *above = examples.with_bias(corners) @ w
    return [right - c, above[0] - c if above else 0, c]


def labellings(recording: Recording, focus: Focus) -> View:
    """Each labelling of the training rows, whether any weights suit it, and their boundary if that is straight."""
    examples = _learner(recording).examples
    at_most(len(examples.signed), MOST_LABELLED, "data", "examples to label in every way")
    require(examples.table.x.shape[1] == 2, "data", "the labellings are pictured for two inputs")
    is_straight = not (examples.terms or examples.wired)
    cases = [
        {
            "targets": list(t),
            "separable": found and isinstance(found, Separation),
            "line": _line(examples, (0, 1), found.direction) if is_straight and isinstance(found, Separation) else None,
        }
        for t, found in every_labelling(examples.with_bias(examples.training.inputs)).items()
    ]
    return {"x": examples.table.x[examples.training_rows], "own": examples.training.targets[:, 0], "cases": cases}


def _rounded(scores: Floats) -> Floats:
    return scores.astype(np.float32).reshape(-1, GRID)


def proof(recording: Recording, focus: Focus) -> View:
    """What the two convergence proofs follow, at each snapshot. Without feasible weights there is only ‖w‖."""
    learner, kept = _learner(recording), evenly(np.arange(len(recording.snapshot_steps)), MOST_POINTS)
    w, found = recording.memories[kept, : learner.size], learner.examples.geometry
    curves = {"step": recording.snapshot_steps[kept], "length": np.linalg.norm(w, axis=1)}
    if isinstance(found, Separation):
        curves["along"] = w @ found.direction
        curves["generous"] = np.sum((w - found.generous) ** 2, axis=1)
        curves["barely"] = np.sum((w - found.barely) ** 2, axis=1)
    return curves
