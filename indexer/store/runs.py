"""Witnessed runs in progress.

Each step fills its columns only if they are still empty, and returns the run as it then stands.
So of two calls that race, in one process or two, one wins and both see its result.
"""

import hashlib
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import bindparam, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.clock import DAY, MILLISECOND
from indexer.store.index import Index
from indexer.store.tables import runs

LIFETIME = DAY  # from a run's last call
_DELETE_BATCH = 2_000


@dataclass(frozen=True, slots=True)
class Run:
    id: str
    game: str
    seed: str
    mesh: str
    first_cell: int | None
    deal: bytes | None
    dealt_at: int | None
    moves: bytes | None
    moves_digest: bytes | None
    finished_at: int | None
    trust: int | None
    reason: str | None
    record: bytes | None
    did: str | None

    def was_finished_with(self, moves: bytes) -> bool:
        return moves == self.moves or _digest(moves) == self.moves_digest

    @property
    def server_ms(self) -> int:
        """A finished run's length by our clock."""
        assert self.dealt_at is not None
        assert self.finished_at is not None
        return max(0, (self.finished_at - self.dealt_at) // MILLISECOND)


def _digest(moves: bytes) -> bytes:
    return hashlib.sha256(moves).digest()


_COLUMNS = [runs.c[field.name] for field in fields(Run)]
# Building a statement costs more than running it. An update takes its values when it is run.
_IS_RUN = runs.c.id == bindparam("run")
_IS_ALIVE = _IS_RUN & (runs.c.expires > bindparam("now"))
_EXISTS = select(exists().where(_IS_ALIVE))
_TOUCH = runs.update().where(_IS_ALIVE).returning(*_COLUMNS)
_FILL = {
    name: runs.update().where(_IS_RUN, runs.c[name].is_(None)).returning(*_COLUMNS)
    for name in ("dealt_at", "finished_at", "trust", "did")
}


class Runs:
    """A call that names an unknown or expired run gives None."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def now(self) -> int:
        return self._index.now()

    async def add(self, run_id: str, game: str, seed: str, mesh: str) -> None:
        row = {"id": run_id, "game": game, "seed": seed, "mesh": mesh}
        async with self._index.db.write() as conn:
            await conn.execute(runs.insert(), {**row, "expires": self.now() + LIFETIME})

    async def touch(self, run_id: str) -> Run | None:
        """Read a run, and let it last another day."""
        db, now = self._index.db, self.now()
        # On SQLite every write takes the one writer, which a made-up id must not hold up.
        if not db.is_postgres and not (await db.poll(_EXISTS, run=run_id, now=now))[0]:
            return None
        async with db.write() as conn:
            given = {"run": run_id, "now": now, "expires": now + LIFETIME}
            row = (await conn.execute(_TOUCH, given)).first()
        return Run(*row) if row else None

    async def start_clock(self, run_id: str, first_cell: int, deal: bytes) -> Run | None:
        async with self._index.db.write() as conn:
            # Read only now, so that a wait for the database is not charged to the player.
            step = {"first_cell": first_cell, "deal": deal, "dealt_at": self.now()}
            return await _fill(conn, run_id, "dealt_at", step)

    async def stop_clock(self, run_id: str, moves: bytes, at: int) -> Run | None:
        async with self._index.db.write() as conn:
            step = {"moves": moves, "finished_at": at}
            return await _fill(conn, run_id, "finished_at", step)

    async def judge(
        self, run: Run, trust: int, reason: str | None, record: bytes | None
    ) -> Run | None:
        """The moves go: the record has them, and moves that make no record are junk."""
        assert run.moves is not None
        step = {"trust": trust, "reason": reason, "record": record}
        step |= {"moves": None, "moves_digest": _digest(run.moves)}
        async with self._index.db.write() as conn:
            return await _fill(conn, run.id, "trust", step)

    async def bind(self, run_id: str, did: str, record: bytes) -> Run | None:
        async with self._index.db.write() as conn:
            return await _fill(conn, run_id, "did", {"did": did, "record": record})

    async def replace_record(self, run: Run, record: bytes) -> Run | None:
        """Unless another call has replaced it since `run` was read."""
        unchanged = runs.update().where(runs.c.id == run.id, runs.c.record == run.record)
        async with self._index.db.write() as conn:
            await conn.execute(unchanged.values(record=record))
            return await _read(conn, run.id)

    async def delete_expired(self) -> None:
        """Delete expired runs, in batches so that no other writer waits long."""
        expired = select(runs.c.id).where(runs.c.expires <= self.now()).limit(_DELETE_BATCH)
        deleted = _DELETE_BATCH
        while deleted == _DELETE_BATCH:
            async with self._index.db.write() as conn:
                deleted = (await conn.execute(runs.delete().where(runs.c.id.in_(expired)))).rowcount


async def _fill(
    conn: AsyncConnection, run_id: str, if_empty: str, step: dict[str, Any]
) -> Run | None:
    row = (await conn.execute(_FILL[if_empty], {"run": run_id, **step})).first()
    return Run(*row) if row else await _read(conn, run_id)


async def _read(conn: AsyncConnection, run_id: str) -> Run | None:
    row = (await conn.execute(select(*_COLUMNS).where(runs.c.id == run_id))).first()
    return Run(*row) if row else None
