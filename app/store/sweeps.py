"""Queries on sweeps. Each function is one transaction."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import orjson
from sqlalchemy import Connection, Row, delete, select

from app.encoding import pack, to_json, unpack
from app.store import owners, runs
from app.store.sweep_schema import sweep_batches, sweep_plans, sweeps
from engine import VERSION
from engine.experiment import Experiment
from engine.spec.run import RunSpec
from engine.supplies import uploaded_data
from engine.sweeps.grid import Grid
from engine.sweeps.pieces import Summary
from engine.sweeps.spec import SweepSpec
from engine.training import Slice

SweepRow = Row[Any]


@dataclass(frozen=True)
class NewSweep:
    spec: SweepSpec
    grid: Grid
    boundary: dict[str, Any] | None
    lender: tuple[Experiment, Slice] | None = None  # a run that holds the chosen columns of an upload


@dataclass(frozen=True)
class Batch:
    cells: list[int]
    diverged: int
    lines: bytes

    @staticmethod
    def of(grid: Grid, summaries: Sequence[Summary]) -> Batch:
        lines = (
            to_json({"cell": cell, "values": grid.values(cell), "stop_reason": why, "step": step, "metrics": metrics})
            for cell, why, step, metrics in summaries
        )
        diverged = sum(summary.stop_reason == "diverged" for summary in summaries)
        return Batch([summary.cell for summary in summaries], diverged, b"\n".join(lines))


def borrowing(spec: RunSpec, run_id: str | None) -> RunSpec:
    """A spec on an upload names the sweep's own run as its lender, and so leads a reader to no other run."""
    data = uploaded_data(spec)
    return spec.model_copy(update={"data": data.model_copy(update={"run": run_id})}) if data else spec


def add(connection: Connection, owner: str, new: NewSweep) -> str:
    owner = owners.register(connection, owner)
    sweep_id, run_id = runs.new_id(), None
    if new.lender:
        run_id = runs.add(connection, owner, *new.lender, saved=False, parent_id=None)
        runs.change(connection, run_id, runs.ACTIVE, status="finished", stop_reason="cancelled")
    identity = {"id": sweep_id, "owner": owner, "created_at": time.time(), "title": new.spec.title, "run_id": run_id}
    size = {"fields": list(new.grid.axes), "cells": len(new.grid.places), "done": 0, "diverged": 0}
    connection.execute(sweeps.insert(), identity | size | {"engine_version": VERSION, "status": "queued"})
    spec = new.spec.model_copy(update={"base": borrowing(new.spec.base, run_id)}).model_dump_json().encode()
    grid = {"axes": to_json(new.grid.axes), "arrays": pack({"places": new.grid.places.astype(np.int32)})}
    connection.execute(sweep_plans.insert(), {"sweep_id": sweep_id, "boundary": new.boundary, "spec": spec, **grid})
    return sweep_id


def get(connection: Connection, sweep_id: str) -> SweepRow:
    row = connection.execute(select(sweeps).where(sweeps.c.id == sweep_id)).one_or_none()
    if row is None:
        raise runs.NotFoundError("There is no sweep with this id. Its owner may have deleted it.")
    return row


def get_plan(connection: Connection, sweep_id: str, *columns: str) -> Row[*tuple[Any, ...]]:
    query = select(*sweep_plans.c[columns]).where(sweep_plans.c.sweep_id == get(connection, sweep_id).id)
    return connection.execute(query).one()


def get_spec(connection: Connection, sweep_id: str) -> SweepSpec:
    return SweepSpec.model_validate_json(get_plan(connection, sweep_id, "spec").spec)


def get_grid(connection: Connection, sweep_id: str) -> Grid:
    axes, arrays = get_plan(connection, sweep_id, "axes", "arrays")
    return Grid(orjson.loads(axes), unpack(arrays)["places"].astype(np.int64))


def get_results(connection: Connection, sweep_id: str, after: int = 0) -> dict[int, bytes]:
    """Each cell's JSON, in the order in which they ended, without the first `after`."""
    query = select(sweep_batches).where(sweep_batches.c.sweep_id == sweep_id, sweep_batches.c.done > after)
    results: dict[int, bytes] = {}
    for batch in connection.execute(query.order_by(sweep_batches.c.done)):
        unseen = slice(after - batch.done, None)
        results.update(zip(batch.cells[unseen], batch.lines.split(b"\n")[unseen], strict=True))
    return results


def get_summaries(connection: Connection, sweep_id: str) -> list[Summary]:
    results = map(orjson.loads, get_results(connection, sweep_id).values())
    return [Summary(each["cell"], each["stop_reason"], each["step"], each["metrics"]) for each in results]


def of_owner(connection: Connection, owner: str, before: runs.Place | None, limit: int) -> list[SweepRow]:
    return runs.newest_first(connection, sweeps, before, limit, sweeps.c.owner == owner)


def active(connection: Connection) -> list[SweepRow]:
    return list(
        connection.execute(select(sweeps).where(sweeps.c.status.in_(runs.ACTIVE)).order_by(sweeps.c.created_at))
    )


def change(connection: Connection, /, sweep_id: str, **values: Any) -> bool:
    """Set these values, unless the sweep has ended."""
    query = sweeps.update().where(sweeps.c.id == sweep_id, sweeps.c.status.in_(runs.ACTIVE))
    return bool(connection.execute(query.values(values)).rowcount)


def commit_batch(connection: Connection, sweep_id: str, batch: Batch) -> bool:
    """The cells and their count land together, or, if the sweep was stopped meanwhile, not at all."""
    counts = {"done": sweeps.c.done + len(batch.cells), "diverged": sweeps.c.diverged + batch.diverged}
    if accepted := change(connection, sweep_id, status="running", **counts):
        row = {"sweep_id": sweep_id, "done": get(connection, sweep_id).done, "cells": batch.cells, "lines": batch.lines}
        connection.execute(sweep_batches.insert(), row)
    return accepted


def rename(connection: Connection, sweep_id: str, title: str) -> None:
    spec = get_spec(connection, sweep_id).model_copy(update={"title": title}).model_dump_json().encode()
    connection.execute(sweeps.update().where(sweeps.c.id == sweep_id), {"title": title})
    connection.execute(sweep_plans.update().where(sweep_plans.c.sweep_id == sweep_id), {"spec": spec})


def remove(connection: Connection, sweep_id: str) -> None:
    run_id = get(connection, sweep_id).run_id
    connection.execute(delete(sweeps).where(sweeps.c.id == sweep_id))
    if run_id:
        runs.remove_draft(connection, run_id)
