"""The spec of the kind `window`: tagging each word from the vectors of the words around it."""

from typing import Annotated, Any, Literal

from pydantic import Discriminator, Field, Tag, field_validator

from engine.limits import MAX_EDITS, MAX_UNITS
from engine.spec.data import Uploaded
from engine.spec.fields import Id, Index, Part, Seed, Title, slider
from engine.spec.model import ActivationName
from engine.spec.optimizer import Optimizer
from engine.spec.training import BatchSize, Edit, Penalties, Stop

MAX_WIDTH = 15
MAX_GENERATED = 5000  # sentences
USUAL_OPTIMIZER: dict[str, Any] = {"name": "adam", "learning_rate": 0.01}


class TaggedText(Part):
    vectors: Id | None = Field(
        None, description="Uploaded vectors. Without them: hand-placed ones for the built-in text, else random ones."
    )
    held_out: float = Field(
        0.2,
        gt=0,
        lt=1,
        title="Held out",
        description="The share of the sentences that is kept for validation.",
        json_schema_extra=slider(0.05, 0.9, 0.05),
    )
    seed: Seed = Field(0, description="For generated sentences, the split, and the choice of corrupt windows.")


class GeneratedText(TaggedText):
    source: Literal["builtin"] = "builtin"
    sentences: int = Field(300, ge=20, le=MAX_GENERATED, title="Sentences", json_schema_extra=slider(20, 2000))
    run: Id | None = Field(None, description="A run with these vectors, whose copy is used if they are out of reach.")


class UploadedText(Uploaded, TaggedText):
    pass


def _source(data: Any) -> Any:
    if isinstance(data, dict):
        return str(data.get("source", "upload" if "id" in data else "builtin"))
    return getattr(data, "source", None)


TextData = Annotated[
    Annotated[GeneratedText, Tag("builtin")] | Annotated[UploadedText, Tag("upload")],
    Discriminator(
        _source,
        custom_error_type="data_source",
        custom_error_message="Input should be an object whose source is 'builtin' or 'upload'",
    ),
]


class WindowShape(Part):
    width: int = Field(
        5,
        ge=1,
        le=MAX_WIDTH,
        title="Window",
        description="In words: the centre word, and as many before it as after it.",
        json_schema_extra=slider(1, 11, 2),
    )
    hidden: int | None = Field(
        None,
        ge=0,
        le=MAX_UNITS,
        title="Hidden units",
        description="By default none for softmax, and 32 for max_margin.",
        json_schema_extra=slider(0, 128, 1),
    )
    activation: ActivationName = "tanh"
    retrain: bool | None = Field(
        None, description="Whether the word vectors learn too. By default they do, unless they were uploaded."
    )

    @field_validator("width")
    @classmethod
    def _has_a_centre(cls, width: int) -> int:
        if width % 2 == 0:
            raise ValueError("expected an odd number of words, so that one is in the centre")
        return width


class WindowSpec(Part):
    kind: Literal["window"] = "window"
    title: Title = ""
    seed: Seed = Field(0, title="Seed", description="Fixes the starting weights and the order of the windows.")
    data: TextData = GeneratedText()
    model: WindowShape = WindowShape()
    loss: Literal["softmax", "max_margin"] = Field(
        "softmax", description="Cross-entropy over the classes, or max(0, 1 − s + s_corrupt)."
    )
    penalty: Penalties = Penalties()
    optimizer: Optimizer = Optimizer(**USUAL_OPTIMIZER)
    batch_size: BatchSize = Field(64, title="Batch size", description="In windows.")
    shuffle: bool = Field(True, description="Whether each epoch takes the windows in a new order.")
    stop: Stop = Stop()
    edits: list[Edit] = Field([], max_length=MAX_EDITS, fail_fast=True, description="Changes made in mid-run.")

    @field_validator("optimizer", mode="before")
    @classmethod
    def _adam_unless_named(cls, optimizer: Any) -> Any:
        """Rare words get small gradients, which Adam scales up."""
        return USUAL_OPTIMIZER | optimizer if isinstance(optimizer, dict) and "name" not in optimizer else optimizer


class WindowFocus(Part):
    """What the visitor is looking at."""

    word: Index | None = Field(
        None, description="A place in the running text, from 0. By default an entity that training never sees."
    )
