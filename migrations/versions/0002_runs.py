"""Witnessed runs."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "runs",
        sa.Column("id", Key, nullable=False),
        sa.Column("expires", sa.BigInteger(), nullable=False),
        sa.Column("game", sa.Text(), nullable=False),
        sa.Column("seed", sa.Text(), nullable=False),
        sa.Column("mesh", sa.Text(), nullable=False),
        sa.Column("first_cell", sa.Integer()),
        sa.Column("deal", sa.LargeBinary()),
        sa.Column("dealt_at", sa.BigInteger()),
        sa.Column("moves", sa.LargeBinary()),
        sa.Column("finished_at", sa.BigInteger()),
        sa.Column("trust", sa.SmallInteger()),
        sa.Column("reason", sa.Text()),
        sa.Column("record", sa.LargeBinary()),
        sa.Column("did", sa.Text()),
        sa.PrimaryKeyConstraint("id", name="pk_runs"),
    )
    op.create_index("ix_runs_expires", "runs", ["expires"])
