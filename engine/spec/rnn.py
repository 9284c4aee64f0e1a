"""The spec of a recurrent network."""

from typing import Annotated, Literal

from pydantic import Field

from engine.limits import MAX_EDITS, MAX_MAGNITUDE
from engine.recurrent.limits import MAX_LENGTH, MAX_PROMPT, MAX_SAMPLE, MAX_SEQUENCES, MAX_STATE_UNITS, MAX_TEXT
from engine.spec.fields import Index, Part, Seed, Title, one_error, slider
from engine.spec.optimizer import Optimizer, OptimizerName, Rate
from engine.spec.training import BatchSize, Edit, Stop


class RnnData(Part):
    """A field that the chosen task lacks must be left out."""

    task: Literal["text", "memory", "addition"] = "text"
    text: str | None = Field(None, max_length=MAX_TEXT, description="For `text`. By default Shakespeare's sonnets.")
    length: int | None = Field(
        None,
        ge=1,
        le=MAX_LENGTH,
        title="Length",
        description="For `text`: the characters in one sequence.",
        json_schema_extra=slider(2, 100),
    )
    delay: int | None = Field(
        None,
        ge=1,
        le=MAX_LENGTH,
        title="Delay",
        description="For `memory`: the steps from the bit to the question.",
        json_schema_extra=slider(1, 100),
    )
    bits: int | None = Field(
        None,
        ge=1,
        le=MAX_LENGTH,
        title="Bits",
        description="For `addition`: the length of each number.",
        json_schema_extra=slider(1, 64),
    )
    sequences: int | None = Field(None, ge=10, le=MAX_SEQUENCES, description="For `memory` and `addition`.")
    seed: Seed | None = Field(None, description="For `memory` and `addition`. By default the run's.")
    held_out: float = Field(0.1, gt=0, le=0.9, description="The last share of the sequences is not trained on.")


class RnnModel(Part):
    cell: Literal["tanh", "lstm"] = "tanh"
    units: int | None = Field(None, ge=1, le=MAX_STATE_UNITS, title="Units", json_schema_extra=slider(1, 256))
    gain: float = Field(
        0.6,
        ge=0,
        le=100,
        title="Starting gain",
        description="The recurrent weights start with the deviation gain / √units.",
        json_schema_extra=slider(0, 4, 0.1),
    )
    forget_bias: float | None = Field(
        None,
        ge=-100,
        le=100,
        title="Forget bias",
        description="For `lstm`: the forget gates' first bias. A high one starts the cells off remembering.",
        json_schema_extra=slider(-2, 8, 0.5),
    )


class RnnOptimizer(Optimizer):
    """As for any run, with other defaults."""

    name: OptimizerName = "adam"
    learning_rate: Annotated[Rate | Literal["auto"], one_error("a number from 0 to 1e50, or 'auto'")] = Field(
        "auto", title="Learning rate", description="`auto` is a rate that usually suits the optimizer."
    )
    clip: float = Field(
        1,
        ge=0,
        le=MAX_MAGNITUDE,
        title="Clip gradient",
        description="A longer gradient is shortened to this length. 0 means never.",
        json_schema_extra=slider(0.01, 100),
    )


class RnnSpec(Part):
    kind: Literal["rnn"] = "rnn"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the starting weights and the order of the sequences.")
    data: RnnData = RnnData()
    model: RnnModel = RnnModel()
    truncation: int = Field(
        0,
        ge=0,
        le=MAX_LENGTH + 1,
        title="Truncate at",
        description="The gradient goes back through at most this many steps. 0 means the whole sequence.",
        json_schema_extra=slider(1, 100),
    )
    optimizer: RnnOptimizer = RnnOptimizer()
    batch_size: BatchSize = Field(32, description="The sequences in one update.")
    shuffle: bool = True
    stop: Stop = Stop()
    edits: list[Edit] = Field([], max_length=MAX_EDITS, fail_fast=True, description="Changes made in mid-run.")


class RnnFocus(Part):
    """What the visitor is looking at."""

    sequence: Index = Field(0, description="For `unrolled`: which of the held-out sequences.")
    matrix: Literal["recurrent", "input", "output"] = Field("recurrent", description="For `matrix`.")
    prompt: str = Field("", max_length=MAX_PROMPT, description="For `sample`: the text to go on from.")
    temperature: float = Field(0.7, ge=0, le=100, description="For `sample`. 0 always takes the likeliest character.")
    characters: int = Field(240, ge=1, le=MAX_SAMPLE, description="For `sample`: how many to write.")
    seed: Seed = Field(0, description="For `sample`.")
