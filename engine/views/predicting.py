"""What a run predicts. Pictures, scores and the API all ask here, so all of them are right for every remedy."""

import numpy as np

from engine.arrays import Floats
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.recording import Recording


def predict(recording: Recording, step: int, inputs: Floats) -> Floats:
    """A row for each row of encoded inputs: the outputs in the data's own units, or each class's probability."""
    return predict_from(recording.network, recording.vector_at(step), inputs)


def predict_from(learner: NetworkDescent, vector: Floats, inputs: Floats) -> Floats:
    """The same from a step's vector, for those who have opened the step already."""
    model = learner.model
    sums, outputs = model.activities(np.ascontiguousarray(inputs), vector[: model.size], model.output_rows)
    return _leanings(learner, sums).T if learner.data.table.classes else learner.data.target_scaling.undo(outputs.T)


def _leanings(learner: NetworkDescent, sums: Floats) -> Floats:
    """How much each class is believed in, a row each. The rows add up to 1."""
    if len(sums) == 1:
        is_tanh = learner.model.layers[-1].activation == Activation.tanh
        sums = np.vstack([np.zeros_like(sums), sums * (2 if is_tanh else 1)])
    odds = np.exp(sums - sums.max(axis=0))
    return odds / odds.sum(axis=0)
