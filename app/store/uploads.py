"""Queries on uploads. An upload never changes, and is for its owner alone."""

import time
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Row, delete, func, select

from app.store import owners
from app.store.runs import NotFoundError, new_id
from app.store.schema import runs, upload_uses, uploads

NO_UPLOAD = "There is no upload with this id among yours. It may have been deleted, or be someone else's."

_SAVED_RUNS = (
    select(func.count())
    .select_from(upload_uses.join(runs))
    .where(upload_uses.c.upload_id == uploads.c.id, runs.c.owner == uploads.c.owner, runs.c.saved)
    .scalar_subquery()
)
_LISTED = select(
    uploads.c.id,
    uploads.c.name,
    uploads.c.format,
    uploads.c.created_at,
    func.length(uploads.c.content).label("bytes"),
    uploads.c.summary["rows"].as_integer().label("rows"),
    _SAVED_RUNS.label("saved_runs"),
)


def _found(row: Row[*tuple[Any, ...]] | None) -> Row[*tuple[Any, ...]]:
    if row is None:
        raise NotFoundError(NO_UPLOAD)
    return row


def _facts(row: Row[*tuple[Any, ...]]) -> dict[str, Any]:
    facts = {str(name): value for name, value in row._asdict().items()}
    return facts | {"created_at": datetime.fromtimestamp(row.created_at, UTC)}


def are_owned(connection: Connection, owner: str, upload_ids: set[str]) -> bool:
    query = select(uploads.c.id).where(uploads.c.id.in_(upload_ids), uploads.c.owner == owner)
    return set(connection.execute(query).scalars()) == upload_ids


def add(connection: Connection, owner: str, file: dict[str, Any]) -> str:
    upload_id, owner = new_id(), owners.register(connection, owner)
    connection.execute(uploads.insert(), {"id": upload_id, "owner": owner, "created_at": time.time(), **file})
    return upload_id


def of_owner(connection: Connection, owner: str) -> list[dict[str, Any]]:
    query = _LISTED.where(uploads.c.owner == owner).order_by(uploads.c.created_at.desc())
    return [_facts(row) for row in connection.execute(query)]


def describe(connection: Connection, owner: str, upload_id: str) -> dict[str, Any]:
    query = _LISTED.add_columns(uploads.c.reading, uploads.c.summary)
    row = connection.execute(query.where(uploads.c.id == upload_id, uploads.c.owner == owner)).first()
    facts = _facts(_found(row))
    summary = facts.pop("summary")
    return facts | summary


def get_file(connection: Connection, upload_id: str) -> Row[*tuple[Any, ...]]:
    query = select(uploads.c.name, uploads.c.format, uploads.c.reading, uploads.c.content)
    return _found(connection.execute(query.where(uploads.c.id == upload_id)).first())


def remove(connection: Connection, owner: str, upload_id: str) -> int:
    """Returns the number of saved runs that were made from it."""
    saved_runs: int = describe(connection, owner, upload_id)["saved_runs"]
    connection.execute(delete(uploads).where(uploads.c.id == upload_id))
    return saved_runs
