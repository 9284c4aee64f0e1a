"""Queries on uploads. An upload never changes, and is for its owner alone."""

from sqlalchemy import Connection, select

from app.store.schema import uploads

NO_UPLOAD = "There is no upload with this id among yours. It may have been deleted, or be someone else's."


def are_owned(connection: Connection, owner: str, upload_ids: set[str]) -> bool:
    query = select(uploads.c.id).where(uploads.c.id.in_(upload_ids), uploads.c.owner == owner)
    return set(connection.execute(query).scalars()) == upload_ids
