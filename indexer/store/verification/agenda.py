"""All that an idle verifier needs to know, in one query."""

from typing import NamedTuple

from sqlalchemy import BigInteger, bindparam, exists, func, select

from indexer.store.db.database import Database
from indexer.store.tables import heartbeats, witness_keys
from indexer.store.verification.jobs import retry_is_due, turn_is_due
from indexer.store.verification.requeue import MANIFEST_CHANGED


class Agenda(NamedTuple):
    has_jobs: bool
    has_retries: bool
    has_new_manifests: bool
    # Changes when a key is added or revoked, or a verifier that judges otherwise shows itself.
    circumstances: tuple[object, ...]


_NOW = bindparam("now", type_=BigInteger)
_RIVALS = (heartbeats.c.role == "verify", heartbeats.c.judges_by != bindparam("judges_by"))
_AGENDA = select(
    exists().where(turn_is_due(_NOW)),
    exists().where(retry_is_due(_NOW)),
    exists().where(MANIFEST_CHANGED),
    select(func.count(witness_keys.c.id)).scalar_subquery(),
    select(func.count(witness_keys.c.revoked_at)).scalar_subquery(),
    select(func.max(witness_keys.c.created_at)).scalar_subquery(),
    select(func.count(heartbeats.c.process)).where(*_RIVALS).scalar_subquery(),
    select(func.max(heartbeats.c.beat_at)).where(*_RIVALS).scalar_subquery(),
)


async def poll_agenda(db: Database, now: int, judges_by: str) -> Agenda:
    jobs, retries, manifests, *circumstances = await db.poll(_AGENDA, now=now, judges_by=judges_by)
    return Agenda(bool(jobs), bool(retries), bool(manifests), tuple(circumstances))
