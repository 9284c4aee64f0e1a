"""Everything that the offline page would otherwise ask the engine, computed beforehand."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Annotated, Any

import numpy as np
import orjson
from pydantic import Field, JsonValue

from app.encoding import to_json
from app.exports.limits import MAX_MOMENT_BYTES, MAX_MOMENTS
from app.settings import MAX_COMPARED
from engine.errors import InputError
from engine.recording import Recording
from engine.spec.fields import Id, Part
from engine.views import View, history, landscape
from engine.views.focus import Focus
from engine.views.moments import MomentRequest, moment_of, moments, whole_view

MOMENT_EFFORT, REPLAY_EFFORT = 4e9, 8e9  # nanoseconds
FEWEST_MOMENTS = 3
AT_ONCE = 16  # steps that share a replay
SURFACE = {"resolution": 81, "budget_ms": 1500}
# The page's size is not known, so a typed surface comes at several widths, as multiples of the path's.
REACHES, GRID, CUT = (1.3, 3, 8), 161, 2001
OF_EVERY_RUN = ("lags", "moments")

Names = Annotated[list[Annotated[str, Field(max_length=32)]], Field(max_length=32)]


class PageRequest(Part):
    runs: list[Id] = Field(min_length=1, max_length=MAX_COMPARED)
    selected: int = Field(0, ge=0, lt=MAX_COMPARED, description="The run whose moments it holds.")
    view: dict[str, JsonValue] = Field({}, description="The page's step, panels and cameras, as in a share.")
    show: Names | None = Field(None, description="The parts of each moment. By default all that the run has.")
    focus: Focus = Focus()
    pictures: Names | None = Field(None, description="The pictures of the whole run. By default all.")
    plane: landscape.SurfaceRequest | None = Field(None, description="Of a network's loss surface.")


def kept_moments(recording: Recording, request: PageRequest) -> list[orjson.Fragment]:
    """Every step of a short run. Of a long or large one, as many as time and room allow."""
    show = list(dict.fromkeys(_parts_that_apply(recording, request.focus) if request.show is None else request.show))

    asked = MomentRequest.model_construct(steps=[recording.last_step], show=show, focus=request.focus)
    learner, size = recording.learner, len(to_json(moments(recording, asked)))
    effort = 4 * learner.observe_effort + learner.picture_effort * len(show)
    count = int(np.clip(min(MOMENT_EFFORT / effort, MAX_MOMENT_BYTES / size), FEWEST_MOMENTS, MAX_MOMENTS))
    steps, parts = _steps(recording, count), {name: recording.experiment.kind.parts[name] for name in show}
    return [
        orjson.Fragment(to_json(moment_of(recording, opened, parts, request.focus)))
        for first in range(0, len(steps), AT_ONCE)
        for opened in recording.open(steps[first : first + AT_ONCE])
    ]


def _steps(recording: Recording, count: int) -> list[int]:
    """Snapshots need no replay, and lie closer together at the start, where most happens."""
    last, snapshots = recording.last_step, recording.snapshot_steps
    if len(snapshots) < count and last * recording.learner.step_effort < REPLAY_EFFORT:
        return np.unique(np.linspace(0, last, count).round().astype(int)).tolist()
    return np.unique(snapshots[np.linspace(0, len(snapshots) - 1, count).round().astype(int)]).tolist()


def _parts_that_apply(recording: Recording, focus: Focus) -> Iterator[str]:
    for name in recording.experiment.kind.parts:
        with suppress(InputError):
            moments(recording, MomentRequest(steps=[recording.last_step], show=[name], focus=focus))
            yield name


def pictures(recordings: Sequence[Recording], request: PageRequest) -> dict[str, View]:
    """By name and the index of their run. One that the engine refuses holds its reason."""
    chosen, found = recordings[request.selected], {}
    names = ["surface", "cut", "layers", "sharpness", "line", "moments", *chosen.experiment.kind.views]
    for name in (name for name in names if request.pictures is None or name in request.pictures):
        for index, recording in enumerate(recordings):
            if (index != request.selected) if name == "line" else (index == request.selected or name in OF_EVERY_RUN):
                try:
                    found[f"{name} {index}"] = _picture(name, recording, recordings, request)
                except InputError as error:
                    found[f"{name} {index}"] = {"refusal": str(error)}
    return found


def _picture(name: str, recording: Recording, recordings: Sequence[Recording], request: PageRequest) -> View:
    spec = recording.experiment.spec
    alike = [each for each in recordings if each.experiment.spec.kind == spec.kind]
    match name:
        case "surface" | "cut" if spec.kind == "function":
            return {"widths": list(_typed_surfaces(recording, alike))}
        case "cut":
            raise InputError("kind", "only a typed surface comes with a cut")
        case "surface":
            return _loss_surface(recording, recordings, request.plane)
        case "layers":
            return history.layer_history(recording)
        case "sharpness":
            return history.sharpness_history(recording)
        case "line":
            return landscape.line_between(recordings[request.selected], recording)
        case "moments":
            return {"items": moments(recording, MomentRequest(steps=[recording.last_step], show=["histogram"]))}
    return whole_view(recording, name, request.focus)


def _loss_surface(chosen: Recording, recordings: Sequence[Recording], plane: landscape.SurfaceRequest | None) -> View:
    """With a path, or None, for each of the runs."""
    usual = landscape.SurfaceRequest(plane="weights" if chosen.learner.size <= 3 else "pca", aspect=1.5)
    plane = (plane or usual).model_copy(update=SURFACE)
    others = [each for each in recordings if each is not chosen and each.experiment.spec.kind == "network"]
    surface = landscape.surface(chosen, plane, others)
    paths = dict(zip(map(id, [chosen, *others]), surface["paths"], strict=True))
    kept = {name: value for name, value in surface.items() if name not in ("origin", "u", "v")}
    return kept | {"paths": [paths.get(id(each)) for each in recordings], "request": plane.model_dump()}


def _typed_surfaces(chosen: Recording, alike: Sequence[Recording]) -> Iterator[View]:
    size, optimum = chosen.learner.size, chosen.descent.objective_at(0).optimum
    paths = [each.path(landscape.PATH_POINTS, readable=True)[1] for each in alike if each.learner.size == size]
    points = np.vstack([*paths, *([] if optimum is None else [optimum])])
    middle, half = (points.min(axis=0) + points.max(axis=0)) / 2, np.ptp(points, axis=0).max() / 2
    for reach in np.multiply(REACHES, half + max(0.5 if size > 1 else 1.5, 0.44 * half)):
        low, high = middle - reach, middle + reach
        if size == 1:
            start = chosen.weights_at(0)[0]
            span: dict[str, Any] = {"t_min": low[0] - start, "t_max": high[0] - start}
            yield landscape.cut(
                chosen, landscape.CutRequest.model_construct(direction=[1.0], step=0, resolution=CUT, **span)
            )
        else:
            span = {"x_min": low[0], "x_max": high[0], "y_min": low[1], "y_max": high[1]}
            grid = landscape.surface(chosen, landscape.SurfaceRequest.model_construct(resolution=GRID, **span))
            yield {name: grid[name] for name in "xyz"}
