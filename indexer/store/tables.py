"""Every table. Times are Unix microseconds. A change here needs a migration."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
    true,
)

# SQLite's batch migrations can only alter constraints that have names.
metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "uq": "uq_%(table_name)s_%(column_0_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "ck": "ck_%(table_name)s_%(constraint_name)s",
        "ix": "ix_%(table_name)s_%(column_0_name)s",
    }
)

# Text that sorts as bytes on both databases.
Key = Text().with_variant(Text(collation="C"), "postgresql")


def _partial(name: str, *columns: str, where: str) -> Index:
    return Index(name, *columns, postgresql_where=text(where), sqlite_where=text(where))


def _flag(name: str, default: bool = False) -> Column[Any]:
    return Column(name, Boolean, nullable=False, server_default=true() if default else false())


def _count(name: str) -> Column[Any]:
    return Column(name, BigInteger, nullable=False, server_default=text("0"))


players = Table(
    "players",
    metadata,
    Column("did", Key, primary_key=True),
    # From getProfiles only, with its labels applied.
    Column("handle", Key),
    Column("display_name", Text),
    Column("avatar", Text),
    _flag("labelled"),  # a label withholds some of those, whether or not the profile has them
    Column("profile_due", BigInteger),
    _count("profile_failures"),
    _flag("profile_again"),  # ask once more later, as the appview may lag behind us
    # Four things can hide a player, and `visible` sums them up.
    _flag("active", default=True),
    _flag("relay_takedown"),
    _flag("label_hidden"),  # by the appview, with a label or a takedown
    _flag("banned"),
    _flag("visible", default=True),
    *(_flag(f"{part}_masked") for part in ("name", "handle", "avatar")),  # by a moderator
    Column("status", Text),  # why the account is not active
    Column("gone_since", BigInteger),  # when its DID or its repo was first found missing
    _flag("unproven"),  # known only from a refresh request; forgotten if it has no score
    _partial("ix_players_handle", "handle", where="handle IS NOT NULL"),
    _partial("ix_players_profile_due", "profile_due", where="profile_due IS NOT NULL"),
)

# A row for each player: how the fetching of their repo stands.
repos = Table(
    "repos",
    metadata,
    Column("did", Key, primary_key=True),
    Column("pds", Text),  # where it was last time
    Column("state", Text, nullable=False),  # see sync/repos.py
    Column("last_error", Text),  # null if the last fetch had none
    Column("floor_rev", Key),  # the rev of the last complete listing
    Column("listed_sites", Text),  # ORBVIEW_SITES at that listing; null if it must be made anew
    Column("seen_rev", Key),  # the rev of the last listing or skim
    Column("stream_deadline", BigInteger),  # it is listed then, unless an event has `seen_rev`
    Column("fetched_at", BigInteger),  # when the last finished attempt began
    Column("fetch_due", BigInteger),
    # Requests not yet served. A fetch takes off those that it began with, so none is lost.
    _count("listing_requests"),
    _count("refresh_requests"),
    _count("account_events"),  # rises with each; a fetch under way may know less than the event
    _count("fetch_failures"),
    _flag("urgent"),  # someone is waiting: goes ahead of backfill and reconcile
    _flag("tried"),  # this backfill has fetched it once, or failed to, or does not wait for it
    _partial("ix_repos_fetch_due", "urgent", "fetch_due", where="fetch_due IS NOT NULL"),
    _partial("ix_repos_failing", "fetch_failures", where="fetch_failures > 0"),
)

leaderboards = Table(
    "leaderboards",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("site", Key, nullable=False),
    Column("game", Key, nullable=False),  # empty if the scores name none; `unit` likewise
    Column("unit", Key, nullable=False),
    Column("higher_is_better", Boolean, nullable=False),
    # One sequence for all leaderboards. It rises with any change to what this one shows.
    _count("version"),
    _count("stored"),  # scores at any trust, hidden ones too
    _count("ranked"),  # shown and not rejected
    _count("pending"),  # shown and awaiting a first verdict
    _count("last_played"),  # the newest `created` of a ranked score, or its arrival if earlier
    Column("checker", Text),  # the one whose verdicts its scores have or await
    _flag("hidden"),  # a row of `board_hides` covers it
    _count("tops_version"),  # its version when its top threes were last marked
    _flag("daily"),  # a player's first result counts; see ranking/firsts.py
    Column("game_order", Key, nullable=False, server_default=""),  # see ranking/game_order.py
    UniqueConstraint("site", "game", "unit", "higher_is_better"),
    Index("ix_leaderboards_game_order", "site", "game_order"),
    Index("ix_leaderboards_version", "version"),
    _partial("ix_leaderboards_empty", "id", where="stored = 0"),
    _partial("ix_leaderboards_unmarked", "id", where="tops_version < version"),
)

# The scores that are in the review queue if the public can see them; see moderation/waiting.py.
MAY_WAIT = (
    "flags IS NOT NULL AND approved_at IS NULL OR signals IS NOT NULL AND approved_at IS NULL"
    " OR top_rank IS NOT NULL AND approved_at IS NULL OR reported_at IS NOT NULL"
)

_POST_TIMES = ("posted_after", "posted_by", "claimed_at")

scores = Table(
    "scores",
    metadata,
    Column("uri", Key, primary_key=True),
    Column("did", Key, nullable=False),
    Column("leaderboard_id", Integer, nullable=False),
    Column("cid", Key, nullable=False),
    Column("rev", Key, nullable=False),
    Column("heard_at", BigInteger),  # when the stream brought it; null if a listing did
    Column("confirm_due", BigInteger),  # null once the player's own PDS has shown this CID
    Column("first_seen", BigInteger, nullable=False),  # of this CID
    Column("record", LargeBinary, nullable=False),  # JSON; `jsonb` would refuse U+0000
    Column("value", BigInteger, nullable=False),
    Column("created_at", Text, nullable=False),  # as written
    Column("created", BigInteger, nullable=False),
    Column("matures", BigInteger),  # when a score dated ahead starts to count for the periods
    Column("detail", Text),
    Column("fingerprint", Key, nullable=False),  # see scores/fingerprint.py
    Column("has_replay", Boolean, nullable=False),
    Column("signed", Boolean, nullable=False),
    Column("shown", Boolean, nullable=False),  # its player is visible and it is not hidden
    # The verdict. `trust` differs from `own_trust` only under the reason known-board.
    Column("own_trust", SmallInteger, nullable=False),
    Column("trust", SmallInteger, nullable=False),
    Column("reason", Text),
    Column("flags", Text),  # joined by spaces; null if none
    Column("mesh", Text),
    Column("bbbv", Integer),
    Column("guesses", Integer),
    Column("cracked", Integer),
    Column("verifier", Text),  # the checker's version and, if signed, the keys that it trusted
    Column("queued_at", BigInteger),
    Column("verify_failures", SmallInteger),  # in a row; null once judging has worked
    Column("retry_at", BigInteger),
    Column("approved_at", BigInteger),  # when a moderator took this record out of the review queue
    Column("signals", Text),  # of the verdict, joined by spaces; null if none
    Column("measures", Text),  # behind the signals: a JSON object of numbers; null if none
    Column("reported_at", BigInteger),  # when reports put it in the review queue
    # Its rank in a top three, and that view's lowest trust; see moderation/tops.py.
    Column("top_rank", SmallInteger),
    Column("top_floor", SmallInteger),
    _flag("announced"),  # the webhook has told of its place in the review queue
    # When it was posted. Null unless its leaderboard is daily; see sync/daily_posts.py.
    *(Column(name, BigInteger) for name in _POST_TIMES),
    # It holds all that ranking/contenders.py looks at, so that no record has to be read.
    Index(
        "ix_scores_ranking", "did", "leaderboard_id", "trust", "shown", "value", "bbbv", "created"
    ),
    Index("ix_scores_history", "did", "created", "uri", "leaderboard_id"),
    _partial("ix_scores_queued", "did", "value", where="queued_at IS NOT NULL"),
    _partial("ix_scores_failed", "retry_at", where="verify_failures IS NOT NULL"),
    _partial("ix_scores_confirm_due", "confirm_due", where="confirm_due IS NOT NULL"),
    _partial("ix_scores_matures", "matures", where="matures IS NOT NULL"),
    Index("ix_scores_fingerprint", "fingerprint", "own_trust"),
    _partial("ix_scores_top", "leaderboard_id", where="top_rank IS NOT NULL"),
    _partial(
        "ix_scores_waiting",
        *("shown", "announced", "leaderboard_id", "first_seen", "uri"),
        *("flags", "signals", "top_rank", "reported_at", "approved_at"),
        where=MAY_WAIT,
    ),
    _partial("ix_scores_witnessed", "leaderboard_id", "created", where="trust = 4"),
)

# Deleted records, so that an older event cannot bring one back. A listing clears them.
tombstones = Table(
    "tombstones",
    metadata,
    Column("uri", Key, primary_key=True),
    Column("did", Key, nullable=False),
    Column("rev", Key, nullable=False),
    Column("heard_at", BigInteger, nullable=False),
    Index("ix_tombstones_did", "did"),
)

# The latest records that broke a rule of the collection; see sync/non_scores.py.
non_scores = Table(
    "non_scores",
    metadata,
    Column("uri", Key, primary_key=True),
    Column("did", Key, nullable=False, index=True),
    Column("cause", Text, nullable=False),
    Column("seen_at", BigInteger, nullable=False),
    Index("ix_non_scores_seen_at", "seen_at", "uri"),
)

# A day's first result that was edited or deleted. No better one counts in its place.
withdrawn_firsts = Table(
    "withdrawn_firsts",
    metadata,
    *(Column(name, Key, primary_key=True) for name in ("did", "site", "game")),
    *(Column(name, BigInteger, nullable=False) for name in ("value", *_POST_TIMES)),
)

# Each player's best shown score on a leaderboard, for every slot; see ranking/sort_keys.py.
bests = Table(
    "bests",
    metadata,
    Column("did", Key, primary_key=True),
    Column("leaderboard_id", Integer, primary_key=True),
    Column("slot", SmallInteger, primary_key=True),
    Column("sort_key", LargeBinary, nullable=False),
    Column("uri", Key, nullable=False),
    Column("expires", BigInteger),
    Index("ix_bests_sort_key", "leaderboard_id", "slot", "sort_key"),
    _partial("ix_bests_expires", "expires", where="expires IS NOT NULL"),
)

# How many rows `bests` has for each slot, since counting them is linear.
tallies = Table(
    "tallies",
    metadata,
    Column("leaderboard_id", Integer, primary_key=True),
    Column("slot", SmallInteger, primary_key=True),
    _count("players"),
)

# The same for each band of sort keys, so that a rank has to count the rows of only one.
bands = Table(
    "bands",
    metadata,
    Column("leaderboard_id", Integer, primary_key=True),
    Column("slot", SmallInteger, primary_key=True),
    Column("start", LargeBinary, primary_key=True),
    _count("players"),
)

# The players with queued scores, in the order of their turns. A lease moves `due` ahead.
turns = Table(
    "turns",
    metadata,
    Column("did", Key, primary_key=True),
    Column("due", BigInteger, nullable=False),
    Index("ix_turns_due", "due"),
)

# A row for each site that has a manifest, or whose domain may serve one.
manifests = Table(
    "manifests",
    metadata,
    Column("site", Key, primary_key=True),
    Column("body", LargeBinary),  # JSON: the manifest in force
    Column("file", Text),  # the name of the file that it is from; null if it was fetched
    Column("changed_at", BigInteger),
    _count("changes"),  # rises with each that could alter a verdict
    _count("requeued"),  # how many of those have had the site's scores queued
    Column("fetched", LargeBinary),  # the last good one that the domain served
    Column("fetch_error", Text),  # null if the last fetch had none
    _count("fetch_failures"),
    Column("fetch_due", BigInteger),
    _flag("asked"),  # someone waits for a fetch that has not begun
    Column("tried_at", BigInteger),  # when the last fetch began
    Column("checked_at", BigInteger),  # when the last one ended
    _partial("ix_manifests_fetch_due", "fetch_due", where="fetch_due IS NOT NULL"),
    _partial("ix_manifests_changed", "site", where="requeued <> changes"),
)

# The files of ORBVIEW_MANIFEST_DIR; see manifests/files.py.
manifest_files = Table(
    "manifest_files",
    metadata,
    Column("name", Key, primary_key=True),
    Column("site", Key, nullable=False),
    Column("body", LargeBinary),
    Column("error", Text),
)

# Keyed by what a score is and not by its URI, so that publishing it again changes nothing.
hides = Table(
    "hides",
    metadata,
    Column("did", Key, primary_key=True),
    Column("fingerprint", Key, primary_key=True),
)

moderation_log = Table(
    "moderation_log",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("action", Text, nullable=False),
    Column("did", Key),
    Column("uri", Key),
    Column("fingerprint", Key),
    Column("reason", Text, nullable=False),
    Column("moderator", Text),  # null for the command line
    Column("detail", Text),  # JSON; see moderation/log.py
    Column("undoes", Integer),
)

# Hidden sites and leaderboards. Null means any.
board_hides = Table(
    "board_hides",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("site", Key, nullable=False),
    Column("game", Key),
    Column("unit", Key),
    Column("higher_is_better", Boolean),
)

# The next five have long names, since another program in the database may have the short ones.
moderators = Table(
    "moderation_team",
    metadata,
    Column("name", Key, primary_key=True),
    Column("invited_at", BigInteger, nullable=False),
    Column("signed_in_at", BigInteger),
    Column("dismissed_at", BigInteger),
)

# Moderators' open invites and sessions.
grants = Table(
    "moderation_grants",
    metadata,
    Column("digest", Key, primary_key=True),  # of the secret
    Column("kind", Text, nullable=False),
    Column("moderator", Key, nullable=False),
    Column("expires", BigInteger, nullable=False),
)

reports = Table(
    "moderation_reports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("uri", Key, nullable=False, index=True),
    Column("at", BigInteger, nullable=False),
    Column("text", Text, nullable=False),
    Column("closed_at", BigInteger),  # by the approval of that moment
)

# Who has reported what within the last day.
reporters = Table(
    "moderation_reporters",
    metadata,
    Column("digest", Key, primary_key=True),  # of their address, under `key`
    Column("uri", Key, primary_key=True),
    Column("at", BigInteger, nullable=False),
    Column("key", Text, nullable=False),  # the same in every row, and gone with the last
)

# At most one row: the process that sends, and what it has told; see moderation/announcements.py.
webhook = Table(
    "webhook_sender",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("process", Key),
    Column("failing", Text, nullable=False),
    *map(_count, ("beats", "not_before", "paced_until", "elsewhere_at")),
)

# Witnessed runs in progress. Each step of a run fills its own columns.
runs = Table(
    "runs",
    metadata,
    Column("id", Key, primary_key=True),
    Column("expires", BigInteger, nullable=False, index=True),
    Column("game", Text, nullable=False),
    Column("seed", Text, nullable=False),
    Column("mesh", Text, nullable=False),
    # Filled by the deal, which starts the clock.
    Column("first_cell", Integer),
    Column("deal", LargeBinary),  # the answer, as JSON
    Column("dealt_at", BigInteger),
    # Filled by the finish, which stops it.
    Column("moves", LargeBinary),  # dropped once they are judged
    Column("moves_digest", LargeBinary),  # to know a repeated call by
    Column("finished_at", BigInteger),
    # Filled once the moves are judged.
    Column("trust", SmallInteger),
    Column("reason", Text),
    Column("record", LargeBinary),  # JSON; null if the moves make no score
    # Filled when the run is bound to a player, whose record is then signed if it is witnessed.
    # A late win's record keeps the player's time, and may gain the signature of the server's.
    Column("did", Text),
)

# The public halves of this instance's keys, in the order in which it learnt of them.
witness_keys = Table(
    "witness_keys",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("did_key", Key, nullable=False, unique=True),
    # In RFC 3339, as the key file has them.
    Column("created_at", Text, nullable=False),
    Column("retired_at", Text),
    Column("revoked_at", Text),
)

# A row for each role of each process that has run lately.
heartbeats = Table(
    "heartbeats",
    metadata,
    Column("process", Key, primary_key=True),  # random, and new at each start
    Column("role", Text, nullable=False),
    Column("beat_at", BigInteger, nullable=False),
    Column("disk_full_at", BigInteger),  # when one of its writes last found no room
    Column("verdict_at", BigInteger),  # when a verifier last stored a verdict
    Column("judges_by", Text),  # a digest of its checkers and of the foreign keys that it trusts
)

# One row: the latest time that any process has seen, to within a minute.
clock_mark = Table(
    "clock_mark",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("time", BigInteger, nullable=False),
)

# One row: where the ingester stands.
progress = Table(
    "progress",
    metadata,
    Column("id", Integer, primary_key=True, autoincrement=False),
    Column("cursor", BigInteger),
    Column("cursor_host", Text),  # the Jetstream whose event set it; null if the clock did
    _flag("connected"),  # believe it only while `beat_at` is recent
    Column("beat_at", BigInteger),
    Column("heard_at", BigInteger),  # the last event, or the ingester's start
    _flag("gap"),  # the stream missed events, so a backfill is owed
    Column("pass_at", BigInteger),  # when the last backfill or reconcile began
    Column("relay_cursor", Text),
    _flag("relay_listed"),  # this pass has read the relay's list to its end
    _flag("backfill_done"),
    Column("pass_cursor", Key),  # the last DID that this pass has made due; null once all are
    _flag("pass_after_gap"),  # the backfill waits for each repo that this pass makes due
)

counters = Table(
    "counters",
    metadata,
    Column("name", Key, primary_key=True),
    _count("value"),
)
