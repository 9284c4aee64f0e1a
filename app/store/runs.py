"""Queries on runs. Each function is one transaction."""

import secrets
import time
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, Table, bindparam, delete, select, tuple_

from app.store import contents, owners
from app.store.schema import origins, runs
from app.store.sweep_schema import sweeps
from engine import VERSION
from engine.experiment import Experiment
from engine.recording import Recording
from engine.training import Slice

ACTIVE = ("queued", "running")
ENDED = ("finished", "failed")
DRAFT_LIFETIME = 24 * 3600  # seconds

RunRow = Row[Any]
Place = tuple[float, str]  # in a list: the time of creation, and the id

_BY_ID = select(runs).where(runs.c.id == bindparam("id"))


class NotFoundError(Exception):
    """There is no such run, share or upload, or there no longer is."""


def new_id() -> str:
    """128 random bits. An id is the permission to read."""
    return secrets.token_hex(16)


def _progress(part: Slice, status: str) -> dict[str, Any]:
    reason = part.state.stop_reason
    metrics = {"metrics": part.log.metrics_at(-1)} if part.log else {}
    return {"status": "finished" if reason else status, "stop_reason": reason, "step": part.state.frame_step, **metrics}


def add(
    connection: Connection, owner: str, experiment: Experiment, first: Slice, saved: bool, parent_id: str | None
) -> str:
    run_id, owner = new_id(), owners.register(connection, owner)
    identity = {"id": run_id, "owner": owner, "created_at": time.time(), "saved": saved, "parent_id": parent_id}
    plan = {"title": experiment.spec.title, "engine_version": VERSION, "planned_steps": experiment.learner.last_step}
    connection.execute(runs.insert(), identity | plan | _progress(first, "queued"))
    contents.add_origin(connection, run_id, experiment)
    contents.add_slice(connection, run_id, first)
    return run_id


def get(connection: Connection, run_id: str) -> RunRow:
    row = connection.execute(_BY_ID, {"id": run_id}).one_or_none()
    if row is None:
        raise NotFoundError("There is no run with this id. Its owner may have deleted it.")
    return row


def get_spec(connection: Connection, run_id: str) -> bytes:
    return contents.read_spec(connection, get(connection, run_id).id)


def get_experiment(connection: Connection, run_id: str) -> Experiment:
    return contents.read_experiment(connection, get(connection, run_id).id)


def get_recording(connection: Connection, run_id: str, experiment: Experiment | None) -> Recording:
    state = contents.read_state(connection, run_id, get(connection, run_id).stop_reason)
    log = contents.read_log(connection, run_id)
    assert log, "every run has its first frame"
    return Recording(experiment or contents.read_experiment(connection, run_id), log, state, run_id)


def newest_first(
    connection: Connection, table: Table, before: Place | None, limit: int, *conditions: ColumnElement[bool]
) -> list[Row[Any]]:
    query = select(table).where(*conditions)
    if before:
        query = query.where(tuple_(table.c.created_at, table.c.id) < before)
    return list(connection.execute(query.order_by(table.c.created_at.desc(), table.c.id.desc()).limit(limit)))


def of_owner(connection: Connection, owner: str, before: Place | None, limit: int) -> list[RunRow]:
    return newest_first(connection, runs, before, limit, runs.c.owner == owner, runs.c.saved)


def active(connection: Connection) -> list[RunRow]:
    return list(connection.execute(select(runs).where(runs.c.status.in_(ACTIVE)).order_by(runs.c.created_at)))


def change(connection: Connection, /, run_id: str, among: tuple[str, ...], **values: Any) -> bool:
    """Set these values if the run's status is among those given."""
    return bool(connection.execute(runs.update().where(runs.c.id == run_id, runs.c.status.in_(among)), values).rowcount)


def commit_slice(connection: Connection, run_id: str, part: Slice) -> bool:
    """The checkpoint and its frames land together, or, if the run was stopped meanwhile, not at all."""
    if accepted := change(connection, run_id, ACTIVE, **_progress(part, "running")):
        contents.add_slice(connection, run_id, part)
    return accepted


def rename(connection: Connection, run_id: str, title: str) -> None:
    get(connection, run_id)
    connection.execute(runs.update().where(runs.c.id == run_id), {"title": title})
    contents.retitle_spec(connection, run_id, title)


def _remove(connection: Connection, *conditions: ColumnElement[bool]) -> None:
    table_ids = set(connection.execute(select(origins.c.table_id).join(runs).where(*conditions)).scalars())
    connection.execute(delete(runs).where(*conditions))
    for table_id in table_ids:
        contents.drop_table_if_unused(connection, table_id)


def remove(connection: Connection, run_id: str) -> None:
    _remove(connection, runs.c.id == run_id)


def remove_draft(connection: Connection, run_id: str) -> None:
    _remove(connection, runs.c.id == run_id, ~runs.c.saved)


def clear_old_drafts(connection: Connection) -> None:
    """A run that holds a sweep's copy of the data stays as long as the sweep."""
    lends = runs.c.id.in_(select(sweeps.c.run_id).where(sweeps.c.run_id.is_not(None)))
    _remove(connection, ~runs.c.saved, ~lends, runs.c.created_at < time.time() - DRAFT_LIFETIME)
