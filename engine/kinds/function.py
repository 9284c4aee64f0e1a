"""The kind `function`: descent on a typed surface."""

import numpy as np

from engine.errors import require
from engine.experiment import NO_PARTS, Experiment
from engine.function.parser import Expression, parse
from engine.function.presets import PRESETS
from engine.kinds import Kind
from engine.learners.on_function import FunctionDescent
from engine.learners.settling import settle
from engine.spec.fields import filled
from engine.spec.function import FunctionSpec
from engine.views import updates
from engine.views.overview import descent_overview

FUNCTION_STEPS = 200


def _with_defaults(spec: FunctionSpec) -> tuple[FunctionSpec, Expression]:
    """A preset stands for its expression and start, and is not kept."""
    require(None in (spec.preset, spec.expression), "preset", "give a preset or an expression, not both")
    preset = PRESETS[spec.preset or "ravine"]
    expression = parse(preset.expression if spec.expression is None else spec.expression)
    start = preset.start if spec.expression is None else [1.0, 1.0] if expression.uses_y else [1.0]
    spec = filled(spec, expression=preset.expression, start=start)
    require(len(spec.start or ()) == 2 or not expression.uses_y, "start", "expected two numbers, for x and y")
    stop = spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=FUNCTION_STEPS)
    return spec.model_copy(update={"preset": None, "stop": stop}), expression


def _draw(spec: FunctionSpec) -> tuple[Experiment, FunctionDescent]:
    spec, expression = _with_defaults(spec)
    learner = FunctionDescent(spec, expression, start := np.array(spec.start, dtype=np.float64))
    finite = np.isfinite(learner.objective.values(learner.first_weights[None])[0])
    require(finite, "start", f"the expression is undefined or too large at {learner.first_weights.tolist()}")
    return Experiment(spec, None, NO_PARTS, start), learner


def _learner(experiment: Experiment) -> FunctionDescent:
    spec = experiment.spec
    assert isinstance(spec, FunctionSpec)
    return FunctionDescent(spec, parse(str(spec.expression)), experiment.start)


KIND = Kind(
    prepare=lambda spec, _: settle(spec, _draw),
    learner=_learner,
    overview=descent_overview,
    parts={"update": updates.next_update, "forces": updates.forces},
)
