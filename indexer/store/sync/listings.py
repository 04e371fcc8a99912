"""Makes a player's stored scores equal to a *listing*: the records that their PDS listed.

A listing takes time, and the stream goes on meanwhile, so the repo's `rev` from before the first
page decides between the two. Say that we hold the scores a, b and c. A listing begins at rev 10,
and has a and d. Before it is stored, the stream brings e at rev 11 and deletes d at rev 12.

    a   listed and held                         stays
    b   not listed, and older than rev 10       is removed, and so is c
    d   listed, but deleted after rev 10        stays deleted; the repo is fetched again later
    e   not listed, but newer than rev 10       stays

Nothing is removed until the last page is in, since a listing that breaks off proves no absence.
A listing that may have been short or stale is applied but not remembered, so the next pass lists.
"""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from sqlalchemy import select

from indexer.clock import MINUTE
from indexer.scores.syntax import score_uri
from indexer.scores.verdict import Trust
from indexer.store.change import Change
from indexer.store.db.sql import Row, fetch_dict, one_of, update_rows
from indexer.store.sync.non_scores import NonScore, clear_non_scores, keep_non_scores
from indexer.store.sync.progress import Count
from indexer.store.sync.revs import is_suspect
from indexer.store.sync.scores import (
    Published,
    Put,
    find_altered,
    find_misspelt,
    load_stored,
    put_scores,
    remove_scores,
)
from indexer.store.tables import players, repos, scores, tombstones

# A PDS may lag behind its own events, but not this far. Without a bound, one event with a
# made-up rev would outrank every listing.
PDS_LAG = MINUTE


@dataclass(frozen=True)
class Listing:
    """Some or all of a repo's scores. A long repo is stored in parts as it is read."""

    did: str
    rev: str  # the repo's, taken before the first page
    began: int
    records: Mapping[str, Published]  # by record key
    keys: frozenset[str] | None = None  # with the last part: the key of every score in the repo
    sites: str | None = None  # with the last part: those whose scores were wanted
    disproved: frozenset[str] = frozenset()  # with the last part: keys shown to hold no score
    invalid: int = 0  # how many records of this part are not scores
    faults: Mapping[str, str] = field(default_factory=dict)  # why some are not, by record key

    def has(self, uri: str) -> bool:
        """Known only with the last part."""
        return uri.rpartition("/")[2] in (self.keys or ())

    def yields_to(self, rev: str, heard_at: int | None, now: int) -> bool:
        """Whether something that the stream brought is newer than this listing."""
        recent = heard_at is not None and self.began - PDS_LAG < heard_at <= now + PDS_LAG
        return recent and rev > self.rev and not is_suspect(rev, self.rev, now)


@dataclass(frozen=True)
class Applied:
    differences: Counter[str] = field(default_factory=Counter)  # scores that were wrong, by player
    disputed: set[str] = field(default_factory=set)  # who lists a score that the stream deleted
    unsure: set[str] = field(default_factory=set)  # whose listing may have been short or stale


async def apply_listings(change: Change, listings: Sequence[Listing]) -> Applied:
    """At most one for each player."""
    applied = Applied()
    if not listings:
        return applied
    conn = change.conn
    by_did = {listing.did: listing for listing in listings}
    whole = {did: listing for did, listing in by_did.items() if listing.keys is not None}
    query = select(tombstones).where(one_of(conn, tombstones.c.did, by_did))
    buried, outdated = set(), []
    for grave in (await conn.execute(query)).all():
        listing = by_did[grave.did]
        if listing.yields_to(grave.rev, grave.heard_at, change.now):
            buried.add(grave.uri)
        elif grave.uri.rpartition("/")[2] in listing.records:
            outdated.append(grave.uri)
            if grave.rev == listing.rev:
                applied.unsure.add(grave.did)
            continue
        elif grave.did in whole and not listing.has(grave.uri):
            outdated.append(grave.uri)
        # Deleted after the listing's rev, or after the part that had it was stored.
        if listing.has(grave.uri):
            applied.disputed.add(grave.did)
    if outdated:
        await conn.execute(tombstones.delete().where(one_of(conn, tombstones.c.uri, outdated)))

    applied.differences.update(await _remove_unlisted(change, whole, applied.unsure))
    applied.differences.update(await _store_listed(change, listings, buried, applied.unsure))
    await _store_non_scores(change, listings, buried)
    floors = [{"did": w.did, "floor_rev": w.rev, "listed_sites": w.sites} for w in whole.values()]
    await update_rows(conn, repos, floors)
    await forget_listings(change, applied.unsure)
    return applied


async def forget_listings(change: Change, dids: Collection[str]) -> None:
    """The next fetch of each of these repos lists it, whatever its rev."""
    await update_rows(change.conn, repos, [{"did": did, "listed_sites": None} for did in dids])


async def _remove_unlisted(
    change: Change, whole: Mapping[str, Listing], unsure: set[str]
) -> list[str]:
    query = select(scores.c.uri, scores.c.did, scores.c.rev, scores.c.heard_at)
    rows = await change.conn.execute(query.where(one_of(change.conn, scores.c.did, whole)))
    unlisted = []
    for uri, did, rev, heard_at in rows.all():
        listing = whole[did]
        if not listing.has(uri) and not listing.yields_to(rev, heard_at, change.now):
            unlisted.append(uri)
            # A rev that the repo has never reached was made up, which is proof enough.
            if rev > listing.rev:
                change.forged.add(uri)
            elif uri.rpartition("/")[2] not in listing.disproved:
                unsure.add(did)
    entries = await change.entries(one_of(change.conn, scores.c.uri, unlisted)) if unlisted else []
    await remove_scores(change, entries)
    return [entry.did for entry in entries]


async def _store_non_scores(change: Change, listings: Sequence[Listing], buried: set[str]) -> None:
    """The stream has newer word of the `buried` keys, so those are left alone."""
    whole = [listing.did for listing in listings if listing.keys is not None]
    await clear_non_scores(change, whole, keep=buried)
    listed = (
        NonScore(score_uri(listing.did, rkey), listing.did, cause)
        for listing in listings
        for rkey, cause in listing.faults.items()
    )
    await keep_non_scores(change, (one for one in listed if one.uri not in buried))


async def _store_listed(
    change: Change, listings: Sequence[Listing], buried: set[str], unsure: set[str]
) -> list[str]:
    conn = change.conn
    listed = {
        score_uri(listing.did, rkey): (listing, published)
        for listing in listings
        for rkey, published in listing.records.items()
    }
    stored = await load_stored(change, one_of(conn, scores.c.uri, listed))
    owners = one_of(conn, players.c.did, [listing.did for listing in listings])
    visible = await fetch_dict(conn, select(players.c.did, players.c.visible).where(owners))

    # A record that failed a check may be one that a host garbled when we stored it.
    failed = {
        uri: listed[uri][1]
        for uri, old in stored.items()
        if old.entry.trust == Trust.REJECTED
        or (listed[uri][1].signed and old.entry.trust != Trust.WITNESSED)
    }
    unconfirmed = {uri: listed[uri][1] for uri, old in stored.items() if old.confirm_due}
    altered = await find_altered(change, failed | unconfirmed)
    misspelt = await find_misspelt(change, failed)
    change.forged.update(uri for uri in altered if stored[uri].cid == listed[uri][1].cid)

    puts = []
    confirmed: list[Row] = []
    for uri, (listing, published) in listed.items():
        old, did = stored.get(uri), listing.did
        newer = old is not None and listing.yields_to(old.rev, old.heard_at, change.now)
        if old and old.cid == published.cid:
            rev = old.rev if newer else listing.rev
            if uri in altered:
                puts.append(Put(uri, did, rev, published, old.entry, visible[did]))
            elif uri in misspelt:
                puts.append(Put(uri, did, rev, published, old.entry, visible[did], old.first_seen))
            elif old.confirm_due is not None or (old.rev > listing.rev and not newer):
                confirmed.append({"uri": uri, "confirm_due": None, "rev": rev})
        elif (old or published.wanted) and not newer and uri not in buried:
            puts.append(Put(uri, did, listing.rev, published, old and old.entry, visible[did]))
            if old and old.heard_at and old.rev == listing.rev:
                unsure.add(did)
    await update_rows(conn, scores, confirmed)
    await put_scores(change, puts, streamed=False)
    change.counts[Count.NOT_A_SCORE] += sum(listing.invalid for listing in listings)
    return [put.did for put in puts]
