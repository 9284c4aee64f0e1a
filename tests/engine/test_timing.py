"""The sums that are timed are those of the engine's forward pass, and their cost is bounded."""

import numpy as np
import pytest

from engine.errors import InputError
from engine.network.layout import rows_of
from engine.views import timing
from engine.views.focus import Focus
from engine.views.moments import whole_view
from tests.support import trained

BRIEFLY = {"optimizer": {"learning_rate": 0.01}, "stop": {"steps": 2}}
RUNS = {
    "softmax": {"data": {"name": "iris"}, "model": {"hidden": [5, 3], "activation": ["relu", "sine"]}},
    "few rows, no bias": {"data": {"name": "xor", "points": 6}, "model": {"hidden": [3], "bias": False}},
    "convolution": {"data": {"name": "shifted"}, "model": {"convolution": {"filters": 2}}},
}


@pytest.mark.parametrize("name", RUNS)
def test_both_ways_give_the_engines_own_sums(name):
    run = trained(**RUNS[name], **BRIEFLY)
    model = run.network.model
    sheet = model.trace(run.network.data.training, run.weights_at(2), np.arange(16) % run.network.rows)
    for layer, (W, b, X) in zip(model.layers, timing.operands(run, 16), strict=True):
        expected = sheet.sums[rows_of(layer)[1]].reshape(layer.units, -1).T
        np.testing.assert_allclose(timing.by_matrices(W, b, X), expected, atol=1e-12)
        np.testing.assert_allclose(timing.by_loops(W.tolist(), b.tolist(), X.tolist()), expected, atol=1e-12)


def test_a_wrong_loop_would_show_in_the_difference(monkeypatch):
    right = timing.by_loops
    monkeypatch.setattr(timing, "by_loops", lambda *parts: np.add(right(*parts), 0.5))
    found = whole_view(trained(**RUNS["softmax"], **BRIEFLY), "timing", Focus())
    assert found["difference"] == pytest.approx(0.5)


def test_large_networks_get_fewer_batches_and_then_a_refusal():
    def of_width(units):
        return trained(data={"name": "xor", "points": 10}, model={"hidden": [units, units]}, **BRIEFLY)

    found = timing.both_ways(of_width(300), Focus())
    assert found["examples"] == [1, 4]
    assert len(found["loops"]) == len(found["matrices"]) == 2
    with pytest.raises(InputError, match="multiplications"):
        timing.both_ways(of_width(800), Focus())
