"""Works out when each daily result was posted, which decides which is first and whether it is late.

A player chooses `createdAt` and the record key, but not a commit's `rev`. The stream gives the rev
of each write. A listing shows only that a new record came after the last listing and before this
one. What the records claim decides only where the revs cannot: within one listing or commit.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, select

from indexer.clock import DAY, MILLISECOND
from indexer.scores.days import latest_today
from indexer.scores.record import Score
from indexer.scores.syntax import time_of_tid
from indexer.store.change import SCORES_WITH_LEADERBOARDS, Change
from indexer.store.db.sql import one_of, update_rows, upsert
from indexer.store.ranking.firsts import CLAIMED_AT, POSTED_AFTER, POSTED_BY, read_firsts
from indexer.store.ranking.sort_keys import Entry
from indexer.store.tables import leaderboards, repos, scores, withdrawn_firsts


class DailyPost(NamedTuple):
    uri: str
    did: str
    score: Score
    rev: str  # of its commit, or of the listing that had it
    seen: int  # when we first saw it, which caps a rev from a clock that runs ahead


class PostTimes(NamedTuple):
    posted_after: int
    posted_by: int
    # The later of `createdAt` and its key's time, so that backdating only one gains nothing.
    claimed_at: int


async def time_posts(
    change: Change, posts: Sequence[DailyPost], *, streamed: bool
) -> dict[str, PostTimes]:
    """By URI. One with the value of a withdrawn first result takes over its times."""
    if not posts:
        return {}
    conn, dids = change.conn, {post.did for post in posts}
    listed = select(*repos.c["did", "floor_rev", "listed_sites"])
    floors = (
        {}
        if streamed
        else {
            did: (rev, sites)
            for did, rev, sites in await conn.execute(listed.where(one_of(conn, repos.c.did, dids)))
        }
    )
    columns = withdrawn_firsts.c["did", "site", "game", "value", *PostTimes._fields]
    query = select(*columns).where(
        one_of(conn, withdrawn_firsts.c.did, dids),
        one_of(conn, withdrawn_firsts.c.game, {post.score.leaderboard.game for post in posts}),
    )
    withdrawn = {row[:4]: PostTimes._make(row[4:]) for row in await conn.execute(query)}
    return {
        post.uri: withdrawn.get((post.did, post.score.site, post.score.game, post.score.value))
        or (_streamed(post) if streamed else _listed(post, *floors[post.did]))
        for post in posts
    }


def _key_time(post: DailyPost) -> int:
    """Zero if it tells nothing: the page's key is in a day's first millisecond, to name the day."""
    time = time_of_tid(post.uri.rpartition("/")[2])
    return time if time and time % DAY >= MILLISECOND else 0


def _streamed(post: DailyPost) -> PostTimes:
    posted = min(time_of_tid(post.rev) or post.seen, post.seen)
    return PostTimes(posted, posted, max(post.score.created, _key_time(post)))


def _listed(post: DailyPost, floor_rev: str | None, listed_sites: str | None) -> PostTimes:
    _, posted_by, claimed_at = _streamed(post)
    after = _key_time(post)
    if floor_rev is None:  # the repo's first listing, whose records may be older than any we hold
        posted_by = min(posted_by, claimed_at)
    elif {"*", post.score.site} & set((listed_sites or "").split(",")):
        after = max(after, time_of_tid(floor_rev) or 0)
    return PostTimes(min(after, posted_by), posted_by, claimed_at)


async def retime_posts(change: Change, posts: Sequence[tuple[DailyPost, Entry]]) -> None:
    """The stream has brought the commits of these results, which a listing found before it."""
    times = await time_posts(change, [post for post, _ in posts], streamed=True)
    await update_rows(change.conn, scores, [{"uri": uri, **times[uri]._asdict()} for uri in times])
    for _, entry in posts:
        change.move(entry, entry)


async def keep_withdrawn(change: Change, leaving: Collection[Entry]) -> None:
    """Before scores are removed or replaced: remember those that are a day's first result."""
    daily = {entry.uri: entry for entry in leaving if entry.daily}
    firsts = await read_firsts(change, {(e.did, e.leaderboard_id) for e in daily.values()})
    uris = ({first.uri for first in firsts.values()} & daily.keys()) - change.forged
    if not uris:
        return
    query = (
        select(*leaderboards.c["site", "game"], *scores.c["did", "value"])
        .add_columns(POSTED_AFTER, POSTED_BY, CLAIMED_AT)
        .select_from(SCORES_WITH_LEADERBOARDS)
        .where(one_of(change.conn, scores.c.uri, uris), has_begun(change.now))
    )
    # An earlier release stored a day's results in any unit, so one day can have two firsts.
    rows = {row[:3]: row._asdict() for row in await change.conn.execute(query)}
    await upsert(change.conn, withdrawn_firsts, list(rows.values()))


async def forget_withdrawn(change: Change, dids: Collection[str]) -> None:
    theirs = one_of(change.conn, withdrawn_firsts.c.did, dids)
    await change.conn.execute(withdrawn_firsts.delete().where(theirs))


def has_begun(now: int) -> ColumnElement[bool]:
    """Of a leaderboard. Its checker takes only dates from a first one on, so these are few."""
    is_date = leaderboards.c.daily & leaderboards.c.checker.is_not(None)
    return is_date & (leaderboards.c.game <= latest_today(now))
