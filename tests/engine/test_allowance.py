"""However large a run is, one look at it takes only so much."""

import itertools

import numpy as np
import pytest
from pytest import approx

from engine import replaying
from engine.allowance import NotYetError, allowance, left, spend
from engine.errors import InputError
from engine.geometry import planes
from engine.recording import Recording
from engine.views import history, landscape, predicting
from engine.views.moments import whole_step
from tests.support import trained

DEEP = {"data": {"name": "spiral", "points": 3000}, "model": {"hidden": [60, 60]}, "rate": 0.05}


@pytest.fixture(scope="module")
def run():
    return trained(**DEEP, steps=20_000)


def far_step(run):
    return int(run.snapshot_steps[-1]) - 1


def test_a_part_of_an_allowance_is_taken_from_the_whole():
    with allowance(10e6):
        with allowance(4e6):
            spend(3e6, "step", "this")
            with pytest.raises(InputError, match="that would take about"):
                spend(2e6, "step", "that")
        assert left() == 7e6
        with allowance(100e6):
            assert left() == 7e6


@pytest.mark.parametrize(("seconds_a_leg", "refusals"), [(0, 3), (60, 9)], ids=["fast machine", "slow machine"])
def test_a_far_step_gets_nearer_with_each_request_and_ends_as_a_run_of_that_length(
    run, monkeypatch, seconds_a_leg, refusals
):
    step, way = far_step(run), replaying.effort_between(run.learner, int(run.snapshot_steps[-2]), far_step(run))
    monkeypatch.setattr(replaying, "LEG_EFFORT", way / 10)
    monkeypatch.setattr(replaying, "REPLAY_EFFORT", way / 3)
    monkeypatch.setattr(replaying, "thread_time", itertools.count(step=seconds_a_leg).__next__)

    def ask():
        try:
            return whole_step(Recording(run.experiment, run.log, run.state, f"far {seconds_a_leg}"), step)
        except NotYetError:
            return None

    answers = [ask() for _ in range(refusals + 2)]
    assert answers[:refusals] == [None] * refusals
    assert answers[-1]["weights"].tolist() == trained(**DEEP, steps=step).state.frame_weights.tolist()


@pytest.mark.parametrize(
    "look",
    [
        lambda run: landscape.surface(run, landscape.SurfaceRequest(plane="pca", resolution=50)),
        lambda run: landscape.cut(run, landscape.CutRequest()),
        lambda run: landscape.curvature(run, None),
        lambda run: predicting.predict(run, run.last_step, np.zeros((100_000, 2))),
        history.layer_history,
        history.sharpness_history,
    ],
)
def test_what_is_too_dear_is_refused_with_its_cost_or_what_is_possible(run, look):
    with allowance(5e6), pytest.raises(InputError, match=r"would take about|expected at most|expected none"):
        look(run)


def test_a_surface_that_may_choose_gets_coarser_and_takes_fewer_rows(run):
    with allowance(15e6):
        found = landscape.surface(run, landscape.SurfaceRequest(plane="random"))
    assert 2 <= len(found["x"]) < landscape.USUAL_RESOLUTION
    assert found["rows"] < run.learner.rows


def test_a_search_that_is_cut_short_says_so_and_stays_below_the_truth(run):
    whole = landscape.curvature(run, None)
    with allowance(250e6):
        short = landscape.curvature(run, None)
    assert (whole["settled"], short["settled"]) == (True, False)
    assert np.all(short["eigenvalues"] <= whole["eigenvalues"] * (1 + 1e-9))


def test_a_long_path_has_the_components_of_a_whole_decomposition(run):
    path = run.snapshots
    assert path.size > planes.FEW_NUMBERS
    exact = np.linalg.svd(path - path.mean(axis=0), full_matrices=False)[2][:2]
    assert abs(planes.of_principal_components(path[-1], path).directions @ exact.T) == approx(np.eye(2), abs=1e-8)
