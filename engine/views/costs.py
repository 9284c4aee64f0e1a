"""What the views' work on an objective costs, in nanoseconds, and cheaper objectives for when that is too much."""

from dataclasses import dataclass, replace

import numpy as np

from engine.allowance import left, spend
from engine.arrays import Floats
from engine.data.input_space import evenly
from engine.geometry.curvature import MAX_HELD, TOLERANCE, TOP_FEW, WHOLE_UP_TO, spectrum, top_of_spectrum
from engine.geometry.lanczos import MAX_PRODUCTS, Spectrum
from engine.geometry.objective import Objective
from engine.network.objective import NetworkObjective
from engine.network.passes import Examples
from engine.stepping.objective import GradientObjective

FEWEST_ROWS, FAIR_ROWS = 32, 500
SEARCH_EFFORT, PRODUCT_EFFORT = 6e9, 40e6
ROUGH = 1e-4  # the tolerance when products are dear. An eigenvalue's error is about its square.


@dataclass(frozen=True)
class Unsolved(NetworkObjective):
    """A linear model, treated like any other network."""

    quadratic = None


def rows_of(objective: Objective) -> int:
    """How many training rows its values are taken on."""
    if isinstance(objective, NetworkObjective):
        return len(objective.examples.inputs)
    return objective.curvature_rows if isinstance(objective, GradientObjective) else 1


def value_effort(objective: Objective) -> float:
    """Of one point of a plane, whose weights have to be put together first."""
    return objective.effort + 2 * objective.size


def gradient_effort(objective: Objective) -> float:
    return 2.5 * objective.effort


def product_effort(objective: Objective) -> float:
    """Of the Hessian with one vector."""
    if not isinstance(objective, NetworkObjective):
        return 2 * gradient_effort(objective) + 20 * objective.size + 10_000
    model = objective.model
    each_row = 0.25 * model.work + 25 * model.units + model.inputs
    return objective.curvature_rows * each_row + 10 * model.size + 50_000 * len(model.layers)


def full_gradient(objective: Objective, weights: Floats) -> Floats:
    spend(gradient_effort(objective), "step", "the gradient on all training rows")
    return objective.gradient(weights)


def solved_if_cheap(objective: Objective) -> Objective:
    """Pay for its closed form or, if that is too dear, do without."""
    if not isinstance(objective, NetworkObjective) or not (quadratic := objective.quadratic):
        return objective
    if quadratic.is_dear or quadratic.effort > left():
        return Unsolved(objective.model, objective.examples, objective.penalty, objective.scale, objective.offsets)
    spend(quadratic.effort, "step", "the closed form")
    return objective


def _on_fewer_rows(objective: NetworkObjective, count: float) -> NetworkObjective:
    rows = evenly(np.arange(rows_of(objective)), max(FEWEST_ROWS, int(count)))
    if len(rows) == rows_of(objective):
        return objective
    return replace(objective, examples=Examples(objective.examples.inputs[rows], objective.examples.targets[rows]))


def for_values(objective: Objective, effort: float) -> Objective:
    """On evenly spaced rows, if one value on all of them would take more than this effort."""
    if not isinstance(objective, NetworkObjective) or objective.quadratic:
        return objective
    return _on_fewer_rows(objective, rows_of(objective) * effort / value_effort(objective))


def for_products(objective: Objective, effort: float) -> Objective:
    """The same for a Hessian product, whose memory limits the rows too. A fair sample may take somewhat more."""
    if not isinstance(objective, NetworkObjective):
        return objective
    count = objective.curvature_rows * effort / product_effort(objective)
    return _on_fewer_rows(objective, min(objective.curvature_rows, max(count, min(FAIR_ROWS, 2.5 * count))))


def searching_effort(objective: Objective) -> float:
    """Of one round of Lanczos's method: a product, and two passes over the basis, which is half full on average."""
    return product_effort(objective) + 0.6 * min(MAX_HELD, MAX_PRODUCTS * objective.size) + 100_000


def bounded_spectrum(objective: Objective, weights: Floats, count: int | None = None) -> tuple[Spectrum, int]:
    """As much of it as `spectrum` gives, or just the top `count`. Also the number of rows that it was taken on."""
    if objective.quadratic:
        return spectrum(objective, weights), rows_of(objective)
    objective = for_products(objective, PRODUCT_EFFORT)
    each, is_whole = searching_effort(objective), count is None and objective.size <= WHOLE_UP_TO
    affordable = int(min(SEARCH_EFFORT, 0.6 * left()) / each)
    products = objective.size if is_whole else int(np.clip(affordable, 2 * (count or TOP_FEW), 10 * MAX_PRODUCTS))
    spend(products * each, "step", "finding the curvature")
    if is_whole:
        return spectrum(objective, weights), rows_of(objective)
    tolerance = TOLERANCE if affordable > 2 * MAX_PRODUCTS else ROUGH
    return top_of_spectrum(objective, weights, count or TOP_FEW, tolerance, products), rows_of(objective)
