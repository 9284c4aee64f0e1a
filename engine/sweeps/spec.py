"""The spec of a sweep: a run's spec, and the fields of it that vary."""

from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, JsonValue, Tag, model_validator

from engine.spec.fields import Number, Part, Seed, Title
from engine.spec.run import RunSpec
from engine.sweeps.limits import MAX_FIELDS, MAX_SWEEP_CELLS

Count = Annotated[int, Field(ge=1, le=MAX_SWEEP_CELLS)]


class Range(Part):
    """For a field that takes whole numbers, the values are rounded."""

    low: Number
    high: Number
    scale: Literal["linear", "log"] = "linear"
    count: Count | None = Field(
        None, description="Evenly spaced values, both ends included. A random search without it draws any value."
    )

    @model_validator(mode="after")
    def _rises(self) -> Self:
        if self.low >= self.high:
            raise ValueError("low must be below high")
        if self.scale == "log" and self.low <= 0:
            raise ValueError("a log range must begin above 0")
        return self


def _form(values: Any) -> str | None:
    return "list" if isinstance(values, list) else "range" if isinstance(values, dict | Range) else None


Values = Annotated[
    Annotated[list[JsonValue], Field(min_length=1, max_length=MAX_SWEEP_CELLS), Tag("list")]
    | Annotated[Range, Tag("range")],
    Discriminator(
        _form,
        custom_error_type="values",
        custom_error_message="Input should be a list of values, or a range with low, high and count",
    ),
]


class SweepSpec(Part):
    title: Title = ""
    base: RunSpec = Field(description="The run that every cell is a variation of.")
    vary: dict[Annotated[str, Field(min_length=1, max_length=100)], Values] = Field(
        min_length=1, max_length=MAX_FIELDS, description="For each dotted field, a list of values or a range."
    )
    samples: Count | None = Field(None, description="Draw this many cells at random, in place of the whole grid.")
    seed: Seed = Field(0, description="Fixes the draws of a random search. The runs' own seed is `base.seed`.")
