"""Everything that the offline page would otherwise ask the engine, computed beforehand."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from time import thread_time
from typing import Annotated, Any

import numpy as np
import orjson
from pydantic import Field, JsonValue

from app.encoding import to_json
from app.exports.limits import MAX_MOMENT_BYTES, MAX_MOMENTS
from app.settings import MAX_COMPARED
from engine.allowance import allowance, left
from engine.errors import InputError
from engine.recording import SLIGHT_EFFORT, Recording
from engine.replaying import effort_between
from engine.spec.fields import Id, Part
from engine.views import View, history, landscape
from engine.views.focus import Focus
from engine.views.moments import MomentRequest, chosen_picture, moment_of, moments, whole_view

MOMENT_EFFORT, REPLAY_EFFORT = 3e9, 5e9  # nanoseconds
MOMENT_SECONDS = 6  # of the processor, since a focus can make a part far dearer than its effort says
FEWEST_MOMENTS = 3
AT_ONCE = 16  # steps that are opened together
SURFACE = {"resolution": 81, "budget_ms": 1000}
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
    learner, began = recording.learner, thread_time()
    parts, last = _last_moment(recording, request)
    effort = 4 * learner.observe_effort + learner.picture_effort * len(parts)
    count = int(np.clip(min(MOMENT_EFFORT / effort, MAX_MOMENT_BYTES / len(last)), FEWEST_MOMENTS, MAX_MOMENTS))
    kept = {recording.last_step: last}
    with suppress(InputError), allowance(0.6 * left()):
        for steps in _coarse_to_fine(_steps(recording, count)[:-1]):
            for opened in recording.open(steps, SLIGHT_EFFORT):
                if len(kept) >= FEWEST_MOMENTS and thread_time() - began > MOMENT_SECONDS:
                    return _in_order(kept)
                kept[opened.step] = to_json(moment_of(recording, opened, parts, request.focus))
    return _in_order(kept)


def _in_order(kept: dict[int, bytes]) -> list[orjson.Fragment]:
    return [orjson.Fragment(kept[step]) for step in sorted(kept)]


def _last_moment(recording: Recording, request: PageRequest) -> tuple[dict[str, Callable[..., View | None]], bytes]:
    """The parts that were asked for or else those that the run has and can afford, and their JSON."""
    known, [opened] = recording.experiment.kind.parts, recording.open([recording.last_step])
    parts, found = {}, moment_of(recording, opened, {}, request.focus)
    for name in dict.fromkeys(known if request.show is None else request.show):
        part = chosen_picture(known, name, "show")
        try:
            with allowance(left() / 8 if request.show is None else left()):
                found[name], parts[name] = part(recording, opened, request.focus), part
        except InputError:
            if request.show is not None:
                raise
    return parts, to_json(found)


def _coarse_to_fine(steps: list[int]) -> Iterator[list[int]]:
    """So that the whole run is covered, however early time runs out."""
    for some in (steps[::AT_ONCE], [step for place, step in enumerate(steps) if place % AT_ONCE]):
        yield from (some[first : first + AT_ONCE] for first in range(0, len(some), AT_ONCE))


def _steps(recording: Recording, count: int) -> list[int]:
    """Snapshots need no replay, and lie closer together at the start, where most happens."""
    last, snapshots = recording.last_step, recording.snapshot_steps
    if len(snapshots) < count and effort_between(recording.learner, 0, last) < REPLAY_EFFORT / 2:
        return np.unique(np.linspace(0, last, count).round().astype(int)).tolist()
    return np.unique(snapshots[np.linspace(0, len(snapshots) - 1, count).round().astype(int)]).tolist()


def pictures(recordings: Sequence[Recording], request: PageRequest) -> dict[str, View]:
    """By name and the index of their run. One that the engine refuses holds its reason."""
    chosen, found = recordings[request.selected], {}
    names = ["surface", "cut", "layers", "sharpness", "line", "moments", *chosen.experiment.kind.views]
    for name in (name for name in names if request.pictures is None or name in request.pictures):
        for index, recording in enumerate(recordings):
            if (index != request.selected) if name == "line" else (index == request.selected or name in OF_EVERY_RUN):
                try:
                    with allowance(left() / 2):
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
