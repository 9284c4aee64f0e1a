"""A job is one cell, or a team of cells. It can be left after any step, and taken up again anywhere."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple, cast

from engine.experiment import Experiment
from engine.learners.on_network import NetworkDescent
from engine.sweeps.abreast.member import team_key
from engine.sweeps.abreast.team import Standing, Team, team_step_effort
from engine.sweeps.efforts import SLICE_EFFORT, is_automatic, preparing_effort, training_effort, trials_effort
from engine.sweeps.plan import Plan
from engine.training import State, advance, begin, steps_within


class Summary(NamedTuple):
    cell: int
    stop_reason: str
    step: int
    metrics: dict[str, float]


@dataclass(frozen=True)
class Job:
    cells: list[int]
    abreast: bool
    effort: float  # of all of it
    done: float = 0  # the share of its steps
    settled: tuple[dict[str, Any], ...] = ()  # for each run that has been prepared, what the rate `auto` came to
    progress: Standing | tuple[State, dict[str, float]] | None = None


class Outcome(NamedTuple):
    summaries: list[Summary]
    left: list[Job]
    spent: float


def job_of(plan: Plan, cells: list[int], abreast: bool) -> Job:
    return Job(cells, abreast, float(plan.efforts[cells].sum()))


def do(plan: Plan, job: Job, effort: float) -> Outcome:
    """Work for about this many nanoseconds, and always get somewhere."""
    heads = [plan.families.head_of(cell) for cell in job.cells] if job.abreast else job.cells
    distinct, settled, spent = list(dict.fromkeys(heads)), list(job.settled), 0.0
    for head in distinct[len(settled) :]:
        if spent > effort:
            return Outcome([], [replace(job, settled=tuple(settled))], spent)
        experiment, automatic = plan.experiment(head), not plan.families.light and is_automatic(plan.spec(head))
        settled.append(experiment.spec.model_dump(include={"optimizer", "stop"}) if automatic else {})
        spent += preparing_effort(experiment) + (trials_effort(experiment.learner) if automatic else 0)
    runs = {head: plan.experiment(head, changes) for head, changes in zip(distinct, settled, strict=True)}
    job, effort = replace(job, settled=tuple(settled)), max(0, effort - spent)
    if job.abreast:
        outcome = _abreast(plan, job, [cast(NetworkDescent, runs[head].learner) for head in heads], effort)
    else:
        outcome = _alone(job, runs[heads[0]], effort)
    return outcome._replace(spent=spent + SLICE_EFFORT + outcome.spent)


def _alone(job: Job, experiment: Experiment, effort: float) -> Outcome:
    """As any run is trained, except that only the latest frame is kept."""
    if isinstance(job.progress, tuple):
        state, metrics = job.progress
    else:
        first = begin(experiment)
        assert first.log
        state, metrics = first.state, first.log.metrics_at(-1)
    learner, steps = experiment.learner, 0
    if state.stop_reason is None:
        steps = steps_within(experiment, state, effort)
        part = advance(experiment, state, steps)
        state, metrics = part.state, part.log.metrics_at(-1) if part.log else metrics
    if state.stop_reason:
        spent = training_effort(learner) * steps / max(1, learner.last_step)
        return Outcome([Summary(job.cells[0], state.stop_reason, state.frame_step, metrics)], [], spent)
    return Outcome([], [replace(job, done=state.position.step / learner.last_step, progress=(state, metrics))], effort)


def _abreast(plan: Plan, job: Job, learners: list[NetworkDescent], effort: float) -> Outcome:
    keys = {team_key(learner) for learner in set(learners)}
    if len(keys) > 1 or None in keys:  # This machine is not like the one that made the plan.
        return Outcome([], [job_of(plan, [cell], abreast=False) for cell in job.cells], 0)
    pairs = zip(job.cells, learners, strict=True)
    team = Team([plan.families.member(learner, plan.values(cell)) for cell, learner in pairs])
    before, each = job.progress if isinstance(job.progress, Standing) else team.start(), team_step_effort(learners[0])
    standing = team.advance(before, max(1, int(effort / each)))
    if not team.is_over(standing):
        return Outcome([], [replace(job, done=standing.step / learners[0].last_step, progress=standing)], effort)
    endings = dict(zip(job.cells, team.endings(standing), strict=True))
    return Outcome(
        [Summary(cell, *ending) for cell, ending in endings.items() if ending],
        [job_of(plan, [cell], abreast=False) for cell, ending in endings.items() if not ending],
        (standing.step - before.step) * each + len(learners) * learners[0].observe_effort,
    )
