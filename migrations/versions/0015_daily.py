"""Games are listed in natural order, and on a daily leaderboard a player's first result counts.

Daily results that are already stored were posted in the order in which they were first seen.
Housekeeping ranks them anew, as it does any score whose `matures` has come.
"""

import re

import sqlalchemy as sa
from alembic import op

revision = "0015"
down_revision = "0014"

KEY = sa.Text().with_variant(sa.Text(collation="C"), "postgresql")
TIMES = ("posted_after", "posted_by", "claimed_at")
TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
IS_DAILY = "leaderboard_id IN (SELECT id FROM leaderboards WHERE daily)"


def upgrade() -> None:
    _order_games()
    op.add_column(
        "leaderboards", sa.Column("daily", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    for name in TIMES:
        op.add_column("scores", sa.Column(name, sa.BigInteger()))
    op.create_table(
        "withdrawn_firsts",
        *(sa.Column(name, KEY, nullable=False) for name in ("did", "site", "game")),
        *(sa.Column(name, sa.BigInteger(), nullable=False) for name in ("value", *TIMES)),
        sa.PrimaryKeyConstraint("did", "site", "game", name="pk_withdrawn_firsts"),
    )
    marking = sa.text("UPDATE leaderboards SET daily = true WHERE site = 'orb-daily'")
    if op.get_bind().execute(marking).rowcount:
        _time_daily_results()


def _order_games() -> None:
    op.add_column("leaderboards", sa.Column("game_order", KEY, server_default="", nullable=False))
    conn = op.get_bind()
    rows = [
        {"id": key, "spelt": re.sub("[0-9]+", _spell_number, game)}
        for key, game in conn.execute(sa.text("SELECT id, game FROM leaderboards"))
    ]
    if rows:
        conn.execute(sa.text("UPDATE leaderboards SET game_order = :spelt WHERE id = :id"), rows)
    op.create_index("ix_leaderboards_game_order", "leaderboards", ["site", "game_order"])


def _spell_number(number: re.Match[str]) -> str:
    digits = number[0].lstrip("0")
    return f"{len(digits):02}{digits}"


def _time_daily_results() -> None:
    conn = op.get_bind()
    stored = sa.text(f"SELECT uri, created, first_seen, heard_at FROM scores WHERE {IS_DAILY}")
    rows = []
    for uri, created, first_seen, heard_at in conn.execute(stored):
        key_time = _time_of_tid(uri.rpartition("/")[2])
        # A listing may have found it long after it was posted, but the stream is prompt.
        after = first_seen if heard_at == first_seen else min(key_time, first_seen)
        rows.append({"uri": uri, "after": after, "claimed": max(created, key_time)})
    timing = sa.text(
        "UPDATE scores SET posted_after = :after, posted_by = first_seen, claimed_at = :claimed,"
        " matures = 0, top_rank = NULL, top_floor = NULL WHERE uri = :uri"
    )
    if rows:
        conn.execute(timing, rows)


def _time_of_tid(key: str) -> int:
    if not re.fullmatch("[2-7a-j][2-7a-z]{12}", key):
        return 0
    return sum(TID_DIGITS.index(digit) << 5 * n for n, digit in enumerate(reversed(key))) >> 10
