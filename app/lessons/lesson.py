"""What a lesson is made of. docs/lessons.md shows how to write one."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from engine.experiment import prepare
from engine.recording import Recording, record_whole
from engine.spec.run import RunSpec, parse_spec, with_changes

Json = dict[str, Any]
Changes = Mapping[str, Any]  # new values, by dotted field
Runs = Sequence[Recording]


@dataclass(frozen=True)
class Slider:
    """What is left out comes from the spec's schema. Without a step, the slider is logarithmic."""

    field: str
    title: str | None = None
    low: float | None = None
    high: float | None = None
    step: float | None = None
    every_run: bool = False  # Otherwise it acts as in the playground: on the selected run, or on data and model of all.


@dataclass(frozen=True)
class Choice:
    title: str
    options: Mapping[str, Changes]
    every_run: bool = False


@dataclass(frozen=True)
class Claim:
    """A test checks that it holds for several seeds, and that with the changes of `control` it fails for each."""

    text: str
    holds: Callable[[Runs], object]
    control_text: str = ""
    control: Changes | Sequence[Changes] | None = None  # for all runs alike, or for each run


def _seeded(seed: int) -> Changes:
    return {"seed": seed}


@dataclass(frozen=True)
class Setup:
    """Some runs side by side, and how to look at them."""

    runs: Sequence[Json]  # their specs
    panels: Sequence[str]
    controls: Sequence[Slider | Choice]
    claims: Sequence[Claim]
    numbers: Callable[[Runs], Mapping[str, float | str]] = lambda _: {}  # for each [[name]] in the prose
    title: str = ""  # of its tab, if the lesson has several
    # The page's `step`, `selected`, `pace` and panels' `options`. `columns` puts the first panel beside the others,
    # which suits a square or tall picture; otherwise it lies above them.
    view: Json = field(default_factory=dict)
    reseeded: Callable[[int], Changes | Sequence[Changes]] = _seeded  # what another seed changes, in the claims' test

    def specs(self, *changes: Changes | Sequence[Changes]) -> list[RunSpec]:
        specs = [parse_spec(run) for run in self.runs]
        for change in changes:
            each = [change] * len(specs) if isinstance(change, Mapping) else change
            specs = [with_changes(spec, own) for spec, own in zip(specs, each, strict=True)]
        return specs

    def train(self, *changes: Changes | Sequence[Changes]) -> list[Recording]:
        return [record_whole(prepare(spec)) for spec in self.specs(*changes)]


@dataclass(frozen=True)
class Lesson:
    """The prose is Markdown, with formulas between dollar signs and [[name]] for a number from the runs."""

    place: int  # in its chapter
    title: str
    question: str
    text: str
    predict: str  # something to predict, and then to try with the controls
    answer: str
    setups: Sequence[Setup]


def last(run: Recording, metric: str = "train_loss") -> float:
    return float(run.log.metrics[metric][-1])
