"""The spec of the kind `window`."""

from typing import Literal

from pydantic import Field

from engine.spec.fields import Part, Seed, Title
from engine.spec.optimizer import Optimizer
from engine.spec.training import Edit, Stop


class WindowSpec(Part):
    kind: Literal["window"] = "window"
    title: Title = ""
    seed: Seed = 0
    optimizer: Optimizer = Optimizer()
    stop: Stop = Stop()
    edits: list[Edit] = Field([])


class WindowFocus(Part):
    """What the visitor is looking at."""
