"""Brings a database up to the schema of this release."""

from sqlalchemy import text

from indexer.errors import UserError
from indexer.store.database import Database
from indexer.store.schema import current_revision, newest_revision

_LOCK = text("SELECT pg_advisory_xact_lock(1869767266)")


def make_folder(db: Database) -> None:
    if db.path is not None:
        try:
            db.path.parent.mkdir(parents=True, exist_ok=True)
        except OSError as error:
            raise UserError(
                f"cannot make the folder {db.path.parent}: {error.strerror}; set ORBVIEW_DATA_DIR"
            ) from None


async def migrate(db: Database) -> None:
    """All or nothing, and safe when several processes start at once."""
    make_folder(db)
    async with db.write() as conn:
        if db.is_postgres:
            await conn.execute(_LOCK)
        if await conn.run_sync(current_revision) != newest_revision():
            # Only now, since Alembic would stay in memory, at 11 MB in every process.
            from indexer.store.revisions import upgrade

            await conn.run_sync(upgrade)
