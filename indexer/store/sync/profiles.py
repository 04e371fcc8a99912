"""Which profiles are due to be fetched, and storing them."""

from collections.abc import Collection, Mapping
from typing import Any, NamedTuple

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import HOUR, MINUTE, SECOND
from indexer.store.change import Change
from indexer.store.db.sql import Row, fetch_dict, one_of, update_rows
from indexer.store.sync.fetch_requests import request_fetches
from indexer.store.tables import players

SECOND_LOOK = 2 * MINUTE
LONGEST_RETRY = 6 * HOUR


class ShownProfile(NamedTuple):
    handle: str | None
    display_name: str | None
    avatar: str | None
    label_hidden: bool
    labelled: bool = False


async def request_profiles(change: Change, dids: Collection[str]) -> None:
    if dids:
        await change.conn.execute(
            players.update()
            .where(one_of(change.conn, players.c.did, dids), ~players.c.unproven)
            .values(profile_due=change.now, profile_failures=0, profile_again=True)
        )
        change.topics.add("profiles")


async def due_profiles(conn: AsyncConnection, now: int, limit: int) -> dict[str, int]:
    """How often the appview has left out each player who is due."""
    query = select(players.c.did, players.c.profile_failures).where(players.c.profile_due <= now)
    return await fetch_dict(conn, query.order_by(players.c.profile_due).limit(limit))


async def store_profiles(
    change: Change,
    asked: Collection[str],
    asked_at: int,
    found: Mapping[str, ShownProfile],
    taken_down: Collection[str] = (),
) -> None:
    """A player who was left out loses their name, and is asked for again later."""
    query = select(players).where(one_of(change.conn, players.c.did, asked))
    rows, changed = [], []
    for player in await change.conn.execute(query):
        old = ShownProfile._make(getattr(player, name) for name in ShownProfile._fields)
        hidden = old.label_hidden or player.did in taken_down
        new = found.get(player.did) or ShownProfile(None, None, None, hidden, old.labelled)
        if new != old:
            changed.append(player.did)
        rows.append({**new._asdict(), **_schedule(player, player.did in found, asked_at)})
    await update_rows(change.conn, players, rows)
    changed += await _take_handles(change, {did: found[did] for did in asked if did in found})
    await change.touch_players(changed)
    await change.refresh_shown(changed)


async def _take_handles(change: Change, fresh: Mapping[str, ShownProfile]) -> list[str]:
    """Take these players' handles from whoever had them before. Returns those."""
    conn = change.conn
    owners = {profile.handle: did for did, profile in fresh.items() if profile.handle}
    query = select(players.c.did, players.c.handle).where(
        one_of(conn, players.c.handle, owners),
        players.c.handle.is_not(None),
        ~one_of(conn, players.c.did, fresh),
    )
    former = await fetch_dict(conn, query)
    await update_rows(conn, players, [{"did": did, "handle": None} for did in former])
    # Both are asked for together, or an appview that names two owners would have them take turns.
    await request_profiles(change, [*former, *(owners[handle] for handle in former.values())])
    return list(former)


def _schedule(player: Any, found: bool, asked_at: int) -> Row:
    failures = 0 if found else player.profile_failures + 1
    overtaken = (player.profile_due or 0) > asked_at
    if overtaken:
        due = player.profile_due
    elif not found:
        due = asked_at + min(SECOND << min(failures, 20), LONGEST_RETRY)
    else:
        due = asked_at + SECOND_LOOK if player.profile_again else None
    return {
        "did": player.did,
        "profile_due": due,
        "profile_failures": failures,
        "profile_again": overtaken and player.profile_again,
    }


async def store_relay_takedowns(change: Change, dids: Collection[str]) -> None:
    await update_rows(change.conn, players, [{"did": did, "relay_takedown": True} for did in dids])
    await change.refresh_shown(dids)
    # The PDS may report the takedown as its own, in which case it can also lift it.
    await request_fetches(change, dids)


async def postpone_profiles(change: Change, dids: Collection[str]) -> None:
    """Send a call that failed to the back of the line, so that it cannot block the others."""
    await update_rows(change.conn, players, [{"did": d, "profile_due": change.now} for d in dids])
