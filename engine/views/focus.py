"""What the visitor is looking at within a moment."""

from typing import Annotated

from pydantic import Field

from engine.spec.boltzmann import BoltzmannFocus
from engine.spec.fields import Index, Number, Part
from engine.spec.hopfield import HopfieldFocus
from engine.spec.perceptron import PerceptronFocus
from engine.spec.rnn import RnnFocus
from engine.spec.window import WindowFocus

PAIR = Field(min_length=2, max_length=2)


class Focus(Part):
    """A layer, unit or example past the last one means the last one."""

    input: Index = Field(0, description="The input along which `fit` runs.")
    axes: list[Index] | None = Field(
        None, min_length=2, max_length=2, description="Two inputs to picture. By default the principal components."
    )
    window: Annotated[list[Annotated[list[Number], PAIR]], PAIR] | None = Field(
        None, description="For `decision`: the [low, high] of each axis. By default a little more than the data's."
    )
    pictured_unit: Annotated[list[Index], PAIR] | None = Field(
        None, description="For `decision`: a [layer, unit] to picture in place of the output."
    )
    pair: Annotated[list[Index], PAIR] = Field([0, 1], description="For `forces`: the two weights to show.")
    gradients: bool = Field(False, description="Whether `diagram` holds the gradients too.")
    hidden_layer: Index = Field(10**9, description="For `hidden`.")
    example: Index = Field(0, description="For `backprop` and `filters`, among the training rows.")
    layer: Index = Field(0, description="For `backprop`.")
    unit: Index = Field(0, description="For `backprop`, within the layer.")
    reach: Number | None = Field(None, ge=1e-50, description="For `histogram`: it covers at least −reach to reach.")
    perceptron: PerceptronFocus = PerceptronFocus()
    rnn: RnnFocus = RnnFocus()
    words: WindowFocus = WindowFocus()
    hopfield: HopfieldFocus = HopfieldFocus()
    boltzmann: BoltzmannFocus = BoltzmannFocus()
