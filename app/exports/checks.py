"""What an imported file's arrays must be like, in every shape and index. The kernels check no bounds."""

from base64 import b64decode
from typing import Annotated, Any

import numpy as np
from pydantic import Field, NonNegativeInt, StrictStr

from app.exports.run_file import Texts
from engine.arrays import Arrays, Floats
from engine.averaging.posterior import KEPT, PosteriorDescent
from engine.boltzmann.two_phase import TwoPhase
from engine.data.table import TEST, TRAINING, Table
from engine.errors import at_most, require
from engine.hopfield.learner import Recall
from engine.learners.learner import Learner
from engine.limits import MAX_CELLS, MAX_MAGNITUDE, MAX_OUTPUTS
from engine.perceptron.learner import Perceptron
from engine.perceptron.rule import NO_ROW, SEEN, WRONG_ROW
from engine.spec.data import UploadData
from engine.spec.fields import Part
from engine.supplies import Loan

MAX_COUNT = 2**53


def take(arrays: Arrays, name: str, dtype: Any, *shape: int | None) -> Any:
    """The array of this name, type and shape. A length of None may be any."""
    require(name in arrays, name, "this array is missing")
    array, wanted = arrays[name], " × ".join("any" if length is None else str(length) for length in shape)
    fits = array.ndim == len(shape) and all(want in (None, has) for want, has in zip(shape, array.shape, strict=True))
    require(fits, name, f"expected the shape {wanted}, not {' × '.join(map(str, array.shape))}")
    require(array.dtype == dtype, name, f"expected {np.dtype(dtype)}, not {array.dtype}")
    return array


def whole(values: Any, low: float, high: float, name: str) -> None:
    fits = (values >= low) & (values <= high) & (values == np.floor(values))
    require(np.all(fits), name, f"expected whole numbers from {low} to {high}")


def finite(values: Any, name: str, largest: float = np.finfo(np.float64).max) -> None:
    require(np.all(abs(values) <= largest), name, f"expected numbers up to {largest:.2g} in size")


def rising(values: Any, first: int, last: int, name: str) -> None:
    whole(values, first, last, name)
    require(len(values) and np.all(np.diff(values) > 0), name, "expected a rising list")


def check_vectors(learner: Learner, vectors: Floats, name: str) -> None:
    """Some learners keep counters and states among their numbers, and look things up by them."""
    match learner:
        case Perceptron():
            whole(vectors[:, WRONG_ROW], NO_ROW, learner.rows - 1, f"{name}, the next wrong row")
            whole(vectors[:, SEEN], 0, MAX_COUNT, f"{name}, the examples seen")
        case PosteriorDescent():
            whole(vectors[:, learner.core + KEPT], 0, len(learner.sampled_at), f"{name}, the number of samples")
        case TwoPhase():
            whole(vectors[:, learner.size :], 0, 2**learner.machine.units - 1, f"{name}, the particles")
        case Recall():
            is_state = np.isin(vectors[:, : learner.size], [learner.net.off, 1]).all()
            require(is_state, name, f"expected units that are {learner.net.off:g} or 1")


class LeftOut(Part):
    without_target: NonNegativeInt
    without_feature: NonNegativeInt


class SheetNotes(Part):
    left_out: LeftOut
    missing_values: Texts


class KeptVectors(Part):
    words: Annotated[Texts, Field(min_length=1)]
    values: StrictStr


class TextNotes(Part):
    words: Texts
    vectors: KeptVectors | None


def check_upload(loan: Loan) -> None:
    """Data that no spec can draw again, so there is nothing to compare it with."""
    table = loan.table
    require(len(table.x) and table.y.shape[1] == 1, "y", "expected at least one row, and one target in each")
    require(len(table.names) == table.x.shape[1] + 1, "names", "expected one for each input, and one for the target")
    at_most(table.x.size, MAX_CELLS, "x", "rows × inputs")
    whole(loan.parts, TRAINING, TEST, "parts")
    finite(table.y, "y", MAX_MAGNITUDE)
    if table.classes is not None:
        fits = 1 < len(set(table.classes)) == len(table.classes) <= MAX_OUTPUTS
        require(fits, "classes", f"expected from 2 to {MAX_OUTPUTS} different ones")
        whole(table.y, 0, len(table.classes) - 1, "y")
    if isinstance(loan.spec.data, UploadData):
        _check_sheet(table, loan.spec.data)
    else:
        _check_text(table)


def _check_sheet(table: Table, data: UploadData) -> None:
    SheetNotes.model_validate(table.notes, strict=True)
    require(table.names == [*(data.features or ()), data.target], "names", "expected the spec's features and target")
    task = "regression" if table.classes is None else "classification"
    require(data.task == task and data.split and data.seed is not None, "data", f"expected a split, a seed and {task}")
    require(table.lines is not None, "lines", "this array is missing")
    rising(table.lines, 1, MAX_COUNT, "lines")
    require(len(table.categories or ()) == table.x.shape[1] > 0, "categories", "expected an entry for each input")
    for column, labels in zip(table.x.T, table.categories or (), strict=True):
        present = column[~np.isnan(column)]
        finite(present, "x", MAX_MAGNITUDE)
        if labels is not None:
            whole(present, 0, len(labels) - 1, "x, a column of categories")


def _check_text(table: Table) -> None:
    notes = TextNotes.model_validate(table.notes, strict=True)
    is_text = table.x.shape[1] == 3 and table.classes and all(isinstance(tag, str) for tag in table.classes)
    require(is_text, "x", "expected a word, whether it opens an entity, a sentence and a tag in each row")
    tokens, opens, sentences = table.x.T
    whole(tokens, 0, len(notes.words) - 1, "x, the words")
    whole(opens, 0, 1, "x, the openings")
    whole(np.diff(sentences), 0, 1, "x, the steps from sentence to sentence")
    require(sentences[0] == 0, "x", "expected the first sentence to be number 0")
    if notes.vectors:
        try:
            values = np.frombuffer(b64decode(notes.vectors.values), "<f8")
        except ValueError:
            values = np.zeros(0)
        require(len(values) and len(values) % len(notes.vectors.words) == 0, "vectors", "expected one for each word")
        finite(values, "vectors", MAX_MAGNITUDE)
