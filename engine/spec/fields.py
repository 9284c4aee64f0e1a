"""Building blocks for specs."""

import json
from typing import Annotated, Any

import orjson
from pydantic import AfterValidator, BaseModel, ConfigDict, Field, GetPydanticSchema, model_validator
from pydantic_core import core_schema

from engine.limits import MAX_MAGNITUDE

# pydantic describes every fault that it finds, at a kilobyte each. So long lists are `fail_fast`, and a part with
# more fields than this gets one complaint for them all.
MOST_FIELDS = 50


class Part(BaseModel):
    """A part of a spec. A field left as null gets a default that depends on the rest of the spec."""

    model_config = ConfigDict(extra="forbid", allow_inf_nan=False, frozen=True)

    @model_validator(mode="before")
    @classmethod
    def _few_fields(cls, fields: Any) -> Any:
        if isinstance(fields, dict) and len(fields) > MOST_FIELDS:
            raise ValueError(f"expected some of {', '.join(cls.model_fields)}, not {len(fields):,} fields")
        return fields


def _plain(value: Any) -> Any:
    try:
        orjson.dumps(value, option=orjson.OPT_SERIALIZE_NUMPY)
        json.dumps(value, allow_nan=False)  # orjson would write null
    except (TypeError, ValueError) as error:
        raise ValueError(f"expected plain JSON: {error}") from None
    return value


PLAIN_JSON = AfterValidator(_plain)  # for a list or object of anything: it can be stored, and sent back as it came


def one_error(accepted: str) -> GetPydanticSchema:
    """For a union: one message that says what is accepted, instead of one for each alternative."""
    return GetPydanticSchema(
        lambda kind, build: core_schema.custom_error_schema(
            build(kind), "value_error_choice", custom_error_message=f"Input should be {accepted}"
        )
    )


def slider(low: float, high: float, step: float | None = None) -> dict[str, Any]:
    """The part of a field's range that the page's slider covers. Without a step, the slider is logarithmic."""
    return {"slider": {"low": low, "high": high, "step": step}}


Number = Annotated[float, Field(ge=-MAX_MAGNITUDE, le=MAX_MAGNITUDE)]
Numbers = Annotated[list[Number], Field(min_length=1, fail_fast=True)]
Seed = Annotated[int, Field(ge=0, lt=2**32)]
Title = Annotated[str, Field(max_length=200)]
Index = Annotated[int, Field(ge=0, le=10**9)]
Id = Annotated[str, Field(min_length=1, max_length=64)]


def filled[SomePart: Part](part: SomePart, **defaults: Any) -> SomePart:
    """A copy in which these fields, where they were left as null, have these values."""
    return part.model_copy(update={name: value for name, value in defaults.items() if getattr(part, name) is None})
