"""How many bytes are stored. SQLite knows a blob's length without reading it."""

from typing import Any

from sqlalchemy import Column, Connection, ScalarSelect, Text, bindparam, func, select

from app.store.schema import checkpoints, chunks, origins, runs, shares, tables, uploads
from app.store.sweep_schema import sweep_batches, sweep_plans, sweeps

_OWNER = bindparam("owner", type_=Text)
_RUNS, _SWEEPS = (select(table.c.id).where(table.c.owner == _OWNER) for table in (runs, sweeps))


def _bytes(columns: list[Column[Any]], among: Any) -> ScalarSelect[Any]:
    return select(func.total(sum(func.length(column) for column in columns))).where(among).scalar_subquery()


_OF_OWNER = select(
    _bytes([chunks.c.arrays], chunks.c.run_id.in_(_RUNS))
    + _bytes([checkpoints.c.arrays], checkpoints.c.run_id.in_(_RUNS))
    + _bytes([origins.c.spec, origins.c.arrays], origins.c.run_id.in_(_RUNS))
    + _bytes(
        [tables.c.labels, tables.c.arrays],
        tables.c.id.in_(select(origins.c.table_id).where(origins.c.run_id.in_(_RUNS))),
    )
    + _bytes([uploads.c.content, uploads.c.summary], uploads.c.owner == _OWNER)
    + _bytes([sweep_plans.c.spec, sweep_plans.c.axes, sweep_plans.c.arrays], sweep_plans.c.sweep_id.in_(_SWEEPS))
    + _bytes([sweep_batches.c.lines], sweep_batches.c.sweep_id.in_(_SWEEPS))
    + _bytes([shares.c.view, shares.c.run_ids], shares.c.owner == _OWNER)
)


def of_owner(connection: Connection, owner: str) -> int:
    """Drafts count too. Data that several of the owner's runs share counts once."""
    return int(connection.execute(_OF_OWNER, {"owner": owner}).scalar_one())


def in_all(connection: Connection) -> int:
    """The file does not shrink, but what was deleted is used again."""
    names = ("page_count", "freelist_count", "page_size")
    pages, free, size = (connection.exec_driver_sql(f"PRAGMA {name}").scalar_one() for name in names)
    return (pages - free) * size
