"""From a spec to an experiment: which machine, its defaults, and its starting weights."""

from functools import reduce
from typing import Any

import numpy as np

from engine.arrays import Floats
from engine.boltzmann import limits, restricted
from engine.boltzmann.contrastive import Contrastive
from engine.boltzmann.learner import BoltzmannLearner
from engine.boltzmann.patterns import TINY, draw_patterns
from engine.boltzmann.stack import Stack
from engine.boltzmann.two_phase import TwoPhase
from engine.data.sources import split_rows
from engine.data.table import TRAINING, Table
from engine.errors import at_most, require
from engine.experiment import Experiment
from engine.limits import MAX_OUTPUTS, MAX_STEPS, MAX_WEIGHTS
from engine.network.layout import stack_layers
from engine.network.starts import draw_weights
from engine.randomness import Stream, generator
from engine.spec.boltzmann import BoltzmannSpec
from engine.spec.fields import filled

LEARNERS: dict[str, type[TwoPhase | Contrastive | Stack]] = {
    "general": TwoPhase,
    "restricted": Contrastive,
    "stack": Stack,
}
RULES = {"general": ("sampled", "exact"), "restricted": ("cd", "pcd"), "stack": ("cd", "pcd")}  # the default first
USUAL_DATA = {"general": "parity", "restricted": "bars", "stack": "digits"}
ONLY_FOR = {
    "temperature": "general",
    "model.bias": "general",
    "pretraining.steps": "stack",
    "fine_tuning.labels": "stack",
    "fine_tuning.learning_rate": "stack",
    "fine_tuning.l2": "stack",
}
GENERAL_UP_TO = 8  # visible units, unless the spec says which machine it wants
FINE_TUNING_STEPS = 3000


def learner_of(experiment: Experiment) -> BoltzmannLearner:
    assert isinstance(experiment.spec, BoltzmannSpec)
    return LEARNERS[str(experiment.spec.machine)](experiment)


def set_up(spec: BoltzmannSpec) -> Experiment:
    wanted = spec.machine or _implied_machine(spec)
    data = filled(spec.data, seed=spec.seed, name=None if spec.data.x else USUAL_DATA[wanted or "general"])
    data, table = draw_patterns(data)
    hidden = sum(spec.model.hidden or [0])
    is_small = table.x.shape[1] <= GENERAL_UP_TO and table.x.shape[1] + hidden <= limits.MAX_GENERAL_UNITS
    machine = wanted or ("general" if is_small else "restricted")
    spec = spec.model_copy(update={"machine": machine, "data": data})
    _check_fields(spec)
    held_out = data.held_out or 0
    parts = split_rows(table, [1 - held_out, held_out, 0], data.seed or 0)
    patterns = table.x[parts == TRAINING]
    spec = {"general": _general, "restricted": _restricted, "stack": _stack}[machine](spec, table, len(patterns))
    pull = (spec.learning_rate or 0) * spec.weight_decay
    require(pull <= 1, "weight_decay", "times the learning rate it must be at most 1, or the weights flip sign")
    experiment = Experiment(spec, table, parts, _starting_weights(spec, table, patterns))
    learner = experiment.learner
    at_most(learner.last_step, MAX_STEPS, "stop.epochs", "the number of updates")
    seconds = learner.last_step * learner.step_effort / 1e9
    at_most(seconds, limits.MAX_SECONDS, f"stop.{learner.last_reason}", "the estimated seconds of training")
    return experiment


def _given(spec: BoltzmannSpec, path: str) -> bool:
    return reduce(getattr, path.split("."), spec) is not None


def _implied_machine(spec: BoltzmannSpec) -> str | None:
    for path, machine in ONLY_FOR.items():
        if _given(spec, path):
            return machine
    if len(spec.model.hidden or ()) > 1 or spec.data.y:
        return "stack"
    return next((machine for machine, rules in RULES.items() if spec.rule in rules), None)


def _check_fields(spec: BoltzmannSpec) -> None:
    machine, hidden = str(spec.machine), spec.model.hidden or [1]
    for path, owner in ONLY_FOR.items():
        require(machine == owner or not _given(spec, path), path, f"it applies to the machine {owner!r} only")
    rules = RULES[machine]
    require(spec.rule in (None, *rules), "rule", f"the machine {machine!r} takes {rules[0]!r} or {rules[1]!r}")
    require(len(hidden) == 1 or machine == "stack", "model.hidden", "only the machine 'stack' has several layers")
    require(min(hidden) or machine == "general", "model.hidden", "a layer needs at least one unit")


def _filled(spec: BoltzmannSpec, steps: int, **defaults: Any) -> BoltzmannSpec:
    """A dictionary holds the defaults of a group of fields."""
    groups = {name: filled(getattr(spec, name), **own) for name, own in defaults.items() if isinstance(own, dict)}
    stop = spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=steps)
    spec = spec.model_copy(update={**groups, "stop": stop})
    return filled(spec, rule=RULES[str(spec.machine)][0], **defaults)


def _general(spec: BoltzmannSpec, table: Table, _rows: int) -> BoltzmannSpec:
    visible, most = table.x.shape[1], limits.MAX_GENERAL_UNITS
    advice = f"a general machine has at most {most} units, visible and hidden; the machine 'restricted' takes more"
    require(visible <= most, "data", f"these patterns have {visible} units, and {advice}")
    model = {"hidden": [min(2 if spec.data.name in ("pair", "twins") else 3, most - visible)], "bias": True}
    rate = 0.3 if visible <= 4 else 0.1  # More links deepen the valleys faster than particles can leave them.
    sampling = {} if spec.rule == "exact" else {"sweeps": 10, "batch_size": 100}
    for field in ("sweeps", "batch_size"):
        require(sampling or not _given(spec, field), field, "the rule 'exact' samples nothing")
    spec = _filled(spec, 2000, model=model | {"init_scale": 1.0}, temperature=1.0, learning_rate=rate, **sampling)
    require(
        visible + sum(spec.model.hidden or ()) <= most,
        "model.hidden",
        f"there are {visible} visible units, and {advice}",
    )
    return spec


def _restricted(spec: BoltzmannSpec, table: Table, rows: int) -> BoltzmannSpec:
    hidden = 12 if spec.data.name == "bars" else 4 if spec.data.name in TINY else 16
    model = {"hidden": [hidden], "init_scale": 0.01}
    sweeps, rate = (1, 0.02) if spec.rule == "pcd" else (10, 0.05)  # Persistent chains must keep up with the weights.
    spec = _filled(spec, 10_000, model=model, sweeps=sweeps, learning_rate=rate, batch_size=20)
    _check_layers(spec, table, rows)
    return spec


def _stack(spec: BoltzmannSpec, table: Table, rows: int) -> BoltzmannSpec:
    classes = len(table.classes or ())
    require(
        classes > 1, "data.y" if spec.data.x else "data.name", "a stack needs two classes or more: 'digits', or data.y"
    )
    at_most(classes, MAX_OUTPUTS, "data.y", "the number of classes")
    each, hidden = 3000 if spec.pretraining.steps is None else spec.pretraining.steps, spec.model.hidden or [100, 50]
    spec = _filled(
        spec,
        min(MAX_STEPS, each * len(hidden) + FINE_TUNING_STEPS),
        model={"hidden": hidden, "init_scale": 0.01 if each else 0.3},
        pretraining={"steps": each},
        fine_tuning={"labels": min(rows, 5 * classes), "learning_rate": 0.3, "l2": 0.0},
        sweeps=1,
        learning_rate=0.1,
        batch_size=20,
    )
    require((spec.fine_tuning.labels or 0) <= rows, "fine_tuning.labels", f"there are only {rows:,} training patterns")
    _check_layers(spec, table, rows)
    return spec


def _check_layers(spec: BoltzmannSpec, table: Table, rows: int) -> None:
    sizes = np.array([table.x.shape[1], *(spec.model.hidden or ())])
    links = sizes[:-1] * sizes[1:]
    at_most(links.sum(), MAX_WEIGHTS, "model.hidden", "the number of weights")
    at_most(rows * sizes[:-1].max(), limits.MAX_PATTERN_CELLS, "model.hidden", "patterns × units")
    work = int(links.max()) * min(rows, spec.batch_size or 1) * (spec.sweeps or 1)
    at_most(work, limits.MAX_UPDATE_WORK, "sweeps", "weights × batch size × sweeps")


def _starting_weights(spec: BoltzmannSpec, table: Table, patterns: Floats) -> Floats:
    visible, hidden, scale = table.x.shape[1], spec.model.hidden or [], spec.model.init_scale or 0.0
    random = generator(spec.seed, Stream.START)
    if spec.machine == "general":
        units = visible + hidden[0]
        drawn = np.append(random.normal(0, scale, units * (units - 1) // 2), np.zeros(units if spec.model.bias else 0))
        require(len(drawn), "model.bias", "one unit without a bias has nothing to learn")
    elif spec.machine == "restricted":
        W = random.normal(0, scale, visible * hidden[0])
        drawn = np.concatenate([W, np.zeros(hidden[0]), restricted.log_odds(patterns)])
    else:
        layers = stack_layers([visible, *hidden, len(table.classes or ())], ["sigmoid"] * (len(hidden) + 1), True)
        drawn = draw_weights(layers, "gaussian", scale, spec.seed)
    if (given := spec.model.weights) is None:
        return drawn
    require(
        len(given) == len(drawn), "model.weights", f"expected {len(drawn)} numbers, biases included, not {len(given)}"
    )
    return np.array(given, dtype=np.float64)
