"""The spec of the kind `rnn`."""

from typing import Literal

from pydantic import Field

from engine.spec.fields import Part, Seed, Title
from engine.spec.optimizer import Optimizer
from engine.spec.training import Edit, Stop


class RnnSpec(Part):
    kind: Literal["rnn"] = "rnn"
    title: Title = ""
    seed: Seed = 0
    optimizer: Optimizer = Optimizer()
    stop: Stop = Stop()
    edits: list[Edit] = Field([])


class RnnFocus(Part):
    """What the visitor is looking at."""
