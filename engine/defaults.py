"""Fill in a network's fields whose defaults depend on its data, and refuse combinations that make no sense."""

import math
from itertools import pairwise

import numpy as np

from engine.arrays import Integers
from engine.data.table import TRAINING, VALIDATION, Table
from engine.errors import require
from engine.spec.data import UploadData
from engine.spec.fields import filled
from engine.spec.network import NetworkSpec

DEFAULT_STEPS = 2000
NETWORK_BATCH = 16
UPLOAD_EPOCHS, UPLOAD_WORK = 200, 2e10  # The second is in weights × examples seen.
UPLOAD_DECAY = 0.3  # L2 × training rows. A prior on the weights counts for less, the more rows there are.
PATIENT_STEPS, FEWEST_PATIENT_EPOCHS, FEWEST_TO_STOP_BY = 1500, 5, 10  # The last is in validation rows.
# These take each batch's word for it, and on small ones can end higher than they began.
ON_FULL_BATCHES = ("rprop", "line_search", "conjugate_gradient", "newton")
OUTPUTS_FOR = {
    "squared": ("linear", "sigmoid", "tanh", "softmax"),
    "cross_entropy": ("sigmoid", "softmax"),
    "hinge": ("linear",),
}


def with_model_defaults(spec: NetworkSpec, table: Table, parts: Integers) -> NetworkSpec:
    """No default may depend on the test rows: whoever opens a link trains without them."""
    task, classes = ("classification", len(table.classes)) if table.classes else ("regression", 0)
    require(spec.data.task in (None, task), "data.task", f"this data set is for {task}")
    loss = spec.loss or ("cross_entropy" if classes and spec.model.output not in ("linear", "tanh") else "squared")
    output = "linear" if loss == "hinge" or not classes else "sigmoid" if classes == 2 else "softmax"
    in_batches = (spec.model.hidden or spec.model.convolution) and spec.optimizer.name not in ON_FULL_BATCHES
    spec = filled(spec, loss=loss, batch_size=NETWORK_BATCH if in_batches else "full")
    if isinstance(spec.data, UploadData) and spec.model.hidden and spec.stop.steps is spec.stop.epochs is None:
        spec = spec.model_copy(update={"stop": filled(spec.stop, **_until_no_better(spec, table, parts))})
    spec = spec.model_copy(
        update={
            "data": filled(spec.data, task=task),
            "model": filled(spec.model, output=output),
            "penalty": filled(spec.penalty, l2=_usual_decay(spec, parts)),
            "stop": spec.stop if spec.stop.epochs is not None else filled(spec.stop, steps=DEFAULT_STEPS),
        }
    )
    _check_together(spec, classes)
    return spec


def _usual_decay(spec: NetworkSpec, parts: Integers) -> float:
    """Without it, a network on a small table learns the noise, and grows far too sure of its classes."""
    if not (isinstance(spec.data, UploadData) and spec.model.hidden):
        return 0.0
    return float(f"{UPLOAD_DECAY / np.sum(parts == TRAINING):.2g}")


def _until_no_better(spec: NetworkSpec, table: Table, parts: Integers) -> dict[str, int | None]:
    """Tables come in all sizes, so the length follows the rows, and early stopping finds the end."""
    training_rows = np.flatnonzero(parts == TRAINING)
    training, validation = len(training_rows), np.sum(parts == VALIDATION)
    batch = min(training, spec.batch_size) if isinstance(spec.batch_size, int) else training
    per_epoch = math.ceil(training / batch)
    columns = zip(table.x.T, table.categories or (), strict=True)
    inputs = sum(len(np.unique(values[training_rows])) if labels else 1 for values, labels in columns)
    weights = sum(below * above for below, above in pairwise([inputs, *spec.model.hidden, len(table.classes or "1")]))
    steps = max(DEFAULT_STEPS, min(UPLOAD_EPOCHS * per_epoch, int(UPLOAD_WORK / weights / max(8, batch))))
    can_stop = validation >= FEWEST_TO_STOP_BY and not getattr(spec, "posterior", None)
    patience = max(FEWEST_PATIENT_EPOCHS, math.ceil(PATIENT_STEPS / per_epoch))
    return {"steps": steps, "patience": patience if can_stop else None}


def _check_together(spec: NetworkSpec, classes: int) -> None:
    model, loss = spec.model, str(spec.loss)
    require(classes != 1, "data.y", "classification needs at least two different labels")
    require(classes or loss == "squared", "loss", f"{loss} is for classification; regression takes 'squared'")
    require(model.output in OUTPUTS_FOR[loss], "model.output", f"{loss} needs {' or '.join(OUTPUTS_FOR[loss])}")
    require(classes or model.output != "softmax", "model.output", "regression takes linear, sigmoid or tanh")
    layers = len(model.hidden) + bool(model.convolution)
    one_each = isinstance(model.activation, str) or len(model.activation) == layers
    require(one_each, "model.activation", f"expected one name, or a list of {layers}: one for each hidden layer")
    require(loss == "cross_entropy" or not spec.label_smoothing, "label_smoothing", "it needs the loss cross_entropy")
    require(classes == 2 or spec.threshold == 0.5, "threshold", "it applies to two classes only")
    require(not classes or spec.data.scale_target == "none", "data.scale_target", "for classes it must be 'none'")
