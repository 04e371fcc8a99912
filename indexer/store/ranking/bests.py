"""Keeps `bests` true to `scores`.

A player has one best in each slot that any of their scores reaches (see sort_keys.py). Say that a
player has a witnessed 90 s from last month, and now posts a replayed 80 s. By value, their bests
become:

    lowest trust     all time   week    today
    claimed          80 s       80 s    80 s
    checked          80 s       80 s    80 s
    replayed         80 s       80 s    80 s
    witnessed        90 s       none    none

The new score only had to be compared with the four bests that they held. A day later the `today`
column expires, and if the 80 s is deleted, its other slots empty too. Only then are the player's
other scores read, to find the 90 s that steps in.

On a daily leaderboard only a player's first result is ranked, and so is their best in every slot.
"""

from collections import defaultdict
from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.change import Change
from indexer.store.db.sql import Row, delete_rows, one_of, upsert
from indexer.store.ranking.bands import Gain, count_bests
from indexer.store.ranking.contenders import Entrant, read_contenders
from indexer.store.ranking.firsts import find_daily, read_firsts
from indexer.store.ranking.sort_keys import Best, Entry, best_by_slot
from indexer.store.tables import bests


async def settle_bests(change: Change) -> None:
    arrivals: dict[Entrant, list[Entry]] = {entrant: [] for entrant in change.expired}
    for before, after in change.moved.values():
        if before:
            arrivals.setdefault((before.did, before.leaderboard_id), [])
        if after:
            arrivals.setdefault((after.did, after.leaderboard_id), []).append(after)
    if not arrivals:
        return
    held = await _held_bests(change.conn, arrivals)
    wanted: dict[Entrant, dict[int, Best]] = {}

    days = await find_daily(change)
    daily = {entrant for entrant in arrivals if entrant[1] in days}
    firsts = await read_firsts(change, daily)
    for entrant in daily:
        wanted[entrant] = best_by_slot([firsts[entrant]] if entrant in firsts else [], change.now)
        del arrivals[entrant]

    # Usually the changed scores need only be compared with the bests. Only when a best got
    # worse, or went, must the player's other scores be read.
    lost = change.expired - daily
    for entrant, entries in arrivals.items():
        wanted[entrant] = contenders = best_by_slot(entries, change.now)
        for slot, best in held[entrant].items():
            if slot not in contenders or best < contenders[slot]:
                contenders[slot] = best
                if best.uri in change.moved:
                    lost.add(entrant)
    for entrant, entries in (await read_contenders(change, lost)).items():
        wanted[entrant] = best_by_slot(entries, change.now)
    await _write_differences(change, held, wanted)


async def _held_bests(
    conn: AsyncConnection, entrants: Collection[Entrant]
) -> dict[Entrant, dict[int, Best]]:
    query = select(bests).where(
        one_of(conn, bests.c.did, {did for did, _ in entrants}),
        # The sum keeps the planner from reading a whole leaderboard through its other index.
        one_of(
            conn, bests.c.leaderboard_id + 0, {leaderboard_id for _, leaderboard_id in entrants}
        ),
    )
    held: dict[Entrant, dict[int, Best]] = defaultdict(dict)
    for did, leaderboard_id, slot, sort_key, uri, expires in (await conn.execute(query)).all():
        held[did, leaderboard_id][slot] = Best(sort_key, uri, expires)
    return held


async def _write_differences(
    change: Change, held: dict[Entrant, dict[int, Best]], wanted: dict[Entrant, dict[int, Best]]
) -> None:
    written: list[Row] = []
    removed: list[Row] = []
    gains: list[Gain] = []
    for (did, leaderboard_id), slots in wanted.items():
        old = held[did, leaderboard_id]
        if slots == old:
            continue
        change.touched_leaderboards.add(leaderboard_id)
        for slot, best in old.items():
            if best != slots.get(slot):
                gains.append(Gain(leaderboard_id, slot, best.sort_key, -1))
                if slot not in slots:
                    removed.append({"did": did, "leaderboard_id": leaderboard_id, "slot": slot})
        for slot, best in slots.items():
            if best != old.get(slot):
                gains.append(Gain(leaderboard_id, slot, best.sort_key, 1))
                written.append(
                    {"did": did, "leaderboard_id": leaderboard_id, "slot": slot, **best._asdict()}
                )
    await delete_rows(change.conn, bests, removed)
    await upsert(change.conn, bests, written)
    await count_bests(change.conn, gains)
