"""Players, scores, bests, the verification queue and moderation."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None

Key = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")


def upgrade() -> None:
    op.create_table(
        "bests",
        sa.Column("did", Key, nullable=False),
        sa.Column("board_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.SmallInteger(), nullable=False),
        sa.Column("place", sa.LargeBinary(), nullable=False),
        sa.Column("uri", Key, nullable=False),
        sa.Column("expires", sa.BigInteger()),
        sa.PrimaryKeyConstraint("did", "board_id", "slot", name="pk_bests"),
    )
    op.create_index(
        "ix_bests_expires",
        "bests",
        ["expires"],
        postgresql_where=sa.text("expires IS NOT NULL"),
        sqlite_where=sa.text("expires IS NOT NULL"),
    )
    op.create_index("ix_bests_place", "bests", ["board_id", "slot", "place"])
    op.create_table(
        "boards",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("site", Key, nullable=False),
        sa.Column("game", Key, nullable=False),
        sa.Column("unit", Key, nullable=False),
        sa.Column("higher_is_better", sa.Boolean(), nullable=False),
        sa.Column("version", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("stored", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("ranked", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("pending", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_boards"),
        sa.UniqueConstraint("site", "game", "unit", "higher_is_better", name="uq_boards_site"),
    )
    op.create_index("ix_boards_version", "boards", ["version"])
    op.create_table(
        "counters",
        sa.Column("name", Key, nullable=False),
        sa.Column("value", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("name", name="pk_counters"),
    )
    op.create_table(
        "hides",
        sa.Column("did", Key, nullable=False),
        sa.Column("fingerprint", Key, nullable=False),
        sa.PrimaryKeyConstraint("did", "fingerprint", name="pk_hides"),
    )
    op.create_table(
        "moderation_log",
        sa.Column("id", sa.Integer(), nullable=False),
        sa.Column("at", sa.BigInteger(), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("did", Key, nullable=False),
        sa.Column("uri", Key),
        sa.Column("fingerprint", Key),
        sa.Column("reason", sa.Text(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_moderation_log"),
    )
    op.create_table(
        "players",
        sa.Column("did", Key, nullable=False),
        sa.Column("handle", Key),
        sa.Column("display_name", sa.Text()),
        sa.Column("avatar", sa.Text()),
        sa.Column("profile_due", sa.BigInteger()),
        sa.Column("profile_failures", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("profile_again", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("active", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("relay_takedown", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("label_hidden", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("banned", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("visible", sa.Boolean(), server_default=sa.true(), nullable=False),
        sa.Column("status", sa.Text()),
        sa.Column("gone_since", sa.BigInteger()),
        sa.Column("pds", sa.Text()),
        sa.Column("floor_rev", Key),
        sa.Column("read_at", sa.BigInteger()),
        sa.Column("read_due", sa.BigInteger()),
        sa.Column("read_cue", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("status_cue", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("read_failures", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.Column("urgent", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("tried", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("unproven", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("did", name="pk_players"),
    )
    op.create_index(
        "ix_players_failing",
        "players",
        ["read_failures"],
        postgresql_where=sa.text("read_failures > 0"),
        sqlite_where=sa.text("read_failures > 0"),
    )
    op.create_index(
        "ix_players_handle",
        "players",
        ["handle"],
        postgresql_where=sa.text("handle IS NOT NULL"),
        sqlite_where=sa.text("handle IS NOT NULL"),
    )
    op.create_index(
        "ix_players_profile_due",
        "players",
        ["profile_due"],
        postgresql_where=sa.text("profile_due IS NOT NULL"),
        sqlite_where=sa.text("profile_due IS NOT NULL"),
    )
    op.create_index(
        "ix_players_read_due",
        "players",
        ["urgent", "read_due"],
        postgresql_where=sa.text("read_due IS NOT NULL"),
        sqlite_where=sa.text("read_due IS NOT NULL"),
    )
    op.create_table(
        "progress",
        sa.Column("id", sa.Integer(), autoincrement=False, nullable=False),
        sa.Column("cursor", sa.BigInteger()),
        sa.Column("cursor_host", sa.Text()),
        sa.Column("connected", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("beat_at", sa.BigInteger()),
        sa.Column("heard_at", sa.BigInteger()),
        sa.Column("gap", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("pass_at", sa.BigInteger()),
        sa.Column("relay_cursor", sa.Text()),
        sa.Column("relay_listed", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.Column("backfill_done", sa.Boolean(), server_default=sa.false(), nullable=False),
        sa.PrimaryKeyConstraint("id", name="pk_progress"),
    )
    op.create_table(
        "scores",
        sa.Column("uri", Key, nullable=False),
        sa.Column("did", Key, nullable=False),
        sa.Column("board_id", sa.Integer(), nullable=False),
        sa.Column("cid", Key, nullable=False),
        sa.Column("rev", Key, nullable=False),
        sa.Column("heard_at", sa.BigInteger()),
        sa.Column("confirm_due", sa.BigInteger()),
        sa.Column("first_seen", sa.BigInteger(), nullable=False),
        sa.Column("record", sa.LargeBinary(), nullable=False),
        sa.Column("value", sa.BigInteger(), nullable=False),
        sa.Column("created_at", sa.Text(), nullable=False),
        sa.Column("created", sa.BigInteger(), nullable=False),
        sa.Column("matures", sa.BigInteger()),
        sa.Column("detail", sa.Text()),
        sa.Column("fingerprint", Key, nullable=False),
        sa.Column("has_replay", sa.Boolean(), nullable=False),
        sa.Column("signed", sa.Boolean(), nullable=False),
        sa.Column("shown", sa.Boolean(), nullable=False),
        sa.Column("own_trust", sa.SmallInteger(), nullable=False),
        sa.Column("trust", sa.SmallInteger(), nullable=False),
        sa.Column("reason", sa.Text()),
        sa.Column("flags", sa.Text()),
        sa.Column("mesh", sa.Text()),
        sa.Column("bbbv", sa.Integer()),
        sa.Column("guesses", sa.Integer()),
        sa.Column("cracked", sa.Integer()),
        sa.Column("verifier", sa.Text()),
        sa.Column("queued_at", sa.BigInteger()),
        sa.PrimaryKeyConstraint("uri", name="pk_scores"),
    )
    op.create_index(
        "ix_scores_confirm_due",
        "scores",
        ["confirm_due"],
        postgresql_where=sa.text("confirm_due IS NOT NULL"),
        sqlite_where=sa.text("confirm_due IS NOT NULL"),
    )
    op.create_index("ix_scores_did", "scores", ["did", "board_id", "created"])
    op.create_index(
        "ix_scores_fingerprint",
        "scores",
        ["fingerprint", "own_trust"],
        postgresql_where=sa.text("bbbv IS NOT NULL"),
        sqlite_where=sa.text("bbbv IS NOT NULL"),
    )
    op.create_index(
        "ix_scores_flagged",
        "scores",
        ["board_id"],
        postgresql_where=sa.text("flags IS NOT NULL"),
        sqlite_where=sa.text("flags IS NOT NULL"),
    )
    op.create_index(
        "ix_scores_matures",
        "scores",
        ["matures"],
        postgresql_where=sa.text("matures IS NOT NULL"),
        sqlite_where=sa.text("matures IS NOT NULL"),
    )
    op.create_index(
        "ix_scores_queued",
        "scores",
        ["did", "value"],
        postgresql_where=sa.text("queued_at IS NOT NULL"),
        sqlite_where=sa.text("queued_at IS NOT NULL"),
    )
    op.create_index(
        "ix_scores_witnessed",
        "scores",
        ["board_id", "created"],
        postgresql_where=sa.text("trust = 4"),
        sqlite_where=sa.text("trust = 4"),
    )
    op.create_table(
        "tallies",
        sa.Column("board_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.SmallInteger(), nullable=False),
        sa.Column("players", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("board_id", "slot", name="pk_tallies"),
    )
    op.create_table(
        "bands",
        sa.Column("board_id", sa.Integer(), nullable=False),
        sa.Column("slot", sa.SmallInteger(), nullable=False),
        sa.Column("start", sa.LargeBinary(), nullable=False),
        sa.Column("players", sa.BigInteger(), server_default=sa.text("0"), nullable=False),
        sa.PrimaryKeyConstraint("board_id", "slot", "start", name="pk_bands"),
    )
    op.create_table(
        "tombstones",
        sa.Column("uri", Key, nullable=False),
        sa.Column("did", Key, nullable=False),
        sa.Column("rev", Key, nullable=False),
        sa.Column("heard_at", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("uri", name="pk_tombstones"),
    )
    op.create_index("ix_tombstones_did", "tombstones", ["did"])
    op.create_table(
        "turns",
        sa.Column("did", Key, nullable=False),
        sa.Column("due", sa.BigInteger(), nullable=False),
        sa.PrimaryKeyConstraint("did", name="pk_turns"),
    )
    op.create_index("ix_turns_due", "turns", ["due"])
    op.execute("INSERT INTO progress (id) VALUES (1)")
