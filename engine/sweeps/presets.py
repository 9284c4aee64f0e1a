"""Sweeps that answer the usual questions about a run, with ranges that suit it."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from engine.errors import InputError, require
from engine.experiment import Experiment, prepare
from engine.learners.descent import Descent
from engine.learners.on_network import NetworkDescent
from engine.limits import MAX_UNITS
from engine.spec.network import NetworkSpec
from engine.spec.run import RunSpec, with_changes
from engine.supplies import NO_SUPPLIES, Supplies
from engine.sweeps.checking import Checker
from engine.sweeps.grid import Grid, lay_out
from engine.sweeps.provisions import Provisions
from engine.sweeps.spec import SweepSpec

SEEDS = [0, 1, 2, 3, 4]
QUICK = 10e9  # nanoseconds that a map should take at most, unless it is down to its coarsest
DEPTHS = (1, 2, 3, 4, 6)
Design = tuple[dict[str, Any], dict[str, Any]]  # changes to the base, and what varies


@dataclass(frozen=True)
class Preset:
    title: str
    question: str
    design: Callable[[Experiment], Design]


def _descent(run: Experiment) -> Descent:
    if not isinstance(run.learner, Descent):
        raise InputError("preset", f"it needs gradient descent, which {run.spec.kind!r} is not")
    return run.learner


def _network(run: Experiment) -> tuple[NetworkSpec, NetworkDescent]:
    if not isinstance(run.spec, NetworkSpec) or not isinstance(run.learner, NetworkDescent):
        raise InputError("preset", "it needs a run of the kind 'network'")
    return run.spec, run.learner


def _side(learner: Descent) -> int:
    each = learner.last_step * learner.step_effort
    return next((side for side in (64, 32, 16) if side * side * each <= QUICK), 8)


def _log(low: float, high: float, count: int) -> dict[str, Any]:
    return {"low": float(f"{low:.2g}"), "high": float(f"{high:.2g}"), "scale": "log", "count": count}


def _rate(learner: Descent) -> float:
    return float(np.clip(learner.phases[0].rule.rate or 0.01, 1e-30, 1e30))


def _length(learner: Descent) -> dict[str, Any]:
    """With the rate `auto`, a run may have chosen its own length too."""
    return {"stop.steps": learner.spec.stop.steps}


def _rate_by_momentum(run: Experiment) -> Design:
    learner = _descent(run)
    side, limit, name = _side(learner), learner.plain_stable_rate(0), learner.spec.optimizer.name
    if limit and limit < 1e30 and learner.phases[0].rule.batch == learner.rows:
        high = float(f"{2.4 * limit:.2g}")
        rates = {"low": float(f"{high / side:.6g}"), "high": high, "count": side}
    else:
        usual = _rate(learner) if learner.optimizer.rate == "factor" else 0.03
        rates = _log(usual / 100, usual * 30, side)
    changes = {"optimizer.name": name if name == "nesterov" else "momentum", **_length(learner)}
    momenta = {"low": 0, "high": 1 - 1 / side if side > 16 else 0.95, "count": side}
    return changes, {"optimizer.learning_rate": rates, "optimizer.momentum": momenta}


def _rate_by_batch(run: Experiment) -> Design:
    """Every cell makes as many passes through the data, so each costs about the same arithmetic."""
    learner = _descent(run)
    require(hasattr(run.spec, "batch_size") and learner.rows > 1, "preset", "it needs examples to make batches of")
    batches = [2**power for power in range(11) if 2**power < learner.rows]
    seen = int(learner.phase_at(learner.last_step).seen_after(learner.last_step))
    return {"stop.steps": None, "stop.epochs": max(1, round(seen / learner.rows))}, {
        "optimizer.learning_rate": _log(_rate(learner) / 100, _rate(learner) * 30, min(24, _side(learner))),
        "batch_size": [*batches, learner.rows] if learner.rows <= 2048 else batches,
    }


def _penalty(run: Experiment) -> Design:
    """A penalty can only raise the training error, so some rows are held out if none are."""
    spec, learner = _network(run)
    field = next((f"penalty.{name}" for name in ("l2", "l1", "elimination") if getattr(spec.penalty, name)), None)
    training, validation, test = spec.data.split or (1, 0, 0)
    changes = {} if validation else {"data.split": [0.7 * training, 0.3 * training, test]}
    return changes | _length(learner), {field or "penalty.l2": _log(1e-6, 1, 13), "seed": SEEDS}


def _start_scale(run: Experiment) -> Design:
    spec, learner = _network(run)
    init = "xavier" if spec.model.init == "zeros" else spec.model.init
    changes = {"model.weights": None, "model.init": init, **_length(learner)}
    return changes, {"model.init_scale": _log(1e-3, 100, 16), "seed": SEEDS}


def _depth_and_width(run: Experiment) -> Design:
    """Each depth gets the widths that come closest to one number of weights: the run's own, if that is enough."""
    spec, learner = _network(run)
    require(not spec.model.convolution, "preset", "it needs a network of dense layers only")
    inputs, outputs, bias = learner.model.inputs, learner.model.outputs, spec.model.bias

    def weights(hidden: list[int]) -> int:
        return sum((below + bias) * units for below, units in zip([inputs, *hidden], [*hidden, outputs], strict=True))

    def shape(depth: int) -> list[int]:
        width = max(width for width in range(1, MAX_UNITS) if weights([width] * depth) <= wanted)
        shapes = ([width + 1] * wider + [width] * (depth - wider) for wider in range(depth + 1))
        return min(shapes, key=lambda hidden: abs(weights(hidden) - wanted))

    wanted = min(max(learner.size, weights([6] * DEPTHS[-1])), weights([MAX_UNITS]))
    activation = (
        spec.model.activation if isinstance(spec.model.activation, str) else [*spec.model.activation, "tanh"][0]
    )
    changes = {"model.weights": None, "model.activation": activation, **_length(learner)}
    return changes, {"model.hidden": [shape(depth) for depth in DEPTHS], "seed": SEEDS}


PRESETS = {
    "rate_momentum": Preset("Rate × momentum", "Where does descent stay stable?", _rate_by_momentum),
    "rate_batch": Preset("Rate × batch size", "Do larger batches take larger steps?", _rate_by_batch),
    "penalty": Preset("Penalty strength", "How much penalty is best on rows that were held out?", _penalty),
    "start_scale": Preset("Start scale", "How large should the starting weights be?", _start_scale),
    "depth_width": Preset("Depth against width", "Is deep or wide better, with as many weights?", _depth_and_width),
}


def presets_for(base: RunSpec, supplies: Supplies = NO_SUPPLIES) -> dict[str, SweepSpec]:
    """All that suit the base."""
    run, sweeps = prepare(base, supplies), {}
    for name, preset in PRESETS.items():
        with suppress(InputError):
            sweeps[name] = _sweep(preset, base, run, supplies)
    return sweeps


def _sweep(preset: Preset, base: RunSpec, run: Experiment, supplies: Supplies) -> SweepSpec:
    """Its first and last cell are checked, since the rest of the base may rule the preset out."""
    changes, vary = preset.design(run)
    sweep = SweepSpec.model_validate({"title": preset.title, "base": with_changes(base, changes), "vary": vary})
    grid = lay_out(sweep)
    ends = Grid(grid.axes, grid.places[[0, -1]])
    Checker(sweep.base, ends, Provisions(supplies), int).check()
    return sweep
