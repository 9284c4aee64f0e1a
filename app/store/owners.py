"""An owner is the hash of a token. The token itself is never stored."""

from hashlib import sha256

from sqlalchemy import Connection, select
from sqlalchemy.dialects.sqlite import insert

from app.store.schema import owners


def owner_of(token: str) -> str:
    return sha256(token.encode()).hexdigest()


def is_known(connection: Connection, owner: str) -> bool:
    return connection.execute(select(owners).where(owners.c.id == owner)).first() is not None


def register(connection: Connection, owner: str) -> None:
    connection.execute(insert(owners).on_conflict_do_nothing(), {"id": owner})
