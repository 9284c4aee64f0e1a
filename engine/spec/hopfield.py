"""The spec of a Hopfield net: what it stores, and the cue that it recalls from."""

from typing import Annotated, Literal

from pydantic import Field

from engine.data.patterns import Pattern
from engine.spec.fields import Index, Number, Part, Seed, Title, slider

MAX_UNITS = 1024
MAX_PATTERNS = 1024  # given ones, and as many random ones
MAX_WIRED_UNITS = 128  # in a net whose weights are given
MAX_STEPS = 10_000_000

Side = Annotated[int, Field(ge=1, le=MAX_UNITS)]
WeightRow = Annotated[list[Number], Field(max_length=MAX_WIRED_UNITS, fail_fast=True)]


class Cue(Part):
    """Where recall starts: a state of its own or stored patterns, then damaged."""

    patterns: list[Index] | None = Field(
        None, min_length=1, max_length=15, description="Stored patterns, from 0. Of several, each unit takes the vote."
    )
    state: Pattern | None = Field(None, description="A pattern to start from in place of stored ones.")
    noise: float | None = Field(
        None,
        ge=0,
        le=1,
        title="Flipped",
        description="The share of units that are flipped.",
        json_schema_extra=slider(0, 1, 0.01),
    )
    erase: float = Field(
        0,
        ge=0,
        le=1,
        title="Erased",
        description="The share of units, from the last one back, that are turned off.",
        json_schema_extra=slider(0, 1, 0.05),
    )


class RecallStop(Part):
    """Besides settling."""

    steps: int | None = Field(None, ge=0, le=MAX_STEPS, title="Updates", json_schema_extra=slider(1, 100_000))
    epochs: int | None = Field(None, ge=0, le=MAX_STEPS, title="Sweeps", description="Visits to every unit.")


class HopfieldSpec(Part):
    kind: Literal["hopfield"] = "hopfield"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the cue's noise and the order of the units.")
    patterns: list[Pattern] | None = Field(
        None, max_length=MAX_PATTERNS, fail_fast=True, description="To store: drawn, or a built-in picture's name."
    )
    random_patterns: int = Field(
        0,
        ge=0,
        le=MAX_PATTERNS,
        title="Random",
        description="How many random ones are stored after those.",
        json_schema_extra=slider(0, 40, 1),
    )
    pattern_seed: Seed | None = Field(None, description="For the random patterns. By default the run's seed.")
    shape: list[Side] | None = Field(None, min_length=2, max_length=2, description="Rows and columns of units.")
    weights: list[WeightRow] | None = Field(
        None, min_length=1, max_length=MAX_WIRED_UNITS, description="A symmetric matrix, in place of stored patterns."
    )
    biases: list[Number] | None = Field(None, max_length=MAX_UNITS, fail_fast=True, description="By default zeros.")
    off: Literal[-1, 0] = Field(-1, description="The value of a unit that is off.")
    cue: Cue = Cue()
    shuffle: bool = Field(True, description="Whether each sweep visits the units in a new order.")
    stop: RecallStop = RecallStop()


class HopfieldFocus(Part):
    """What the visitor is looking at."""

    units: Literal[100, 200, 500] = Field(200, description="For `capacity`: the size of the nets that are tried.")
