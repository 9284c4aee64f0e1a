"""Sweeps across a crash."""

from contextlib import closing
from sqlite3 import connect

import numpy as np

from tests.app.sweeping import ENDLESS_CELLS, LONG_CELLS, outcomes, start_sweep, table_csv, upload
from tests.support import ENDLESS, answer, eventually, start

ONE_SLOW_CELL = LONG_CELLS | {"vary": {"stop.steps": [100, 200, 300, 1_500_000]}}


def test_after_kill_9_sweeps_go_on_without_redoing_a_cell(own_server, client):
    content = table_csv(np.random.default_rng(0).normal(size=(50, 4)).round(3))

    def on_upload(client, upload_id, vary, wait):
        return start_sweep(client, wait, base={"data": {"id": upload_id}, "stop": {"steps": 30}}, vary=vary)

    with own_server.client() as own:
        long = start_sweep(own, wait=0, **ONE_SLOW_CELL)
        before = answer(own.get(f"/sweeps/{long['id']}/results?wait=60"))
        blocking = [start(own, wait=0, **ENDLESS)["id"] for _ in range(2)]  # They leave sweeps no worker.
        upload_id = upload(own, content)
        copied, uncopied = (on_upload(own, upload_id, {field: [0, 1]}, 0) for field in ("seed", "data.seed"))
        older, cancelled = (start_sweep(own, wait=0, **ENDLESS_CELLS) for _ in range(2))
        cancelled = answer(own.post(f"/sweeps/{cancelled['id']}/cancel"))
        assert own.delete(f"/datasets/{upload_id}").is_success
        own_server.kill()

        with closing(connect(own_server.data_dir / "ravine.sqlite")) as store, store:
            done = dict(store.execute("SELECT id, done FROM sweeps"))
            # A cell that was done again would lose this mark.
            store.execute("UPDATE sweep_batches SET lines = CAST(replace(lines, '\"steps\"', '\"marked\"') AS BLOB)")
            store.execute("UPDATE sweeps SET engine_version = '0' WHERE id = ?", [older["id"]])
            store.execute("UPDATE runs SET created_at = 0")
        assert 0 < before["done"] <= done[long["id"]] < long["cells"]
        assert done[copied["id"]] == 0
        own_server.start()
        for run_id in blocking:
            own.post(f"/runs/{run_id}/cancel")

        def ended(sweep):
            return answer(own.get(f"/sweeps/{sweep['id']}?wait=90"))

        results = outcomes(ended(long))
        assert sum(result["stop_reason"] == "marked" for result in results) == done[long["id"]]
        assert [each | {"stop_reason": "steps"} for each in results] == outcomes(start_sweep(client, **ONE_SLOW_CELL))
        assert ended(long)["done"] == long["cells"]
        assert outcomes(ended(copied)) == outcomes(on_upload(client, upload(client, content), {"seed": [0, 1]}, 90))
        assert "upload was deleted" in ended(uncopied)["error"]
        assert "Another version" in ended(older)["error"]
        assert ended(cancelled) == cancelled

        going = start_sweep(own, wait=0, **ENDLESS_CELLS)
        eventually(lambda: answer(own.get(f"/sweeps/{going['id']}"))["progress"])
        assert own_server.stop() == 0
    assert "Traceback" not in own_server.output, own_server.output
