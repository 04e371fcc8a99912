"""Which schema a database has and which this release wants, both told without Alembic."""

from pathlib import Path

from sqlalchemy import Connection, inspect, text

_PACKAGE = Path(__file__).parent.parent
# A wheel carries the migrations inside the package; a checkout has them beside it.
MIGRATIONS = (_PACKAGE if (_PACKAGE / "migrations").is_dir() else _PACKAGE.parent) / "migrations"


def newest_revision() -> str:
    """A migration's file name starts with its revision."""
    return max(path.name[:4] for path in (MIGRATIONS / "versions").glob("[0-9]*.py"))


def current_revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    revision: str | None = connection.scalar(text("SELECT version_num FROM alembic_version"))
    return revision
