"""A cell agrees with the same spec run alone, whatever path it takes and however the sweep is cut up."""

import pickle
import tracemalloc

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.experiment import prepare
from engine.network.activations import Activation
from engine.spec.run import parse_spec
from engine.sweeps.abreast.team import Team
from engine.sweeps.pieces import cut, summaries_of, work
from engine.sweeps.plan import plan_sweep
from engine.sweeps.spec import SweepSpec
from tests.support import inline, last_metrics, spec_of, train

RATE = "optimizer.learning_rate"
RULES = {
    "sgd": ("penalty.l1", [0, 0.01]),
    "momentum": ("optimizer.momentum", [0, 0.8]),
    "nesterov": ("optimizer.momentum", [0.3, 0.8]),
    "adagrad": ("optimizer.eps", [1e-6, 0.1]),
    "rmsprop": ("optimizer.alpha", [0.5, 0.9]),
    "adam": ("optimizer.beta1", [0.5, 0.9]),
    "adamw": ("optimizer.weight_decay", [0, 0.3]),
    "rprop": ("optimizer.grow", [1.1, 1.3]),
    "gains": ("optimizer.shrink", [0.5, 0.9]),
}


def planned(base, vary, **more):
    return plan_sweep(SweepSpec(base=base, vary=vary, **more))


def assert_as_alone(plan, effort=1e9, every=1, rtol=1e-7):
    summaries = sorted(summaries_of(plan, effort))
    assert [summary.cell for summary in summaries] == list(range(plan.count))
    for cell, reason, step, metrics in summaries[::every]:
        alone = train(prepare(parse_spec(plan.spec(cell).model_dump(mode="json"))))
        assert (reason, step) == (alone.state.stop_reason, alone.last_step), plan.values(cell)
        assert metrics == pytest.approx(last_metrics(alone), rel=rtol, abs=1e-12), plan.values(cell)
    return summaries


@st.composite
def sweeps(draw):
    def one(*choices):
        return draw(st.sampled_from(choices))

    name, data = one(*RULES), one("linear", "circle", "wave", "iris")
    base = {
        "data": {"name": data, **({} if data == "iris" else {"points": one(9, 30)}), "seed": one(None, 5)},
        "model": {
            "hidden": draw(st.lists(st.integers(1, 9), max_size=3)),
            "activation": one(*Activation.__members__),
            "bias": one(True, False),
        },
        "loss": one("squared", "hinge", None) if data in ("circle", "iris") else None,
        "optimizer": {"name": name, "schedule": one({}, {"name": "cosine", "warmup": 3})},
        "penalty": one({}, {"l2": 0.01}, {"elimination": 0.01}),
        "batch_size": one(1, 4, 7, "full"),
        "shuffle": one(True, False),
        "stop": one({"steps": 25}, {"epochs": 1}),
    }
    other = one(("seed", [1, 2]), ("model.init_scale", [0.5, 1]), ("penalty.l2", [0, 0.1]), ("title", ["a", "b"]))
    return base, dict([(RATE, [0, 0.003, 0.02]), RULES[name], other])


@settings(max_examples=60, deadline=None, derandomize=True, database=None)
@given(sweeps(), st.sampled_from([1e4, 1e9]))
def test_cells_side_by_side_agree_with_runs_alone(sweep, effort):
    plan = planned(*sweep)
    assert (plan.teams >= 0).all()
    assert_as_alone(plan, effort)


@pytest.mark.parametrize("name", RULES)
def test_every_rule_follows_each_cells_own_settings(name):
    base = spec_of(steps=12, data={"name": "moons"}, model={"hidden": [5]}, optimizer={"name": name})
    summaries = assert_as_alone(planned(base, dict([(RATE, [0.01, 0.02, 0.05]), RULES[name]])))
    assert len({summary.metrics["train_loss"] for summary in summaries}) == 6


@pytest.mark.parametrize(
    "base",
    [
        spec_of(steps=300),
        spec_of(steps=300, batch_size=3, penalty={"l2": 0.1}),
        spec_of(steps=60, data={"name": "engel"}),
        spec_of(steps=12, data={"name": "plane"}, model={"hidden": [4, 4, 4], "activation": "linear"}),
        spec_of(steps=12, data={"name": "circle"}, model={"hidden": [6, 6], "activation": "leaky_relu"}),
    ],
)
def test_cells_diverge_at_the_step_at_which_they_do_alone(base):
    plan = planned(base, {RATE: [*np.geomspace(0.05, 300, 37).tolist(), 1e10, 1e50]})
    assert {summary.stop_reason for summary in assert_as_alone(plan, 1e5, rtol=1e-5)} == {"steps", "diverged"}


@pytest.mark.parametrize("data", [{"name": "engel", "seed": 3}, inline([[1, 2], [0, 1], [3, -1]], [1, 0, 2])])
@pytest.mark.parametrize("batch", [2, "full"])
def test_cells_that_are_prepared_together_keep_their_own_seed_start_penalty_and_ceiling(data, batch):
    vary = {"seed": [0, 1], "model.init_scale": [1, 1e4], "penalty.l2": [0.01, 30], RATE: [0.01, 3]}
    plan = planned(spec_of(steps=40, data=data, batch_size=batch), vary)
    assert len(plan.families.heads) == 1
    assert len({summary.step for summary in assert_as_alone(plan)}) > 2


@pytest.mark.parametrize(
    ("data", "twins"), [({"name": "moons"}, 7), ({"name": "engel"}, 7), ({"name": "wave", "degree": 2}, 0)]
)
def test_rows_that_follow_the_seed_are_checked_once_and_drawn_for_each(data, twins):
    base = spec_of(0.01, 30, data=data | {"scale": "standardize"}, model={"hidden": [3]})
    plan = planned(base, {"seed": list(range(8)), RATE: [0.01, 0.1]})
    assert len(plan.families.twins) == twins
    assert len({summary.metrics["train_loss"] for summary in assert_as_alone(plan)}) == plan.count
    for cell in plan.families.twins:
        assert plan.experiment(cell).spec == prepare(plan.spec(cell)).spec


def test_a_loss_that_passes_the_ceiling_and_would_come_back_has_diverged():
    base = spec_of(steps=400, optimizer={"schedule": {"name": "cosine"}})
    plan = planned(base, {RATE: {"low": 1, "high": 1.8, "count": 32}})
    first = next(summary for summary in assert_as_alone(plan) if summary.stop_reason == "diverged")
    learner = plan.experiment(first.cell).learner
    assert learner.objective_at(0).values(learner.replay(0, learner.first_weights, np.array([400])))[0] < 1


def test_divergence_between_two_frames_is_pinned_down():
    base = spec_of(steps=40_000, data=inline([[1.0]], [1.0]), model={"bias": False})
    plan = planned(base, {RATE: {"low": 2.0004, "high": 2.002, "count": 8}})
    steps = [summary.step for summary in assert_as_alone(plan)]
    assert (plan.teams >= 0).all()
    assert set(steps) - set(plan.experiment(0).schedule.frames)


def test_only_overflow_sends_a_cell_of_a_short_map_back_to_be_done_alone(monkeypatch):
    endings, original = [], Team.endings
    monkeypatch.setattr(Team, "endings", lambda *given: endings.extend(original(*given)) or original(*given))
    vary = {RATE: {"low": 0.1, "high": 4, "count": 16}, "optimizer.momentum": {"low": 0, "high": 0.9, "count": 16}}
    assert_as_alone(planned({"optimizer": {"name": "momentum"}}, vary), every=17)
    assert len(endings) == 256
    assert None not in endings


@pytest.mark.parametrize(
    "base",
    [
        spec_of(steps=50, stop={"target_loss": 0.2}),
        spec_of(steps=50, stop={"min_change": 0.01}),
        spec_of(steps=50, stop={"min_gradient": 0.1}),
        spec_of(steps=50, optimizer={"clip": 0.1}),
        spec_of(steps=10, optimizer={"name": "bold_driver"}),
        spec_of(steps=50, edits=[{"step": 20, "set": {"batch_size": 3}}]),
        spec_of(steps=50, data={"name": "wave"}, stop={"patience": 2}),
        spec_of(steps=20, data={"name": "xor"}, model={"hidden": [4], "dropout": 0.3}),
        spec_of(steps=10, data={"name": "xor"}, model={"convolution": {"size": 2}}),
        spec_of(steps=10, data={"name": "xor"}, model={"hidden": [2]}, ensemble={"members": 2}),
        spec_of(steps=0),
        spec_of(steps=50, kind="function", noise=0.1),
        spec_of(steps=50, kind="function", expression="sqrt(x)"),
    ],
)
def test_what_a_team_does_not_cover_goes_alone(base):
    plan = planned(base, {RATE: [0.01, 0.1, 0.5, 5], "seed": [0, 1]})
    assert (plan.teams == -1).all()
    assert_as_alone(plan, 1e4, rtol=0)


@pytest.mark.parametrize(
    ("base", "vary"),
    [
        ({"optimizer": {"name": "momentum"}, "stop": {"steps": 40}}, {"optimizer.momentum": [0, 0.5, 0.9]}),
        ({"batch_size": 4}, {"seed": [0, 1], "data.correlation": [0, 0.9]}),
        (spec_of(steps=30, data={"name": "xor"}), {"model.hidden": [[], [3], [2, 2]], RATE: ["auto", 0.1, 0.2, 0.3]}),
        (spec_of(0.1, 30, batch_size=4), {"optimizer": [{"name": "sgd"}], "penalty.l2": [0.01, 10, 100] * 3}),
        (spec_of(0.1, 30), {"optimizer.name": ["sgd", "adam", "newton"], "data.name": ["linear", "iris"]}),
    ],
)
def test_defaults_follow_each_cells_values(base, vary):
    assert_as_alone(planned(base, vary), 3e6)


def test_pieces_may_be_done_by_any_worker_in_any_order_and_again():
    base = spec_of(steps=300, data={"name": "moons"}, model={"hidden": [3]})
    plan = planned(base, {"seed": [0, 1, 2], "optimizer.clip": [0, 1], RATE: ["auto", 0.1]})
    expected, found, sent = sorted(summaries_of(plan)), [], pickle.dumps(plan)
    assert len(sent) < 5000
    pieces, turns = cut(plan, 1e5, done=[0, 7]), 0
    while pieces:
        piece, worker, turns = pickle.loads(pickle.dumps(pieces.pop())), pickle.loads(sent), turns + 1
        lost, (ended, rest) = work(worker, piece, 1e6), work(worker, piece, 1e6)
        assert ended == lost[0]
        found += ended
        pieces[:0] = [rest] if rest else []
    assert turns > len(cut(plan, 1e5))
    assert sorted(found) == [summary for summary in expected if summary.cell not in (0, 7)]


@pytest.mark.parametrize("clip", [0, 1])
def test_a_long_cell_comes_back_in_memory_that_does_not_grow_with_its_steps(clip):
    def peak(steps):
        plan = planned(spec_of(steps=steps, optimizer={"clip": clip}), {RATE: [0.01, 0.02, 0.03, 0.04] * 8})
        piece = cut(plan, 1e6)[0]
        tracemalloc.start()
        for _ in range(3):
            ended, rest = work(plan, piece, 5e6)
            assert not ended
            assert 0 < rest.effort < piece.effort
            piece = rest
        found = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return found, len(pickle.dumps(piece))

    (memory, state), (_, short_state) = peak(10**9), peak(10**6)
    assert memory < 3e6
    assert state == short_state
