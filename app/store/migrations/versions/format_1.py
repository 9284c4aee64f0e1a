"""Format 1: owners, runs with their data, checkpoints and logs, and shares."""

import sqlalchemy as sa
from alembic import op

revision = "1"
down_revision = None


def upgrade() -> None:
    def required(**kinds: type[sa.types.TypeEngine]) -> list[sa.Column]:  # type: ignore[type-arg]
        return [sa.Column(name, kind, nullable=False) for name, kind in kinds.items()]

    def key() -> sa.Column[str]:
        return sa.Column("id", sa.Text, primary_key=True)

    def of_run() -> sa.Column[str]:
        return sa.Column("run_id", sa.Text, sa.ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True)

    op.create_table("owners", key())
    op.create_table("shares", key(), *required(run_ids=sa.JSON, view=sa.JSON))
    op.create_table(
        "runs",
        key(),
        sa.Column("owner", sa.Text, sa.ForeignKey("owners.id"), nullable=False),
        *required(created_at=sa.Float, saved=sa.Boolean, title=sa.Text, engine_version=sa.Text, status=sa.Text),
        *required(step=sa.Integer, planned_steps=sa.Integer, metrics=sa.JSON),
        *(sa.Column(name, sa.Text) for name in ("parent_id", "share_id", "stop_reason", "error")),
        sa.Index("runs_by_owner", "owner", "created_at"),
    )
    op.create_table("tables", key(), *required(labels=sa.JSON, arrays=sa.LargeBinary))
    op.create_table(
        "origins",
        of_run(),
        sa.Column("table_id", sa.Text, sa.ForeignKey("tables.id"), index=True),
        *required(spec=sa.LargeBinary, arrays=sa.LargeBinary),
    )
    op.create_table("checkpoints", of_run(), *required(arrays=sa.LargeBinary))
    op.create_table(
        "chunks", of_run(), sa.Column("last_step", sa.Integer, primary_key=True), *required(arrays=sa.LargeBinary)
    )
