"""A manifest gives a unit and a direction to records that name none, and so chooses their board."""

from collections.abc import Mapping

from sqlalchemy import select

from indexer.scores.record import LeaderboardKey
from indexer.store.change import Change
from indexer.store.db.sql import one_of, update_rows
from indexer.store.sync.scores import find_leaderboards, open_leaderboards
from indexer.store.tables import leaderboards, scores


async def move_scores(change: Change, wanted: Mapping[str, LeaderboardKey]) -> None:
    """Put the score of each URI on that leaderboard, unless that would undo a moderator's hide."""
    if not wanted:
        return
    keys = set(wanted.values())
    ids = await find_leaderboards(change, keys)
    if new := keys - ids.keys():
        ids |= await open_leaderboards(change, dict.fromkeys(new))
    entries = await change.entries(one_of(change.conn, scores.c.uri, wanted))
    involved = {*ids.values(), *(entry.leaderboard_id for entry in entries)}
    query = select(leaderboards.c.id).where(
        one_of(change.conn, leaderboards.c.id, involved), leaderboards.c.hidden
    )
    hidden = set(await change.conn.scalars(query))
    rows = []
    for entry in entries:
        key = wanted[entry.uri]
        source, target = entry.leaderboard_id, ids[key]
        if source != target and (source not in hidden or target in hidden):
            moved = entry._replace(leaderboard_id=target, higher_is_better=key.higher_is_better)
            change.move(entry, moved)
            rows.append({"uri": entry.uri, "leaderboard_id": target})
    await update_rows(change.conn, scores, rows)
