"""Keeps `bands` and `tallies` true to `bests`.

A rank adds up the bands before its own and counts the rows within it, so no band may grow large.
Where a million players share one value, theirs would. A crowded band is therefore *cut*: a further
band starts at one of its sort keys. A cut goes, like any band, when it counts nobody.
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

from sqlalchemy import Table, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.db.sql import delete_rows, one_of, upsert
from indexer.store.ranking.sort_keys import VALUE_BYTES, band_start
from indexer.store.tables import bands, bests, tallies

CROWDED = 8_192  # rows, which take under a millisecond to count
_SPARE_CUTS = 32  # in one change, for bands that an earlier release let grow


class Gain(NamedTuple):
    leaderboard_id: int
    slot: int
    start: bytes  # a best's sort key, or where a band starts
    players: int


async def count_bests(conn: AsyncConnection, moves: Sequence[Gain]) -> None:
    """Call it after these bests were written (a gain of 1) or removed (-1)."""
    if not moves:
        return
    leaderboard_ids = {move.leaderboard_id for move in moves}
    unusual = await _read_cut_or_crowded(conn, leaderboard_ids)
    cuts = defaultdict(list)
    for band in unusual:
        cuts[band.leaderboard_id, band.slot].append(band.start)
    gains: Counter[tuple[int, int, bytes]] = Counter()
    totals: Counter[tuple[int, int]] = Counter()
    for leaderboard_id, slot, sort_key, gain in moves:
        view = (leaderboard_id, slot)
        gains[*view, band_start(sort_key, cuts.get(view, ()))] += gain
        totals[view] += gain
    await _add_players(conn, bands, gains.items())
    await _add_players(conn, tallies, totals.items())
    # A band that has only just become crowded is found by the next change.
    if max(*gains.values(), *(band.players for band in unusual), 0) > CROWDED:
        await _cut_crowded(conn, leaderboard_ids, _SPARE_CUTS + 2 * len(moves) // CROWDED)


async def _read_cut_or_crowded(conn: AsyncConnection, ids: Collection[int]) -> list[Gain]:
    """In order."""
    query = select(*bands.c[Gain._fields]).where(
        one_of(conn, bands.c.leaderboard_id, ids),
        (func.length(bands.c.start) > VALUE_BYTES) | (bands.c.players > CROWDED),
    )
    return sorted(map(Gain._make, (await conn.execute(query)).all()))


async def _cut_crowded(conn: AsyncConnection, ids: Collection[int], most: int) -> None:
    crowded = [band for band in await _read_cut_or_crowded(conn, ids) if band.players > CROWDED]
    kept = CROWDED // 2
    for _ in range(most):
        if not crowded:
            return
        band = crowded.pop()
        keys = select(bests.c.sort_key).where(
            bests.c.leaderboard_id == band.leaderboard_id,
            bests.c.slot == band.slot,
            bests.c.sort_key >= band.start,
        )
        cut = await conn.scalars(keys.order_by(bests.c.sort_key).offset(kept).limit(1))
        rest = band._replace(start=cut.one(), players=band.players - kept)
        await upsert(conn, bands, [band._replace(players=kept)._asdict(), rest._asdict()])
        if rest.players > CROWDED:
            crowded.append(rest)


async def _add_players(
    conn: AsyncConnection, table: Table, gains: Iterable[tuple[tuple[Any, ...], int]]
) -> None:
    """`gains` are by primary key. A row that counts nobody is removed."""
    names = table.primary_key.columns.keys()
    rows = [dict(zip(names, key, strict=True), players=gain) for key, gain in gains if gain]
    await upsert(conn, table, rows, add=True)
    await delete_rows(conn, table, [row | {"players": 0} for row in rows if row["players"] < 0])
