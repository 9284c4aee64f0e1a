"""The tables of sweeps. A change here needs a migration, as in `schema.py`."""

from sqlalchemy import JSON, Column, Float, ForeignKey, Index, Integer, LargeBinary, Table, Text

from app.store.schema import metadata


def _of_sweep() -> Column[str]:
    return Column("sweep_id", Text, ForeignKey("sweeps.id", ondelete="CASCADE"), primary_key=True)


# What lists show. It is rewritten with every batch, so everything large lies in the other tables.
sweeps = Table(
    "sweeps",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, ForeignKey("owners.id"), nullable=False),
    Column("created_at", Float, nullable=False),
    Column("title", Text, nullable=False),
    Column("engine_version", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("stop_reason", Text),
    Column("error", Text),
    Column("run_id", Text),  # an unlisted run that holds the copy of uploaded data
    Column("fields", JSON, nullable=False),
    Column("cells", Integer, nullable=False),
    Column("done", Integer, nullable=False),
    Column("diverged", Integer, nullable=False),
    Column("best", JSON),
    Index("sweeps_by_owner", "owner", "created_at"),
)

# The grid is kept beside the spec, so that a later version that draws other numbers changes no stored sweep.
sweep_plans = Table(
    "sweep_plans",
    metadata,
    _of_sweep(),
    Column("boundary", JSON),
    Column("axes", LargeBinary, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
    Column("spec", LargeBinary, nullable=False),
)

# Cells that were committed together: a line of JSON for each, as the API gives it.
sweep_batches = Table(
    "sweep_batches",
    metadata,
    _of_sweep(),
    Column("done", Integer, primary_key=True),  # the sweep's count with this batch
    Column("cells", JSON, nullable=False),
    Column("lines", LargeBinary, nullable=False),
)
