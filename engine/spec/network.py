"""The spec of a feed-forward network, from one neuron up."""

from typing import Literal

from pydantic import Field

from engine.limits import MAX_EDITS
from engine.spec.data import BuiltinData, Data
from engine.spec.fields import Part, Seed, Title, slider
from engine.spec.model import Model
from engine.spec.optimizer import Optimizer
from engine.spec.remedies import Ensemble, Posterior
from engine.spec.training import BatchSize, Edit, PatientStop, Penalties

LossName = Literal["squared", "cross_entropy", "hinge"]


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
    stop: PatientStop = PatientStop()
    ensemble: Ensemble | None = None
    posterior: Posterior | None = None
    edits: list[Edit] = Field([], max_length=MAX_EDITS, fail_fast=True, description="Changes made in mid-run.")

    @property
    def has_remedy(self) -> bool:
        """Whether it is more than descent on dense layers, with or without a penalty."""
        return any([self.model.dropout, self.model.convolution, self.stop.patience, self.ensemble, self.posterior])

    @property
    def alone(self) -> NetworkSpec:
        """One network that trains to the end: no averaging, and no early stopping."""
        stop = self.stop.model_copy(update={"patience": None})
        return self.model_copy(update={"stop": stop, "ensemble": None, "posterior": None})
