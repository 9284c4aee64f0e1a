"""A run comes back from the store bit for bit, with its optimizer's memory."""

from contextlib import closing

import numpy as np
import pytest

from app.store import contents, owners, runs
from app.store.database import Database
from engine.optimizers.catalog import OPTIMIZERS
from engine.training import advance, begin
from tests.support import MODELS, optimized, prepared, train


@pytest.fixture(scope="module")
def connection(tmp_path_factory):
    with closing(Database(tmp_path_factory.mktemp("store"))) as database, database.engine.begin() as connection:
        owners.register(connection, "owner")
        yield connection


@pytest.mark.parametrize("model", MODELS)
@pytest.mark.parametrize("name", OPTIMIZERS)
def test_a_run_that_is_read_back_after_every_slice_ends_as_an_undisturbed_one(connection, name, model, monkeypatch):
    monkeypatch.setattr("engine.schedule.MOST_FRAMES", 12)  # so that slices end between frames
    spec = optimized(name, model, 60, schedule={"name": "cosine"})
    experiment = prepared(**spec | {"stop": {"steps": 60, "min_change": 1e-300}})
    run_id = runs.add(connection, "owner", experiment, begin(experiment), True, None)
    reason = None
    while reason is None:
        part = advance(contents.read_experiment(connection, run_id), contents.read_state(connection, run_id), 21)
        contents.add_slice(connection, run_id, part)
        reason = part.state.stop_reason
    whole = train(experiment)
    np.testing.assert_equal(vars(contents.read_log(connection, run_id)), vars(whole.log))
    np.testing.assert_equal(vars(contents.read_state(connection, run_id).position), vars(whole.state.position))
