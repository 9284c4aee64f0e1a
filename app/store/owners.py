"""An owner is the hash of a token. Neither the token nor a code for carrying runs to another browser is stored."""

import time
from hashlib import sha256

from sqlalchemy import Connection, bindparam, select
from sqlalchemy.dialects.sqlite import insert

from app.store.schema import owners, runs, shares, uploads
from app.store.sweep_schema import sweeps

_BY_ID = select(owners).where(owners.c.id == bindparam("id"))


def owner_of(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()


def is_known(connection: Connection, owner: str) -> bool:
    return connection.execute(_BY_ID, {"id": owner}).first() is not None


def register(connection: Connection, owner: str) -> str:
    """Returns the owner to store things under, which is another if this one has joined it since the request came."""
    if row := connection.execute(_BY_ID, {"id": owner}).first():
        return row.joined or owner
    connection.execute(insert(owners), {"id": owner})
    return owner


def joined(connection: Connection) -> dict[str, str]:
    return {row.id: row.joined for row in connection.execute(select(owners).where(owners.c.joined.is_not(None)))}


def offer_code(connection: Connection, owner: str, code: str, expires_at: float) -> None:
    """It replaces the owner's earlier code."""
    query = owners.update().where(owners.c.id == register(connection, owner))
    connection.execute(query, {"code": owner_of(code), "code_expires_at": expires_at})


def owner_with_code(connection: Connection, code: str) -> str | None:
    query = select(owners.c.id).where(owners.c.code == owner_of(code), owners.c.code_expires_at > time.time())
    return connection.execute(query).scalar()


def join(connection: Connection, owner: str, other: str) -> None:
    """From now on this owner's tokens act as the other, who gets all its things. Both their codes are spent."""
    connection.execute(owners.update().where(owners.c.id.in_([owner, other])), {"code": None, "code_expires_at": None})
    connection.execute(owners.update().where((owners.c.id == owner) | (owners.c.joined == owner)), {"joined": other})
    for table in (runs, sweeps, uploads, shares):
        connection.execute(table.update().where(table.c.owner == owner).values(owner=other))
