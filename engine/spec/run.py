"""The whole spec of a run."""

import re
from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar

from pydantic import Field

from engine.errors import InputError
from engine.limits import MAX_EDITS
from engine.spec.data import BuiltinData, Data
from engine.spec.fields import Part, Seed, slider
from engine.spec.model import Model
from engine.spec.training import BatchSize, Edit, Optimizer, Penalties, Stop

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
        None, title="Batch size", description="By default `full` without hidden layers, and 16 with them."
    )
    shuffle: bool = Field(True, description="Whether each epoch takes the rows in a new order.")
    stop: Stop = Stop()
    edits: list[Edit] = Field([], max_length=MAX_EDITS, description="Changes made in mid-run.")


# A second kind turns this into a union, discriminated by `kind`.
RunSpec = NetworkSpec


def with_changes(part: SomePart, changes: Mapping[str, Any]) -> SomePart:
    """A validated copy, with new values for some dotted fields such as `optimizer.learning_rate`."""
    fields = part.model_dump()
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


def field_name(location: tuple[int | str, ...]) -> str:
    """The dotted name of the field in one of pydantic's errors, without the tags that its unions add."""
    return re.sub(r"\b(data)\.(?:inline|builtin)\b|\b(run|runs\.\d)\.spec\b", r"\1\2", ".".join(map(str, location)))
