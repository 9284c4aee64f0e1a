"""Format 3: sweeps."""

import sqlalchemy as sa
from alembic import op

revision = "3"
down_revision = "2"


def upgrade() -> None:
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
