"""A table made ready for a model: split, turned into features, rescaled, and with its classes coded as targets."""

import numpy as np

from engine.arrays import Floats, Integers
from engine.data import terms
from engine.data.coding import coded
from engine.data.scaling import fit_inputs, fit_targets
from engine.data.table import TRAINING, VALIDATION, Table
from engine.errors import at_most, require
from engine.limits import MAX_CELLS, MAX_MAGNITUDE
from engine.network.passes import Examples
from engine.spec.network import NetworkSpec


def class_targets(classes: int, spec: NetworkSpec) -> Floats:
    """A row of targets for each class. Two classes share one sigmoid or tanh unit."""
    targets = (1 - spec.label_smoothing) * np.eye(classes) + spec.label_smoothing / classes
    if classes == 2 and spec.model.output in ("sigmoid", "tanh"):
        targets = targets[:, 1:]
    return 2 * targets - 1 if spec.model.output == "tanh" else targets


class PreparedData:
    def __init__(self, spec: NetworkSpec, table: Table, parts: Integers) -> None:
        self.training_rows = np.flatnonzero(parts == TRAINING)
        self.validation_rows = np.flatnonzero(parts == VALIDATION)
        self.source, self.parts = table, parts
        self.coding, table = coded(table, self.training_rows)
        self.table = table
        self.terms = terms.chosen_terms(spec.data, table.x.shape[1])
        self.names = [terms.spell(term, table.names) for term in self.terms] if self.terms else table.names[:-1]
        outputs = len(table.classes) if table.classes else table.y.shape[1]
        at_most(len(parts) * (len(self.names) + outputs), MAX_CELLS, "data", "rows × (inputs + outputs)")

        features = self.features(table.x)
        require(np.all(abs(features) <= MAX_MAGNITUDE), "data", "a term exceeds 1e50: use lower powers")
        targets = class_targets(outputs, spec)[table.y[:, 0].astype(int)] if table.classes else table.y
        self.input_scaling = fit_inputs(features.take(self.training_rows, axis=0), str(spec.data.scale))
        self.target_scaling = fit_targets(targets.take(self.training_rows, axis=0), str(spec.data.scale_target))
        inputs, targets = self.input_scaling.apply(features), self.target_scaling.apply(targets)
        self.training, self.validation = (
            Examples(inputs.take(rows, axis=0), targets.take(rows, axis=0))
            for rows in (self.training_rows, self.validation_rows)
        )
        self.nbytes = inputs.nbytes + targets.nbytes + (table.nbytes if self.coding else 0)
        # What turns a squared error on scaled targets into one in the data's own units.
        self.loss_scale = float(self.target_scaling.deviation[0] ** 2)

    def features(self, x: Floats) -> Floats:
        return np.column_stack([terms.evaluate(term, x) for term in self.terms]) if self.terms else x

    def encode(self, x: Floats) -> Floats:
        """Rows in the data's own units, as the model sees them."""
        return self.input_scaling.apply(self.features(x))
