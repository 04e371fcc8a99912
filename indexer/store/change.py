"""A transaction that changes the index, and what it has changed so far."""

from collections import Counter
from collections.abc import Collection, Iterable

from sqlalchemy import ColumnElement, and_, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.db.sql import one_of, update_rows
from indexer.store.ranking.sort_keys import Entry
from indexer.store.tables import bests, board_hides, hides, leaderboards, players, reports, scores

ENTRY_COLUMNS = tuple(
    (scores if name in scores.c else leaderboards).c[name] for name in Entry._fields
)
SCORES_WITH_LEADERBOARDS = scores.join(leaderboards, leaderboards.c.id == scores.c.leaderboard_id)


class Change:
    """Whoever writes a score reports it here; `Index.change` then updates all that follows."""

    def __init__(self, conn: AsyncConnection, now: int) -> None:
        self.conn = conn
        self.now = now
        self.moved: dict[str, tuple[Entry | None, Entry | None]] = {}  # by URI: before, after
        self.expired: set[tuple[str, int]] = (
            set()
        )  # player and leaderboard whose bests are out of date
        self.forged: set[str] = set()  # URIs whose stored record the player never wrote
        self.touched_leaderboards: set[int] = set()
        self.counts: Counter[str] = Counter()  # added to the counters
        self.topics: set[str] = set()  # who should be nudged after the commit

    def move(self, before: Entry | None, after: Entry | None) -> None:
        """Report a score that was added, altered or removed."""
        if entry := after or before:
            earlier = self.moved.get(entry.uri)
            self.moved[entry.uri] = (earlier[0] if earlier else before, after)

    async def entries(self, *where: ColumnElement[bool]) -> list[Entry]:
        query = select(*ENTRY_COLUMNS).select_from(SCORES_WITH_LEADERBOARDS).where(*where)
        return [Entry._make(row) for row in (await self.conn.execute(query)).all()]

    async def touch_players(self, dids: Collection[str]) -> None:
        """Report that these players' names or avatars changed."""
        if dids:
            query = (
                select(bests.c.leaderboard_id)
                .where(one_of(self.conn, bests.c.did, dids))
                .distinct()
            )
            self.touched_leaderboards.update(await self.conn.scalars(query))

    async def refresh_shown(self, dids: Collection[str]) -> None:
        """Apply a change to these players' status, labels, ban or hidden scores."""
        if not dids:
            return
        visible = and_(
            players.c.active, ~players.c.relay_takedown, ~players.c.label_hidden, ~players.c.banned
        )
        await self.conn.execute(
            players.update()
            .where(one_of(self.conn, players.c.did, dids), players.c.visible != visible)
            .values(visible=visible)
        )
        shown = and_(
            exists().where(players.c.did == scores.c.did, players.c.visible),
            ~exists().where(
                hides.c.did == scores.c.did, hides.c.fingerprint == scores.c.fingerprint
            ),
        )
        wrong = await self.entries(one_of(self.conn, scores.c.did, dids), scores.c.shown != shown)
        await self.alter([(entry, entry._replace(shown=not entry.shown)) for entry in wrong])

    async def refresh_hidden_boards(self, which: ColumnElement[bool]) -> None:
        """Apply `board_hides` to these leaderboards, which are new or whose hides have changed."""
        narrowed = ("game", "unit", "higher_is_better")
        hidden = exists().where(
            board_hides.c.site == leaderboards.c.site,
            *(
                board_hides.c[name].is_(None) | (board_hides.c[name] == leaderboards.c[name])
                for name in narrowed
            ),
        )
        await self.conn.execute(
            leaderboards.update()
            .where(which, leaderboards.c.hidden != hidden)
            .values(hidden=hidden, version=await self.next_version())
        )
        self.topics.add("leaderboards")

    async def refresh_reported(self, uris: Collection[str]) -> None:
        """Put those with open reports in the review queue, so that an edit is no way out of it."""
        if uris:
            is_open = exists().where(reports.c.uri == scores.c.uri, reports.c.closed_at.is_(None))
            reported = scores.update().where(one_of(self.conn, scores.c.uri, uris), is_open)
            await self.conn.execute(reported.values(reported_at=self.now))

    async def next_version(self) -> int:
        """Following the clock, a version is not used twice even if the database is restored."""
        latest = await self.conn.scalar(select(func.max(leaderboards.c.version)))
        return max(self.now, (latest or 0) + 1)

    async def alter(self, pairs: Iterable[tuple[Entry, Entry]]) -> None:
        """Store and report changes of `shown`, `trust` and `reason`."""
        rows = []
        for before, after in pairs:
            self.move(before, after)
            rows.append(
                {
                    "uri": after.uri,
                    "shown": after.shown,
                    "trust": after.trust,
                    "reason": after.reason,
                }
            )
        await update_rows(self.conn, scores, rows)
