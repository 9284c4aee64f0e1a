"""Every cell is checked before any starts: the light values by themselves, and the rest by preparing each family."""

import json
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import numpy as np
from pydantic import ValidationError

from engine.errors import InputError, at_most, require
from engine.experiment import Experiment
from engine.learners.auto_rate import steps_to_arrive
from engine.learners.descent import Descent
from engine.spec.run import DescentSpec, RunSpec, at_rate, complaint, field_name, with_changes
from engine.supplies import uploaded_data, uploads_in
from engine.sweeps.efforts import Costs, costs_of, is_automatic, preparing_effort
from engine.sweeps.families import (
    SCALE,
    Families,
    by_start,
    differ_in_seed_alone,
    draws_tamely,
    keeps_its_data,
    light_fields,
    relatives,
    starts_tamely,
)
from engine.sweeps.grid import Grid
from engine.sweeps.limits import MAX_CHECKING_SECONDS
from engine.sweeps.provisions import Provisions
from engine.training import begin

SOME_RATE = 1e-3
ENOUGH_TO_JUDGE = 12  # families, by which the time to check the rest is told
LONGEST_VALUE = 80  # characters, in a message
CHECKING = "the seconds to prepare and check every cell"


@dataclass(frozen=True)
class Checker:
    base: RunSpec
    grid: Grid
    provisions: Provisions
    pause: Callable[[], object]

    def check(self) -> tuple[Families, list[Costs]]:
        light = light_fields(self.base, self.grid)
        waiting = deque(relatives(self.grid, light))
        self._check_values(light, len(waiting))
        scale = max(self.grid.axes[SCALE]) if SCALE in light else 0
        families, costs, twins, spent = list[list[int]](), list[Costs](), dict[int, int](), 0.0
        while waiting:
            cells, others = waiting.popleft(), list[list[int]]()
            spec = self._spec(cells[0])
            with self._naming(cells[0]):
                experiment = self._prepare(spec)
                if not (tame := starts_tamely(experiment, scale)):
                    begin(experiment)
            if not (tame and ("seed" not in light or keeps_its_data(spec, experiment))):
                cells, *others = by_start(self.grid, cells, tame)
            families.append(cells)
            for other in others:
                if tame and draws_tamely(spec) and differ_in_seed_alone(self.grid, cells[0], other[0]):
                    twins[other[0]] = cells[0]
                    families.append(other)
                else:
                    waiting.append(other)
            costs += [costs_of(experiment, is_automatic(spec))] * (len(families) - len(costs))
            spent += preparing_effort(experiment)
            # Cells may differ much in size, so the first few count for the rest only in part.
            prepared = len(families) - len(twins)
            expected = spent * (1 + len(waiting) / (prepared + 3 * max(0, 1 - prepared / ENOUGH_TO_JUDGE)))
            at_most(np.ceil(expected / 1e9), MAX_CHECKING_SECONDS, "vary", CHECKING)
        numbers = np.zeros(len(self.grid.places), dtype=np.int64)
        for number, cells in enumerate(families):
            numbers[cells] = number
        return Families(light, numbers, np.array([cells[0] for cells in families]), twins), costs

    def _check_values(self, light: list[str], families: int) -> None:
        """A light field's limits are an interval, so its extremes stand for all of its values.

        The other fields' values are checked with their families. Looking at them now names most mistakes sooner.
        """
        for column, (field, axis) in enumerate(self.grid.axes.items()):
            places, cells = (part.tolist() for part in np.unique(self.grid.places[:, column], return_index=True))
            if field in light:
                cells = [extreme(zip(map(axis.__getitem__, places), cells, strict=True))[1] for extreme in (min, max)]
            for cell in cells if field in light or len(cells) < families else ():
                self._spec(cell)

    def _spec(self, cell: int) -> RunSpec:
        self.pause()
        with self._naming(cell):
            spec = with_changes(self.base, self.grid.values(cell))
            require(_uploads(spec) in (None, _uploads(self.base)), "data", "a cell can use only the base's uploads")
        return spec

    def _prepare(self, spec: RunSpec) -> Experiment:
        """The trials for the rate `auto` cannot fail, so workers make them, unless it sets the length too."""
        if isinstance(spec, DescentSpec) and is_automatic(spec):
            experiment = self.provisions.prepare(at_rate(spec, SOME_RATE))
            learner, open_ended = experiment.learner, spec.stop.steps is spec.stop.epochs is None
            if open_ended and isinstance(learner, Descent) and steps_to_arrive(learner) > learner.last_step:
                return self.provisions.prepare(spec)
            return experiment
        return self.provisions.prepare(spec)

    @contextmanager
    def _naming(self, cell: int) -> Iterator[None]:
        try:
            yield
        except (ValidationError, InputError) as error:
            cause = str(error)
            if isinstance(error, ValidationError):
                cause = f"{field_name(error.errors()[0])}: {complaint(error.errors()[0])}"
            values = ", ".join(f"{field} = {_shortened(value)}" for field, value in self.grid.values(cell).items())
            raise InputError("vary", f"the cell with {values} cannot be run. {cause}") from None


def _uploads(spec: RunSpec) -> object:
    return (uploads_in(spec), getattr(data, "run", None)) if (data := uploaded_data(spec)) else None


def _shortened(value: object) -> str:
    text = json.dumps(value, ensure_ascii=False)
    return text if len(text) <= LONGEST_VALUE else f"{text[:LONGEST_VALUE]}…"
