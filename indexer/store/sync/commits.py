"""Applies streamed commits. They come late, twice and out of order, so `rev` decides."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from sqlalchemy import case, select

from indexer.scores.syntax import score_uri, tid_at
from indexer.store.change import Change
from indexer.store.db.sql import Row, fetch_dict, one_of, update_rows, upsert
from indexer.store.ranking.sort_keys import Entry
from indexer.store.sync.daily_posts import DailyPost, retime_posts
from indexer.store.sync.fetch_requests import request_fetches
from indexer.store.sync.listings import PDS_LAG, forget_listings
from indexer.store.sync.non_scores import NonScore, forget_non_scores, keep_non_scores
from indexer.store.sync.players import add_players
from indexer.store.sync.progress import Count
from indexer.store.sync.revs import is_suspect
from indexer.store.sync.scores import (
    Published,
    Put,
    Stored,
    load_stored,
    put_scores,
    remove_scores,
)
from indexer.store.tables import players, repos, scores, tombstones


class Write(NamedTuple):
    did: str
    rkey: str
    rev: str
    published: Published | None  # None for a delete, or a record that is not a score
    fault: str | None = None  # why it is not a score


class _Owner(NamedTuple):
    floor_rev: str | None
    awaited_rev: str | None  # a skim found it, and waits for the stream to get there
    active: bool
    visible: bool


async def apply_commits(change: Change, writes: Sequence[Write]) -> None:
    """A player not met before is added, and their repo will be fetched."""
    if not writes:
        return
    conn, now = change.conn, change.now
    latest: dict[str, Write] = {}
    for write in writes:
        uri = score_uri(write.did, write.rkey)
        if uri not in latest or not _outranks(latest[uri].rev, write, now):
            latest[uri] = write

    owners = await _owners(change, {write.did for write in writes})
    stored = await load_stored(change, one_of(conn, scores.c.uri, latest))
    revs = select(tombstones.c.uri, tombstones.c.rev)
    buried = await fetch_dict(conn, revs.where(one_of(conn, tombstones.c.uri, latest)))

    puts, removed, doubted, contradicted = [], [], set(), set()
    caught_up = {w.did for w in writes if (rev := owners[w.did].awaited_rev) and w.rev >= rev}
    lately = tid_at(now - PDS_LAG)
    new_tombstones: list[Row] = []
    new_revs: list[Row] = []
    faulty: list[NonScore] = []
    for uri, write in latest.items():
        owner, old = owners[write.did], stored.get(uri)
        vouched = max(owner.floor_rev or "", old.rev if old and old.confirm_due is None else "")
        if write.rev <= vouched:
            if is_suspect(vouched, write.rev, now):
                doubted.add(write.did)  # a clock is wrong, so only the PDS can tell which is newer
            elif _contradicts(write, old):
                if write.rev == vouched or write.rev > lately:
                    contradicted.add(write.did)  # the PDS's pages may have lagged behind its rev
            elif old and old.rev == owner.awaited_rev:
                caught_up.add(write.did)  # the skim found this write, and a later commit's rev
        elif any(
            _outranks(rev, write, now) for rev in (old.rev if old else "", buried.get(uri, ""))
        ):
            continue
        elif not owner.active:
            doubted.add(write.did)  # they may have come back without our hearing of it
        elif write.published is None or not (old or write.published.wanted):
            faulty += [NonScore(uri, write.did, write.fault)] if write.fault else []
            removed += [old.entry] if old else []
            new_tombstones.append(
                {"uri": uri, "did": write.did, "rev": write.rev, "heard_at": change.now}
            )
        elif old and old.cid == write.published.cid:
            new_revs.append({"uri": uri, "rev": write.rev, "heard_at": change.now})
        else:
            replaces = old.entry if old else None
            puts.append(Put(uri, write.did, write.rev, write.published, replaces, owner.visible))

    await retime_posts(change, _listed_daily_posts(latest, stored))
    await remove_scores(change, removed)
    await upsert(conn, tombstones, new_tombstones)
    await forget_non_scores(change, [grave["uri"] for grave in new_tombstones])
    await keep_non_scores(change, faulty)
    change.counts[Count.NOT_A_SCORE] += len(faulty)
    await update_rows(conn, scores, new_revs)
    await put_scores(change, puts, streamed=True)
    await _call_off_listings(change, caught_up)
    await forget_listings(change, contradicted)
    await request_fetches(change, doubted | contradicted)


def _listed_daily_posts(
    writes: Mapping[str, Write], stored: Mapping[str, Stored]
) -> list[tuple[DailyPost, Entry]]:
    """The writes of daily results that a listing brought before the stream did."""
    return [
        (DailyPost(uri, write.did, write.published.score, write.rev, old.first_seen), old.entry)
        for uri, write in writes.items()
        if (old := stored.get(uri)) and old.entry.daily and old.heard_at is None
        if write.published and write.published.cid == old.cid
    ]


def _contradicts(write: Write, old: Stored | None) -> bool:
    if write.published is None:
        return old is not None
    return old.cid != write.published.cid if old else write.published.wanted


def _outranks(rev: str, write: Write, now: int) -> bool:
    return rev >= write.rev and not is_suspect(rev, write.rev, now)


async def _call_off_listings(change: Change, dids: set[str]) -> None:
    """Those that were to follow a skim, now that the stream has caught up with it."""
    if dids:
        requested = repos.c.listing_requests + repos.c.refresh_requests > 0
        await change.conn.execute(
            repos.update()
            .where(one_of(change.conn, repos.c.did, dids))
            .values(stream_deadline=None, urgent=repos.c.urgent & requested)
            .values(fetch_due=case((requested, repos.c.fetch_due)))
        )


async def _owners(change: Change, dids: set[str]) -> dict[str, _Owner]:
    awaited = case((repos.c.stream_deadline.is_not(None), repos.c.seen_rev))
    query = (
        select(repos.c.did, repos.c.floor_rev, awaited, players.c.active, players.c.visible)
        .join_from(repos, players, players.c.did == repos.c.did)
        .where(one_of(change.conn, repos.c.did, dids), ~players.c.unproven)
    )
    owners = {row[0]: _Owner._make(row[1:]) for row in (await change.conn.execute(query)).all()}
    if new := dids - owners.keys():
        await add_players(change, new, urgent=True)
        owners |= await _owners(change, new)
    return owners
