"""The Python client, and the commands that use it."""

import json
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from app.client import Client, RavineError
from app.client.connection import Connection
from benchmarks.serving import RAVINE, free_port, plain_environment
from tests.support import ENDLESS, spec_of

MANUAL = (Path(__file__).parents[2] / "docs" / "client.md").read_text("utf-8")
MARKUP = '<a href="x">t</a>\u2028'
SWEEP = {"base": spec_of(steps=300), "vary": {"optimizer.learning_rate": [0.01, 0.1, 9], "seed": [0, 1]}}


@pytest.fixture
def ravine(server):
    with Client(server.url) as client:
        yield client


def command(*arguments, spec):
    return subprocess.run(
        [RAVINE, *arguments, "-"], input=json.dumps(spec), capture_output=True, text=True, env=plain_environment()
    )


def test_the_manual_s_examples_run(server, monkeypatch, tmp_path, capsys):
    monkeypatch.setenv("RAVINE_SERVER", server.url)
    monkeypatch.chdir(tmp_path)
    examples, names = re.findall(r"```python\n(.*?)```", MANUAL, re.DOTALL), {}
    exec("\n".join(examples), names)
    printed = capsys.readouterr()
    assert len(examples) == 5
    assert re.search(r"# (batch_size: .*)", MANUAL)[1] in printed.out
    assert "100%" in printed.err
    assert names["ravine"].token not in printed.out + printed.err + repr(names["run"].about)
    assert [trace.type for trace in names["stability"].figure().data] == ["heatmap", "scatter"]


@pytest.mark.parametrize(("module", "spared"), [("app.client", {"numba", "plotly"}), ("app.cli", {"numpy", "fastapi"})])
def test_the_client_and_the_command_load_no_more_than_they_need(module, spared):
    script = f"import sys, {module}; assert not {spared} & sys.modules.keys()"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_stream_has_no_gap_or_repeat_when_the_connection_drops(ravine, monkeypatch):
    run, events, drops = ravine.start(spec_of(steps=300_000, batch_size=1, title=MARKUP)), Connection.events, []

    def dropping(*arguments):
        for event in events(*arguments):
            yield event
            if event[0] == "frames" and not drops:
                drops.append(event)
                raise RavineError("dropped")

    monkeypatch.setattr(Connection, "events", dropping)
    assert [frame["step"] for frame in run.stream()] == run.frames()["step"].tolist()
    assert (len(drops), run.status) == (1, "finished")


def test_waiting_ends_with_the_time_a_pause_or_a_deletion(ravine):
    run = ravine.start(spec_of(**ENDLESS))
    with pytest.raises(TimeoutError, match="still"):
        run.wait(0.05, progress=False)
    assert run.pause().wait(progress=False).status == "paused"
    with ThreadPoolExecutor(1) as thread:
        waiting = thread.submit(run.resume().wait, 60, progress=False)
        time.sleep(0.1)
        run.delete()
    with pytest.raises(RavineError, match="no run with this id"):
        waiting.result()


def test_an_owner_finds_their_things_again_and_a_stranger_only_reads(ravine, server):
    run, sweep = ravine.start(title="Mine").wait(progress=False), ravine.start_sweep(SWEEP).wait(progress=False)
    with Client(server.url, ravine.token) as again, Client(server.url) as stranger:
        assert np.array_equal(again.runs()[0].weights, run.weights)
        assert np.array_equal(again.sweeps()[0].array(), sweep.array(), equal_nan=True)
        assert stranger.runs() == stranger.datasets() == []
        with pytest.raises(RavineError, match="Only the run's owner") as refusal:
            stranger.get_run(ravine.share(run)).delete()
        assert refusal.value.status == 401
    assert np.isnan(sweep.array()).tolist() == [[False, False], [False, False], [True, True]]


@pytest.mark.parametrize(
    ("more", "kind"),
    [
        ({}, "scatter"),
        ({"vary": {"model.hidden": [[2], [3]], "title": [MARKUP, "b"]}}, "heatmap"),
        (
            {"vary": {"penalty.l2": {"low": 1e-4, "high": 1, "scale": "log"}, "title": [MARKUP]}, "samples": 5},
            "parcoords",
        ),
    ],
)
def test_a_sweep_shows_itself_with_text_as_text(ravine, more, kind):
    bundle = ravine.start_sweep(SWEEP | {"title": MARKUP} | more).wait(progress=False)._repr_mimebundle_()
    assert bundle["application/vnd.plotly.v1+json"]["data"][0]["type"] == kind
    assert '<a href=\\"x' not in json.dumps(bundle)


def test_a_run_shows_itself(ravine):
    run = ravine.start(title=MARKUP).wait(progress=False)
    assert list(run.figure().data[0].y) == run.frames()["train_loss"].tolist()
    assert run.url in run._repr_mimebundle_()["text/html"]
    assert '<a href=\\"x' not in json.dumps(run._repr_mimebundle_())


def test_a_server_that_is_not_there_is_named():
    address = f"http://127.0.0.1:{free_port()}"
    with Client(address) as nobody, pytest.raises(RavineError, match=f"cannot be reached at {address}"):
        nobody.start()
    done = command("run", "--server", address, spec={})
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr.startswith("Ravine cannot be reached")


def test_a_sweep_on_a_table_is_the_same_here_and_on_a_server(server, tmp_path):
    (table := tmp_path / "t.csv").write_text("a;b\n" + "".join(f"{k},5;{k * k}\n" for k in range(30)))
    spec = SWEEP | {"base": SWEEP["base"] | {"model": {"hidden": []}}}
    here, there = (command("sweep", "--data", table, *more, spec=spec) for more in ([], ["--server", server.url]))
    local, served = json.loads(here.stdout), json.loads(there.stdout)
    assert set(local) < set(served)
    assert (local["url"], local["diverged"], local["best"]["cell"]) == (None, 2, served["best"]["cell"])
    assert [cell["metrics"] for cell in local["results"]] == [approx(cell["metrics"]) for cell in served["results"]]
    assert there.stderr.startswith(served["url"])
    assert "owner_token" not in served
