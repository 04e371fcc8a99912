"""Finds the one result that counts for a player on a daily leaderboard: the first that they posted.

A rejected record is no result, so the next steps in. A hidden or pending one stays first.
If the first was edited or deleted, no result that beats it can take over.
"""

from collections.abc import Collection

from sqlalchemy import and_, case, func, select

from indexer.scores.verdict import Trust
from indexer.store.change import ENTRY_COLUMNS, SCORES_WITH_LEADERBOARDS, Change
from indexer.store.db.sql import one_of
from indexer.store.ranking.contenders import Entrant
from indexer.store.ranking.sort_keys import Entry
from indexer.store.tables import leaderboards, scores, withdrawn_firsts

# These columns are null in a score that an earlier release's ingester stored during an upgrade.
POSTED_AFTER = func.coalesce(scores.c.posted_after, 0).label("posted_after")
POSTED_BY = func.coalesce(scores.c.posted_by, scores.c.first_seen).label("posted_by")
CLAIMED_AT = func.coalesce(scores.c.claimed_at, scores.c.created).label("claimed_at")

_WITHDRAWN = and_(
    withdrawn_firsts.c.did == scores.c.did,
    withdrawn_firsts.c.site == leaderboards.c.site,
    withdrawn_firsts.c.game == leaderboards.c.game,
)
_BEATS_WITHDRAWN = case(
    (withdrawn_firsts.c.value.is_(None), False),
    (leaderboards.c.higher_is_better, scores.c.value > withdrawn_firsts.c.value),
    else_=scores.c.value < withdrawn_firsts.c.value,
)
_TURN = func.row_number().over(
    partition_by=(scores.c.did, scores.c.leaderboard_id),
    order_by=(POSTED_BY, CLAIMED_AT, scores.c.created, scores.c.uri),
)


async def read_firsts(change: Change, entrants: Collection[Entrant]) -> dict[Entrant, Entry]:
    """Those who have none are left out."""
    if not entrants:
        return {}
    conn = change.conn
    results = (
        select(*ENTRY_COLUMNS, _TURN.label("turn"))
        .select_from(SCORES_WITH_LEADERBOARDS.outerjoin(withdrawn_firsts, _WITHDRAWN))
        .where(
            one_of(conn, scores.c.did, {did for did, _ in entrants}),
            one_of(conn, scores.c.leaderboard_id, {key for _, key in entrants}),
            scores.c.trust > Trust.REJECTED,
            ~_BEATS_WITHDRAWN,
        )
        .subquery()
    )
    rows = await conn.execute(select(*results.c[Entry._fields]).where(results.c.turn == 1))
    found = {(entry.did, entry.leaderboard_id): entry for entry in map(Entry._make, rows)}
    return {entrant: found[entrant] for entrant in entrants if entrant in found}


async def find_daily(change: Change) -> set[int]:
    """The daily leaderboards among those whose bests this change must settle."""
    moved = (entry for pair in change.moved.values() for entry in pair)
    found = {entry.leaderboard_id for entry in moved if entry and entry.daily}
    if change.expired:
        expired = one_of(change.conn, leaderboards.c.id, {key for _, key in change.expired})
        query = select(leaderboards.c.id).where(expired, leaderboards.c.daily)
        found.update(await change.conn.scalars(query))
    return found
