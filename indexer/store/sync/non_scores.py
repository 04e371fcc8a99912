"""Remembers why records were not scores, so that whoever wrote one can find out."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from typing import NamedTuple

from sqlalchemy import select

from indexer.store.change import Change
from indexer.store.db.sql import one_of, upsert
from indexer.store.tables import non_scores

# Anyone can write any number of them, so the oldest are forgotten.
MAX_NON_SCORES_PER_PLAYER = 100
MAX_NON_SCORES = 20_000


class NonScore(NamedTuple):
    uri: str
    did: str
    cause: str


async def keep_non_scores(change: Change, found: Iterable[NonScore]) -> None:
    """No URI may be in `found` twice."""
    rows = [{**one._asdict(), "seen_at": change.now} for one in found]
    if not rows:
        return
    conn, table = change.conn, non_scores.c
    await upsert(conn, non_scores, rows)
    newest_first = select(table.uri).order_by(table.seen_at.desc(), table.uri.desc())
    theirs = one_of(conn, table.did, {row["did"] for row in rows})
    by_player: defaultdict[str, list[str]] = defaultdict(list)
    for uri, did in await conn.execute(newest_first.add_columns(table.did).where(theirs)):
        by_player[did].append(uri)
    surplus = [uri for uris in by_player.values() for uri in uris[MAX_NON_SCORES_PER_PLAYER:]]
    await forget_non_scores(change, surplus)
    await forget_non_scores(change, (await conn.scalars(newest_first.offset(MAX_NON_SCORES))).all())


async def forget_non_scores(change: Change, uris: Collection[str]) -> None:
    if uris:
        chosen = one_of(change.conn, non_scores.c.uri, uris)
        await change.conn.execute(non_scores.delete().where(chosen))


async def clear_non_scores(
    change: Change, dids: Collection[str], keep: Collection[str] = ()
) -> None:
    """Forgets all of these players', but for the URIs in `keep`."""
    if dids:
        conn, table = change.conn, non_scores.c
        theirs = one_of(conn, table.did, dids) & ~one_of(conn, table.uri, keep)
        await conn.execute(non_scores.delete().where(theirs))
