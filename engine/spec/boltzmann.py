"""The spec of a Boltzmann machine: a small general one, a restricted one, or a stack that becomes a classifier."""

from typing import Annotated, Literal

from pydantic import Field

from engine.boltzmann.limits import MAX_BATCH, MAX_LAYER_UNITS, MAX_PATTERNS, MAX_STACKED, MAX_SWEEPS
from engine.data.patterns import Pattern
from engine.limits import MAX_STEPS, MAX_WEIGHTS
from engine.spec.data import Label
from engine.spec.fields import Part, Seed, Title, one_error, slider

Rate = Annotated[float, Field(ge=0, le=100)]
Temperature = Annotated[float, Field(ge=0.01, le=1000)]


class BoltzmannData(Part):
    """Built-in patterns by `name`, or your own in `x`."""

    source: Literal["builtin", "inline"] | None = Field(None, description="It follows from the other fields.")
    name: Literal["parity", "pair", "twins", "bars", "digits"] | None = None
    points: int | None = Field(None, ge=1, le=MAX_PATTERNS, title="Examples", json_schema_extra=slider(10, 5000))
    side: int | None = Field(None, ge=2, le=32, title="Side", json_schema_extra=slider(3, 10, 1))
    x: list[Pattern] | None = Field(
        None, min_length=1, max_length=MAX_PATTERNS, fail_fast=True, description="Patterns of 0s and 1s."
    )
    y: list[Annotated[Label, one_error("a whole number or a text")]] | None = Field(
        None, max_length=MAX_PATTERNS, fail_fast=True, description="For a stack: a class for each pattern."
    )
    width: int | None = Field(None, ge=1, le=MAX_LAYER_UNITS, description="Units in a row, when a pattern is drawn.")
    held_out: float | None = Field(None, ge=0, le=0.9, title="Held out", json_schema_extra=slider(0, 0.9, 0.05))
    seed: Seed | None = Field(None, description="For generated patterns and the split. By default the run's seed.")


class BoltzmannModel(Part):
    hidden: list[Annotated[int, Field(ge=0, le=MAX_LAYER_UNITS)]] | None = Field(
        None, min_length=1, max_length=MAX_STACKED, description="Units in each hidden layer. Only a stack has several."
    )
    bias: bool | None = Field(None, description="Whether a general machine's units have biases.")
    init_scale: float | None = Field(
        None,
        ge=0,
        le=100,
        title="Start scale",
        description="The standard deviation of the starting weights.",
        json_schema_extra=slider(0.001, 3),
    )
    weights: list[Annotated[float, Field(ge=-1e6, le=1e6)]] | None = Field(
        None, max_length=MAX_WEIGHTS, fail_fast=True, description="Starting weights, biases included."
    )


class Pretraining(Part):
    steps: int | None = Field(
        None,
        ge=0,
        le=MAX_STEPS,
        title="Pre-training",
        description="Updates of each layer as a restricted machine. 0 makes a random start.",
        json_schema_extra=slider(10, 20_000),
    )


class FineTuning(Part):
    labels: int | None = Field(None, ge=1, le=MAX_PATTERNS, title="Labels", json_schema_extra=slider(10, 1000))
    learning_rate: Rate | None = Field(None, title="Fine-tuning rate", json_schema_extra=slider(0.001, 10))
    l2: float | None = Field(None, ge=0, le=1, title="Fine-tuning L2", json_schema_extra=slider(1e-5, 0.1))


class BoltzmannStop(Part):
    steps: int | None = Field(None, ge=0, le=MAX_STEPS, title="Updates", json_schema_extra=slider(1, 100_000))
    epochs: int | None = Field(None, ge=0, le=MAX_STEPS, title="Epochs", description="Passes through the patterns.")


class BoltzmannSpec(Part):
    """A field that the chosen machine lacks must be left out."""

    kind: Literal["boltzmann"] = "boltzmann"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the starting weights and all sampling.")
    machine: Literal["general", "restricted", "stack"] | None = Field(
        None, description="By default the first of these that suits the rest of the spec."
    )
    data: BoltzmannData = BoltzmannData()
    model: BoltzmannModel = BoltzmannModel()
    temperature: Temperature | None = Field(None, title="Temperature", json_schema_extra=slider(0.1, 10))
    rule: Literal["sampled", "exact", "cd", "pcd"] | None = Field(
        None, description="How the correlations are found: `sampled` or `exact` in a general machine, else by CD."
    )
    sweeps: int | None = Field(
        None,
        ge=1,
        le=MAX_SWEEPS,
        title="Sweeps k",
        description="Of Gibbs sampling, in each update.",
        json_schema_extra=slider(1, 25, 1),
    )
    learning_rate: Rate | None = Field(None, title="Learning rate", json_schema_extra=slider(0.001, 10))
    weight_decay: float = Field(0, ge=0, le=1, title="Weight decay", json_schema_extra=slider(1e-5, 0.1))
    batch_size: int | None = Field(
        None,
        ge=1,
        le=MAX_BATCH,
        title="Batch size",
        description="Patterns in an update, and free-running chains.",
        json_schema_extra=slider(1, 200),
    )
    pretraining: Pretraining = Pretraining()
    fine_tuning: FineTuning = FineTuning()
    stop: BoltzmannStop = BoltzmannStop()


class BoltzmannFocus(Part):
    """What the visitor is looking at."""

    temperature: Temperature | None = Field(None, description="For `distribution`. By default the run's.")
    draws: int = Field(10_000, ge=1, le=100_000, description="For `distribution`: sweeps of the sampled chain.")
    sweeps: int = Field(100, ge=0, le=1000, description="For `samples`: sweeps from a random state.")
    layer: int = Field(0, ge=0, lt=MAX_STACKED, description="For `filters`: a stack's hidden layer.")
