"""The whole spec of a run."""

import re
from collections.abc import Mapping
from copy import copy
from typing import Annotated, Any, cast

from pydantic import BeforeValidator, Discriminator, Tag, TypeAdapter

from engine.errors import require
from engine.kinds import KINDS
from engine.optimizers.catalog import Tuning
from engine.spec.boltzmann import BoltzmannSpec
from engine.spec.fields import Part
from engine.spec.function import FunctionSpec
from engine.spec.hopfield import HopfieldSpec
from engine.spec.network import NetworkSpec
from engine.spec.optimizer import Optimizer
from engine.spec.perceptron import PerceptronSpec
from engine.spec.rnn import RnnSpec
from engine.spec.upload_setup import with_upload_setup
from engine.spec.window import WindowSpec

TAGS = {f"#{kind}" for kind in KINDS}


def _kind(spec: Any) -> str:
    """Anything but an object goes to the default kind, which says what is wrong with it."""
    return f"#{spec.get('kind', 'network') if isinstance(spec, dict) else getattr(spec, 'kind', 'network')}"


RunSpec = Annotated[
    Annotated[NetworkSpec, BeforeValidator(with_upload_setup), Tag("#network")]
    | Annotated[FunctionSpec, Tag("#function")]
    | Annotated[PerceptronSpec, Tag("#perceptron")]
    | Annotated[RnnSpec, Tag("#rnn")]
    | Annotated[WindowSpec, Tag("#window")]
    | Annotated[HopfieldSpec, Tag("#hopfield")]
    | Annotated[BoltzmannSpec, Tag("#boltzmann")],
    Discriminator(_kind, custom_error_type="kind", custom_error_message=f"Input should be one of {', '.join(KINDS)}"),
]
DescentSpec = NetworkSpec | FunctionSpec | RnnSpec | WindowSpec  # those that an optimizer trains
SPECS: TypeAdapter[RunSpec] = TypeAdapter(RunSpec)
parse_spec = SPECS.validate_python


def at_rate[SomeDescent: DescentSpec](spec: SomeDescent, rate: float) -> SomeDescent:
    return with_optimizer(spec, spec.optimizer.model_copy(update={"learning_rate": float(rate)}))


def with_optimizer[SomeDescent: DescentSpec](spec: SomeDescent, optimizer: Optimizer) -> SomeDescent:
    return cast(SomeDescent, spec.model_copy(update={"optimizer": optimizer}))


def with_changes[SomePart: Part](part: SomePart, changes: Mapping[str, Any]) -> SomePart:
    """A validated copy, with new values for some dotted fields such as `optimizer.learning_rate`."""
    touched = {path.partition(".")[0] for path in changes}
    fields = dict(part) | part.model_dump(include=touched)  # The other parts are valid already, and may be large.
    if (old := getattr(part, "optimizer", None)) and changes.get("optimizer.name", old.name) != old.name:
        fields["optimizer"] |= dict.fromkeys(Tuning._fields)  # They were the old optimizer's.
    copies: dict[int, Any] = {}  # A list or group may be the caller's, so it is copied before it is changed, but once.
    for path, value in changes.items():
        *parents, name = path.split(".")
        holder: Any = fields
        for parent in parents:
            key = parent if isinstance(holder, dict) else _index(holder, parent, path)
            inner = holder.get(key) if isinstance(holder, dict) else holder[key]
            require(isinstance(inner, dict | list), path, f"there is no list or group of fields called {parent!r}")
            if id(inner) not in copies:
                holder[key] = inner = copy(inner)
                copies[id(inner)] = inner
            holder = inner
        holder[name if isinstance(holder, dict) else _index(holder, name, path)] = value
    return type(part).model_validate(fields)


def _index(entries: list[Any], name: str, path: str) -> int:
    fits = re.fullmatch("[0-9]{1,9}", name) and int(name) < len(entries)
    require(fits, path, f"expected an index below {len(entries)}, the length of the list, not {name!r}")
    return int(name)


def complaint(error: Mapping[str, Any]) -> str:
    """The message of one of pydantic's errors, which would spell the largest number out in full."""
    return error["msg"].replace(str(10**50), "1e50")


def field_name(error: Mapping[str, Any]) -> str:
    """The dotted name of the field in one of pydantic's errors, without the tags that its unions add."""
    location = (*error["loc"], "kind") if error["type"] == "kind" else error["loc"]
    name = ".".join(str(part) for part in location if part not in TAGS)
    return re.sub(r"\b(data)\.(?:inline|builtin|upload)\b|\b(run|runs\.\d)\.spec\b", r"\1\2", name)
