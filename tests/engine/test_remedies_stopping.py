"""Early stopping, against the rule applied by hand to the same run without it."""

import numpy as np
import pytest

from engine import schedule
from engine.errors import InputError
from tests.support import last_metrics, prepared, train, trained

OVERFITTING = {
    "data": {"name": "wave", "points": 30, "noise": 0.5, "split": [0.5, 0.5, 0]},
    "model": {"hidden": [12]},
    "optimizer": {"name": "adam", "learning_rate": 0.05},
}


def by_hand(plain, patience):
    """The step at which to stop, and the best one. The plain run must have a frame at every step."""
    assert len(plain.log.steps) == plain.last_step + 1
    losses, epochs = plain.log.metrics["validation_loss"], plain.log.metrics["examples"] // plain.learner.rows
    best, waited = 0, 0
    for step in range(1, plain.last_step + 1):
        if epochs[step] > epochs[step - 1] or step == plain.last_step:
            best, waited = (step, 0) if losses[step] < losses[best] else (best, waited + 1)
            if waited == patience:
                break
    return step, best


@pytest.mark.parametrize("patience", [1, 12, 10_000])
@pytest.mark.parametrize(
    "more",
    [
        {"batch_size": "full"},
        {"batch_size": 4},
        {
            "batch_size": 4,
            "edits": [{"step": 6, "set": {"batch_size": "full"}}, {"step": 11, "set": {"batch_size": 7}}],
        },
        {"batch_size": "full", "optimizer": {"name": "conjugate_gradient"}},
    ],
)
def test_a_run_stops_and_goes_back_as_the_rule_says(patience, more):
    plain = trained(**OVERFITTING | more, steps=801)
    patient = trained(**OVERFITTING | more, steps=801, stop={"patience": patience})
    end, best = by_hand(plain, patience)
    assert best < end
    assert (patient.last_step, last_metrics(patient)["best_step"]) == (end, best)
    assert patient.state.stop_reason == ("steps" if end == 801 else "patience")
    assert np.array_equal(patient.state.frame_weights, plain.weights_at(best))
    for name in ("train_loss", "validation_loss"):
        assert last_metrics(patient)[name] == plain.log.metrics[name][best]
    assert last_metrics(patient)["passes"] == plain.log.metrics["passes"][end]
    assert np.array_equal(patient.weights_at(end - 1), plain.weights_at(end - 1))


def test_neither_slicing_nor_a_thin_log_changes_it(monkeypatch):
    spec = {**OVERFITTING, "batch_size": 4, "steps": 5000, "stop": {"patience": 30}}
    whole = trained(**spec)
    monkeypatch.setattr(schedule, "MOST_FRAMES", 8)
    for cuts in [(1,), (7, 1, 50), (whole.last_step,)]:
        other = train(prepared(**spec), cuts)
        assert len(other.log.steps) < 10 < whole.last_step
        assert (other.state.stop_reason, last_metrics(other)) == ("patience", last_metrics(whole))
        assert np.array_equal(other.state.frame_vector, whole.state.frame_vector)
        assert all(opened.agrees for opened in other.open(range(other.last_step - 3, other.last_step + 1)))


def test_going_back_does_not_hide_a_blow_up(monkeypatch):
    monkeypatch.setattr(schedule, "MOST_FRAMES", 8)
    spec = {"data": {"split": [0.5, 0.5, 0]}, "rate": 5, "steps": 5000}
    patient = trained(**spec, stop={"patience": 40})
    assert (patient.state.stop_reason, patient.last_step) == ("diverged", trained(**spec).last_step)


def test_patience_needs_validation_rows():
    with pytest.raises(InputError, match=r"stop\.patience.*validation rows"):
        prepared(stop={"patience": 5})
