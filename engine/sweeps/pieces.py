"""A sweep's work, in pieces. `work` is pure, so how a sweep is cut up, and who does which piece, changes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, NamedTuple

from engine.sweeps.plan import Plan
from engine.training import advance, begin, steps_within


class Summary(NamedTuple):
    cell: int
    stop_reason: str
    step: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Piece:
    cells: list[int]
    effort: float  # about how many nanoseconds are left in it
    progress: Any = None  # of the cells that have been begun


def cut(plan: Plan, effort: float, done: Iterable[int] = ()) -> list[Piece]:
    """The cells that are not done, in pieces of about this many nanoseconds. A longer cell is a piece of its own."""
    pieces: list[Piece] = []
    cells, total = [], 0.0
    for cell in sorted(set(range(plan.count)) - set(done)):
        if cells and total + plan.efforts[cell] > effort:
            pieces.append(Piece(cells, total))
            cells, total = [], 0.0
        cells.append(cell)
        total += float(plan.efforts[cell])
    return [*pieces, Piece(cells, total)] if cells else pieces


def work(plan: Plan, piece: Piece, effort: float) -> tuple[list[Summary], Piece | None]:
    """Work for about this many nanoseconds. Returns the cells that ended, and what is left of the piece."""
    summaries, progress, spent = [], piece.progress, 0.0
    for place, cell in enumerate(piece.cells):
        experiment = plan.experiment(cell)
        first = begin(experiment)
        assert first.log
        state, metrics = progress or (first.state, first.log.metrics_at(-1))
        if state.stop_reason is None:
            part = advance(experiment, state, steps_within(experiment, state, max(0, effort - spent)))
            state, metrics = part.state, part.log.metrics_at(-1) if part.log else metrics
        if state.stop_reason is None:
            return summaries, Piece(piece.cells[place:], max(0, piece.effort - effort), (state, metrics))
        summaries.append(Summary(cell, state.stop_reason, state.frame_step, metrics))
        progress, spent = None, spent + float(plan.efforts[cell])
    return summaries, None


def summaries_of(plan: Plan, effort: float = 100e6) -> Iterator[Summary]:
    """A whole sweep, here and now."""
    for piece in cut(plan, effort):
        rest: Piece | None = piece
        while rest:
            ended, rest = work(plan, rest, effort)
            yield from ended
