"""The defaults that every kind of descent shares: its optimizer's settings, its length and its rate."""

from collections.abc import Callable

from engine.errors import at_most, require
from engine.experiment import Experiment
from engine.learners.auto_rate import choose_rate, steps_to_arrive
from engine.learners.descent import Descent
from engine.limits import MAX_PASS, MAX_STEPS, MAX_WORK
from engine.optimizers.catalog import OPTIMIZERS, Tuning
from engine.spec.fields import filled
from engine.spec.run import DescentSpec, at_rate, with_optimizer


def settle[SomeDescent: DescentSpec](
    spec: SomeDescent, draw: Callable[[SomeDescent], tuple[Experiment, Descent]]
) -> Experiment:
    """`draw` resolves the kind's own defaults, and draws its data and start."""
    automatic, open_ended = spec.optimizer.learning_rate == "auto", spec.stop.steps is spec.stop.epochs is None
    drawn, learner = draw(_with_settings(at_rate(spec, 0) if automatic else spec))
    if automatic and open_ended and (steps := steps_to_arrive(learner)) > learner.last_step:
        stop = learner.spec.stop.model_copy(update={"steps": steps})
        learner = learner.with_spec(learner.spec.model_copy(update={"stop": stop}))
    check_work(learner)
    if spec.optimizer.schedule.name != "constant":
        learner = learner.with_spec(_with_period(learner.spec, learner.last_step))
    if automatic:
        learner = learner.with_spec(at_rate(learner.spec, choose_rate(learner)))
    return Experiment(learner.spec, drawn.table, drawn.parts, drawn.start).with_learner(learner)


def _with_settings[SomeDescent: DescentSpec](spec: SomeDescent) -> SomeDescent:
    name, settings = spec.optimizer.name, OPTIMIZERS[spec.optimizer.name].settings
    for setting in Tuning._fields:
        fits = setting in settings or getattr(spec.optimizer, setting) is None
        require(
            fits, f"optimizer.{setting}", f"{name} takes {', '.join(['learning_rate', *settings])}, clip and schedule"
        )
    return with_optimizer(spec, filled(spec.optimizer, **settings))


def _with_period(spec: DescentSpec, steps: int) -> DescentSpec:
    schedule = spec.optimizer.schedule
    schedule = filled(schedule, period=max(1, steps if schedule.name == "cosine" else steps // 4))
    return with_optimizer(spec, spec.optimizer.model_copy(update={"schedule": schedule}))


def check_work(learner: Descent) -> None:
    at_most(learner.last_step, MAX_STEPS, "stop.epochs", "the number of updates")
    seen = int(learner.phase_at(learner.last_step).seen_after(learner.last_step))
    each = learner.work_per_example * learner.passes_per_update  # An optimizer's own trials are work too.
    work = each * seen + learner.last_step * learner.solving_effort
    at_most(work, MAX_WORK, f"stop.{learner.last_reason}", "weights × examples seen")
    at_most(each * max(phase.rule.batch for phase in learner.phases), MAX_PASS, "batch_size", "one update's work")
