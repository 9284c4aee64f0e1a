"""What a run is penalised for, when it stops, and what changes on the way."""

from typing import Annotated, Literal

from pydantic import Field

from engine.limits import MAX_STEPS
from engine.spec.fields import Number, Numbers, Part, one_error, slider

Strength = Annotated[float, Field(ge=0, le=1e6, json_schema_extra=slider(1e-5, 10))]
BatchSize = Annotated[
    Annotated[int, Field(ge=1, le=2**53)] | Literal["full"], one_error("a whole number from 1 up, or 'full'")
]


class Penalties(Part):
    l2: Annotated[float, Field(ge=0, le=1e6)] | None = Field(
        0,
        title="L2 (weight decay)",
        description="Adds (l2/2) Σ w². Null is 0.3/rows for a network with hidden layers on an upload, and else 0.",
        json_schema_extra=slider(1e-5, 10),
    )
    l1: Strength = Field(0, title="L1", description="Adds l1 Σ |w|.")
    elimination: Strength = Field(0, title="Weight elimination", description="Adds elimination Σ w²/(1 + w²).")


class Stop(Part):
    """The run ends at the first rule that it meets."""

    steps: int | None = Field(None, ge=0, le=MAX_STEPS, title="Updates", json_schema_extra=slider(1, 100_000))
    epochs: int | None = Field(None, ge=0, le=MAX_STEPS, title="Epochs", description="Passes through the data.")
    target_loss: Number | None = Field(None, title="Target loss", description="Training loss at or below this.")
    min_gradient: Number | None = Field(
        None, ge=0, title="Small gradient", description="The full gradient is shorter than this."
    )
    min_change: Number | None = Field(
        None, ge=0, title="Small change", description="An epoch moves the weights less than this."
    )


class PatientStop(Stop):
    """The run ends at the first rule that it meets."""

    patience: int | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        title="Patience",
        description="Stop after this many epochs without a lower validation loss, and go back to the best weights.",
        json_schema_extra=slider(1, 1000),
    )


class Edit(Part):
    step: int = Field(ge=0, le=MAX_STEPS, description="The edit governs every update after this many.")
    set: dict[
        Annotated[str, Field(max_length=100)],
        Annotated[Number | Numbers | Literal["full"], one_error("a number, a list of weights, or 'full'")],
    ] = Field(min_length=1, max_length=10_000, fail_fast=True, description="New values, by dotted field name.")

    @property
    def without_weights(self) -> Edit:
        kept = {name: value for name, value in self.set.items() if not name.startswith("model.weights")}
        return self.model_copy(update={"set": kept})
