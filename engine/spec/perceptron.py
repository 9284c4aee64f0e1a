"""The spec of a perceptron."""

from typing import TYPE_CHECKING, Annotated, Literal, get_args

from pydantic import Field, Tag

from engine.limits import MAX_INPUTS, MAX_STEPS
from engine.spec.data import BuiltinData, Data, InlineData, UploadData
from engine.spec.fields import Number, Numbers, Part, Seed, Title, slider

MAX_WIRED_UNITS = 64


class TeachingData(BuiltinData):
    name: str = Field("separable", max_length=100, description="One of the perceptron's own sets, or a shared one.")
    margin: float | None = Field(None, ge=0, le=0.9, title="Margin", json_schema_extra=slider(0, 0.5, 0.01))


if TYPE_CHECKING:
    TwoClasses = InlineData | TeachingData | UploadData
else:
    TwoClasses = Annotated[
        Annotated[InlineData, Tag("inline")]
        | Annotated[TeachingData, Tag("builtin")]
        | Annotated[UploadData, Tag("upload")],
        get_args(Data)[1],  # Sources are told apart as for any data.
    ]


class ThresholdUnit(Part):
    bias: bool = Field(True, description="Whether the unit has a bias.")
    weights: list[Number] | None = Field(
        None, max_length=MAX_INPUTS + 1, fail_fast=True, description="Starting weights, bias last. By default zeros."
    )
    wired: list[Numbers] | None = Field(
        None,
        min_length=1,
        max_length=MAX_WIRED_UNITS,
        description="Fixed threshold units whose outputs replace the inputs: for each, its weights and then its bias.",
    )


class PerceptronStop(Part):
    """Besides converging and cycling."""

    steps: int | None = Field(None, ge=0, le=MAX_STEPS, title="Updates", json_schema_extra=slider(1, 100_000))
    epochs: int | None = Field(None, ge=0, le=MAX_STEPS, title="Epochs", description="Passes through the data.")
    target_loss: Number | None = Field(None, title="Target loss", description="A share of mistakes at or below this.")


class PerceptronSpec(Part):
    kind: Literal["perceptron"] = "perceptron"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes generated data and any random order.")
    data: TwoClasses = TeachingData()
    model: ThresholdUnit = ThresholdUnit()
    shuffle: bool = Field(False, description="Whether each epoch takes the rows in a new order.")
    pick: Literal["next", "random"] = Field("next", description="Which of the mistakes an update corrects.")
    pocket: bool = Field(False, description="Whether the run's weights are the best so far, and not the latest.")
    stop: PerceptronStop = PerceptronStop()


class PerceptronFocus(Part):
    """What the visitor is looking at."""
