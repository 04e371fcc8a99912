"""Copies every row out of a database, and into an empty one of either kind.

The tables are reflected and not imported, so an archive keeps the schema of its day. It is loaded
into that schema and then migrated like any other old database.
"""

import base64
import logging
from collections.abc import Iterable, Iterator
from typing import Any

from sqlalchemy import Connection, LargeBinary, MetaData, Table, func, inspect, select
from sqlalchemy.exc import DataError, IntegrityError, ProgrammingError

from indexer.errors import UserError
from indexer.store.db.migrate import OldKeys, current_revision, known_revisions, upgrade
from indexer.store.tables import metadata

log = logging.getLogger(__name__)

_ROWS_A_PART = 200
_BYTES_A_PART = 1024 * 1024
_RECORDS_AT_ONCE = 8  # a record may take megabytes

_OURS = {*metadata.tables, "boards"}  # with the names that earlier schemas had
_OF_THE_MOMENT = {
    "heartbeats",  # says which processes run, so a copy would be false
    "webhook_sender",  # likewise
    "moderation_grants",  # a copy would bring back a spent invite, or a session that was ended
    "moderation_reporters",  # is kept for only a day
}
# A migration or a first start writes to these, so their rows are no sign of use.
_NEVER_EMPTY = {
    "progress",
    "witness_keys",
    "clock_mark",
    "manifests",
    "manifest_files",
    *_OF_THE_MOMENT,
}

Part = dict[str, Any]  # {"table": name, "rows": [{column: value}]}, with bytes in base64


def _tables(conn: Connection) -> dict[str, Table]:
    """Ours, and not those of any other program that shares the database."""
    reflected = MetaData()
    reflected.reflect(conn, only=lambda name, _: name in _OURS)
    return dict(reflected.tables)


def _binary_columns(table: Table) -> list[str]:
    return [column.name for column in table.c if isinstance(column.type, LargeBinary)]


def dump(conn: Connection) -> Iterator[Part]:
    for name, table in _tables(conn).items():
        if name not in _OF_THE_MOMENT:
            yield from _in_parts(name, _read_rows(conn, table))


def _read_rows(conn: Connection, table: Table) -> Iterator[tuple[dict[str, Any], int]]:
    """Each row, and how many of its bytes are in binary columns, the only ones that are large."""
    binary = _binary_columns(table)
    at_once = _RECORDS_AT_ONCE if table.name == "scores" else _ROWS_A_PART
    result = conn.execute(select(table), execution_options={"yield_per": at_once})
    for some in result.mappings().partitions(at_once):
        for found in some:
            row = {str(column): value for column, value in found.items()}
            encoded = {c: base64.b64encode(row[c]).decode() for c in binary if row[c] is not None}
            yield row | encoded, sum(map(len, encoded.values()))


def _in_parts(table: str, rows: Iterable[tuple[dict[str, Any], int]]) -> Iterator[Part]:
    part, size = [], 0
    for row, row_size in rows:
        part.append(row)
        size += row_size
        if len(part) == _ROWS_A_PART or size >= _BYTES_A_PART:
            yield {"table": str(table), "rows": part}
            part, size = [], 0
    if part:
        yield {"table": str(table), "rows": part}


def has_keys(conn: Connection) -> bool:
    return inspect(conn).has_table("witness_keys")


def load(conn: Connection, revision: str, parts: Iterable[Part], old_keys: OldKeys) -> None:
    if revision not in known_revisions():
        raise UserError(f"the backup is at schema {revision}, from a newer orbview")
    _clear_if_unused(conn)
    upgrade(conn, old_keys, revision)
    tables = _tables(conn)
    for name in _NEVER_EMPTY & tables.keys():
        conn.execute(tables[name].delete())
    foreign = set()
    for part in parts:
        if part["table"] not in _OURS:  # schema 0002's backups held every table that was there
            foreign.add(part["table"])
            continue
        try:
            _insert(conn, tables[part["table"]], part["rows"])
        except (LookupError, TypeError, ValueError, IntegrityError, DataError, ProgrammingError):
            raise UserError(
                f"the backup is damaged: its rows of {part['table']!r} do not fit schema {revision}"
            ) from None
    for name in sorted(foreign):
        log.warning("the backup also has a table %r, which is not ours and is left out", name)
    if conn.dialect.name == "postgresql":
        for table in tables.values():
            if (serial := table.autoincrement_column) is not None:
                sequence = func.pg_get_serial_sequence(table.name, serial.name)
                conn.execute(select(func.setval(sequence, func.max(serial))))
    upgrade(conn, old_keys)


def _insert(conn: Connection, table: Table, rows: list[dict[str, Any]]) -> None:
    binary = _binary_columns(table)
    for row in rows:
        row.update({c: base64.b64decode(row[c]) for c in binary if row[c] is not None})
    conn.execute(table.insert(), rows)


def _clear_if_unused(conn: Connection) -> None:
    """A database that was only migrated counts as empty."""
    tables = _tables(conn)
    ours = current_revision(conn) is not None
    for name, table in tables.items():
        ours_and_blank = ours and (
            name in _NEVER_EMPTY or conn.execute(select(table).limit(1)).first() is None
        )
        if not ours_and_blank:
            raise UserError(
                "the database is in use; name a new one in ORBVIEW_DATA_DIR or ORBVIEW_DATABASE_URL"
            )
    for table in tables.values():
        table.drop(conn)
    if inspect(conn).has_table("alembic_version"):
        conn.exec_driver_sql("DROP TABLE alembic_version")
