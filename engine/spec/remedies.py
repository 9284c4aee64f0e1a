"""Remedies for overfitting that have several settings."""

from typing import Annotated, Literal

from pydantic import Field

from engine.limits import MAX_INPUTS, MAX_STEPS
from engine.spec.fields import Part, slider

MAX_FILTERS, MAX_FILTER_SIZE = 64, 32
MAX_MEMBERS, MAX_SAMPLES, MAX_LEAPS = 32, 2000, 1000


class Convolution(Part):
    """A first hidden layer whose units share their weights across positions."""

    filters: int = Field(4, ge=1, le=MAX_FILTERS, title="Filters", json_schema_extra=slider(1, 12, 1))
    size: int = Field(
        3,
        ge=1,
        le=MAX_FILTER_SIZE,
        title="Filter size",
        description="Inputs along each side of a filter.",
        json_schema_extra=slider(1, 8, 1),
    )
    shape: list[Annotated[int, Field(ge=1, le=MAX_INPUTS)]] | None = Field(
        None,
        min_length=1,
        max_length=2,
        description="How the inputs lie: [length] on a ring, or [rows, columns] in an image. By default the data's.",
    )
    pool: bool | None = Field(
        None, description="Whether only each filter's mean over the positions is passed on. By default on a ring."
    )


class Ensemble(Part):
    """Train several networks, and average their predictions."""

    members: int = Field(5, ge=2, le=MAX_MEMBERS, title="Members", json_schema_extra=slider(2, 16, 1))
    over: Literal["seeds", "bootstrap"] = Field(
        "seeds", description="With `bootstrap`, each member also trains on its own resampling of the training rows."
    )


class Posterior(Part):
    """Sample weights from the posterior, whose prior is the penalty, and average their predictions."""

    method: Literal["hamiltonian", "langevin"] = "hamiltonian"
    samples: int = Field(50, ge=1, le=MAX_SAMPLES, title="Samples", json_schema_extra=slider(5, 200))
    leaps: int = Field(
        20,
        ge=1,
        le=MAX_LEAPS,
        title="Leaps",
        description="For `hamiltonian`: leapfrog steps in each move.",
        json_schema_extra=slider(2, 200),
    )
    noise: float | None = Field(
        None,
        ge=1e-50,
        le=1e50,
        title="Assumed noise",
        description="For squared error: the targets' deviation around the truth, in the data's own units.",
        json_schema_extra=slider(0.01, 10),
    )
    burn_in: int | None = Field(
        None,
        ge=0,
        le=MAX_STEPS,
        description="Steps before any sample is kept: half of them descend, half tune. By default half of the run.",
    )
