"""What was accepted survives a restart, and what was stored is what counts."""

from contextlib import closing

import psutil
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from app.encoding import pack, unpack
from app.store.database import Database, StoreError
from app.store.schema import metadata
from tests.support import ENDLESS, alive, answer, events, eventually, sql, start


def test_ctrl_c_ends_streams_waits_and_workers_cleanly(own_server):
    with own_server.client() as client:
        run, children = start(client, wait=0, **ENDLESS), psutil.Process(own_server.pid).children(recursive=True)
        with client.stream("GET", f"/runs/{run['id']}/events") as response:
            heard = events(response)
            next(heard)
            assert own_server.stop() == 0
            assert "end" not in [name for name, _, _ in heard]
    eventually(lambda: not any(map(alive, children)))
    assert len(own_server.output.splitlines()) == 1, own_server.output


def test_old_drafts_are_cleared_and_saved_runs_never(own_server):
    with own_server.client() as client:
        old, shared, fresh = (start(client, query={"saved": False}, seed=seed)["id"] for seed in range(3))
        saved = start(client, seed=3)["id"]
        answer(client.post("/shares", json={"runs": [shared]}), 201)
        emptied = answer(client.post("/shares", json={"runs": [{}]}), 201)
        client.delete(f"/runs/{emptied['runs'][0]}")
        own_server.stop()
        sql(own_server.data_dir, "UPDATE runs SET created_at = 0 WHERE id != ?", fresh)
        own_server.start()
        assert [client.get(f"/runs/{each}").status_code for each in (old, shared, fresh, saved)] == [404, 200, 200, 200]
    assert sql(own_server.data_dir, "SELECT count(*) FROM shares") == [(1,)]
    for table in ("tables", "origins", "checkpoints"):
        assert sql(own_server.data_dir, f"SELECT count(*) FROM {table}") == [(3,)]


def test_stored_frames_count_and_a_recomputation_that_disagrees_says_so(client, server):
    """The log is altered, as if another machine had rounded differently."""
    run = start(client, steps=100_000, rate=1e-5)
    query = "SELECT last_step, arrays FROM chunks WHERE run_id = ? ORDER BY last_step DESC"
    last_step, content = sql(server.data_dir, query, run["id"])[0]
    arrays = unpack(content)
    arrays["metrics.train_loss"][-1] = 7
    change = "UPDATE chunks SET arrays = ? WHERE run_id = ? AND last_step = ?"
    sql(server.data_dir, change, pack(arrays), run["id"], last_step)
    assert answer(client.get(f"/runs/{run['id']}/frames"))["train_loss"][-1] == 7
    assert answer(client.get(f"/runs/{run['id']}/steps/100000"))["metrics"]["train_loss"] == 7
    between = answer(client.get(f"/runs/{run['id']}/steps/99999"))
    assert between["agrees"] is False
    assert "stored frames" in between["warning"]


def test_a_saved_run_keeps_its_data_and_start_whatever_the_generators_do(client, server):
    """A changed seed in the stored spec stands for a later version that draws other numbers."""
    run = start(client, steps=100_000, rate=1e-5)
    spec = "CAST(json_set(CAST(spec AS TEXT), '$.seed', 9, '$.data.seed', 9) AS BLOB)"
    sql(server.data_dir, f"UPDATE origins SET spec = {spec} WHERE run_id = ?", run["id"])
    assert answer(client.get(f"/runs/{run['id']}/steps/99999"))["agrees"]


def test_the_migrations_build_the_schema(tmp_path):
    with closing(Database(tmp_path)) as database:
        assert database.transact(lambda c: compare_metadata(MigrationContext.configure(c), metadata)) == []


def test_a_file_that_is_no_database_is_refused_with_the_cause(tmp_path):
    (tmp_path / "ravine.sqlite").write_text("Not a database. " * 100)
    with pytest.raises(StoreError, match="not a database"):
        Database(tmp_path)
