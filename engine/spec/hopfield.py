"""The spec of the kind `hopfield`."""

from typing import Literal

from engine.spec.fields import Part, Seed, Title


class HopfieldSpec(Part):
    kind: Literal["hopfield"] = "hopfield"
    title: Title = ""
    seed: Seed = 0


class HopfieldFocus(Part):
    """What the visitor is looking at."""
