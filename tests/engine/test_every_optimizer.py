"""What every optimizer in the catalog must do, on a neuron, a network and a typed surface."""

import json
import os
import pickle
import subprocess
import sys
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from engine.errors import InputError
from engine.optimizers.catalog import OPTIMIZERS, Method
from engine.optimizers.schedules import Decay
from tests.support import MODELS, optimized, prepared, train, trained

every_optimizer = pytest.mark.parametrize("name", OPTIMIZERS)
every_model = pytest.mark.parametrize("model", MODELS)


def losses(run):
    return run.log.metrics["train_loss"]


def restless(name, model, steps, **fields):
    """With all that could tell one slicing from another: batches or noise, a schedule, clipping and an edit."""
    chance = {"noise": 0.3} if model == "surface" else {"batch_size": 7, "penalty": {"l2": 0.01}}
    spec = optimized(name, model, steps, clip=1, schedule={"name": "inverse", "period": 30, "warmup": 4})
    return spec | chance | {"edits": [{"step": 5, "set": {"optimizer.clip": 2, "model.weights.0": 0.5}}]} | fields


def test_the_compiled_loop_knows_the_catalog():
    assert list(Method.__members__) == list(OPTIMIZERS)


@every_model
@every_optimizer
def test_auto_descends_and_resolves_to_the_same_run(name, model):
    run = trained(**optimized(name, model, 300, learning_rate="auto"))
    assert run.state.stop_reason == "steps"
    assert losses(run)[-1] < 0.6 * losses(run)[0]
    again = trained(**run.experiment.spec.model_dump())
    assert again.experiment.spec == run.experiment.spec
    np.testing.assert_equal(again.log.metrics, run.log.metrics)


@every_optimizer
def test_a_network_learns_with_all_else_left_at_its_default(name):
    run = trained(data={"name": "circle"}, model={"hidden": [4]}, optimizer={"name": name})
    assert run.state.stop_reason == "steps"
    assert losses(run)[-1] < 0.5 * losses(run)[0]


@pytest.mark.parametrize(
    "fields",
    [{"data": {"name": "engel", "scale": "none"}, "batch_size": 4}, {"kind": "function", "preset": "rosenbrock"}],
    ids=["unscaled data", "rosenbrock"],
)
@every_optimizer
def test_auto_is_stable_where_a_usual_rate_is_not(name, fields):
    run = trained(**fields, optimizer={"name": name}, steps=10_000)
    assert run.state.stop_reason == "steps"
    assert np.median(losses(run)[-50:]) < losses(run)[0]


@every_model
@every_optimizer
def test_slicing_changes_nothing(name, model):
    spec = restless(name, model, 25)
    whole, sliced = trained(**spec), train(pickle.loads(pickle.dumps(prepared(**spec))), [1, 7, 2])
    assert whole.last_step == 25
    np.testing.assert_equal(vars(sliced.log), vars(whole.log))
    np.testing.assert_equal(sliced.state.position.vector, whole.state.position.vector)


@every_model
@every_optimizer
def test_a_step_between_snapshots_opens_as_a_run_of_that_length_ends(name, model, monkeypatch):
    monkeypatch.setattr("engine.schedule.SNAPSHOT_NUMBERS", 0)
    [opened], shorter = trained(**restless(name, model, 100)).open([71]), trained(**restless(name, model, 71))
    assert (opened.recomputed, opened.agrees) == (True, True)
    np.testing.assert_equal(opened.vector, shorter.state.frame_vector)
    assert opened.metrics == shorter.log.metrics_at(-1)


@every_model
@every_optimizer
def test_an_edit_carries_the_memory_over(name, model):
    spec = optimized(name, model, 12)
    plain, rate = trained(**spec), spec["optimizer"]["learning_rate"]
    same = {f"optimizer.{setting}": value for setting, value in OPTIMIZERS[name].settings.items()}
    idle = trained(**spec, edits=[{"step": 3, "set": {"optimizer.learning_rate": rate, **same}}])
    np.testing.assert_equal(vars(idle.log), vars(plain.log))
    moved = trained(**spec, edits=[{"step": 3, "set": {"model.weights.0": 0.25}}])
    assert moved.vector_at(3).tolist() == [0.25, *plain.vector_at(3)[1:]]
    assert losses(moved)[4] != losses(plain)[4]


@every_model
@every_optimizer
def test_it_combines_with_every_schedule_and_with_clipping(name, model):
    plain = trained(**optimized(name, model, 40))
    for decay, clip in product(Decay.__members__, (0, 0.5)):
        run = trained(**optimized(name, model, 40, clip=clip, schedule={"name": decay, "warmup": 4}))
        assert run.state.stop_reason == "steps"
        assert losses(run)[-1] < losses(run)[0]
        if not clip:  # The first update of a warm-up is the plain one, scaled down.
            first, whole = (each.weights_at(1) - each.weights_at(0) for each in (run, plain))
            assert first == approx(whole / 4, abs=1e-12)
        if decay == "cosine":
            assert run.learner.replay(40, run.state.frame_vector, np.array([41]))[0, : run.learner.size] == approx(
                run.state.frame_weights, abs=0, rel=0
            )


@every_model
@pytest.mark.parametrize("name", [name for name, about in OPTIMIZERS.items() if about.rate == "factor"])
def test_clipping_caps_the_first_step(name, model):
    run = trained(**optimized(name, model, 1, clip=1e-4))
    lead = 1.9 if name == "nesterov" else 1
    assert np.linalg.norm(run.weights_at(1) - run.weights_at(0)) == approx(lead * run.learner.rate_at(0) * 1e-4)


@pytest.mark.parametrize("name", list(OPTIMIZERS)[1:])
def test_only_plain_descent_takes_l1(name):
    for fields in ({"penalty": {"l1": 0.1}}, {"edits": [{"step": 1, "set": {"penalty.l1": 0.1}}]}):
        with pytest.raises(InputError, match=r"penalty\.l1: L1 needs the optimizer 'sgd'"):
            prepared(**optimized(name, "neuron", 5), **fields)


@every_optimizer
def test_a_setting_of_another_optimizer_is_refused(name):
    foreign = "alpha" if name != "rmsprop" else "momentum"
    with pytest.raises(InputError, match=f"optimizer.{foreign}: {name} takes"):
        prepared(optimizer={"name": name, foreign: 0.5})


UNCOMPILED = """
import json, sys
from engine.optimizers import perturbation, problem, searches, update
from engine.network import passes
from tests.support import trained
assert not hasattr(passes.measure, "signatures")

count = 0
def counted(function, examples):
    def counting(*arguments, **named):
        global count
        count += examples(*arguments)
        return function(*arguments, **named)
    return counting

problem.batch_gradient = counted(problem.batch_gradient, lambda _, __, rows, *more: len(rows))
problem.measure = counted(problem.measure, lambda _, __, rows, *more: len(rows))
problem.differentiate = counted(problem.differentiate, lambda *_: 1)
perturbation.compare = counted(perturbation.compare, lambda *_: 1)
results = []
for spec in json.load(sys.stdin):
    count = 0
    results.append([trained(**spec).state.frame_weights.tolist(), count])
print(json.dumps(results))
"""


def test_uncompiled_they_agree_and_make_as_many_passes_as_they_report():
    specs = [restless(name, model, 7, stop={"steps": 7}) for name in OPTIMIZERS for model in MODELS]
    output = subprocess.check_output(
        [sys.executable, "-c", UNCOMPILED],
        input=json.dumps(specs).encode(),
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
        cwd=Path(__file__).parents[2],
    )
    for spec, (weights, passes) in zip(specs, json.loads(output), strict=True):
        run = trained(**spec)
        assert run.state.frame_weights == approx(weights, rel=1e-6, abs=1e-9), spec
        assert run.log.metrics["passes"][-1] == passes, spec
