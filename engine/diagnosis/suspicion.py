"""What a check hands over: a possible cause, its evidence, and the changes that should cure it."""

from dataclasses import dataclass
from typing import Any, Literal, NamedTuple

from engine.optimizers.catalog import OPTIMIZERS

Measure = Literal["value", "train_loss", "validation_loss"]  # `value` is the training loss plus the penalty
RATE = "optimizer.learning_rate"


class Remedy(NamedTuple):
    title: str
    changes: dict[str, Any]  # by dotted field name

    def plus(self, other: Remedy) -> Remedy:
        """Both at once. Where they disagree, this one counts."""
        if other.changes.keys() <= self.changes.keys():
            return self
        return Remedy(f"{self.title}, {other.title}", other.changes | self.changes)


FULL_BATCH = Remedy("full batch", {"batch_size": "full"})
STANDARDIZED = Remedy("standardized inputs", {"data.scale": "standardize"})


@dataclass(frozen=True)
class Suspicion:
    code: str
    message: str
    remedies: list[Remedy]  # the likeliest first
    exact: bool = False  # whether the evidence is a closed form, rather than an estimate or a rule of thumb
    proven: bool = False  # by the measurement alone, so that it is reported even if no remedy helps
    measure: Measure = "value"  # that a remedy must lower


def at_rate(rate: float) -> Remedy:
    rounded = float(f"{min(rate, 1e50):.2g}")
    return Remedy(f"rate {number(rounded)}", {RATE: rounded})


def with_optimizer(name: str, rate: float, **settings: float) -> Remedy:
    optimizer = {"name": name, "learning_rate": at_rate(rate).changes[RATE], **settings}
    return Remedy(OPTIMIZERS[name].title, {"optimizer": optimizer})


def number(value: float, digits: int = 3) -> str:
    """As people write it: 0.21, 1,500 or 3e-7."""
    rounded = float(f"{value:.{digits}g}")
    if 100 <= abs(rounded) < 1e6:
        return f"{rounded:,.0f}"
    return f"{rounded:.{digits}g}".replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def updates(count: int) -> str:
    return f"{count:,} update{'' if count == 1 else 's'}"
