"""Streamed scores that the player's own PDS has yet to vouch for."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from sqlalchemy import and_, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import HOUR, SECOND
from indexer.scores.syntax import tid_at
from indexer.scores.verdict import Trust
from indexer.store.change import Change
from indexer.store.db.sql import Row, fetch_dict, one_of, update_rows, upsert
from indexer.store.ranking.sort_keys import Period, slot
from indexer.store.sync.fetch_requests import request_fetches
from indexer.store.sync.progress import Count, read_progress
from indexer.store.sync.scores import (
    Published,
    Put,
    find_altered,
    load_stored,
    put_scores,
    remove_scores,
)
from indexer.store.tables import bests, players, repos, scores, tombstones

SETTLE = 1 * SECOND  # for a PDS whose reads trail its events
LONGEST_RETRY = HOUR


@dataclass(frozen=True, slots=True)
class Unconfirmed:
    uri: str
    did: str
    cid: str
    rev: str
    pds: str


@dataclass(frozen=True, slots=True)
class Confirmation:
    score: Unconfirmed
    answered: bool
    held: Published | None = None  # the score that the PDS has under that key
    repo_rev: str | None = None  # with a denial: the rev that the repo has reached


async def due_confirmations(
    conn: AsyncConnection,
    now: int,
    limit: int,
    *,
    but_uris: Collection[str] = (),
    but_hosts: Collection[str] = (),
) -> list[Unconfirmed]:
    """Every leaderboard's leader, then every second, and so on. Personal bests go before others."""
    is_best = and_(
        bests.c.did == scores.c.did,
        bests.c.leaderboard_id == scores.c.leaderboard_id,
        bests.c.slot == slot(Period.ALL, Trust.CLAIMED),
        bests.c.uri == scores.c.uri,
    )
    no_best = bests.c.sort_key.is_(None)
    standing = func.row_number().over(
        partition_by=scores.c.leaderboard_id, order_by=[no_best, bests.c.sort_key, scores.c.value]
    )
    query = (
        select(scores.c.uri, scores.c.did, scores.c.cid, scores.c.rev, repos.c.pds)
        .join(players, players.c.did == scores.c.did)
        .join(repos, repos.c.did == scores.c.did)
        .outerjoin(bests, is_best)
        .where(
            scores.c.confirm_due <= now - SETTLE,
            players.c.active,
            repos.c.pds.is_not(None),  # until then the first fetch of the repo is still to come
            ~one_of(conn, scores.c.uri, but_uris),
            ~one_of(conn, repos.c.pds, but_hosts),
        )
    )
    rows = await conn.execute(query.order_by(no_best, standing).limit(limit))
    return [Unconfirmed(*row) for row in rows]


async def store_confirmations(change: Change, answers: Sequence[Confirmation]) -> list[str]:
    """Returns the URIs of the scores that were found to be forged."""
    conn, now = change.conn, change.now
    stored = await load_stored(change, one_of(conn, scores.c.uri, [a.score.uri for a in answers]))
    owners = one_of(conn, players.c.did, {a.score.did for a in answers})
    visible = await fetch_dict(conn, select(players.c.did, players.c.visible).where(owners))
    altered = await find_altered(change, {a.score.uri: a.held for a in answers if a.held})
    dues: list[Row] = []
    graves: list[Row] = []
    puts, removed, denied = [], [], []
    for confirmation in answers:
        score, held = confirmation.score, confirmation.held
        uri, did = score.uri, score.did
        old = stored.get(uri)
        if old is None or old.confirm_due is None or (old.cid, old.rev) != (score.cid, score.rev):
            continue  # a later event or a listing has spoken since
        if held and held.cid == old.cid and uri not in altered:
            dues.append({"uri": uri, "confirm_due": None})
        elif not confirmation.answered:
            # Waiting as long again as it has waited doubles the gaps, with no count to keep.
            wait = min(max(now - (old.heard_at or now), SECOND), LONGEST_RETRY)
            dues.append({"uri": uri, "confirm_due": now + wait})
        else:
            denied.append(confirmation)
            if held:
                puts.append(Put(uri, did, old.rev, held, old.entry, visible[did]))
            else:
                removed.append(old.entry)
                graves.append({"uri": uri, "did": did, "rev": old.rev, "heard_at": now})
    streamed_to = tid_at(((await read_progress(conn)).cursor or 0) + 1) if denied else ""
    disowned = [denial.score.uri for denial in denied if _is_forged(denial, streamed_to)]
    change.forged.update(disowned)
    await update_rows(conn, scores, dues)
    await remove_scores(change, removed)
    await upsert(conn, tombstones, graves)
    await put_scores(change, puts, streamed=False)
    if not denied:
        return []
    # A listing has the last word, in case the PDS was wrong both times.
    await request_fetches(change, {denial.score.did for denial in denied})
    change.counts[Count.DISOWNED] += len(disowned)
    return disowned


def _is_forged(denial: Confirmation, streamed_to: str) -> bool:
    """Not if the player may have edited or deleted the score since the event."""
    score, held, repo_rev = denial.score, denial.held, denial.repo_rev or ""
    if held:
        return held.cid == score.cid or repo_rev <= score.rev
    return repo_rev <= max(score.rev, streamed_to)
