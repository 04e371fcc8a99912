"""A manifest gives a unit and a direction to records that name none, and so chooses their board."""

from collections.abc import Mapping

from sqlalchemy import select

from indexer.scores.record import LeaderboardKey
from indexer.store.change import Change
from indexer.store.db.sql import one_of, update_rows
from indexer.store.sync.scores import find_leaderboards, open_leaderboards
from indexer.store.tables import leaderboards, scores

# No manifest has this stamp, so the score is judged again when a hide of its site is lifted.
_HELD_BACK = "held back"


async def move_scores(change: Change, wanted: Mapping[str, LeaderboardKey]) -> None:
    """Put the score of each URI on that leaderboard, unless the one that it is on is hidden."""
    if not wanted:
        return
    conn = change.conn
    ids = await find_leaderboards(change, set(wanted.values()))
    entries = await change.entries(one_of(conn, scores.c.uri, wanted))
    misplaced = [entry for entry in entries if entry.leaderboard_id != ids.get(wanted[entry.uri])]
    if not misplaced:
        return
    sources = one_of(conn, leaderboards.c.id, {entry.leaderboard_id for entry in misplaced})
    hidden = set(
        await conn.scalars(select(leaderboards.c.id).where(sources, leaderboards.c.hidden))
    )
    staying = [entry for entry in misplaced if entry.leaderboard_id in hidden]
    await update_rows(conn, scores, [{"uri": one.uri, "verifier": _HELD_BACK} for one in staying])

    moving = [entry for entry in misplaced if entry.leaderboard_id not in hidden]
    if new := {wanted[entry.uri] for entry in moving} - ids.keys():
        ids |= await open_leaderboards(change, dict.fromkeys(new))
    rows = []
    for entry in moving:
        key = wanted[entry.uri]
        moved = entry._replace(leaderboard_id=ids[key], higher_is_better=key.higher_is_better)
        change.move(entry, moved)
        rows.append({"uri": entry.uri, "leaderboard_id": ids[key]})
    await update_rows(conn, scores, rows)
