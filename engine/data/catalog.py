"""The built-in data sets. An entry here is all that the API, the page and the shared tests need."""

import csv
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.data import generated
from engine.data.table import Table, labelled, numbers
from engine.errors import at_most, require
from engine.limits import MAX_CELLS
from engine.spec.data import KNOBS, BuiltinData


@dataclass(frozen=True)
class DataSet:
    title: str
    make: Callable[..., Table]
    knobs: dict[str, float] = field(default_factory=dict)  # with their defaults
    preparation: dict[str, Any] = field(default_factory=dict)  # where it differs from that of inline data
    credit: str = ""
    image: tuple[int, int] | None = None  # rows and columns, if the inputs are pixels

    def thumbnail(self, table: Table) -> Floats | None:
        """Ink from 0 to 16: one image, or a square of rows that lie on a ring."""
        if self.make is generated.shifted:
            return (16 * table.x[: generated.RING].clip(0, 1)).round()
        return table.x[3].reshape(self.image) if self.image else None


@cache
def _read(name: str, label: Callable[[str], Any] | None) -> Table:
    names, *rows = csv.reader((files("engine.data") / "files" / f"{name}.csv").read_text("utf-8").splitlines())
    x = np.array([row[:-1] for row in rows], dtype=np.float64)
    if label:
        return labelled(x, [label(row[-1]) for row in rows], names)
    return numbers(x, [row[-1] for row in rows], names)


def _real(name: str, title: str, credit: str, label: Callable[[str], Any] | None, image: Any = None) -> DataSet:
    scale_target = "none" if label else "standardize"
    preparation = {"split": [0.8, 0.1, 0.1], "scale": "standardize", "scale_target": scale_target}
    return DataSet(title, lambda seed: _read(name, label), {}, preparation, credit, image)


def _toy(title: str, make: Callable[..., Table], **knobs: float) -> DataSet:
    return DataSet(title, make, {"points": 400, "noise": 0, **knobs}, {"split": [0.7, 0.3, 0]})


HINTON = "After Geoffrey Hinton, Neural Networks for Machine Learning, lecture 3."

DATA_SETS = {
    "linear": DataSet(
        "Generated",
        generated.linear,
        {"points": 20, "noise": 0.3, "inputs": 2, "correlation": 0.6, "spread": 1, "offset": 0},
    ),
    "cashier": DataSet("Cashier", generated.cashier, {"points": 12, "noise": 0}, credit=HINTON),
    "cashier_together": DataSet(
        "Cashier, chips with ketchup", generated.cashier_together, {"points": 20, "noise": 0}, credit=HINTON
    ),
    "engel": _real("engel", "Engel's food spending", "235 Belgian households: Ernst Engel, 1857.", None),
    "circle": _toy("Circle", generated.circle),
    "xor": _toy("XOR", generated.xor),
    "gaussians": _toy("Two Gaussians", generated.gaussians),
    "moons": _toy("Moons", generated.moons, noise=0.15),
    "spiral": _toy("Spiral", generated.spiral, points=600, arms=2),
    "plane": _toy("Plane", generated.plane),
    "bumps": _toy("Bumps", generated.bumps),
    "wave": _toy("Wave", generated.wave, points=80, noise=0.1),
    "step": _toy("Step", generated.step, points=80, noise=0.1),
    "vee": _toy("Vee", generated.vee, points=80, noise=0.1),
    "shifted": _toy("Shifted patterns", generated.shifted, points=120, noise=0.15),
    "iris": _real("iris", "Iris", "150 flowers: Edgar Anderson and Ronald Fisher, 1936.", str),
    "penguins": _real("penguins", "Penguins", "342 penguins: Kristen Gorman and Palmer Station LTER.", str),
    "digits": _real("digits", "8×8 digits", "1,797 digits: Ethem Alpaydin and Cenk Kaynak, 1998.", int, (8, 8)),
}


def data_set(name: str) -> DataSet:
    require(name in DATA_SETS, "data.name", f"expected one of {', '.join(DATA_SETS)}")
    return DATA_SETS[name]


def builtin_table(data: BuiltinData) -> Table:
    """The rows of a built-in data set, whose knobs and seed have been filled in."""
    chosen = data_set(data.name)
    settings = {knob: getattr(data, knob) for knob in KNOBS if getattr(data, knob) is not None}
    for knob in settings:
        takes = ", ".join(chosen.knobs) or "no settings"
        require(knob in chosen.knobs, f"data.{knob}", f"the data set {data.name!r} takes {takes}")
    at_most((data.points or 0) * (data.inputs or 1), MAX_CELLS, "data.points", "points × inputs")
    return chosen.make(data.seed, **settings)
