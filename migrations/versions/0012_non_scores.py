"""Why records were not scores."""

import sqlalchemy as sa
from alembic import op

revision = "0012"
down_revision = "0011"

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "non_scores",
        sa.Column("uri", Key, nullable=False),
        sa.Column("did", Key, nullable=False),
        sa.Column("cause", sa.Text(), nullable=False),
        sa.Column("seen_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("uri", name="pk_non_scores"),
    )
    op.create_index("ix_non_scores_did", "non_scores", ["did"])
    op.create_index("ix_non_scores_seen_at", "non_scores", ["seen_at", "uri"])
