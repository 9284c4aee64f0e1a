"""Which examples a run learns from, and how they are prepared."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, StrictInt, Tag, field_validator

from engine.limits import MAX_INPUTS, MAX_ROWS
from engine.spec.fields import Id, Number, Numbers, Part, Seed, one_error, slider

Task = Literal["regression", "classification"]
Name = Annotated[str, Field(min_length=1, max_length=200)]
Share = Annotated[float, Field(ge=0, le=1)]
Label = Annotated[StrictInt, Field(gt=-(2**53), lt=2**53)] | Name
Target = Annotated[
    Label | Number | Numbers, one_error("a finite number up to 1e50 in size, a list of such numbers, or a label")
]
ColumnName = Annotated[
    Annotated[StrictInt, Field(ge=0)] | Annotated[str, Field(max_length=1000)],
    one_error("a column's name, or its index from 0"),
]
POWER = r"x[1-9][0-9]{0,3}(\^[1-9][0-9]?)?"
Term = Annotated[
    Annotated[str, Field(max_length=100, pattern=rf"^({POWER}(\*{POWER})*|sin\(x[1-9][0-9]{{0,3}}\))$")],
    one_error("a term such as x1, x2^2, x1*x2 or sin(x1)"),
]


class Preparation(Part):
    task: Task | None = Field(None, description="By default the data set's own; for inline data, text means classes.")
    split: list[Share] | None = Field(
        None, min_length=3, max_length=3, description="Shares of training, validation and test rows."
    )
    scale: Literal["none", "center", "standardize", "whiten"] | None = Field(
        None, description="How the inputs are rescaled. Fitted on the training rows."
    )
    scale_target: Literal["none", "standardize"] | None = Field(
        None, description="Whether regression targets are standardized. Losses stay in the data's own units."
    )
    terms: list[Term] | None = Field(
        None,
        min_length=1,
        max_length=MAX_INPUTS,
        fail_fast=True,
        description="Features to feed the model in place of the inputs.",
    )
    degree: int = Field(
        1,
        ge=1,
        le=30,
        title="Polynomial degree",
        description="Feed the model every product of inputs up to this degree.",
        json_schema_extra=slider(1, 12, 1),
    )
    seed: Seed | None = Field(None, description="For generated rows and the split. By default the run's seed.")

    @field_validator("split")
    @classmethod
    def _shares_add_up(cls, split: list[float] | None) -> list[float] | None:
        if split and (abs(sum(split) - 1) > 1e-6 or split[0] == 0):
            raise ValueError("the three shares must add up to 1, and the first must be above 0")
        return split


class InlineData(Preparation):
    source: Literal["inline"] = "inline"
    x: list[Numbers] = Field(min_length=1, max_length=MAX_ROWS, fail_fast=True, description="A row per example.")
    y: list[Target] = Field(min_length=1, max_length=MAX_ROWS, fail_fast=True, description="A target per example.")
    names: list[Name] | None = Field(
        None, max_length=MAX_INPUTS + 1, fail_fast=True, description="A name for each input, then one for the target."
    )


class BuiltinData(Preparation):
    source: Literal["builtin"] = "builtin"
    name: str = Field("linear", max_length=100, description="One of the data sets in GET /catalog.")
    points: int | None = Field(None, ge=1, le=MAX_ROWS, title="Examples", json_schema_extra=slider(2, 1000))
    noise: float | None = Field(None, ge=0, le=1e6, title="Noise", json_schema_extra=slider(0, 1, 0.01))
    inputs: int | None = Field(None, ge=1, le=MAX_INPUTS, title="Inputs", json_schema_extra=slider(1, 8, 1))
    correlation: float | None = Field(
        None, ge=-1, le=1, title="Input correlation", json_schema_extra=slider(-1, 1, 0.01)
    )
    spread: float | None = Field(None, ge=1e-6, le=1e6, title="Scale of x₁", json_schema_extra=slider(0.1, 10))
    offset: float | None = Field(None, ge=-1e6, le=1e6, title="Input offset", json_schema_extra=slider(-5, 5, 0.05))
    arms: int | None = Field(None, ge=2, le=5, title="Arms", json_schema_extra=slider(2, 5, 1))


class Uploaded(Part):
    """Data that was sent to POST /datasets."""

    source: Literal["upload"] = "upload"
    id: Id = Field(description="The upload's id. Only its owner may use it.")
    run: Id | None = Field(
        None, description="A run on this upload, whose copy of the data is used if the upload itself is out of reach."
    )


class UploadData(Uploaded, Preparation):
    target: ColumnName | None = Field(None, description="The column to predict. By default the likeliest.")
    features: list[ColumnName] | None = Field(
        None,
        min_length=1,
        max_length=MAX_INPUTS,
        fail_fast=True,
        description="The columns to predict it from. By default all others but ids, free text and constants.",
    )
    missing: Literal["drop", "mean"] = Field(
        "mean", description="Leave out rows that lack a feature, or fill the gaps from the training rows."
    )


KNOBS = [name for name in BuiltinData.model_fields if name not in {*Preparation.model_fields, "source", "name"}]


def source_of(data: Any) -> Any:
    if isinstance(data, dict):
        return str(
            data.get("source", "inline" if "x" in data or "y" in data else "upload" if "id" in data else "builtin")
        )
    return getattr(data, "source", None)


Data = Annotated[
    Annotated[InlineData, Tag("inline")]
    | Annotated[BuiltinData, Tag("builtin")]
    | Annotated[UploadData, Tag("upload")],
    Discriminator(
        source_of,
        custom_error_type="data_source",
        custom_error_message="Input should be an object whose source is 'inline', 'builtin' or 'upload'",
    ),
]
