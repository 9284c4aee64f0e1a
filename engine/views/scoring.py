"""How good a network's predictions are, and where they go wrong. Only `on_test_rows` sees the test rows."""

from collections.abc import Callable, Sequence

import numpy as np

from engine.arrays import Floats, Integers
from engine.data.input_space import MOST_SHOWN, evenly
from engine.data.prepared import PreparedData
from engine.data.table import TEST
from engine.errors import at_most
from engine.limits import MAX_CELLS, MAX_PASS
from engine.log import Log
from engine.recording import OpenStep, Recording
from engine.scoring.baselines import BASELINES, Predictor
from engine.scoring.coefficients import coefficients
from engine.scoring.new_rows import new_rows, readable
from engine.scoring.scores import badness, chosen_classes, confusion, score
from engine.tables.sheet import Column
from engine.views import View
from engine.views.focus import Focus
from engine.views.predicting import predict_from

WORST_ROWS, MOST_FEATURES = 10, 30
MOST_CONFUSED = 50  # classes, up to which there is a confusion matrix
MOST_PICTURED = 5000  # rows that a moment's pictures are taken on


def _threshold(recording: Recording) -> float:
    return float(getattr(recording.experiment.spec, "threshold", 0.5))


def _model(recording: Recording, vector: Floats) -> Predictor:
    return lambda x: predict_from(recording.network, vector, recording.network.data.encode(x))


def _baselines(recording: Recording) -> dict[str, Predictor]:
    return recording.remember(
        "baselines", lambda: {name: fit(recording.network.data) for name, fit in BASELINES.items()}
    )


def _baseline_scores(recording: Recording, rows: Integers) -> View:
    table = recording.network.data.table
    return {name: score(guess(table.x[rows]), table, rows) for name, guess in _baselines(recording).items()}


def _open_parts(data: PreparedData) -> dict[str, Integers]:
    parts = {"train": data.training_rows, "validation": data.validation_rows}
    return {name: rows for name, rows in parts.items() if len(rows)}


def baselines(recording: Recording, _: Focus) -> View:
    return {name: _baseline_scores(recording, rows) for name, rows in _open_parts(recording.network.data).items()}


def _mistakes(recording: Recording, predictions: Floats, rows: Integers) -> View:
    data = recording.network.data
    table, source, threshold = data.table, data.source, _threshold(recording)
    worst = np.argsort(-badness(predictions, table, rows), kind="stable")[:WORST_ROWS]
    categories = source.categories or [None] * source.x.shape[1]
    cells = [readable(*each) for each in zip(source.x[rows[worst], :MOST_FEATURES].T, categories, strict=False)]
    listed = {
        "row": rows[worst] + 1 if source.lines is None else source.lines[rows[worst]],
        "features": dict(zip(source.names, cells, strict=False)),
        "target": readable(table.y[rows[worst], 0], table.classes) if table.y.shape[1] == 1 else table.y[rows[worst]],
        **_answers(recording, predictions[worst]),
    }
    if table.classes:
        counts = confusion(predictions, table.y[rows], threshold) if len(table.classes) <= MOST_CONFUSED else None
        return {"worst": listed, "confusion": counts}
    shown = evenly(np.arange(len(rows)), MOST_SHOWN)
    residuals = table.y[rows[shown], 0] - predictions[shown, 0]
    return {"worst": listed, "residuals": {"prediction": predictions[shown, 0], "residual": residuals}}


def _answers(recording: Recording, predictions: Floats) -> View:
    if classes := recording.network.data.table.classes:
        chosen = chosen_classes(predictions, _threshold(recording))
        return {"predictions": [classes[index] for index in chosen.tolist()], "probabilities": predictions}
    return {"predictions": predictions[:, 0] if predictions.shape[1] == 1 else predictions}


def mistakes(recording: Recording, opened: OpenStep, _: Focus) -> View:
    """On the validation rows or, if there are none, on the training rows."""
    data = recording.network.data
    part, all_rows = list(_open_parts(data).items())[-1]
    rows = evenly(all_rows, MOST_PICTURED)
    found = _mistakes(recording, _model(recording, opened.vector)(data.table.x[rows]), rows)
    return {"part": part, "rows": len(rows), "of": len(all_rows), **found}


def own_units(recording: Recording, opened: OpenStep, _: Focus) -> View | None:
    return _in_own_units(recording, opened.vector)


def _in_own_units(recording: Recording, vector: Floats) -> View | None:
    learner = recording.network
    found = coefficients(learner, learner.committee(vector).mean(axis=0))
    return None if found is None else {"names": [*learner.data.names, "intercept"], "values": found}


def _judged(recording: Recording, vector: Floats, rows: Integers) -> View:
    table = recording.network.data.table
    predictions = _model(recording, vector)(table.x[rows])
    own = score(predictions, table, rows, _threshold(recording))
    return {
        "rows": len(rows),
        "model": own,
        **_baseline_scores(recording, rows),
        **_mistakes(recording, predictions, rows),
    }


def _best_step(log: Log) -> int | None:
    """Early stopping looks at every epoch. Otherwise it is the best of the logged steps."""
    if "best_step" in log.metrics:
        return int(log.metrics["best_step"][-1])
    return int(log.steps[log.metrics["validation_loss"].argmin()]) if "validation_loss" in log.metrics else None


def on_test_rows(recording: Recording) -> View | None:
    """The test rows judge the finished run alone. Choosing a step by them would make them validation rows."""
    rows = np.flatnonzero(recording.network.data.parts == TEST)
    return _judged(recording, recording.state.frame_vector, rows) if len(rows) else None


def evaluation(recording: Recording, step: int | None, unsealed: bool) -> View:
    data, step = recording.network.data, recording.checked(step)
    vector = recording.vector_at(step)
    judged = {name: _judged(recording, vector, rows) for name, rows in _open_parts(data).items()}
    return {
        "step": step,
        "best_step": _best_step(recording.log),
        "classes": data.table.classes,
        "validation": None,
        **judged,
        "test_rows": int(np.count_nonzero(data.parts == TEST)),
        "test": on_test_rows(recording) if unsealed else None,
        "coefficients": _in_own_units(recording, vector),
    }


def predictions(recording: Recording, step: int | None, columns: Sequence[Column], field: str) -> View:
    """`filled` names, for each feature, the rows (from 0) in which its value was missing or an unknown category."""
    learner, step = recording.network, recording.checked(step)
    rows, data = new_rows(learner.data, columns, field), learner.data
    at_most(len(rows.x) * learner.size, MAX_PASS, field, "weights × rows")
    at_most(len(rows.x) * learner.model.outputs, MAX_CELLS, field, "rows × outputs")
    filled = {
        name: np.flatnonzero(gaps) for name, gaps in zip(data.source.names, rows.gaps.T, strict=False) if gaps.any()
    }
    answers = _answers(recording, _model(recording, recording.vector_at(step))(rows.x))
    return {"step": step, "target": data.table.names[-1], "classes": data.table.classes, **answers, "filled": filled}


PARTS: dict[str, Callable[[Recording, OpenStep, Focus], View | None]] = {
    "mistakes": mistakes,
    "coefficients": own_units,
}
VIEWS = {"baselines": baselines}
