"""The error surface around a run: over a plane, along a line, and in its curvature."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engine.allowance import left, spend
from engine.arrays import Floats
from engine.averaging.posterior import PosteriorDescent
from engine.errors import require
from engine.geometry import planes, slices
from engine.geometry.objective import Objective
from engine.geometry.planes import Plane
from engine.learners.on_network import NetworkDescent
from engine.optimizers.theory import best_settings
from engine.recording import Recording
from engine.replaying import update_effort
from engine.scoring.coefficients import coefficients
from engine.spec.fields import Number, Part, Seed
from engine.views import View, costs

USUAL_RESOLUTION = 61
PATH_POINTS, FEWEST_PATH_POINTS = 300, 12
FEWEST_VALUES = 64  # that must be affordable, or else they are taken on fewer rows
SAMPLING_BUDGET, LINE_EFFORT, PATH_EFFORT = 4e9, 100e6, 30e6  # nanoseconds
PROJECTING = 12  # nanoseconds for each number of a path
Step = Annotated[int | None, Field(ge=0, description="By default the last one.")]


class SurfaceRequest(Part):
    plane: Literal["weights", "pca", "random", "hessian"] = "weights"
    i: int = Field(0, ge=0, description="For `weights`: the weight along x.")
    j: int = Field(1, ge=0, description="For `weights`: the weight along y.")
    seed: Seed = Field(0, description="For `random`.")
    step: Step = None
    resolution: int | None = Field(None, ge=2, le=512, description="Points along each side; 61 if that is affordable.")
    budget_ms: float | None = Field(None, gt=0, le=10_000, description="Lower the resolution to take about this long.")
    x_min: Number | None = None
    x_max: Number | None = None
    y_min: Number | None = None
    y_max: Number | None = None
    aspect: float = Field(1, ge=0.1, le=10, description="Width over height of the default range.")


def surface(recording: Recording, request: SurfaceRequest, others: Sequence[Recording] = ()) -> View:
    """The default range covers the path. `paths` has the shadow of this run, then of each other run of its shape."""
    step, alike = recording.checked(request.step), [other for other in others if _shape(other) == _shape(recording)]
    require(recording.descent.size > 1, "plane", "a model with one weight has no surface: ask for a cut")
    weights, exact = recording.weights_at(step), costs.solved_if_cheap(recording.descent.objective_at(step))
    numbers = sum(min(PATH_POINTS, len(run.snapshots)) * len(weights) for run in (recording, *alike))
    spend(PROJECTING * numbers, "runs", "projecting the paths", "Ask for fewer runs")
    readable_steps, readable = recording.path(PATH_POINTS, readable=True)
    key = ("plane", request.plane, request.i, request.j, request.seed, step)
    plane = recording.remember(key, lambda: _plane(request, exact, weights, readable))

    landmarks = [readable, weights[None], *([] if exact.optimum is None else [exact.optimum[None]])]
    places = [*map(plane.places, landmarks), *(plane.places(run.path(PATH_POINTS, readable=True)[1]) for run in alike)]
    is_exact = request.resolution and not request.budget_ms
    objective = exact if is_exact else costs.for_values(exact, min(left(), _budget(request)) / FEWEST_VALUES)
    side = _resolution(request, objective, min(len(recording.snapshots), _path_points(recording)))
    x, y = (np.linspace(*limits, side) for limits in _ranges(request, np.vstack(places)))
    return {
        "step": step,
        "readable_until": readable_steps[-1],
        "rows": costs.rows_of(objective),
        "x": x,
        "y": y,
        "z": slices.surface(objective, plane, x, y),
        "origin": plane.origin,
        "u": plane.directions[0],
        "v": plane.directions[1],
        "variance_explained": plane.variance_explained(readable),
        "paths": [
            _shadow(run, plane, objective if run is recording else None) if run in (recording, *alike) else None
            for run in (recording, *others)
        ],
    }


def _shape(recording: Recording) -> object:
    learner = recording.descent
    return (
        learner.model.layers[["inputs", "units", "biases"]].tolist()
        if isinstance(learner, NetworkDescent)
        else learner.size
    )


def _plane(request: SurfaceRequest, objective: Objective, weights: Floats, path: Floats) -> Plane:
    match request.plane:
        case "weights":
            return planes.of_two_weights(weights, request.i, request.j)
        case "pca":
            return planes.of_principal_components(weights, path)
        case "random":
            return planes.of_random_directions(objective, weights, request.seed)
        case "hessian":
            return Plane(weights, costs.bounded_spectrum(objective, weights, 2)[0].axes[:2])


def _ranges(request: SurfaceRequest, places: Floats) -> list[tuple[float, float]]:
    low, high, shape = places.min(axis=0), places.max(axis=0), np.array([request.aspect, 1])
    least = 1.0 if request.plane == "random" else 0.5
    half = max(0.65 * np.max((high - low) / shape), least / shape.min(), 1e-9 * abs(places).max()) * shape
    given = {"x": (request.x_min, request.x_max), "y": (request.y_min, request.y_max)}
    ranges = []
    for (name, (first, last)), middle, reach in zip(given.items(), (low + high) / 2, half, strict=True):
        ranges.append((middle - reach if first is None else first, middle + reach if last is None else last))
        ordered = first is last is None or ranges[-1][0] < ranges[-1][1]
        require(ordered, f"{name}_max", f"expected a value above {name}_min, which is {ranges[-1][0]:g}")
    return ranges


def _budget(request: SurfaceRequest) -> float:
    """That decides the rows. A small `budget_ms` only makes the picture coarse."""
    return max(SAMPLING_BUDGET, request.budget_ms * 1e6) if request.budget_ms else np.inf


def _resolution(request: SurfaceRequest, objective: Objective, path_points: int) -> int:
    each = 1 if objective.quadratic else costs.value_effort(objective)
    most = int(np.sqrt(max(0, left() / each - path_points)))
    side = request.resolution or USUAL_RESOLUTION
    if request.budget_ms:
        side = min(side, most, int(np.sqrt(request.budget_ms * 1e6 / each)))
    elif request.resolution is None:
        side = min(side, most)
    else:
        possible = f"at most {most}" if most >= 2 else "none, so that it can be taken on a sample of the rows"
        require(side <= most, "resolution", f"for a model and data of this size, expected {possible}")
    spend((max(2, side) ** 2 + path_points) * each, "resolution", "the coarsest surface")
    return max(2, side)


def _path_points(recording: Recording) -> int:
    return int(np.clip(PATH_EFFORT / recording.descent.observe_effort, FEWEST_PATH_POINTS, PATH_POINTS))


def _shadow(recording: Recording, plane: Plane, objective: Objective | None) -> View:
    """A projection flatters a path, so say how far off the plane it is, and what the surface shows in its place."""
    steps, path = recording.path(_path_points(recording))
    places, distances = plane.project(path)
    frames, metrics = np.searchsorted(recording.log.steps, steps), recording.log.metrics
    return {
        "step": steps,
        "x": places[:, 0],
        "y": places[:, 1],
        "distance": distances,
        "samples": _samples(recording, plane) if objective else None,
        "true_value": metrics["train_loss"][frames] + metrics["penalty"][frames],
        "surface_value": slices.heights(objective, plane, places) if objective else None,
    }


def _samples(recording: Recording, plane: Plane) -> View | None:
    """The shadows of a posterior's samples, each with the step that it was taken at."""
    if not isinstance(learner := recording.learner, PosteriorDescent):
        return None
    samples = learner.samples(recording.state.frame_vector)
    x, y = plane.project(samples)[0].T.copy()
    return {"step": learner.sampled_at[: len(samples)], "x": x, "y": y}


class CutRequest(Part):
    along: Literal["weight", "axis", "gradient", "update"] = Field(
        "gradient", description="A weight, an eigenvector of the Hessian, downhill, or the next update."
    )
    index: int = Field(0, ge=0, description="Which weight or eigenvector.")
    direction: list[Number] | None = Field(None, fail_fast=True, description="Any vector, in place of `along`.")
    step: Step = None
    t_min: Number = -2
    t_max: Number = 2
    resolution: int = Field(101, ge=2, le=2001)


def cut(recording: Recording, request: CutRequest) -> View:
    """z[k] is the value at origin + t[k]·direction."""
    step = recording.checked(request.step)
    weights, objective = recording.weights_at(step), costs.solved_if_cheap(recording.descent.objective_at(step))
    each = 1 if objective.quadratic else costs.value_effort(objective)
    spend(costs.gradient_effort(objective) + 2 * costs.product_effort(objective), "step", "a cut's slope and curvature")
    direction = _direction(recording, objective, request, step, weights)
    most = int(left() / each)
    possible = f"at most {most}" if most >= 2 else "a surface in place of a cut"
    require(request.resolution <= most, "resolution", f"for a model and data of this size, expected {possible}")
    spend(request.resolution * each, "resolution", "this cut")
    t = np.linspace(request.t_min, request.t_max, request.resolution)
    slope, curvature = slices.parabola(objective, weights, direction)
    z = slices.cut(objective, weights, direction, t)
    return {
        "step": step,
        "t": t,
        "z": z,
        "origin": weights,
        "direction": direction,
        "slope": slope,
        "curvature": curvature,
    }


def _direction(recording: Recording, objective: Objective, request: CutRequest, step: int, weights: Floats) -> Floats:
    size = len(weights)
    if request.direction is not None:
        require(len(request.direction) == size, "direction", f"expected {size} numbers, one for each weight")
        return np.array(request.direction)
    if request.along == "gradient":
        return -costs.full_gradient(objective, weights)
    if request.along == "update":
        spend(update_effort(recording.learner, step), "along", "the next update")
        return recording.descent.update_at(step, recording.vector_at(step))[:size] - weights
    axes = costs.bounded_spectrum(objective, weights)[0].axes if request.along == "axis" else None
    count = size if axes is None else len(axes)
    require(request.index < count, "index", f"expected an index from 0 to {count - 1}")
    return np.eye(1, size, request.index)[0] if axes is None else axes[request.index]


def line_between(first: Recording, second: Recording) -> View:
    """The first run's objective on the straight line from its last weights (t = 0) to the second's (t = 1)."""
    alike = _shape(first) == _shape(second)
    require(alike, "runs", "expected two runs whose weights match in shape")
    objective, start = costs.solved_if_cheap(first.descent.objective_at(first.last_step)), first.state.frame_weights
    objective = costs.for_values(objective, left() / FEWEST_VALUES)
    t = np.linspace(-0.25, 1.25, 1 + 6 * int(np.clip(LINE_EFFORT / objective.effort, 1, 20)))
    spend(len(t) * costs.value_effort(objective), "runs", "the line")
    direction = second.state.frame_weights - start
    z = slices.cut(objective, start, direction, t)
    return {"t": t, "z": z, "distance": np.linalg.norm(direction), "rows": costs.rows_of(objective)}


def curvature(recording: Recording, step: int | None) -> View:
    step, learner = recording.checked(step), recording.descent
    weights, objective = recording.weights_at(step), costs.solved_if_cheap(learner.objective_at(step))
    (found, rows), optimum = costs.bounded_spectrum(objective, weights), objective.optimum
    return {
        "step": step,
        "eigenvalues": found.eigenvalues,
        "axes": found.axes if objective.size <= 10_000 else None,
        "rows": rows,
        "settled": found.settled,
        "condition_number": found.condition_number,
        "max_stable_rate": found.max_stable_rate,
        "method_stable_rate": None if isinstance(objective, costs.Unsolved) else learner.stable_rate(step),
        "loss_scale": objective.scale,
        "optimum": None if optimum is None else _optimum(recording, optimum),
        "best_settings": None if optimum is None else best_settings(found.eigenvalues),
    }


def _optimum(recording: Recording, weights: Floats) -> View:
    if not isinstance(recording.learner, NetworkDescent):
        return {"weights": weights, "train_loss": recording.descent.objective_at(0).values(weights[None])[0]}
    data, model = recording.learner.data, recording.learner.model
    return {
        "weights": weights,
        "train_loss": data.loss_scale * model.measure(data.training, weights[None])[0][0],
        "coefficients": coefficients(recording.learner, weights),
    }
