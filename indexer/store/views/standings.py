"""One leaderboard's bests and ranks. Each query takes many players or keys at once."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from itertools import chain
from typing import Any, NamedTuple

import orjson
from sqlalchemy import (
    ColumnElement,
    FromClause,
    LargeBinary,
    Select,
    and_,
    bindparam,
    func,
    select,
    union_all,
)
from sqlalchemy.dialects.postgresql import ARRAY
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.db.sql import is_postgres, one_of
from indexer.store.ranking.sort_keys import VALUE_BYTES, band_start
from indexer.store.tables import bands, bests, players, tallies

View = dict[str, int]  # a `leaderboard` by its id, and a `slot`


class Standing(NamedTuple):
    """A player's best in one view. The better one compares as lower."""

    sort_key: bytes
    uri: str
    did: str


_IN_VIEW = (bests.c.leaderboard_id == bindparam("leaderboard"), bests.c.slot == bindparam("slot"))
_FOLLOWING = (
    select(*bests.c[Standing._fields])
    .where(*_IN_VIEW, bests.c.sort_key > bindparam("sort_key"))
    .order_by(bests.c.sort_key)
    .limit(bindparam("limit"))
)
_UP_TO = (
    select(*bests.c[Standing._fields])
    .where(*_IN_VIEW, bests.c.sort_key <= bindparam("sort_key"))
    .order_by(bests.c.sort_key.desc())
    .limit(bindparam("limit"))
)
_NEIGHBOURS = union_all(select(_UP_TO.subquery()), select(_FOLLOWING.subquery()))
# Subqueries and the sum keep a planner that has no statistics yet from reading the whole
# leaderboard for each player, through the index of sort keys.
_OF_PLAYER = (
    bests.c.did == players.c.did,
    bests.c.leaderboard_id == bindparam("leaderboard"),
    bests.c.slot + 0 == bindparam("slot"),
)
_OF_PLAYERS = select(
    select(bests.c.sort_key).where(*_OF_PLAYER).limit(1).scalar_subquery(),
    select(bests.c.uri).where(*_OF_PLAYER).limit(1).scalar_subquery(),
    players.c.did,
)
_CUT = and_(
    bands.c.leaderboard_id == tallies.c.leaderboard_id,
    bands.c.slot == tallies.c.slot,
    func.length(bands.c.start) > VALUE_BYTES,
)
_SIZE = (
    select(tallies.c.players, bands.c.start)
    .outerjoin_from(tallies, bands, _CUT)
    .where(
        tallies.c.leaderboard_id == bindparam("leaderboard"), tallies.c.slot == bindparam("slot")
    )
)


async def read_size(conn: AsyncConnection, view: View) -> tuple[int, list[bytes]]:
    """How many players there are, and where crowded bands are cut."""
    rows = (await conn.execute(_SIZE, view)).all()
    return rows[0].players if rows else 0, sorted(row.start for row in rows if row.start)


async def read_following(
    conn: AsyncConnection, view: View, sort_key: bytes, limit: int
) -> list[Standing]:
    rows = await conn.execute(_FOLLOWING, {**view, "sort_key": sort_key, "limit": limit})
    return list(map(Standing._make, rows.all()))


async def read_neighbours(
    conn: AsyncConnection, view: View, sort_key: bytes, reach: int
) -> list[Standing]:
    """In order: so many rows that end with this sort key, and as many after it."""
    rows = await conn.execute(_NEIGHBOURS, {**view, "sort_key": sort_key, "limit": reach})
    return sorted(map(Standing._make, rows.all()))


async def read_standings_of(
    conn: AsyncConnection, view: View, dids: Collection[str]
) -> list[Standing]:
    """Players who have no best in this view are left out."""
    rows = await conn.execute(_OF_PLAYERS.where(one_of(conn, players.c.did, dids)), view)
    return [Standing._make(row) for row in rows.all() if row[0]]


async def find_dids(conn: AsyncConnection, handles: Collection[str]) -> dict[str, str]:
    """By lower-case handle. One that has moved and still names two players is left out."""
    query = select(players.c.handle, players.c.did).where(
        one_of(conn, players.c.handle, handles), players.c.visible, ~players.c.unproven
    )
    rows = (await conn.execute(query.where(~players.c.handle_masked))).all()
    named = Counter(handle for handle, _ in rows)
    return {handle: did for handle, did in rows if named[handle] == 1}


async def count_ahead(conn: AsyncConnection, view: View, sort_key: bytes) -> int:
    """How many players have a lower sort key."""
    return (await count_ahead_of_each(conn, view, [sort_key]))[sort_key]


async def count_ahead_of_each(
    conn: AsyncConnection, view: View, sort_keys: Iterable[bytes], cuts: Sequence[bytes] = ()
) -> dict[bytes, int]:
    """Each key is counted on from the one before it, so no row is passed twice.

    The `cuts` of `read_size` change no count, and only save passing the rows of a crowded band.
    """
    steps, last = [], _Step(_LOWEST, _LOWEST, _LOWEST, _LOWEST)
    for key in sorted(sort_keys):
        band = band_start(key, cuts)
        steps.append(last := _Step(last.to_band, band, max(band, last.to_key), key))
    if not steps:
        return {}
    query, given = _with_arrays(steps) if is_postgres(conn) else _with_slices(steps)
    ahead, in_earlier_bands, in_band = {}, 0, 0
    for step, (passed_bands, passed_keys) in zip(
        steps, await conn.execute(query, {**view, **given}), strict=True
    ):
        in_earlier_bands += int(passed_bands)
        in_band = passed_keys + (in_band if step.from_band == step.to_band else 0)
        ahead[step.to_key] = in_earlier_bands + in_band
    return ahead


class _Step(NamedTuple):
    """What lies between two sort keys: whole bands, and single rows in the later key's band."""

    from_band: bytes
    to_band: bytes
    from_key: bytes
    to_key: bytes


_LOWEST = bytes(8)
_Counting = Select[int, int]


def _count_steps(steps: FromClause, bounds: Sequence[ColumnElement[Any]]) -> _Counting:
    from_band, to_band, from_key, to_key = bounds
    whole = select(func.coalesce(func.sum(bands.c.players), 0)).where(
        bands.c.leaderboard_id == bindparam("leaderboard"),
        bands.c.slot == bindparam("slot"),
        bands.c.start >= from_band,
        bands.c.start < to_band,
    )
    single = select(func.count()).where(
        *_IN_VIEW, bests.c.sort_key >= from_key, bests.c.sort_key < to_key
    )
    counts = (count.correlate(steps).scalar_subquery() for count in (whole, single))
    return select(*counts).select_from(steps).order_by(steps.c.key)


_UNNESTED = (
    func.unnest(*(bindparam(name, type_=ARRAY(LargeBinary)) for name in _Step._fields))
    .table_valued(*_Step._fields, with_ordinality="key")
    .render_derived()
)
_COUNT_ARRAYS = _count_steps(_UNNESTED, list(_UNNESTED.c[_Step._fields]))


def _with_arrays(steps: Sequence[_Step]) -> tuple[_Counting, dict[str, object]]:
    return _COUNT_ARRAYS, dict(zip(_Step._fields, map(list, zip(*steps, strict=True)), strict=True))


# SQLite has no arrays, and JSON no bytes. So the bounds go as one string, with where each lies.
_SLICES = func.json_each(bindparam("slices")).table_valued("key", "value")
_COUNT_SLICES = _count_steps(
    _SLICES,
    [
        func.substr(
            bindparam("bounds", type_=LargeBinary),
            *(func.json_extract(_SLICES.c.value, f"$[{n}][{part}]") for part in (0, 1)),
        )
        for n in range(len(_Step._fields))
    ],
)


def _with_slices(steps: Sequence[_Step]) -> tuple[_Counting, dict[str, object]]:
    slices: list[list[tuple[int, int]]] = []
    start = 1
    for step in steps:
        slices.append([])
        for bound in step:
            slices[-1].append((start, len(bound)))
            start += len(bound)
    given = {"bounds": b"".join(chain(*steps)), "slices": orjson.dumps(slices).decode()}
    return _COUNT_SLICES, dict(given)
