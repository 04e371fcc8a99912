"""The few statements that SQLite and Postgres spell differently."""

from collections.abc import Iterable, Mapping, Sequence
from operator import itemgetter
from typing import Any

import orjson
from sqlalchemy import (
    ColumnElement,
    Executable,
    ScalarSelect,
    Select,
    Table,
    any_,
    bindparam,
    func,
    select,
)
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.ext.asyncio import AsyncConnection

Row = Mapping[str, Any]


def is_postgres(conn: AsyncConnection) -> bool:
    return conn.dialect.name == "postgresql"


def one_of(
    conn: AsyncConnection, column: ColumnElement[Any], values: Iterable[str | int]
) -> ColumnElement[bool]:
    """`IN` with one parameter, so that any number of values fits one prepared statement."""
    if is_postgres(conn):
        return column == any_(bindparam(None, list(values), postgresql.ARRAY(_bare(column))))
    items = func.json_each(orjson.dumps(list(values)).decode()).table_valued("value")
    return column.in_(select(items.c.value))


def among(
    conn: AsyncConnection, column: ColumnElement[Any], query: Select[Any]
) -> ColumnElement[bool]:
    """`IN` a correlated subquery, in a form that makes Postgres use the column's index."""
    if is_postgres(conn):
        return column == any_(func.array(query.scalar_subquery()))
    return column.in_(query)


def earliest(due: ColumnElement[int], *where: ColumnElement[bool]) -> ScalarSelect[int]:
    """The lowest value of a column, read from its index of the rows where it is not null."""
    return select(func.min(due)).where(due.is_not(None), *where).scalar_subquery()


async def fetch_dict(conn: AsyncConnection, query: Executable) -> dict[Any, Any]:
    """The second column of each row, by the first."""
    return {row[0]: row[1] for row in (await conn.execute(query)).all()}


def insert(conn: AsyncConnection, table: Table) -> postgresql.Insert | sqlite.Insert:
    """An INSERT that knows ON CONFLICT."""
    return postgresql.insert(table) if is_postgres(conn) else sqlite.insert(table)


async def append(conn: AsyncConnection, table: Table, rows: Sequence[Row]) -> None:
    """Insert rows whose keys are free. Not as the first statement of a transaction."""
    if not rows:
        return
    if not is_postgres(conn):
        await conn.execute(table.insert(), rows)
        return
    # COPY takes half the time of the quickest INSERT. SQLAlchemy has no word for it.
    driver: Any = (await conn.get_raw_connection()).driver_connection
    names = list(rows[0])
    records = map(itemgetter(*names), rows)
    await driver.copy_records_to_table(table.name, columns=names, records=records)


async def insert_new(conn: AsyncConnection, table: Table, rows: Sequence[Row]) -> None:
    """Insert the rows whose keys are not taken."""
    if rows:
        statement, parameters = _bulk_insert(conn, table, rows)
        await conn.execute(statement.on_conflict_do_nothing(), parameters)


async def upsert(
    conn: AsyncConnection, table: Table, rows: Sequence[Row], *, add: bool = False
) -> None:
    """Insert rows with distinct keys. A taken key's columns are replaced, or else added to."""
    if rows:
        statement, parameters = _bulk_insert(conn, table, rows)
        new = statement.excluded
        changes = {
            name: table.c[name] + new[name] if add else new[name]
            for name in rows[0]
            if not table.c[name].primary_key
        }
        statement = statement.on_conflict_do_update(index_elements=table.primary_key, set_=changes)
        await conn.execute(statement, parameters)


async def update_rows(conn: AsyncConnection, table: Table, rows: Sequence[Row]) -> None:
    """Set the given columns of the rows that their primary keys name."""
    if rows:
        keys = [column == bindparam(f"_{column.name}") for column in table.primary_key]
        changes: Row = {
            name: bindparam(f"_{name}") for name in rows[0] if not table.c[name].primary_key
        }
        await conn.execute(table.update().where(*keys).values(changes), _prefixed(rows))


async def delete_rows(conn: AsyncConnection, table: Table, keys: Sequence[Row]) -> None:
    if keys:
        matches = [table.c[name] == bindparam(f"_{name}") for name in keys[0]]
        await conn.execute(table.delete().where(*matches), _prefixed(keys))


def _prefixed(rows: Sequence[Row]) -> list[Row]:
    # SQLAlchemy keeps the columns' own names for itself.
    return [{f"_{name}": value for name, value in row.items()} for row in rows]


def _bare(column: ColumnElement[Any]) -> Any:
    """The column's type without its collation, which a cast to an array cannot carry."""
    return type(column.type)()


def _bulk_insert(
    conn: AsyncConnection, table: Table, rows: Sequence[Row]
) -> tuple[postgresql.Insert | sqlite.Insert, Row | Sequence[Row]]:
    if not is_postgres(conn):
        return sqlite.insert(table), rows
    # An array a column is several times faster than a statement a row.
    names = list(rows[0])
    arrays = [bindparam(f"_{name}", type_=postgresql.ARRAY(_bare(table.c[name]))) for name in names]
    source = select(*(func.unnest(array) for array in arrays))
    columns = {f"_{name}": [row[name] for row in rows] for name in names}
    return postgresql.insert(table).from_select(names, source), columns
