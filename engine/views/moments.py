"""A run at one step. A request names the parts that it wants, and only those are computed."""

from collections.abc import Callable, Mapping
from typing import Annotated, TypeVar

import numpy as np
from pydantic import Field

from engine.errors import require
from engine.geometry.curvature import WHOLE_UP_TO
from engine.recording import OpenStep, Recording
from engine.spec.fields import Part
from engine.views import View
from engine.views.focus import Focus

MOST_EFFORT = 60e6  # nanoseconds for a request's steps after the first

Picture = TypeVar("Picture")


class MomentRequest(Part):
    steps: list[Annotated[int, Field(ge=0)]] = Field(min_length=1, max_length=64)
    show: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=16, description="The kind's parts.")
    focus: Focus = Focus()


def moments(recording: Recording, request: MomentRequest) -> list[View]:
    """The first step always comes; later ones come as far as they are cheap."""
    learner, steps = recording.learner, np.unique([recording.checked(step) for step in request.steps])
    parts = {name: _chosen(recording.experiment.kind.parts, name, "show") for name in request.show}
    each = 4 * learner.observe_effort + learner.picture_effort * len(parts)
    efforts = (steps - steps[0]) * learner.step_effort + np.arange(len(steps)) * each
    steps = steps[efforts <= MOST_EFFORT]
    return [moment_of(recording, opened, parts, request.focus) for opened in recording.open(steps.tolist())]


def moment_of(
    recording: Recording, opened: OpenStep, parts: Mapping[str, Callable[..., View | None]], focus: Focus
) -> View:
    return {**summary(opened, WHOLE_UP_TO), **{name: part(recording, opened, focus) for name, part in parts.items()}}


def summary(opened: OpenStep, most_weights: float = np.inf) -> View:
    return {
        "step": opened.step,
        "weights": opened.weights if len(opened.weights) <= most_weights else None,
        "metrics": opened.metrics,
        "recomputed": opened.recomputed,
        "agrees": opened.agrees,
    }


def whole_view(recording: Recording, name: str, focus: Focus) -> View:
    """One of the kind's pictures of the run as a whole."""
    return _chosen(recording.experiment.kind.views, name, "name")(recording, focus)


def _chosen(pictures: Mapping[str, Picture], name: str, field: str) -> Picture:
    require(name in pictures, field, f"this kind of run has {', '.join(pictures) or 'no such pictures'}")
    return pictures[name]
