"""Laying out, checking and ranking a sweep's cells, and the presets."""

import itertools
import pickle
import re
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pydantic import ValidationError

from engine.errors import InputError
from engine.experiment import prepare
from engine.kinds import KINDS
from engine.spec.run import parse_spec
from engine.sweeps import limits
from engine.sweeps.best import best_cell
from engine.sweeps.boundary import stability_boundary
from engine.sweeps.efforts import preparing_effort
from engine.sweeps.grid import lay_out
from engine.sweeps.pieces import Summary, cut, summaries_of, work
from engine.sweeps.plan import plan_sweep
from engine.sweeps.presets import PRESETS, presets_for
from engine.sweeps.spec import Range, SweepSpec
from engine.tables.sheet import Column, Sheet
from tests.support import last_metrics, spec_of, train

RATE, MOMENTUM = "optimizer.learning_rate", "optimizer.momentum"


def sweep(vary, base=None, **more):
    return SweepSpec(base=base or spec_of(0.1, 5), vary=vary, **more)


def test_a_grid_holds_every_combination_with_the_last_field_fastest():
    vary = {
        RATE: {"low": 0.001, "high": 1, "scale": "log", "count": 4},
        "penalty.l2": {"low": 0, "high": 0.3, "count": 4},
        "model.hidden.1": {"low": 1, "high": 4, "scale": "log", "count": 9},
    }
    plan = plan_sweep(sweep(vary, spec_of(0.1, 5, model={"hidden": [3, 3]})))
    assert list(plan.axes.values()) == [[0.001, 0.01, 0.1, 1], [0, 0.1, 0.2, 0.3], [1, 2, 3, 4]]
    assert plan.count == 64
    assert plan.values(22) == {RATE: 0.01, "penalty.l2": 0.1, "model.hidden.1": 3}
    assert plan.spec(21).model.hidden == [3, 2]


@settings(max_examples=40, deadline=None, derandomize=True, database=None)
@given(st.floats(1e-12, 1e6), st.floats(1.0001, 1e9), st.integers(2, 300), st.sampled_from(["linear", "log"]))
def test_a_range_keeps_its_ends_its_count_and_its_even_spacing(low, ratio, count, scale):
    values = lay_out(sweep({RATE: Range(low=low, high=low * ratio, count=count, scale=scale)})).axes[RATE]
    assert (values[0], values[-1], len(values)) == (low, low * ratio, count)
    gaps = np.diff(np.log(values) if scale == "log" else values)
    np.testing.assert_allclose(gaps, gaps.mean(), rtol=0.03)


def test_random_search_draws_evenly_and_keeps_its_draws_when_it_grows():
    vary = {RATE: {"low": 1e-4, "high": 1, "scale": "log"}, "batch_size": {"low": 1, "high": 4}, "shuffle": [0, 1]}
    few, many, other = (lay_out(sweep(vary, samples=n, seed=seed)) for n, seed in [(9, 1), (4000, 1), (9, 2)])
    assert [few.values(k) for k in range(9)] == [many.values(k) for k in range(9)]
    assert few.values(0) != other.values(0)
    rates, batches, shuffles = np.array([list(many.values(k).values()) for k in range(4000)]).T
    counts = np.histogram2d(np.log10(rates), batches, [np.arange(-4, 1), np.arange(0.5, 5)])[0]
    np.testing.assert_allclose(counts, 250, atol=4 * 250**0.5)
    assert shuffles.mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize(
    ("vary", "words"),
    [
        ({RATE: [0.1, -1], "seed": [4]}, r"optimizer.learning_rate = -1, seed = 4 cannot .* from 0 to 1e50"),
        ({RATE: [0.1, 1e60]}, "1e[+]60"),
        ({RATE: [0.1, float("nan")]}, "finite number"),
        ({MOMENTUM: [None, 0.5]}, "momentum = 0.5 .* sgd takes learning_rate"),
        ({"optimizer.name": ["sgd", "adam"], "penalty.l1": [0, 1]}, '"adam", penalty.l1 = 1 .* L1 needs'),
        ({"model.hidden": [[2], [2, 0]]}, r"\[2, 0\] .* model.hidden.1"),
        ({"model.hidden.0": [2]}, "expected an index below 0"),
        ({"optimiser.name": ["sgd"]}, "no list or group of fields called 'optimiser'"),
        ({"speed": [1]}, "speed: Extra inputs"),
        ({"data.name": ["xor", "nope"]}, "expected one of linear"),
        ({"model": [{"hidden": [9] * 32, "activation": "relu", "init_scale": 1e6}]}, "… cannot .* overflows"),
        ({"model.hidden": [[9] * 32], "model.activation": ["relu"], "model.init_scale": [1, 1e6]}, "1000000.0 .* over"),
        ({"seed": [0, 2**32, 5]}, "seed = 4294967296"),
        ({"seed": [0, 0.5, 5]}, "seed = 0.5"),
        ({"data": [{"source": "upload", "id": "x"}]}, "only the base's uploads"),
        ({"kind": ["function"]}, "a sweep for each kind"),
        ({"stop": [{}], "stop.steps": [1]}, "a part of stop"),
        ({RATE: {"low": 0, "high": 1}}, "needs the number of values"),
        ({RATE: [0.1] * 300, "seed": [0] * 300}, "cells would be 90,000, and the limit is 50,000"),
        ({RATE: [0.1] * 50_000, "stop.steps": [10**9]}, "hours of work"),
        ({"seed": list(range(50_000)), "data.points": [200_000]}, "seconds to prepare"),
    ],
)
def test_a_bad_sweep_is_refused_with_its_cause(vary, words):
    with pytest.raises((InputError, ValidationError), match=words):
        plan_sweep(sweep(vary))


def test_a_sweep_that_is_barely_too_dear_to_check_is_refused_after_a_few_cells():
    base = spec_of(0.1, 5, data={"name": "linear", "points": 50_000})
    most = int(limits.MAX_CHECKING_SECONDS * 1e9 / preparing_effort(prepare(parse_spec(base))))
    pauses = itertools.count()
    with pytest.raises(InputError, match="seconds to prepare"):
        plan_sweep(sweep({"data.noise": {"low": 0, "high": 1, "count": most + 1}}, base), pause=pauses.__next__)
    assert next(pauses) < 20


@pytest.mark.parametrize("values", [[], 3, {"low": 1, "high": 1}, {"low": 0, "high": 1, "scale": "log"}, {"low": 1}])
def test_values_must_be_a_list_or_a_rising_range(values):
    with pytest.raises(ValidationError):
        sweep({RATE: values})


def test_workers_get_only_the_columns_that_some_cell_uses():
    random = np.random.default_rng(0)
    sheet = Sheet([Column(f"c{k}", random.normal(size=500)) for k in range(40)])
    base = spec_of(0.1, 5, data={"source": "upload", "id": "u"})
    plan = plan_sweep(sweep({"data.features": [[7], [20, "c3"]], RATE: [0.1, 0.2]}, base), {"u": sheet})
    sent = pickle.dumps(plan)
    assert len(sent) < sheet.nbytes / 5
    for cell, _, _, metrics in summaries_of(pickle.loads(sent)):
        assert metrics == pytest.approx(last_metrics(train(prepare(plan.spec(cell), {"u": sheet}))))


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_can_be_swept(kind):
    plan = plan_sweep(sweep({"seed": [1, 2]}, {"kind": kind, "stop": {"steps": 3}}))
    alone = train(prepare(plan.spec(1)))
    expected = Summary(1, alone.state.stop_reason, alone.last_step, pytest.approx(last_metrics(alone)))
    assert sorted(summaries_of(plan, 1e5))[1] == expected


def test_ten_thousand_cells_are_cut_into_pieces_of_about_the_effort_asked_for():
    plan = plan_sweep(sweep({RATE: {"low": 0.01, "high": 1, "count": 5000}, "seed": [0, 1]}, spec_of(steps=500)))
    pieces = cut(plan, 20e6, done=range(100))
    assert sorted(cell for piece in pieces for cell in piece.cells) == list(range(100, 10_000))
    assert all(15e6 < piece.effort <= 20e6 for piece in pieces[:-1])
    assert sum(piece.effort for piece in pieces) == pytest.approx(plan.efforts[100:].sum())
    assert 0 < len(work(plan, pieces[0], 5e6)[0]) < len(pieces[0].cells) / 2


def summaries(losses, name="validation_loss"):
    """None stands for a cell that diverged, with the lowest error of all."""
    return [
        Summary(cell, "steps" if loss else "diverged", 1, {"train_loss": -cell, "test_loss": -cell, name: loss or -9})
        for cell, loss in enumerate(losses)
    ]


def test_the_best_cell_has_the_lowest_validation_error_and_has_not_diverged():
    grid = lay_out(sweep({RATE: [1, 2, 3, 4]}))
    best = best_cell(grid, summaries([3, 1, None, 2]))
    assert (best["values"], best["metric"], best["value"]) == ({RATE: 2}, "validation_loss", 1)
    assert "held out" not in best["note"]
    assert best_cell(grid, summaries([None, None])) is None
    best = best_cell(grid, summaries([3, 1, None, 2], "train_loss"))
    assert (best["cell"], best["metric"]) == (1, "train_loss")
    assert "No rows are held out" in best["note"]


def test_across_seeds_the_best_setting_has_the_lowest_mean_and_no_lucky_seed_wins():
    grid = lay_out(sweep({RATE: [1, 2, 3, 4], "seed": [0, 1, 2]}))
    best = best_cell(grid, summaries([0.1, 9, 9, 4, 2, 3, 1, None, 1, 0.5, 0.5]))
    assert (best["cell"], best["cells"], best["value"]) == (5, [3, 4, 5], pytest.approx(3))
    assert best_cell(lay_out(sweep({"seed": [0, 1, 2]})), summaries([2, 1, 3]))["cell"] == 1


@pytest.mark.parametrize(
    "base",
    [{}, {"data": {"name": "engel"}, "optimizer": {"name": "nesterov"}, "penalty": {"l2": 0.3}}, {"kind": "function"}],
)
def test_theorys_boundary_divides_the_cells_that_diverge_from_the_rest(base):
    whole = presets_for(parse_spec(base))["rate_momentum"]
    coarse = {field: span.model_copy(update={"count": 12}) for field, span in whole.vary.items()}
    plan = plan_sweep(whole.model_copy(update={"vary": coarse}))
    curve, sides = stability_boundary(plan)["values"], []
    for cell, reason, _, _ in summaries_of(plan):
        over = plan.values(cell)[RATE] / np.interp(plan.values(cell)[MOMENTUM], curve[MOMENTUM], curve[RATE])
        if not 1 <= over < 1.04:  # Just past the edge, a run needs longer than it has to blow up.
            assert (reason == "diverged") == (over > 1), plan.values(cell)
            sides.append(over > 1)
    assert 0.2 < np.mean(sides) < 0.8


@pytest.mark.parametrize(
    "base",
    [{"batch_size": 4}, {"model": {"hidden": [2]}}, {"penalty": {"elimination": 1}}, {"optimizer": {"clip": 1}}],
)
def test_there_is_no_boundary_where_theory_gives_none(base):
    spec = presets_for(parse_spec(base))["rate_momentum"]
    assert stability_boundary(plan_sweep(spec)) is None


@pytest.mark.parametrize(
    ("base", "count"),
    [
        ({}, 5),
        ({"data": {"name": "iris"}, "model": {"hidden": [5, 4], "activation": ["relu", "tanh"]}}, 5),
        ({"penalty": {"l1": 0.1}, "model": {"weights": [1, 2, 3]}, "stop": {"epochs": 7}}, 4),
        ({"optimizer": {"name": "newton"}, "edits": [{"step": 1, "set": {"model.weights.0": 1}}]}, 5),
        ({"kind": "function", "preset": "rosenbrock", "optimizer": {"name": "adam"}}, 1),
    ],
)
def test_every_preset_that_is_offered_can_be_run(base, count):
    offered = presets_for(parse_spec(base))
    assert len(offered) == count
    for spec in offered.values():
        assert plan_sweep(SweepSpec.model_validate_json(spec.model_dump_json())).count >= 25


@pytest.mark.parametrize("base", [{"data": {"name": "xor"}}, {"data": {"name": "digits"}, "model": {"hidden": [32]}}])
def test_depth_and_width_are_compared_at_an_equal_number_of_weights(base):
    plan = plan_sweep(presets_for(parse_spec(spec_of(0.1, **base)))["depth_width"])
    assert [len(hidden) for hidden in plan.axes["model.hidden"]] == [1, 2, 3, 4, 6]
    sizes = [plan.experiment(cell).learner.size for cell in range(0, plan.count, 5)]
    assert max(sizes) < 1.06 * min(sizes)


def test_the_penalty_preset_holds_rows_out():
    plan = plan_sweep(presets_for(parse_spec(spec_of(0.1, 50)))["penalty"])
    assert best_cell(plan.grid, summaries_of(plan))["metric"] == "validation_loss"


def test_the_manual_has_every_field_preset_and_limit():
    manual = (Path(__file__).parents[2] / "docs" / "sweeps.md").read_text("utf-8")
    for name in [*SweepSpec.model_fields, *Range.model_fields, *PRESETS]:
        assert f"`{name}`" in manual
    stated = re.findall(r"\| ([\d,]+)(?: \w+)? \|$", manual.partition("## Limits")[2], re.MULTILINE)
    assert stated == [f"{value:,}" for name, value in vars(limits).items() if name.startswith("MAX_")]
