"""The whole spec of a run."""

import re
from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from pydantic import Discriminator, Field, Tag, TypeAdapter

from engine.errors import InputError
from engine.function.presets import PRESETS
from engine.limits import MAX_EDITS, MAX_EXPRESSION
from engine.optimizers.catalog import Tuning
from engine.spec.data import BuiltinData, Data
from engine.spec.fields import Number, Part, Seed, slider
from engine.spec.model import Model
from engine.spec.optimizer import Optimizer
from engine.spec.training import BatchSize, Edit, Penalties, Stop

if TYPE_CHECKING:
    PresetName = str
else:
    PresetName = Literal[tuple(PRESETS)]

Title = Annotated[str, Field(max_length=200)]
LossName = Literal["squared", "cross_entropy", "hinge"]
SomePart = TypeVar("SomePart", bound=Part)


class NetworkSpec(Part):
    kind: Literal["network"] = "network"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the starting weights and the order of the examples.")
    data: Data = BuiltinData()
    model: Model = Model()
    loss: LossName | None = Field(None, description="By default squared for regression, cross_entropy for classes.")
    margin: float = Field(1, ge=0, le=1e6, title="Margin", json_schema_extra=slider(0, 5, 0.05))
    label_smoothing: float = Field(
        0,
        ge=0,
        lt=1,
        title="Label smoothing",
        description="For cross-entropy: the share of each target that is spread evenly over the classes.",
        json_schema_extra=slider(0, 0.5, 0.01),
    )
    threshold: float = Field(
        0.5,
        gt=0,
        lt=1,
        title="Threshold",
        description="With two classes: the belief above which the second is chosen.",
        json_schema_extra=slider(0.01, 0.99, 0.01),
    )
    penalty: Penalties = Penalties()
    optimizer: Optimizer = Optimizer()
    batch_size: BatchSize | None = Field(
        None,
        title="Batch size",
        description="By default 16 with hidden layers, and `full` without them or if the optimizer needs it.",
    )
    shuffle: bool = Field(True, description="Whether each epoch takes the rows in a new order.")
    stop: Stop = Stop()
    edits: list[Edit] = Field([], max_length=MAX_EDITS, description="Changes made in mid-run.")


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
    edits: list[Edit] = Field([], max_length=MAX_EDITS, description="Changes made in mid-run.")


def _kind(spec: Any) -> str:
    """Anything but an object goes to the default kind, which says what is wrong with it."""
    return f"#{spec.get('kind', 'network') if isinstance(spec, dict) else getattr(spec, 'kind', 'network')}"


RunSpec = Annotated[
    Annotated[NetworkSpec, Tag("#network")] | Annotated[FunctionSpec, Tag("#function")],
    Discriminator(_kind, custom_error_type="kind", custom_error_message="Input should be 'network' or 'function'"),
]
SPECS: TypeAdapter[RunSpec] = TypeAdapter(RunSpec)
parse_spec = SPECS.validate_python


def at_rate(spec: RunSpec, rate: float) -> RunSpec:
    return spec.model_copy(update={"optimizer": spec.optimizer.model_copy(update={"learning_rate": float(rate)})})


def with_changes(part: SomePart, changes: Mapping[str, Any]) -> SomePart:
    """A validated copy, with new values for some dotted fields such as `optimizer.learning_rate`."""
    fields = part.model_dump()
    if changes.get("optimizer.name", fields["optimizer"]["name"]) != fields["optimizer"]["name"]:
        fields["optimizer"] |= dict.fromkeys(Tuning._fields)  # They were the old optimizer's.
    for path, value in changes.items():
        *parents, name = path.split(".")
        holder = fields
        for parent in parents:
            if not isinstance(holder.get(parent), dict):
                raise InputError(path, f"there is no group of fields called {parent!r}")
            holder = holder[parent]
        holder[name] = value
    return type(part).model_validate(fields)


def complaint(error: Mapping[str, Any]) -> str:
    """The message of one of pydantic's errors, which would spell the largest number out in full."""
    return error["msg"].replace(str(10**50), "1e50")


def field_name(error: Mapping[str, Any]) -> str:
    """The dotted name of the field in one of pydantic's errors, without the tags that its unions add."""
    location = (*error["loc"], "kind") if error["type"] == "kind" else error["loc"]
    name = ".".join(str(part) for part in location if part not in ("#network", "#function"))
    return re.sub(r"\b(data)\.(?:inline|builtin)\b|\b(run|runs\.\d)\.spec\b", r"\1\2", name)
