"""The compiled arithmetic, against NumPy and against itself uncompiled."""

import json
import os
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from pytest import approx
from scipy import special, stats

from engine.compiled.elementary import exp, log, sigmoid, sin_and_cos, softplus, tanh
from engine.compiled.lanes import LANES, load, store
from engine.learners import steps
from engine.network import passes
from engine.network.activations import Activation
from tests.support import prepared, spec_of, trained

TRUTHS = [np.exp, np.tanh, special.expit, lambda x: np.logaddexp(0, x), np.sin, np.cos, lambda x: np.log(1 + abs(x))]


@numba.njit(error_model="numpy")
def _fill(x, out):
    for first in range(0, x.shape[1], LANES):
        z = load(x, 0, first)
        for row, values in enumerate((exp(z), tanh(z), sigmoid(z), softplus(z), *sin_and_cos(z), log(1.0 + abs(z)))):
            store(out, row, first, values)


def elementary(x):
    out = np.empty((len(TRUTHS), len(x)))
    _fill(np.array([x], dtype=float), out)
    return out


def test_elementary_functions_are_within_a_few_roundings():
    sizes = np.concatenate([np.geomspace(1e-300, 140, 8000), np.linspace(0, 140, 80_000)])
    x = np.concatenate([sizes, -sizes])
    for row, (found, truth) in enumerate(zip(elementary(x), TRUTHS, strict=True)):
        np.testing.assert_allclose(found, truth(x), rtol=1.5e-15, atol=5e-16 if row in (4, 5) else 0)


def test_sines_keep_their_phase_far_out():
    x = np.random.default_rng(0).uniform(-1e6, 1e6, 800)
    np.testing.assert_allclose(elementary(x)[4:6], [np.sin(x), np.cos(x)], atol=1e-14)


def test_huge_arguments_saturate_and_nan_is_passed_on():
    x = [1e3, -1e3, 1e18, -1e18, 1e300, -1e300, 0, np.nan]
    found = elementary(x)
    assert np.isnan(found[:, -1]).all()
    for row in (1, 2, 3, 6):
        assert found[row, :-1] == approx(TRUTHS[row](np.array(x[:-1])), rel=1e-15, abs=1e-100)
    assert (abs(found[4:6, :-1]) <= 1).all()


UNCOMPILED = """
import json, sys
from engine.network import passes
from tests.support import trained
assert not hasattr(passes.measure, "signatures")
runs = [trained(**spec) for spec in json.load(sys.stdin)]
print(json.dumps([[*run.state.frame_weights, *run.log.metrics_at(-1).values()] for run in runs]))
"""


def test_the_same_source_gives_the_same_results_uncompiled():
    small = {"rate": 0.05, "steps": 9, "data": {"name": "spiral", "arms": 3, "points": 30}, "batch_size": 10}
    penalty = {"l1": 0.01, "l2": 0.01, "elimination": 0.01}
    specs = [
        *(spec_of(**small, model={"hidden": [3], "activation": name}) for name in Activation.__members__),
        spec_of(**small, model={"hidden": [40, 30]}, loss="hinge", penalty=penalty),
        spec_of(**small, model={"output": "softmax"}, loss="squared"),
        spec_of(0.1, 9, data={"name": "xor", "points": 100}, batch_size="full"),
        spec_of(0.1, 3, data={"name": "iris"}, model={"hidden": [21, 21]}, batch_size=40),
        spec_of(0.1, 3, data={"name": "iris"}, model={"hidden": [21, 21]}, batch_size=1),
        spec_of(0.1, 45, batch_size=1, stop={"min_change": 1e-9}),
    ]
    output = subprocess.check_output(
        [sys.executable, "-c", UNCOMPILED],
        input=json.dumps(specs).encode(),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[2],
    )
    for spec, plain in zip(specs, json.loads(output), strict=True):
        run = trained(**spec)
        assert [*run.state.frame_weights, *run.log.metrics_at(-1).values()] == approx(plain, rel=1e-11, abs=1e-13)


@pytest.mark.parametrize("kernel", [steps.descend, passes.measure])
def test_one_compilation_serves_every_architecture(kernel):
    for name, hidden, batch in [("linear", [], 1), ("wave", [1], "full"), ("iris", [40, 40], 7), ("engel", [], 3)]:
        trained(data={"name": name, "scale": "whiten"}, model={"hidden": hidden}, batch_size=batch, steps=3)
    trained(data={"name": "circle", "terms": ["x1^2", "sin(x2)"]}, steps=3)
    # Dropout and convolution share one more, whose worksheets have no part that is None.
    plain = [signature for signature in kernel.signatures if "none" in str(signature)]
    assert len(plain) == 1
    assert len(kernel.signatures) <= 2


def test_shuffling_makes_every_order_equally_likely():
    learner = prepared(data={"points": 4}, batch_size=1, rate=0.1).learner
    orders = np.zeros((12_000, 4), dtype=np.int64)
    for epoch, order in enumerate(orders):
        steps.arrange_rows(order, learner.phases[0].rule, epoch)
    assert (np.sort(orders) == np.arange(4)).all()
    counts = np.unique(orders, axis=0, return_counts=True)[1]
    assert len(counts) == 24
    assert stats.chisquare(counts).pvalue > 0.001
