"""A run's edits cut it into phases. Within one, the rule stays the same and the examples seen follow a formula."""

import re
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field, ValidationError

from engine.arrays import Floats
from engine.errors import InputError, require
from engine.network.penalties import Penalty
from engine.optimizers.catalog import OPTIMIZERS, Method, Tuning
from engine.optimizers.schedules import Decay, Timetable
from engine.optimizers.update import Rule
from engine.spec.fields import Part
from engine.spec.optimizer import Optimizer
from engine.spec.run import DescentSpec, with_changes
from engine.spec.training import BatchSize, Penalties

WEIGHT_FIELD = re.compile(r"model\.weights(?:\.([0-9]{1,9}))?")


class Settings(Part):
    """The part of a spec, of any kind, that makes a rule."""

    optimizer: Optimizer
    penalty: Penalties = Penalties()
    batch_size: BatchSize = "full"
    shuffle: bool = False
    noise: float = Field(0, ge=0, le=1e6)


@dataclass(frozen=True)
class Phase:
    step: int  # the updates made before it
    seen: int  # the examples seen before it
    rule: Rule
    rows: int
    new_weights: list[tuple[Any, Any]] = field(default_factory=list)  # (where, value), set as the phase begins

    def seen_after(self, steps: Any) -> Any:
        """The examples seen after these steps of the run. The last batch of an epoch may be short."""
        updates, batch = steps - self.step, self.rule.batch
        if batch == self.rows:
            return self.seen + updates * batch
        left = self.rows - self.seen % self.rows
        epochs, more = divmod(updates - -(-left // batch), -(-self.rows // batch))
        return np.where(
            updates * batch < left, self.seen + updates * batch, self.seen + left + epochs * self.rows + more * batch
        )

    def step_reaching(self, seen: int) -> int:
        """The first step at which a whole number of epochs, `seen` examples, have been seen."""
        if self.rule.batch == self.rows:
            return self.step + -(-(seen - self.seen) // self.rows)
        left = self.rows - self.seen % self.rows
        epochs = (seen - self.seen - left) // self.rows
        return self.step + (
            -(-left // self.rule.batch) + epochs * -(-self.rows // self.rule.batch) if epochs >= 0 else 0
        )

    def edit(self, weights: Floats) -> None:
        for where, value in self.new_weights:
            weights[where] = value


def _rule(settings: Settings, rows: int, seed: int) -> Rule:
    optimizer, schedule = settings.optimizer, settings.optimizer.schedule
    return Rule(
        int(Method[optimizer.name]),
        float(optimizer.learning_rate),
        Tuning._make(float(getattr(optimizer, name) or 0) for name in Tuning._fields),
        Timetable(
            int(Decay[schedule.name]), float(schedule.period or 1), float(schedule.factor), float(schedule.warmup or 1)
        ),
        float(optimizer.clip),
        float(settings.noise),
        rows if settings.batch_size == "full" else min(rows, settings.batch_size),
        settings.shuffle,
        seed,
        Penalty._make(float(getattr(settings.penalty, name)) for name in Penalty._fields),
    )


def _editable(spec: DescentSpec) -> list[str]:
    tuning = ["learning_rate", *OPTIMIZERS[spec.optimizer.name].settings, "clip"]
    others = ["noise", "batch_size", *(f"penalty.{name}" for name in Penalty._fields)]
    return [*(f"optimizer.{name}" for name in tuning), *(name for name in others if hasattr(spec, name.split(".")[0]))]


def _require_smooth(settings: Settings, where: str) -> None:
    """Near L1's corner the others would jitter for ever, or settle on another minimum."""
    require(settings.optimizer.name == "sgd" or not settings.penalty.l1, where, "L1 needs the optimizer 'sgd'")


def plan_phases(spec: DescentSpec, rows: int, size: int) -> list[Phase]:
    """The first phase begins at step 0, and each of the others at a later step."""
    settings = Settings.model_validate(spec, from_attributes=True)
    _require_smooth(settings, "penalty.l1")
    phases = [Phase(0, 0, _rule(settings, rows, spec.seed), rows)]
    for index, edit in sorted(enumerate(spec.edits), key=lambda pair: pair[1].step):
        last = phases[-1]
        new_weights = phases.pop().new_weights if last.step == edit.step else []
        for name, value in edit.set.items():
            where = f"edits.{index}.set.{name}"
            if match := WEIGHT_FIELD.fullmatch(name):
                new_weights.append(_new_weights(match[1], value, size, where))
            else:
                settings = _changed(settings, name, value, where, _editable(spec))
                _require_smooth(settings, where)
        phases.append(
            Phase(edit.step, int(last.seen_after(edit.step)), _rule(settings, rows, spec.seed), rows, new_weights)
        )
    return phases


def _new_weights(index: str | None, value: Any, size: int, where: str) -> tuple[Any, Any]:
    if index is None:
        require(isinstance(value, list) and len(value) == size, where, f"expected a list of {size} weights")
        return slice(None), value
    require(int(index) < size, where, f"expected a weight's index, from 0 to {size - 1}")
    require(isinstance(value, float), where, "expected a number")
    return int(index), value


def _changed(settings: Settings, name: str, value: Any, where: str, editable: list[str]) -> Settings:
    listed = ", ".join([*editable, "model.weights[.N]"])
    require(name in editable, where, f"the fields that can change in mid-run are {listed}")
    try:
        return with_changes(settings, {name: value})
    except ValidationError as error:
        raise InputError(where, error.errors()[0]["msg"]) from None
