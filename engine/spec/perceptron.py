"""The spec of the kind `perceptron`."""

from typing import Literal

from engine.spec.fields import Part, Seed, Title


class PerceptronSpec(Part):
    kind: Literal["perceptron"] = "perceptron"
    title: Title = ""
    seed: Seed = 0


class PerceptronFocus(Part):
    """What the visitor is looking at."""
