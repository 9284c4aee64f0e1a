"""A sweep's work, in pieces. `work` is pure, so how a sweep is cut up, and who does which piece, changes nothing."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from engine.arrays import Integers
from engine.sweeps.abreast.instructions import RUNS
from engine.sweeps.jobs import Job, do, job_of
from engine.sweeps.jobs import Summary as Summary
from engine.sweeps.plan import Plan, plan_sweep
from engine.sweeps.spec import SweepSpec


@dataclass(frozen=True)
class Piece:
    jobs: list[Job]

    @property
    def cells(self) -> list[int]:
        return [cell for job in self.jobs for cell in job.cells]

    @property
    def effort(self) -> float:
        """About how many nanoseconds are left in it."""
        return sum(job.effort * (1 - job.done) for job in self.jobs)


def cut(plan: Plan, effort: float, done: Iterable[int] = ()) -> list[Piece]:
    """The cells that are not done, in pieces of about this many nanoseconds. A longer job is a piece of its own."""
    pieces, total = [], np.inf
    for job in sorted(_jobs(plan, np.setdiff1d(np.arange(plan.count), list(done))), key=lambda job: job.cells[0]):
        if (total := total + job.effort) > effort:
            pieces.append(Piece([]))
            total = job.effort
        pieces[-1].jobs.append(job)
    return pieces


def _jobs(plan: Plan, cells: Integers) -> Iterator[Job]:
    """A team is filled from as few families as possible, since each has to be prepared."""
    cells = cells[np.lexsort((plan.families.numbers[cells], plan.teams[cells]))]
    for team, group in groupby(cells.tolist(), plan.teams.tolist().__getitem__):
        peers, size = list(group), RUNS if team >= 0 else 1
        for first in range(0, len(peers), size):
            yield job_of(plan, peers[first : first + size], abreast=team >= 0)


@np.errstate(all="ignore")
def work(plan: Plan, piece: Piece, effort: float) -> tuple[list[Summary], Piece | None]:
    """Work for about this many nanoseconds. Returns the cells that ended, and what is left of the piece."""
    summaries, jobs, spent = [], piece.jobs, 0.0
    allowed = 1.25 * effort if piece.effort <= effort else effort  # Leave no crumb of a piece that was meant to fit.
    while jobs and spent < allowed:
        outcome = do(plan, jobs[0], allowed - spent)
        summaries += outcome.summaries
        jobs, spent = outcome.left + jobs[1:], spent + outcome.spent
    return summaries, Piece(jobs) if jobs else None


def summaries_of(plan: Plan, effort: float = 100e6) -> Iterator[Summary]:
    """A whole sweep, here and now."""
    for piece in cut(plan, effort):
        rest: Piece | None = piece
        while rest:
            ended, rest = work(plan, rest, effort)
            yield from ended


def warm_up() -> None:
    """Compile the kernel for runs side by side, or load it from the disk cache."""
    sweep = {"base": {"stop": {"steps": 1}}, "vary": {"optimizer.learning_rate": [0.01] * RUNS}}
    list(summaries_of(plan_sweep(SweepSpec.model_validate(sweep))))
