"""The spec of descent on a typed surface."""

from typing import TYPE_CHECKING, Literal

from pydantic import Field

from engine.function.presets import PRESETS
from engine.limits import MAX_EDITS, MAX_EXPRESSION
from engine.spec.fields import Number, Part, Seed, Title, slider
from engine.spec.optimizer import Optimizer
from engine.spec.training import Edit, Stop

if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[tuple(PRESETS)]


class FunctionSpec(Part):
    kind: Literal["function"] = "function"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the gradient noise.")
    expression: str | None = Field(None, max_length=MAX_EXPRESSION, description="In x and y, or in x alone.")
    preset: PresetName | None = Field(None, description="In place of an expression. By default `ravine`.")
    start: list[Number] | None = Field(None, min_length=1, max_length=2, description="[x, y], or [x].")
    noise: float = Field(
        0,
        ge=0,
        le=1e6,
        title="Gradient noise",
        description="The deviation of the Gaussian noise that is added to each part of every gradient.",
        json_schema_extra=slider(0.01, 30),
    )
    optimizer: Optimizer = Optimizer()
    stop: Stop = Stop()
    edits: list[Edit] = Field([], max_length=MAX_EDITS, fail_fast=True, description="Changes made in mid-run.")
