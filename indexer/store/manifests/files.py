"""What the operator's folder holds."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from sqlalchemy import ColumnElement, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.store.change import Change
from indexer.store.db.sql import one_of, upsert
from indexer.store.manifests.in_force import choose_file, settle_site
from indexer.store.tables import manifest_files


class ManifestFile(NamedTuple):
    name: str
    site: str  # a guess, if the file has never been good
    body: bytes | None  # its last good version
    error: str | None  # why its present version is not in force


async def store_files(change: Change, files: Sequence[ManifestFile], gone: Collection[str]) -> None:
    """A file that has turned bad keeps its last good version."""
    conn = change.conn
    named = one_of(conn, manifest_files.c.name, [*gone, *(file.name for file in files)])
    before = {file.name: file for file in await _select(conn, named)}
    kept = [
        old._replace(error=file.error)
        if file.error and (old := before.get(file.name)) and old.body
        else file
        for file in files
    ]
    await conn.execute(manifest_files.delete().where(one_of(conn, manifest_files.c.name, gone)))
    await upsert(conn, manifest_files, [file._asdict() for file in kept])
    for site in sorted({file.site for file in (*before.values(), *kept)}):
        await settle_site(change, site)


async def read_file_names(conn: AsyncConnection) -> set[str]:
    return set(await conn.scalars(select(manifest_files.c.name)))


async def read_files(conn: AsyncConnection, sites: Collection[str]) -> list[ManifestFile]:
    return mark_rivals(await _select(conn, one_of(conn, manifest_files.c.site, sites)))


def mark_rivals(files: Sequence[ManifestFile]) -> list[ManifestFile]:
    """Gives an error to each good file that loses to another for the same site."""
    good: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        good[file.site] += [file.name] if file.body else []
    return [
        file._replace(error=f"{file.name} is for {file.site}, but so is {chosen}, which is used")
        if not file.error and (chosen := choose_file(file.site, good[file.site])) != file.name
        else file
        for file in files
    ]


async def _select(conn: AsyncConnection, which: ColumnElement[bool]) -> list[ManifestFile]:
    query = select(manifest_files).where(which).order_by(manifest_files.c.name)
    return [ManifestFile._make(row) for row in await conn.execute(query)]
