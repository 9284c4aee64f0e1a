"""What a released version stored still opens. Each file in stored/ was written by the version of its format."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

from benchmarks.serving import Server
from tests.support import answer

STORED = Path(__file__).parent / "stored"


def holds(now, then):
    """Later versions may add fields."""
    return all(holds(now[name], value) for name, value in then.items()) if isinstance(then, dict) else now == then


@pytest.mark.parametrize("database", sorted(STORED.glob("*.sqlite")), ids=lambda path: path.stem)
def test_a_stored_database_opens_whole(database, tmp_path):
    then = json.loads(database.with_suffix(".json").read_text())
    shutil.copy(database, tmp_path / "ravine.sqlite")
    with Server(tmp_path) as server, server.client() as client:
        client.headers["Authorization"] = f"Bearer {then['token']}"
        assert len(answer(client.get("/runs"))["items"]) == len(then["runs"])
        assert answer(client.get(f"/shares/{then['share']}"))["view"] == {"step": 3}
        for path, fields in then.get("also", {}).items():
            assert holds(answer(client.get(path)), fields)
        for run in then["runs"]:
            path = f"/runs/{run['id']}"
            assert holds(answer(client.get(path)), run)
            assert answer(client.get(f"{path}/steps/{min(7, run['step'])}"))["agrees"]
            if run["status"] == "paused":
                answer(client.post(f"{path}/resume"))
                assert answer(client.get(path, params={"wait": 0.5}))["step"] > run["step"]
                answer(client.post(f"{path}/cancel"))
            else:
                assert answer(client.post(f"{path}/fork?wait=30"), 201)["weights"] == approx(run["weights"], rel=1e-9)
