"""The optimizers: their settings, what they remember, and their rule in a line. Defaults are PyTorch's."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import Literal, NamedTuple

from engine.limits import MAX_NEWTON_WEIGHTS, MAX_WEIGHTS


@dataclass(frozen=True)
class Description:
    title: str
    formula: str
    settings: dict[str, float] = field(default_factory=dict)  # with their defaults
    memory: dict[str, float] = field(default_factory=dict)  # a number for each weight, with its first value
    # What the learning rate is: a factor on the gradient, a length of step, or a start for the method's own search.
    rate: Literal["factor", "length", "start"] = "factor"
    evaluations: float = 0  # about how many more forward passes than one an update takes
    scales_each_weight: bool = False
    most_weights: int = MAX_WEIGHTS
    takes_convolution: bool = True


ADAM = {"beta1": 0.9, "beta2": 0.999, "eps": 1e-8}
ADAM_RULE = "m ← β₁m + (1 − β₁)g;  s ← β₂s + (1 − β₂)g²;  Δw = −ε m̂ / √ŝ"
NUDGE = {"perturbation": 1e-4}

OPTIMIZERS = {
    "sgd": Description("Gradient descent", "Δw = −ε g"),
    "momentum": Description("Momentum", "v ← βv + g;  Δw = −ε v", {"momentum": 0.9}, {"v": 0}),
    "nesterov": Description("Nesterov", "v ← βv + g;  Δw = −ε (g + βv)", {"momentum": 0.9}, {"v": 0}),
    "adagrad": Description("AdaGrad", "s ← s + g²;  Δw = −ε g / √s", {"eps": 1e-10}, {"s": 0}, "length", 0, True),
    "rmsprop": Description(
        "RMSProp", "s ← αs + (1 − α)g²;  Δw = −ε g / √s", {"alpha": 0.99, "eps": 1e-8}, {"s": 0}, "length", 0, True
    ),
    "adam": Description("Adam", ADAM_RULE, ADAM, {"m": 0, "s": 0}, "length", 0, True),
    "adamw": Description(
        "AdamW", f"{ADAM_RULE} − ελw", {**ADAM, "weight_decay": 0.01}, {"m": 0, "s": 0}, "length", 0, True
    ),
    "rprop": Description(
        "Rprop",
        "a gain grows while g keeps its sign, and shrinks when it flips;  Δw = −ε gain sign(g)",
        {"grow": 1.2, "shrink": 0.5},
        {"gain": 1, "last g": 0},
        "length",
        scales_each_weight=True,
    ),
    "gains": Description(
        "Adaptive gains",
        "a gain rises while g keeps its sign, and shrinks when it flips;  Δw = −ε gain g",
        {"grow": 1.05, "shrink": 0.95},
        {"gain": 1, "last g": 0},
        scales_each_weight=True,
    ),
    "bold_driver": Description(
        "Adaptive rate",
        "Δw = −ε gain g;  the gain grows if the error fell, else it shrinks and the step is undone",
        {"grow": 1.05, "shrink": 0.5},
        {"gain": 1},
        evaluations=2,
    ),
    "line_search": Description("Line search", "Δw = −t g, with t at the bottom of the cut", {}, {"t": 0}, "start", 8),
    "conjugate_gradient": Description(
        "Conjugate gradient",
        "d ← −g + βd;  Δw = t d, with t at the bottom of the cut",
        {},
        {"t": 0, "d": 0, "last g": 0},
        "start",
        8,
    ),
    "newton": Description(
        "Damped Newton",
        "Δw = −ε (H + λI)⁻¹ g, halved until the error falls",
        {"damping": 1e-3},
        rate="start",
        evaluations=3,
        most_weights=MAX_NEWTON_WEIGHTS,
    ),
    "perturb_weight": Description("Perturb one weight", "nudge one weight;  Δw = −ε ΔE / nudge", NUDGE, evaluations=1),
    "perturb_all": Description("Perturb all weights", "nudge all by ±σ;  Δw = −ε ΔE / nudge", NUDGE, evaluations=1),
    "perturb_activity": Description(
        "Perturb activities",
        "nudge the hidden activities;  δ = f′(z) ΔE / nudge;  Δw = −ε δ x",
        NUDGE,
        evaluations=16,
        takes_convolution=False,
    ),
}


class Method(IntEnum):
    """The same names, as the compiled loop knows them."""

    sgd = 0
    momentum = 1
    nesterov = 2
    adagrad = 3
    rmsprop = 4
    adam = 5
    adamw = 6
    rprop = 7
    gains = 8
    bold_driver = 9  # From here on they look at the error itself.
    line_search = 10
    conjugate_gradient = 11
    newton = 12
    perturb_weight = 13  # From here on they do without backpropagation.
    perturb_all = 14
    perturb_activity = 15


class Tuning(NamedTuple):
    """Every optimizer's settings. Those that the chosen one lacks are zero."""

    momentum: float
    alpha: float
    beta1: float
    beta2: float
    eps: float
    weight_decay: float
    grow: float
    shrink: float
    damping: float
    perturbation: float
