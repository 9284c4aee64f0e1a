"""The tables. A change here needs a migration; a test compares the two."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()


def _of_run() -> Column[str]:
    return Column("run_id", Text, ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)


owners = Table(
    "owners",
    metadata,
    Column("id", Text, primary_key=True),  # the SHA-256 of a token
    Column("joined", Text),  # the owner for whom that token acts, if it is another
    Column("code", Text, index=True),  # the SHA-256 of a code with which another can join this one
    Column("code_expires_at", Float),
)

shares = Table(
    "shares",
    metadata,
    Column("id", Text, primary_key=True),
    Column("run_ids", JSON, nullable=False),
    Column("view", JSON, nullable=False),
    Column("owner", Text, index=True),  # whose quota it counts against
)

# What lists show. It is rewritten after every slice, so everything large lies in other tables.
runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, ForeignKey("owners.id"), nullable=False),
    Column("created_at", Float, nullable=False),
    Column("saved", Boolean, nullable=False),
    Column("parent_id", Text),
    Column("share_id", Text),
    Column("title", Text, nullable=False),
    Column("engine_version", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("stop_reason", Text),
    Column("error", Text),
    Column("step", Integer, nullable=False),
    Column("planned_steps", Integer, nullable=False),
    Column("metrics", JSON, nullable=False),
    Column("unsealed", Boolean, nullable=False, server_default=false()),
    Index("runs_by_owner", "owner", "created_at"),
)

# Rows of data, named by their SHA-256, so that runs on the same data share them.
tables = Table(
    "tables",
    metadata,
    Column("id", Text, primary_key=True),
    Column("labels", JSON, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

origins = Table(
    "origins",
    metadata,
    _of_run(),
    Column("table_id", Text, ForeignKey("tables.id"), index=True),
    Column("spec", LargeBinary, nullable=False),
    Column("arrays", LargeBinary, nullable=False),
)

# Which runs were made from which uploads. A run has its own copy of the data, so it outlives them.
upload_uses = Table("upload_uses", metadata, _of_run(), Column("upload_id", Text, primary_key=True, index=True))

checkpoints = Table("checkpoints", metadata, _of_run(), Column("arrays", LargeBinary, nullable=False))

chunks = Table(
    "chunks",
    metadata,
    _of_run(),
    Column("last_step", Integer, primary_key=True),
    Column("arrays", LargeBinary, nullable=False),
)

# A file as it was sent. `content` comes last, so that SQLite need not pass over it to reach the other columns.
uploads = Table(
    "uploads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, ForeignKey("owners.id"), nullable=False),
    Column("created_at", Float, nullable=False),
    Column("name", Text, nullable=False),
    Column("format", Text, nullable=False),
    Column("reading", JSON, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("content", LargeBinary, nullable=False),
    Index("uploads_by_owner", "owner", "created_at"),
)
