"""The spec of the kind `boltzmann`."""

from typing import Literal

from engine.spec.fields import Part, Seed, Title


class BoltzmannSpec(Part):
    kind: Literal["boltzmann"] = "boltzmann"
    title: Title = ""
    seed: Seed = 0


class BoltzmannFocus(Part):
    """What the visitor is looking at."""
