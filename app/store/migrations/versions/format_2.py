"""Format 2: uploads, and whether a run's test rows are unsealed."""

import sqlalchemy as sa
from alembic import op

revision = "2"
down_revision = "1"


def upgrade() -> None:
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
