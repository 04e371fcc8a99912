"""Manifests as the public sees them. A hidden site has none."""

from collections.abc import Collection
from dataclasses import dataclass, field

from sqlalchemy import select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.manifest import Looks, Manifest
from indexer.store.manifests.fetches import is_hidden
from indexer.store.manifests.files import ManifestFile, read_files
from indexer.store.manifests.in_force import load_manifest, read_in_force
from indexer.store.tables import manifests
from indexer.store.views.leaderboards import Topic


@dataclass(frozen=True, slots=True)
class ManifestState:
    files: list[ManifestFile] = field(default_factory=list)
    manifest: Manifest | None = None
    from_file: bool = False
    changed_at: int | None = None
    checked_at: int | None = None  # when the last fetch ended
    fetch_error: str | None = None
    waiting: bool = False  # a fetch is asked for, or under way


async def read_manifests(conn: AsyncConnection, sites: Collection[str]) -> dict[str, Manifest]:
    return await read_in_force(conn, sites, ~is_hidden(manifests.c.site))


async def read_looks(conn: AsyncConnection, games: Collection[Topic]) -> dict[Topic, Looks]:
    found = await read_manifests(conn, {site for site, _ in games})
    return {
        (site, game): found[site].looks_of(game) if site in found else Looks()
        for site, game in games
    }


async def read_manifest_state(conn: AsyncConnection, site: str) -> ManifestState | None:
    """None if the site is hidden."""
    if await conn.scalar(select(is_hidden(site))):
        return None
    files = await read_files(conn, [site])
    row = (await conn.execute(select(manifests).where(manifests.c.site == site))).first()
    if row is None:
        return ManifestState(files)
    is_first = row.fetch_due is not None and row.checked_at is None
    return ManifestState(
        files,
        manifest=load_manifest(row.body) if row.body else None,
        from_file=row.file is not None,
        changed_at=row.changed_at,
        checked_at=row.checked_at,
        fetch_error=row.fetch_error,
        waiting=row.asked or is_first or (row.tried_at or 0) > (row.checked_at or 0),
    )
