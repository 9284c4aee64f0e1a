"""Which optimizer a run uses, and how its rate changes with time."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from engine.limits import MAX_MAGNITUDE, MAX_STEPS
from engine.optimizers.catalog import OPTIMIZERS
from engine.spec.fields import Part, one_error, slider

if TYPE_CHECKING:
    OptimizerName = str
else:
    OptimizerName = Literal[tuple(OPTIMIZERS)]

Rate = Annotated[float, Field(ge=0, le=MAX_MAGNITUDE)]


class RateSchedule(Part):
    name: Literal["constant", "step", "exponential", "cosine", "inverse"] = "constant"
    period: int | None = Field(
        None,
        ge=1,
        le=MAX_STEPS,
        title="Period",
        description="In updates. By default the whole run for `cosine`, and a quarter of it for the others.",
        json_schema_extra=slider(1, 100_000),
    )
    factor: float = Field(
        0.5,
        ge=0,
        le=1,
        title="Factor",
        description="For `step` and `exponential`: what each period multiplies the rate by.",
        json_schema_extra=slider(0.05, 1, 0.05),
    )
    warmup: int = Field(
        0,
        ge=0,
        le=MAX_STEPS,
        title="Warm-up",
        description="The rate rises evenly over this many updates.",
        json_schema_extra=slider(1, 10_000),
    )


class Optimizer(Part):
    """A setting that the chosen optimizer has gets its default. One that it lacks must be left out."""

    name: OptimizerName = "sgd"
    learning_rate: Annotated[Rate | Literal["auto"], one_error("a number from 0 to 1e50, or 'auto'")] = Field(
        "auto", title="Learning rate", description="`auto` tries stable rates and keeps the one that ends lowest."
    )
    momentum: float | None = Field(None, ge=0, lt=1, title="Momentum β", json_schema_extra=slider(0, 0.99, 0.01))
    alpha: float | None = Field(None, ge=0, lt=1, title="Memory α", json_schema_extra=slider(0.5, 0.999, 0.001))
    beta1: float | None = Field(None, ge=0, lt=1, title="Memory β₁", json_schema_extra=slider(0, 0.99, 0.01))
    beta2: float | None = Field(None, ge=0, lt=1, title="Memory β₂", json_schema_extra=slider(0.5, 0.999, 0.001))
    eps: float | None = Field(None, ge=1e-100, le=1e6, title="Floor eps", json_schema_extra=slider(1e-10, 1))
    weight_decay: float | None = Field(None, ge=0, le=1e6, title="Weight decay λ", json_schema_extra=slider(1e-4, 1))
    grow: float | None = Field(None, ge=1, le=100, title="Grow by", json_schema_extra=slider(1, 2, 0.01))
    shrink: float | None = Field(None, gt=0, le=1, title="Shrink by", json_schema_extra=slider(0.1, 1, 0.01))
    damping: float | None = Field(None, ge=0, le=1e12, title="Damping λ", json_schema_extra=slider(1e-4, 100))
    perturbation: float | None = Field(None, ge=1e-12, le=1e6, title="Nudge σ", json_schema_extra=slider(1e-6, 1))
    clip: float = Field(
        0,
        ge=0,
        le=MAX_MAGNITUDE,
        title="Clip gradient",
        description="A longer gradient is shortened to this length. 0 means never.",
        json_schema_extra=slider(0.01, 100),
    )
    schedule: RateSchedule = RateSchedule()
