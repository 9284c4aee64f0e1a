"""Every cell is checked before any starts: each light value by itself, and all the rest by preparing each family."""

import json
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
from engine.sweeps.families import Families
from engine.sweeps.grid import Grid
from engine.sweeps.limits import MAX_CHECKING_SECONDS
from engine.sweeps.provisions import Provisions
from engine.training import begin

SOME_RATE = 1e-3
LONGEST_VALUE = 80  # characters, in a message
CHECKING = "the seconds to prepare and check every cell"


@dataclass(frozen=True)
class Checker:
    base: RunSpec
    grid: Grid
    provisions: Provisions
    pause: Callable[[], object]

    def check(self, families: Families) -> list[Costs]:
        """What is quick to check comes first, so that most mistakes are named at once."""
        for column, field in enumerate(self.grid.axes):
            for cell in np.unique(self.grid.places[:, column], return_index=True)[1].tolist():
                if field in families.light:
                    self._check_number(cell, field)
                elif len(self.grid.axes[field]) < len(families.heads):
                    self._spec(cell)
        costs, spent = [], 0.0
        for done, head in enumerate(families.heads.tolist()):
            spec = self._spec(head)
            with self._naming(head):
                experiment = self._prepare(spec)
            costs.append(costs_of(experiment, is_automatic(spec)))
            spent += preparing_effort(experiment)
            # Cells may differ much in size, so the first few count for the rest only in part.
            expected = spent + spent / (done + 4) * (len(families.heads) - done - 1)
            at_most(np.ceil(expected / 1e9), MAX_CHECKING_SECONDS, "vary", CHECKING)
        return costs

    def _check_number(self, cell: int, field: str) -> None:
        assert isinstance(self.base, DescentSpec)
        try:
            type(self.base.optimizer).model_validate({field.removeprefix("optimizer."): self.grid.values(cell)[field]})
        except ValidationError:
            self._spec(cell)  # which names the cell and the cause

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
                experiment = self.provisions.prepare(spec)
        else:
            experiment = self.provisions.prepare(spec)
        begin(experiment)
        return experiment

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
