"""The network's shape and starting weights."""

from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from engine.limits import MAX_LAYERS, MAX_UNITS, MAX_WEIGHTS
from engine.network.activations import Activation
from engine.spec.fields import Number, Part, one_error, slider
from engine.spec.remedies import Convolution

if TYPE_CHECKING:
    ActivationName = str
else:
    ActivationName = Literal[tuple(Activation.__members__)]

Output = Literal["linear", "sigmoid", "tanh", "softmax"]


class Model(Part):
    hidden: list[Annotated[int, Field(ge=1, le=MAX_UNITS)]] = Field(
        [], max_length=MAX_LAYERS, description="Units in each hidden layer. None makes a single neuron or layer."
    )
    activation: Annotated[
        ActivationName | Annotated[list[ActivationName], Field(max_length=MAX_LAYERS + 1)],
        one_error(f"one of {', '.join(Activation.__members__)}, or a list with one for each hidden layer"),
    ] = "tanh"
    output: Output | None = Field(None, description="By default the one that suits the task and the loss.")
    bias: bool = Field(True, description="Whether the units have biases.")
    convolution: Convolution | None = Field(None, description="It comes first, and counts as a hidden layer.")
    dropout: float = Field(
        0,
        ge=0,
        le=0.99,
        title="Share dropped",
        description="The chance that a hidden unit is switched off, for each example in each update.",
        json_schema_extra=slider(0.05, 0.9, 0.05),
    )
    init: Literal["xavier", "he", "gaussian", "zeros"] = Field(
        "xavier", description="How starting weights are drawn. Biases start at zero."
    )
    init_scale: float = Field(
        1,
        gt=0,
        le=1e6,
        title="Start scale",
        description="Multiplies the drawn weights. For `gaussian` it is their standard deviation.",
        json_schema_extra=slider(0.01, 10),
    )
    weights: list[Number] | None = Field(
        None,
        max_length=MAX_WEIGHTS,
        fail_fast=True,
        description="Starting weights, layer by layer: the matrix [out][in] row by row, then the biases.",
    )
