"""A share names some saved runs and how to look at them."""

from typing import Any

from sqlalchemy import Connection, delete, exists, func, select

from app.store import owners
from app.store.runs import NotFoundError, get, new_id
from app.store.schema import runs, shares


def add(connection: Connection, owner: str, run_ids: list[str], view: dict[str, Any]) -> str:
    """Sharing saves the runs, so that the link lasts."""
    owner = owners.register(connection, owner)
    share_id, named = new_id(), runs.c.id.in_([get(connection, run_id).id for run_id in run_ids])
    connection.execute(shares.insert(), {"id": share_id, "run_ids": run_ids, "view": view, "owner": owner})
    connection.execute(runs.update().where(named, runs.c.owner == owner), {"saved": True, "share_id": share_id})
    return share_id


def read(connection: Connection, share_id: str) -> dict[str, Any]:
    share = connection.execute(select(shares).where(shares.c.id == share_id)).one_or_none()
    if share is None:
        raise NotFoundError("There is no shared view with this id.")
    left = set(connection.execute(select(runs.c.id).where(runs.c.id.in_(share.run_ids))).scalars())
    run_ids = [run_id for run_id in share.run_ids if run_id in left]
    return {"id": share.id, "runs": run_ids, "deleted": len(share.run_ids) - len(run_ids), "view": share.view}


def clear_empty(connection: Connection) -> None:
    """Those whose runs have all been deleted."""
    named = func.json_each(shares.c.run_ids).table_valued("value")
    connection.execute(delete(shares).where(~exists().where(runs.c.id == named.c.value).correlate(shares)))
