"""Runs the migrations, through Alembic."""

from alembic import command
from alembic.config import Config
from alembic.script import ScriptDirectory
from sqlalchemy import Connection

from indexer.errors import UserError
from indexer.store.schema import MIGRATIONS, current_revision


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    return config


def known_revisions() -> list[str]:
    """Newest first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def upgrade(connection: Connection, target: str = "head") -> None:
    revision = current_revision(connection)
    if revision is not None and revision not in known_revisions():
        raise UserError(
            f"the database is at schema {revision}, from a newer orbview; upgrade this one"
        )
    command.upgrade(_config(connection), target)
