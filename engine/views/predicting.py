"""What a run predicts. Pictures, scores and the API all ask here, so all of them are right for every remedy."""

import numpy as np

from engine.allowance import left, spend
from engine.arrays import Floats
from engine.averaging.committee import CommitteeDescent, sums_of_each
from engine.compiled.lanes import LANES
from engine.learners.on_network import NetworkDescent
from engine.network.activations import Activation
from engine.recording import Recording


def row_effort(learner: NetworkDescent, members: int) -> float:
    """About how many nanoseconds it takes to predict one row among many."""
    return members * (learner.model.forward_effort(LANES) / LANES + 25 * learner.model.outputs)


def _pay(learner: NetworkDescent, members: int, rows: int) -> None:
    each = row_effort(learner, members)
    spend(rows * each, "rows", f"predicting {rows:,} of them", f"That is enough for {int(left() / each):,}")


def predict(recording: Recording, step: int, inputs: Floats) -> Floats:
    """A row for each row of encoded inputs: the outputs in the data's own units, or each class's probability."""
    return predict_from(recording.network, recording.vector_at(step), inputs)


def predict_from(learner: NetworkDescent, vector: Floats, inputs: Floats) -> Floats:
    """The same from a step's vector, for those who have opened the step already."""
    _pay(learner, len(learner.committee(vector)), len(inputs))
    return _in_own_units(learner, learner.outputs(vector, np.ascontiguousarray(inputs)))


def predict_each(learner: CommitteeDescent, members: Floats, inputs: Floats) -> Floats:
    """What each of these weight vectors predicts by itself: by member, row and output."""
    _pay(learner, len(members), len(inputs))
    sums = sums_of_each(learner.model, members, np.ascontiguousarray(inputs))
    stacked = sums.transpose(0, 2, 1).reshape(-1, learner.model.outputs).copy()
    return _in_own_units(learner, learner.outputs_from(stacked)).reshape(len(members), len(inputs), -1)


def _in_own_units(learner: NetworkDescent, outputs: Floats) -> Floats:
    return _leanings(learner, outputs).T if learner.data.table.classes else learner.data.target_scaling.undo(outputs.T)


def _leanings(learner: NetworkDescent, sums: Floats) -> Floats:
    """How much each class is believed in, a row each. The rows add up to 1."""
    if len(sums) == 1:
        is_tanh = learner.model.layers[-1].activation == Activation.tanh
        sums = np.vstack([np.zeros_like(sums), sums * (2 if is_tanh else 1)])
    odds = np.exp(sums - sums.max(axis=0))
    return odds / odds.sum(axis=0)
