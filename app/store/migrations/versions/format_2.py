"""Format 2: uploads, sweeps, owners who share their runs between browsers, and a seal on test rows."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
    _owners()
    _uploads()
    _sweeps()


def _owners() -> None:
    for column in (sa.Column("joined", sa.Text), sa.Column("code", sa.Text), sa.Column("code_expires_at", sa.Float)):
        op.add_column("owners", column)
    op.add_column("shares", sa.Column("owner", sa.Text))
    op.create_index("ix_owners_code", "owners", ["code"])
    op.create_index("ix_shares_owner", "shares", ["owner"])


def _uploads() -> None:
    op.add_column("runs", sa.Column("unsealed", sa.Boolean, nullable=False, server_default=sa.false()))
    op.create_table(
        "uploads",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "format")),
        *(sa.Column(name, sa.JSON, nullable=False) for name in ("reading", "summary")),
        sa.Column("content", sa.LargeBinary, nullable=False),
        sa.Index("uploads_by_owner", "owner", "created_at"),
    )
    op.create_table(
        "upload_uses",
        sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
        sa.Column("upload_id", sa.Text, primary_key=True, index=True),
    )


def _sweeps() -> None:
    def of_sweep() -> sa.Column[str]:
        return sa.Column("sweep_id", sa.Text, sa.ForeignKey("sweeps.id", ondelete="CASCADE"), primary_key=True)

    op.create_table(
        "sweeps",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        sa.Column("created_at", sa.Float, nullable=False),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("title", "engine_version", "status")),
        *(sa.Column(name, sa.Text) for name in ("stop_reason", "error", "run_id")),
        sa.Column("fields", sa.JSON, nullable=False),
        *(sa.Column(name, sa.Integer, nullable=False) for name in ("cells", "done", "diverged")),
        sa.Column("best", sa.JSON),
        sa.Index("sweeps_by_owner", "owner", "created_at"),
    )
    op.create_table(
        "sweep_plans",
        of_sweep(),
        sa.Column("boundary", sa.JSON),
        *(sa.Column(name, sa.LargeBinary, nullable=False) for name in ("axes", "arrays", "spec")),
    )
    op.create_table(
        "sweep_batches",
        of_sweep(),
        sa.Column("done", sa.Integer, primary_key=True),
        sa.Column("cells", sa.JSON, nullable=False),
        sa.Column("lines", sa.LargeBinary, nullable=False),
    )
