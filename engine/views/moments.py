"""A run at one step. A request names the parts that it wants, and only those are computed."""

from collections.abc import Callable
from typing import Annotated, Literal

import numpy as np
from pydantic import Field

from engine.geometry.curvature import WHOLE_UP_TO
from engine.recording import OpenStep, Recording
from engine.spec.fields import Part
from engine.views import View, backprop, pictures, updates
from engine.views.focus import Focus

MOST_EFFORT = 60e6  # nanoseconds for a request's steps after the first


class MomentRequest(Part):
    steps: list[Annotated[int, Field(ge=0)]] = Field(min_length=1, max_length=64)
    show: list[Literal["update", "forces", "fit", "decision", "diagram", "backprop", "hidden"]] = Field(
        [], max_length=16
    )
    focus: Focus = Focus()


def moments(recording: Recording, request: MomentRequest) -> list[View]:
    """The first step always comes; later ones come as far as they are cheap."""
    learner, steps = recording.learner, np.unique([recording.checked(step) for step in request.steps])
    each = 4 * learner.observe_effort + learner.gradient_effort(2000) * len(request.show)
    efforts = (steps - steps[0]) * learner.step_effort + np.arange(len(steps)) * each
    return [
        {
            **summary(opened, WHOLE_UP_TO),
            **{name: PARTS[name](recording, opened, request.focus) for name in request.show},
        }
        for opened in recording.open(steps[efforts <= MOST_EFFORT].tolist())
    ]


def summary(opened: OpenStep, most_weights: float = np.inf) -> View:
    return {
        "step": opened.step,
        "weights": opened.weights if len(opened.weights) <= most_weights else None,
        "metrics": opened.metrics,
        "recomputed": opened.recomputed,
        "agrees": opened.agrees,
    }


PARTS: dict[str, Callable[[Recording, OpenStep, Focus], View | None]] = {
    "update": updates.next_update,
    "forces": updates.forces,
    "fit": pictures.fit,
    "decision": pictures.decision,
    "diagram": pictures.diagram,
    "hidden": pictures.hidden,
    "backprop": backprop.one_example,
}
