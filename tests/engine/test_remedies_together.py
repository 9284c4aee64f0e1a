"""Any mix of remedies either is refused, or runs the same however it is sliced and has all its pictures."""

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.errors import InputError
from engine.views.focus import Focus
from tests.support import prepared, train

among = lambda *values: st.sampled_from(values)  # noqa: E731
EDITS = [{"step": 0, "set": {"model.weights.0": 2}}, {"step": 9, "set": {"batch_size": 3, "model.weights.1": -1}}]
SPECS = st.fixed_dictionaries(
    {
        "data": among(
            {"name": "wave", "points": 12},
            {"name": "shifted", "points": 10},
            {"name": "spiral", "points": 12, "arms": 3},
            {"points": 2, "inputs": 4, "split": [0.5, 0.5, 0]},
        ),
        "model": st.fixed_dictionaries(
            {
                "hidden": among([], [3]),
                "bias": st.booleans(),
                "dropout": among(0, 0, 0.99),
                "convolution": among(None, {"size": 1}, {"size": 2, "pool": False, "filters": 2}),
            }
        ),
        "optimizer": among({}, {"learning_rate": 1e4}, {"name": "adam"}, {"name": "line_search"}),
        "penalty": among({}, {"l2": 0.01}, {"l2": 0.01, "elimination": 0.1}),
    }
)
MIXES = among(
    {"stop": {"steps": 0, "patience": 1}},
    {"stop": {"epochs": 12, "patience": 2}, "edits": EDITS},
    {"stop": {"steps": 30, "patience": 4, "min_change": 0.01}},
    {"stop": {"steps": 30, "patience": 2}, "ensemble": {"members": 2, "over": "bootstrap"}, "edits": EDITS},
    {"stop": {"steps": 30}, "posterior": {"samples": 4}},
    {"stop": {"steps": 3}, "posterior": {"samples": 3, "burn_in": 0, "method": "langevin"}},
)


@settings(max_examples=80)
@given(SPECS, MIXES)
def test_any_mix_of_remedies(spec, mix):
    try:
        experiment = prepared(**spec, **mix)
    except InputError:
        return
    whole, sliced = train(experiment), train(prepared(**spec, **mix), (1, 4))
    assert whole.state.stop_reason == sliced.state.stop_reason
    assert np.array_equal(whole.state.frame_vector, sliced.state.frame_vector)
    assert all(np.array_equal(column, sliced.log.metrics[name]) for name, column in whole.log.metrics.items())
    assert np.isfinite(list(whole.log.metrics.values())).all()
    replayed = whole.learner.replay(0, whole.vector_at(0), np.array([whole.last_step]))[0]
    assert np.array_equal(replayed, whole.state.frame_vector)
    with np.errstate(all="ignore"):
        for name in ("fit", "decision", "diagram", "hidden", "backprop", "histogram", "filters", "members", "tiles"):
            experiment.kind.parts[name](whole, whole.open([whole.last_step])[0], Focus(layer=1, unit=9))
