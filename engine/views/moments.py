"""A run at one step. A request names the parts that it wants, and only those are computed."""

from collections.abc import Callable, Mapping
from itertools import pairwise
from time import thread_time
from typing import Annotated

import numpy as np
from pydantic import Field

from engine import VERSION
from engine.allowance import NotYetError
from engine.errors import InputError, require
from engine.geometry.curvature import WHOLE_UP_TO
from engine.learners.descent import Descent
from engine.recording import CHECK_EFFORT, SLIGHT_EFFORT, OpenStep, Recording
from engine.replaying import effort_between
from engine.spec.fields import Part
from engine.views import View
from engine.views.costs import full_gradient
from engine.views.focus import Focus

# Nanoseconds for a request's steps after the first. In playback, those of a slower answer would come too late.
MOST_EFFORT = 20e6
MOST_SECONDS = 1  # of the processor for the same, since a focus can make a part far dearer than its effort says
DISAGREES = (
    f"Recomputed here (engine version {VERSION}), this stretch of the run does not arrive at its stored frames. "
    "Rounding differs between machines and versions, and a chaotic run amplifies it. The stored frames count."
)


class MomentRequest(Part):
    steps: list[Annotated[int, Field(ge=0)]] = Field(min_length=1, max_length=64)
    show: list[Annotated[str, Field(max_length=32)]] = Field([], max_length=16, description="The kind's parts.")
    focus: Focus = Focus()


def moments(recording: Recording, request: MomentRequest) -> list[View]:
    """The first step always comes; later ones come as far as they are cheap."""
    learner, steps = recording.learner, np.unique([recording.checked(step) for step in request.steps])
    parts = {name: chosen_picture(recording.experiment.kind.parts, name, "show") for name in request.show}
    each = 4 * learner.observe_effort + learner.picture_effort * len(parts)
    ways = [effort_between(learner, first, last) + each for first, last in pairwise(steps.tolist())]
    # Several steps are for playback, which cannot wait for a check that lies far ahead.
    check_effort = CHECK_EFFORT if len(steps) == 1 else SLIGHT_EFFORT
    first, *later = recording.open(steps[np.cumsum([0, *ways]) <= MOST_EFFORT].tolist(), check_effort)
    found = [moment_of(recording, first, parts, request.focus)]
    deadline = thread_time() + MOST_SECONDS
    return found + [moment_of(recording, each, parts, request.focus) for each in later if thread_time() < deadline]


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


def whole_step(recording: Recording, step: int) -> View:
    """With all its weights and, if there is one and it can be afforded, the gradient on all training rows."""
    [opened] = recording.open([step])
    gradient, warnings = None, [DISAGREES] * (opened.agrees is False)
    if isinstance(recording.learner, Descent):
        try:
            gradient = full_gradient(recording.learner.objective_at(step), opened.weights)
        except NotYetError:
            raise
        except InputError as refusal:
            warnings.append(f"There is no gradient: {refusal.message}.")
    return {**summary(opened), "gradient": gradient, "warning": " ".join(warnings) or None}


def whole_view(recording: Recording, name: str, focus: Focus) -> View:
    """One of the kind's pictures of the run as a whole."""
    return chosen_picture(recording.experiment.kind.views, name, "name")(recording, focus)


def chosen_picture[Picture](pictures: Mapping[str, Picture], name: str, field: str) -> Picture:
    require(name in pictures, field, f"this kind of run has {', '.join(pictures) or 'no such pictures'}")
    return pictures[name]
