"""Fill in the fields whose defaults depend on the rest of a spec, and refuse combinations that make no sense."""

from typing import Any

from engine.data.catalog import data_set
from engine.data.table import Table
from engine.errors import require
from engine.function.parser import Expression, parse
from engine.function.presets import PRESETS
from engine.optimizers.catalog import OPTIMIZERS, Tuning
from engine.spec.data import BuiltinData
from engine.spec.run import FunctionSpec, NetworkSpec, RunSpec, SomePart

DEFAULT_STEPS, FUNCTION_STEPS = 2000, 200
NETWORK_BATCH = 16
# These take each batch's word for it, and on small ones can end higher than they began.
ON_FULL_BATCHES = ("rprop", "line_search", "conjugate_gradient", "newton")
OUTPUTS_FOR = {
    "squared": ("linear", "sigmoid", "tanh", "softmax"),
    "cross_entropy": ("sigmoid", "softmax"),
    "hinge": ("linear",),
}


def _filled(part: SomePart, **defaults: Any) -> SomePart:
    return part.model_copy(update={name: value for name, value in defaults.items() if getattr(part, name) is None})


def with_data_defaults(spec: NetworkSpec) -> NetworkSpec:
    defaults: dict[str, Any] = {"seed": spec.seed, "split": [1, 0, 0], "scale": "none", "scale_target": "none"}
    if isinstance(spec.data, BuiltinData):
        chosen = data_set(spec.data.name)
        defaults |= chosen.knobs | chosen.preparation
    return spec.model_copy(update={"data": _filled(spec.data, **defaults)})


def with_model_defaults(spec: NetworkSpec, table: Table) -> NetworkSpec:
    task, classes = ("classification", len(table.classes)) if table.classes else ("regression", 0)
    require(spec.data.task in (None, task), "data.task", f"this data set is for {task}")
    loss = spec.loss or ("cross_entropy" if classes and spec.model.output not in ("linear", "tanh") else "squared")
    output = "linear" if loss == "hinge" or not classes else "sigmoid" if classes == 2 else "softmax"
    in_batches = spec.model.hidden and spec.optimizer.name not in ON_FULL_BATCHES
    spec = _filled(spec, loss=loss, batch_size=NETWORK_BATCH if in_batches else "full")
    spec = spec.model_copy(
        update={
            "data": _filled(spec.data, task=task),
            "model": _filled(spec.model, output=output),
            "stop": spec.stop if spec.stop.epochs is not None else _filled(spec.stop, steps=DEFAULT_STEPS),
        }
    )
    _check_together(spec, classes)
    return spec


def _check_together(spec: NetworkSpec, classes: int) -> None:
    model, loss = spec.model, str(spec.loss)
    require(classes != 1, "data.y", "classification needs at least two different labels")
    require(classes or loss == "squared", "loss", f"{loss} is for classification; regression takes 'squared'")
    require(model.output in OUTPUTS_FOR[loss], "model.output", f"{loss} needs {' or '.join(OUTPUTS_FOR[loss])}")
    require(classes or model.output != "softmax", "model.output", "regression takes linear, sigmoid or tanh")
    layers = len(model.hidden)
    one_each = isinstance(model.activation, str) or len(model.activation) == layers
    require(one_each, "model.activation", f"expected one name, or a list of {layers}: one for each hidden layer")
    require(loss == "cross_entropy" or not spec.label_smoothing, "label_smoothing", "it needs the loss cross_entropy")
    require(classes == 2 or spec.threshold == 0.5, "threshold", "it applies to two classes only")
    require(not classes or spec.data.scale_target == "none", "data.scale_target", "for classes it must be 'none'")


def with_function_defaults(spec: FunctionSpec) -> tuple[FunctionSpec, Expression]:
    """A preset stands for its expression and start, and is not kept."""
    require(None in (spec.preset, spec.expression), "preset", "give a preset or an expression, not both")
    preset = PRESETS[spec.preset or "ravine"]
    expression = parse(preset.expression if spec.expression is None else spec.expression)
    start = preset.start if spec.expression is None else [1.0, 1.0] if expression.uses_y else [1.0]
    spec = _filled(spec, expression=preset.expression, start=start)
    require(len(spec.start or ()) == 2 or not expression.uses_y, "start", "expected two numbers, for x and y")
    stop = spec.stop if spec.stop.epochs is not None else _filled(spec.stop, steps=FUNCTION_STEPS)
    return spec.model_copy(update={"preset": None, "stop": stop}), expression


def with_optimizer_defaults(spec: RunSpec) -> RunSpec:
    name, settings = spec.optimizer.name, OPTIMIZERS[spec.optimizer.name].settings
    for setting in Tuning._fields:
        fits = setting in settings or getattr(spec.optimizer, setting) is None
        require(
            fits, f"optimizer.{setting}", f"{name} takes {', '.join(['learning_rate', *settings])}, clip and schedule"
        )
    return spec.model_copy(update={"optimizer": _filled(spec.optimizer, **settings)})


def with_period(spec: RunSpec, steps: int) -> RunSpec:
    schedule = spec.optimizer.schedule
    schedule = _filled(schedule, period=max(1, steps if schedule.name == "cosine" else steps // 4))
    return spec.model_copy(update={"optimizer": spec.optimizer.model_copy(update={"schedule": schedule})})
