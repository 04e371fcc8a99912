"""Writes records into `scores`. Which writes to make is decided in commits.py and listings.py."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from typing import Any, NamedTuple

import orjson
from sqlalchemy import ColumnElement, func, select

from indexer.scores.days import latest_today
from indexer.scores.manifest import Manifest
from indexer.scores.record import LeaderboardKey, NotAScore, Score
from indexer.scores.spellings import respell_bytes, same_data
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.store.change import ENTRY_COLUMNS, SCORES_WITH_LEADERBOARDS, Change
from indexer.store.db.sql import Row, append, fetch_dict, insert_new, one_of
from indexer.store.manifests.fetches import note_sites
from indexer.store.manifests.in_force import read_in_force, stamp_of
from indexer.store.ranking.game_order import game_order
from indexer.store.ranking.sort_keys import CLOCK_SLACK, Entry
from indexer.store.sync.daily_posts import (
    DailyPost,
    PostTimes,
    has_begun,
    keep_withdrawn,
    time_posts,
)
from indexer.store.sync.progress import Count
from indexer.store.tables import hides, leaderboards, scores, turns

MAX_SCORES_PER_PLAYER = 50_000
# A player who is on this many opens no new one, but may still join others and play checked games.
# Of the daily's leaderboards, those of days that have begun are free and do not count.
MAX_LEADERBOARDS_PER_PLAYER = 1_000
_COMPARED_BYTES = 4 * 1024 * 1024  # of stored records in memory at once
_PENDING = Verdict(Trust.CLAIMED, Reason.PENDING)


class Published(NamedTuple):
    """A valid score, ready to store. Made before the transaction, to keep that short."""

    cid: str
    score: Score
    body: bytes
    fingerprint: str
    checker: str | None  # the name of the one that takes its game
    has_replay: bool
    signed: bool
    daily: bool  # as its site's rules say
    # False for a site outside ORBVIEW_SITES. Such a score is not added, but one that we already
    # hold is kept up to date: its first-seen time and approval could not be read again.
    wanted: bool = True


def encode_record(record: object) -> bytes:
    try:
        # Copied, because orjson's own result keeps a buffer of many times its length.
        return bytes(memoryview(orjson.dumps(record)))
    except orjson.JSONEncodeError:
        # An unknown field may hold a lone surrogate or a huge integer.
        try:
            return json.dumps(record, separators=(",", ":"), allow_nan=False).encode()
        except (ValueError, RecursionError) as error:
            raise NotAScore(f"the record cannot be stored as JSON: {error}") from None


def decode_record(body: bytes) -> dict[str, Any]:
    record: dict[str, Any] = json.loads(body)
    return record


def is_same_record(one: bytes, other: bytes) -> bool:
    """Hosts differ in the order of keys and in how they spell bytes."""
    return one == other or same_data(json.loads(one), json.loads(other))


def _is_misspelt(stored: bytes, held: bytes) -> bool:
    if stored == held:
        return False
    respelt = decode_record(stored)
    respell_bytes(respelt)
    return respelt != decode_record(stored) and is_same_record(stored, held)


class Stored(NamedTuple):
    entry: Entry
    cid: str
    rev: str
    heard_at: int | None
    confirm_due: int | None
    first_seen: int


class Put(NamedTuple):
    uri: str
    did: str
    rev: str
    published: Published
    replaces: Entry | None
    player_visible: bool
    first_seen: int | None = None  # of the row that it replaces, if that is the same record


async def load_stored(change: Change, where: ColumnElement[bool]) -> dict[str, Stored]:
    extra = [scores.c[name] for name in Stored._fields[1:]]
    query = select(*ENTRY_COLUMNS, *extra).select_from(SCORES_WITH_LEADERBOARDS).where(where)
    split = len(ENTRY_COLUMNS)
    rows = (await change.conn.execute(query)).all()
    return {row[0]: Stored(Entry._make(row[:split]), *row[split:]) for row in rows}


async def find_altered(change: Change, held: Mapping[str, Published]) -> set[str]:
    """The URIs whose stored record is not the one held: an event can pair any body with a CID."""
    return await _find(change, held, lambda stored, body: not is_same_record(stored, body))


async def find_misspelt(change: Change, held: Mapping[str, Published]) -> set[str]:
    """The URIs whose record is the one held, but was stored with bytes that are not `$bytes`."""
    return await _find(change, held, _is_misspelt)


async def _find(
    change: Change, held: Mapping[str, Published], test: Callable[[bytes, bytes], bool]
) -> set[str]:
    if not held:
        return set()
    conn = change.conn
    sizes = select(scores.c.uri, func.length(scores.c.record))
    groups: dict[int, list[str]] = {}
    total = 0
    for uri, size in await conn.execute(sizes.where(one_of(conn, scores.c.uri, held))):
        groups.setdefault(total // _COMPARED_BYTES, []).append(uri)
        total += size
    found: set[str] = set()
    for uris in groups.values():
        query = select(scores.c.uri, scores.c.record).where(one_of(conn, scores.c.uri, uris))
        bodies = await conn.execute(query)
        found.update(uri for uri, body in bodies if test(body, held[uri].body))
    return found


async def remove_scores(change: Change, entries: Collection[Entry]) -> None:
    await _delete(change, entries)
    for entry in entries:
        change.move(entry, None)


async def _delete(change: Change, entries: Collection[Entry]) -> None:
    if uris := [entry.uri for entry in entries]:
        await keep_withdrawn(change, entries)
        await change.conn.execute(scores.delete().where(one_of(change.conn, scores.c.uri, uris)))


async def put_scores(change: Change, puts: list[Put], *, streamed: bool) -> None:
    """Store new CIDs, each URI once, and queue them for a verdict."""
    if not puts:
        return
    dids = {put.did for put in puts}
    unchecked = {put.published.score.site for put in puts if put.published.checker is None}
    manifests = await read_in_force(change.conn, unchecked)
    puts = [_complete(put, manifests) for put in puts]
    keys = {put.published.score.leaderboard for put in puts}
    leaderboard_ids = await find_leaderboards(change, keys)
    puts = await _within_limits(change, puts, leaderboard_ids)
    openers = {put.published.score.leaderboard: put.published for put in puts}
    if new := openers.keys() - leaderboard_ids.keys():
        leaderboard_ids |= await open_leaderboards(change, {key: openers[key] for key in new})
        await note_sites(change, (key.site for key in new))
    hidden_rows = await change.conn.execute(
        select(hides).where(one_of(change.conn, hides.c.did, dids))
    )
    hidden = {(did, mark) for did, mark in hidden_rows}
    replaced = [put.replaces for put in puts if put.replaces]
    await _delete(change, replaced)
    posts = [
        DailyPost(put.uri, put.did, put.published.score, put.rev, change.now)
        for put in puts
        if put.published.daily
    ]
    times = await time_posts(change, posts, streamed=streamed)

    rows = []
    queued = set()
    for put in puts:
        score, mark = put.published.score, put.published.fingerprint
        manifest = None if put.published.checker else manifests.get(score.site)
        verdict = _first_verdict(put.published, manifest)
        entry = Entry(
            put.uri,
            put.did,
            leaderboard_ids[score.leaderboard],
            score.higher_is_better,
            score.value,
            score.created,
            mark,
            shown=put.player_visible and (put.did, mark) not in hidden,
            own_trust=verdict.trust,
            trust=verdict.trust,
            reason=verdict.reason,
            bbbv=None,
            daily=put.published.daily,
        )
        change.move(put.replaces, entry)
        rows.append(_row(put, entry, change.now, streamed, stamp_of(manifest), times.get(put.uri)))
        if verdict.reason is Reason.PENDING:
            queued.add(put.did)
    await append(change.conn, scores, rows)
    await change.refresh_reported([entry.uri for entry in replaced])
    await give_turns(change, queued)


def _complete(put: Put, manifests: Mapping[str, Manifest]) -> Put:
    published = put.published
    if published.checker or not (manifest := manifests.get(published.score.site)):
        return put
    return put._replace(published=published._replace(score=manifest.complete(published.score)))


def _first_verdict(published: Published, manifest: Manifest | None) -> Verdict:
    """A manifest's bounds hold from the start, so that 999,999 never leads while it is pending."""
    if manifest is None:
        return _PENDING if published.checker else Verdict(Trust.CLAIMED, Reason.NO_CHECKER)
    verdict = manifest.judge_unsigned(published.score)
    may_rise = published.signed and manifest.keys and verdict.trust is not Trust.REJECTED
    return _PENDING if may_rise else verdict


async def give_turns(change: Change, dids: Collection[str]) -> None:
    """Put players with queued scores in line, unless they already are."""
    if dids:
        await insert_new(change.conn, turns, [{"did": did, "due": change.now} for did in dids])
        change.topics.add("verify")


async def open_leaderboards(
    change: Change, openers: Mapping[LeaderboardKey, Published | None]
) -> dict[LeaderboardKey, int]:
    """Each takes its checker from the score that opens it, if any. Returns their ids."""
    rows = [_leaderboard_row(key, openers[key]) for key in sorted(openers)]
    await insert_new(change.conn, leaderboards, rows)
    found = await find_leaderboards(change, openers)
    ids = {key: found[key] for key in openers}
    await change.refresh_hidden_boards(one_of(change.conn, leaderboards.c.id, ids.values()))
    return ids


def _leaderboard_row(key: LeaderboardKey, opener: Published | None) -> Row:
    checker, daily = (opener.checker, opener.daily) if opener else (None, False)
    return key._asdict() | {"checker": checker, "daily": daily, "game_order": game_order(key.game)}


def _row(
    put: Put, entry: Entry, now: int, streamed: bool, stamp: str | None, posted: PostTimes | None
) -> Row:
    queued = entry.reason is Reason.PENDING
    published, score = put.published, put.published.score
    matures = score.created - CLOCK_SLACK
    return {
        "uri": put.uri,
        "did": put.did,
        "leaderboard_id": entry.leaderboard_id,
        "cid": published.cid,
        "rev": put.rev,
        "heard_at": now if streamed else None,
        "confirm_due": now if streamed else None,
        "first_seen": put.first_seen or now,
        "record": published.body,
        "value": score.value,
        "created_at": score.created_at,
        "created": score.created,
        "matures": matures if matures > now else None,
        "detail": score.detail,
        "fingerprint": published.fingerprint,
        "has_replay": published.has_replay,
        "signed": published.signed,
        "shown": entry.shown,
        "own_trust": entry.own_trust,
        "trust": entry.trust,
        "reason": entry.reason,
        "verifier": None if queued else stamp,
        "queued_at": now if queued else None,
        "posted_after": posted and posted.posted_after,
        "posted_by": posted and posted.posted_by,
        "claimed_at": posted and posted.claimed_at,
    }


async def _within_limits(
    change: Change, puts: list[Put], existing: Collection[LeaderboardKey]
) -> list[Put]:
    """Without the scores that would take a player past a limit. Those are counted."""
    today = latest_today(change.now)
    held = await _count_scores(change, {put.did for put in puts})
    opening = {put.did for put in puts if put.published.score.leaderboard not in existing}
    entered = await _count_leaderboards(change, opening)
    kept, opened = [], set(existing)
    for put in puts:
        key = put.published.score.leaderboard
        adds, opens = put.replaces is None, key not in opened
        # A daily has a checked game for every date, so those to come must be limited too.
        daily = put.published.daily
        is_free = put.published.checker and (not daily or key.game <= today)
        if (adds and held[put.did] >= MAX_SCORES_PER_PLAYER) or (
            opens and not is_free and entered[put.did] >= MAX_LEADERBOARDS_PER_PLAYER
        ):
            change.counts[Count.OVER_LIMIT] += 1
            # The record that it replaces has left the repo all the same.
            await remove_scores(change, [put.replaces] if put.replaces else [])
            continue
        held[put.did] += adds
        entered[put.did] += opens and not (daily and is_free)
        opened.add(key)
        kept.append(put)
    return kept


async def _count_scores(change: Change, dids: Collection[str]) -> Counter[str]:
    query = select(scores.c.did, func.count()).where(one_of(change.conn, scores.c.did, dids))
    return Counter(await fetch_dict(change.conn, query.group_by(scores.c.did)))


async def _count_leaderboards(change: Change, dids: Collection[str]) -> Counter[str]:
    """On how many each of these players has a score, without the days that have begun."""
    if not dids:
        return Counter()
    query = (
        select(scores.c.did, func.count(scores.c.leaderboard_id.distinct()))
        .select_from(SCORES_WITH_LEADERBOARDS)
        .where(one_of(change.conn, scores.c.did, dids), ~has_begun(change.now))
    )
    return Counter(await fetch_dict(change.conn, query.group_by(scores.c.did)))


async def find_leaderboards(
    change: Change, keys: Collection[LeaderboardKey]
) -> dict[LeaderboardKey, int]:
    """The ids of those that exist."""
    query = select(leaderboards.c.id, *leaderboards.c[LeaderboardKey._fields]).where(
        one_of(change.conn, leaderboards.c.site, {key.site for key in keys}),
        one_of(change.conn, leaderboards.c.game, {key.game for key in keys}),
    )
    return {LeaderboardKey._make(row[1:]): row[0] for row in await change.conn.execute(query)}
