"""The kinds of run. Each has a module here, whose `KIND` joins its spec to its learner and its pictures."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import TYPE_CHECKING, Any

from engine.views import View

if TYPE_CHECKING:
    from engine.experiment import Experiment
    from engine.learners.learner import Learner
    from engine.recording import OpenStep, Recording
    from engine.supplies import Supplies
    from engine.views.focus import Focus

KINDS = ("network", "function", "perceptron", "rnn", "window", "hopfield", "boltzmann")


@dataclass(frozen=True)
class Kind:
    # Resolve a spec's defaults, and draw its data and start. Raises InputError if it cannot be run.
    prepare: Callable[[Any, Supplies], Experiment]
    learner: Callable[[Experiment], Learner]
    overview: Callable[[Recording], View]  # what does not change from step to step
    parts: Mapping[str, Callable[[Recording, OpenStep, Focus], View | None]]  # pictures of one step
    views: Mapping[str, Callable[[Recording, Focus], View]] = field(default_factory=dict)  # of the whole run
    catalog: Callable[[], View] = dict  # what the page offers before there is a run
    warm_up: Callable[[], object] = dict  # calls each of the kind's own kernels once


def kind_named(name: str) -> Kind:
    """The modules import much of the engine, so they are loaded on first use."""
    return import_module(f"engine.kinds.{name}").KIND
