"""Brings a database up to the schema of this release."""

from pathlib import Path

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, text

from indexer.errors import UserError
from indexer.store.database import Database

_PACKAGE = Path(__file__).parent.parent
_LOCK = text("SELECT pg_advisory_xact_lock(1869767266)")


def alembic_config(connection: Connection | None = None) -> Config:
    # A wheel carries the migrations inside the package; a checkout has them beside it.
    folder = _PACKAGE / "migrations"
    if not folder.is_dir():
        folder = _PACKAGE.parent / "migrations"
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(folder).replace("%", "%%"))
    return config


def is_known_revision(revision: str) -> bool:
    scripts = ScriptDirectory.from_config(alembic_config())
    return any(script.revision == revision for script in scripts.walk_revisions())


def current_revision(connection: Connection) -> str | None:
    return MigrationContext.configure(connection).get_current_revision()


def upgrade(connection: Connection, target: str = "head") -> None:
    revision = current_revision(connection)
    if revision is not None and not is_known_revision(revision):
        raise UserError(
            f"the database is at schema {revision}, from a newer orbview; upgrade this one"
        )
    command.upgrade(alembic_config(connection), target)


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
        await conn.run_sync(upgrade)
