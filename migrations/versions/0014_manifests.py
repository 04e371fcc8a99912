"""Sites' manifests."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0014"
down_revision = "0013"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "manifests",
        sa.Column("site", KEY, primary_key=True),
        sa.Column("body", sa.LargeBinary()),
        sa.Column("file", sa.Text()),
        sa.Column("changed_at", sa.BigInteger()),
        _count("changes"),
        _count("requeued"),
        sa.Column("fetched", sa.LargeBinary()),
        sa.Column("fetch_error", sa.Text()),
        _count("fetch_failures"),
        sa.Column("fetch_due", sa.BigInteger()),
        sa.Column("asked", sa.Boolean(), nullable=False, server_default=sa.false()),
        sa.Column("tried_at", sa.BigInteger()),
        sa.Column("checked_at", sa.BigInteger()),
    )
    for name, column, where in (
        ("ix_manifests_fetch_due", "fetch_due", sa.text("fetch_due IS NOT NULL")),
        ("ix_manifests_changed", "site", sa.text("requeued <> changes")),
    ):
        op.create_index(name, "manifests", [column], postgresql_where=where, sqlite_where=where)
    op.create_table(
        "manifest_files",
        sa.Column("name", KEY, primary_key=True),
        sa.Column("site", KEY, nullable=False),
        sa.Column("body", sa.LargeBinary()),
        sa.Column("error", sa.Text()),
    )
    # A site that has scores already may serve one. The ingester passes over what is no domain.
    op.execute(
        "INSERT INTO manifests (site, fetch_due)"
        " SELECT DISTINCT site, 0 FROM leaderboards WHERE site LIKE '%.%' LIMIT 10000"
    )


def _count(name: str) -> sa.Column[Any]:
    return sa.Column(name, sa.BigInteger(), nullable=False, server_default=sa.text("0"))
