"""Short ways to build runs, and to drive a server."""

import json
import sqlite3
import time
from contextlib import closing, suppress
from pathlib import Path

import numpy as np
import psutil
import pytest

from engine.experiment import prepare
from engine.log import Log
from engine.optimizers.catalog import OPTIMIZERS
from engine.recording import Recording
from engine.spec.run import parse_spec
from engine.tables.sheet import Column, Sheet
from engine.training import advance, begin

ROOT = Path(__file__).parents[1]
ENDLESS = {"rate": 0.001, "steps": 10**9, "batch_size": 1}
# Long enough to be interrupted, and chaotic, so that one wrong bit would show at the end.
SECONDS_LONG = {
    "rate": 0.3,
    "steps": 1_000_000,
    "batch_size": 7,
    "data": {"name": "spiral"},
    "model": {"hidden": [8, 8]},
}
MODELS = {
    "neuron": {"data": {"points": 20}},
    "network": {"data": {"name": "circle", "points": 30}, "model": {"hidden": [4]}, "batch_size": "full"},
    "surface": {"kind": "function", "expression": "x^2 + 3*y^2 + x*y + x^4/8", "start": [2, -1]},
}


def inline(x, y, **more):
    return {"source": "inline", "x": np.asarray(x).tolist(), "y": np.asarray(y).tolist(), **more}


def spec_of(rate=None, steps=None, **fields):
    """A spec as JSON would bring it, with shorthands for the two fields that nearly every test sets."""
    if rate is not None:
        fields["optimizer"] = {"learning_rate": rate}
    if steps is not None:
        fields["stop"] = {"steps": steps, **fields.get("stop", {})}
    return fields


def prepared(**fields):
    return prepare(parse_spec(spec_of(**fields)))


def sheet_of(**columns):
    """As a reader would give it. None is a missing value."""

    def column(name, cells):
        if not any(isinstance(cell, str) for cell in cells):
            return Column(name, np.array(cells, dtype=float))
        labels = sorted({str(cell) for cell in cells if cell is not None})
        return Column(name, np.array([np.nan if cell is None else labels.index(cell) for cell in cells], float), labels)

    return Sheet([column(name, list(cells)) for name, cells in columns.items()])


def on_sheet(sheet, data=None, **fields):
    return prepare(parse_spec(spec_of(data={"id": "sheet", **(data or {})}, **fields)), {"sheet": sheet})


def train(experiment, cuts=(10**9,)):
    """The whole run, in slices of these lengths, again and again."""
    parts = [begin(experiment)]
    while parts[-1].state.stop_reason is None:
        parts.append(advance(experiment, parts[-1].state, cuts[len(parts) % len(cuts)]))
    return Recording(experiment, Log.join([part.log for part in parts if part.log]), parts[-1].state)


def trained(**fields):
    return train(prepared(**fields))


def last_metrics(recording):
    return recording.log.metrics_at(-1)


def strict_json(text):
    def refuse(constant):
        raise ValueError(f"{constant} is not JSON")

    return json.loads(text, parse_constant=refuse)


def answer(response, status=200):
    assert response.status_code == status, response.text[:2000]
    return strict_json(response.text)


def start(client, wait=60, query=None, **fields):
    """POST a run. The client acts as its owner from then on."""
    run = answer(client.post("/runs", params={"wait": wait, **(query or {})}, json=spec_of(**fields)), 201)
    if "owner_token" in run:
        client.headers["Authorization"] = f"Bearer {run['owner_token']}"
    return run


def events(response):
    """The (name, id, data) of each server-sent event."""
    fields = {}
    for line in response.iter_lines():
        if line:
            name, _, value = line.partition(": ")
            fields[name] = value
        elif "event" in fields:
            yield fields["event"], fields["id"], strict_json(fields["data"])
            fields = {}


def eventually(look, seconds=30):
    deadline = time.monotonic() + seconds
    while not (found := look()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


def sql(folder, statement, *values):
    with closing(sqlite3.connect(folder / "ravine.sqlite")) as connection, connection:
        return connection.execute(statement, values).fetchall()


def alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    return False


def optimized(name, model, steps, **settings):
    """The spec of one of MODELS under this optimizer, by default at a calm rate."""
    rate = 1 if OPTIMIZERS[name].rate == "start" else 0.02
    return spec_of(steps=steps, **MODELS[model], optimizer={"name": name, "learning_rate": rate, **settings})


def on_surface(expression, start, steps, name="sgd", rate=0.1, **settings):
    """The spec of a run on a typed surface."""
    optimizer = {"name": name, "learning_rate": rate, **settings}
    return spec_of(steps=steps, kind="function", expression=expression, start=start, optimizer=optimizer)


def thorough(*values):
    """A parameter that only `make test-all` tries."""
    return pytest.param(*values, marks=pytest.mark.thorough)
