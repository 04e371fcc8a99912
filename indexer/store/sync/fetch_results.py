"""Stores what came of fetching repos, and when each is due again."""

import random
from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import exists, select

from indexer.clock import DAY, HOUR, SECOND
from indexer.store.change import Change
from indexer.store.db.sql import Row, one_of, update_rows
from indexer.store.sync.daily_posts import forget_withdrawn
from indexer.store.sync.fetch_requests import REST_AFTER_REFRESH
from indexer.store.sync.listings import PDS_LAG, apply_listings, forget_listings
from indexer.store.sync.non_scores import clear_non_scores
from indexer.store.sync.players import TAKEDOWNS
from indexer.store.sync.profiles import request_profiles
from indexer.store.sync.progress import Count, read_progress
from indexer.store.sync.repos import FetchResult, RepoState
from indexer.store.sync.scores import remove_scores
from indexer.store.tables import players, repos, scores, tombstones

LONGEST_RETRY = 6 * HOUR
# A repo that is missing with no word of a deletion may be mid-move, or a directory may be broken.
KEEP_MISSING = DAY
# A DID that only a refresh has named is tried again so often, if its host asks for no longer rest.
UNPROVEN_RETRIES = 3
UNPROVEN_REST_SECONDS = 300

_ACTIVE = (RepoState.LISTED, RepoState.SKIMMED)
_GONE = (RepoState.MISSING, RepoState.NO_DID)
_FAILED = (RepoState.FAILED, RepoState.NO_DID)
_UNFINISHED = (*_FAILED, RepoState.PAUSED)
_REPOS = select(
    repos, *players.c["active", "status", "relay_takedown", "gone_since", "unproven"]
).join_from(repos, players, players.c.did == repos.c.did)


async def store_results(change: Change, results: Sequence[FetchResult]) -> int:
    """At most one for each repo. Returns how many scores were added, changed or removed."""
    conn, now = change.conn, change.now
    query = _REPOS.where(one_of(conn, repos.c.did, [result.fetch.did for result in results]))
    known = {row.did: row for row in await conn.execute(query)}
    found = [
        (result, repo)
        for result in results
        if (repo := known.get(result.fetch.did)) and not _is_late(result, repo, now)
    ]
    ended = [(result, repo) for result, repo in found if result.state is not None]
    deadlines = [await _stream_deadline(change, result, repo) for result, repo in ended]
    applied = await apply_listings(change, [r.listing for r, _ in found if r.listing])
    change.counts[Count.DIFFERENCES] += sum(
        count for did, count in applied.differences.items() if _was_thought_complete(known[did])
    )

    rows = [
        _repo_row(result, repo, now, deadline, repo.did in applied.disputed)
        for (result, repo), deadline in zip(ended, deadlines, strict=True)
    ]
    await update_rows(conn, repos, rows)
    accounts = [row for result, repo in ended if (row := _account(result, repo, now))]
    await update_rows(conn, players, accounts)
    await change.refresh_shown([row["did"] for row in accounts])

    if deleted := [repo.did for result, repo in ended if _is_deleted(result, repo, now)]:
        await remove_scores(change, await change.entries(one_of(conn, scores.c.did, deleted)))
        await clear_non_scores(change, deleted)
        await forget_withdrawn(change, deleted)
        # The repo may come back at the same rev.
        await forget_listings(change, deleted)
    await _judge_unproven(change, [repo.did for _, repo in ended if repo.unproven])
    # Asked for here and not by the request, so that it is spaced out as the fetches are.
    await request_profiles(change, [r.fetch.did for r, _ in ended if r.fetch.refresh_requests])
    return applied.differences.total()


async def is_overtaken(change: Change, result: FetchResult) -> bool:
    """Whether `store_results` would discard this result, or what it says of the account."""
    repo = (await change.conn.execute(_REPOS.where(repos.c.did == result.fetch.did))).first()
    if repo is None or _is_late(result, repo, change.now):
        return True
    return bool(repo.account_events != result.fetch.account_events)


def _is_late(result: FetchResult, repo: Any, now: int) -> bool:
    """A resync run by hand and the ingester may each overtake the other's fetch."""
    return result.began < (repo.fetched_at or 0) <= now


def _was_thought_complete(repo: Any) -> bool:
    """A first fetch, or one that races the stream, is expected to find something."""
    unfinished = not repo.tried or repo.state in _UNFINISHED
    return not repo.urgent and not (repo.floor_rev is None and unfinished)


async def _stream_deadline(change: Change, result: FetchResult, repo: Any) -> int | None:
    """When a skimmed repo is listed after all, unless the stream accounts for its rev by then."""
    if result.state is not RepoState.SKIMMED:
        return None
    if result.stream_patience is None:  # it was skimmed at this rev before
        deadline: int | None = repo.stream_deadline
        return deadline
    # A like or a follow may have raised the rev since the post, and no event of ours will have it.
    # So while the stream is connected, it is enough that it has just brought a write.
    connected = (await read_progress(change.conn)).is_connected(change.now)
    heard = []
    for table in (scores, tombstones):
        rev, heard_at = table.c.rev, table.c.heard_at
        accounts = (rev >= result.rev) & heard_at.is_not(None)
        if connected:
            lately = heard_at.between(result.began - PDS_LAG, change.now)
            accounts |= lately & (rev > (repo.seen_rev or ""))
        heard.append(exists().where(table.c.did == repo.did, accounts))
    if await change.conn.scalar(select(heard[0] | heard[1])):
        return None
    return change.now + result.stream_patience


def _repo_row(
    result: FetchResult, repo: Any, now: int, deadline: int | None, disputed: bool
) -> Row:
    began, failed = min(result.began, now), result.state in _FAILED
    unfinished = result.state in _UNFINISHED
    # Requests that came during the fetch are still to be served.
    listings = max(0, repo.listing_requests - result.fetch.listing_requests)
    refreshes = max(0, repo.refresh_requests - result.fetch.refresh_requests)
    urgent = repo.urgent and bool(listings or refreshes)
    due = deadline
    if urgent:
        due = max(now, began + REST_AFTER_REFRESH)
    elif unfinished:
        wait = min(2 * SECOND << min(repo.fetch_failures * failed, 20), LONGEST_RETRY)
        due = now + int(max(wait * random.uniform(0.75, 1), (result.retry_after or 0) * SECOND))
    elif listings or refreshes:
        due = now
    elif disputed:
        due = now + PDS_LAG  # by then the PDS has the last word
    # A retry owes whatever this fetch did, and only that of a refresh may be a skim.
    only_refreshed = repo.refresh_requests and not (repo.listing_requests or repo.stream_deadline)
    owes_listing = disputed or (unfinished and not only_refreshed)
    return {
        "did": repo.did,
        "pds": result.pds or repo.pds,
        "state": result.state,
        "last_error": result.error,
        "seen_rev": result.rev or repo.seen_rev,
        "stream_deadline": deadline,
        "fetched_at": began,
        "fetch_due": due,
        "listing_requests": max(listings, int(owes_listing)),
        "refresh_requests": repo.refresh_requests if unfinished else refreshes,
        "fetch_failures": repo.fetch_failures + 1 if failed else 0,
        "urgent": urgent or deadline is not None or _gets_another_try(result, repo),
        "tried": repo.tried or result.state is not RepoState.PAUSED,
    }


def _gets_another_try(result: FetchResult, repo: Any) -> bool:
    """An unproven DID is kept only while it is urgent, and the number of those is capped."""
    return bool(
        repo.unproven
        and result.state is RepoState.FAILED
        and repo.fetch_failures < UNPROVEN_RETRIES
        and (result.retry_after or 0) <= UNPROVEN_REST_SECONDS
    )


def _account(result: FetchResult, repo: Any, now: int) -> Row | None:
    """The account's new state, if it has one."""
    if result.state in (RepoState.FAILED, RepoState.PAUSED):
        return None
    # An event that came during the fetch may be newer than its answer. Another fetch is due.
    if repo.account_events != result.fetch.account_events:
        return None
    gone = result.state in _GONE
    # A takedown that the PDS itself reports is the PDS's to lift.
    lifted = result.takedown_lifted or result.status in TAKEDOWNS
    account = {
        "did": repo.did,
        "active": result.state in _ACTIVE,
        "status": repo.status if gone else result.status,
        "relay_takedown": repo.relay_takedown and not lifted,
        "gone_since": min(repo.gone_since or now, now) if gone else None,
    }
    return None if all(getattr(repo, name) == account[name] for name in account) else account


def _is_deleted(result: FetchResult, repo: Any, now: int) -> bool:
    if repo.account_events != result.fetch.account_events:
        return False
    if result.state in _GONE:
        return repo.status == "deleted" or now - (repo.gone_since or now) >= KEEP_MISSING
    return result.state is RepoState.INACTIVE and result.status == "deleted"


async def _judge_unproven(change: Change, dids: Collection[str]) -> None:
    if not dids:
        return
    conn = change.conn
    chosen = one_of(conn, players.c.did, dids)
    real = exists().where(scores.c.did == players.c.did) | players.c.banned
    proven = players.update().where(chosen, real).values(unproven=False, profile_due=change.now)
    await conn.execute(proven)
    change.topics.add("profiles")
    # One that was asked for again during the fetch, or is to be retried, stays for that look.
    waits = repos.c.urgent | (repos.c.state == RepoState.PAUSED)
    query = select(players.c.did).join(repos, repos.c.did == players.c.did)
    nobodies = (await conn.scalars(query.where(chosen, ~real, ~waits))).all()
    for table in (players, repos):
        await conn.execute(table.delete().where(one_of(conn, table.c.did, nobodies)))
