"""Surfaces that each show one difficulty."""

from typing import NamedTuple


class Preset(NamedTuple):
    title: str
    expression: str
    start: list[float]


PRESETS = {
    "bowl": Preset("Bowl", "x^2 + y^2", [-2, 1.5]),
    "ravine": Preset("Ravine", "x^2 + 25*y^2", [-4, 1]),
    "saddle": Preset("Saddle", "x^2 - y^2 + y^4/8", [-2.5, 0.001]),
    "plateau": Preset("Plateau", "1 - exp(-x^2 - 2*y^2)", [-2, 1]),
    "rosenbrock": Preset("Rosenbrock", "(1 - x)^2 + 100*(y - x^2)^2", [-1.2, 1]),
    "himmelblau": Preset("Himmelblau", "(x^2 + y - 11)^2 + (x + y^2 - 7)^2", [-0.5, -0.5]),
    "bumpy": Preset("Bumpy", "(x^2 + y^2)/4 + sin(2*x)^2/2 + sin(2*y)^2/2", [-2.9, 1.7]),
}
