"""The manifest that each site's scores are judged by. A file comes before a fetched copy."""

from collections.abc import Collection, Iterable
from functools import lru_cache

from sqlalchemy import ColumnElement, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.manifest import Manifest
from indexer.store.change import Change
from indexer.store.db.sql import fetch_dict, insert_new, one_of
from indexer.store.tables import leaderboards, manifest_files, manifests

load_manifest = lru_cache(maxsize=32)(Manifest)


async def read_in_force(
    conn: AsyncConnection, sites: Collection[str], *only: ColumnElement[bool]
) -> dict[str, Manifest]:
    """Of those sites that have one, hidden or not, unless `only` narrows them."""
    if not sites:
        return {}
    query = select(*manifests.c["site", "body"]).where(
        one_of(conn, manifests.c.site, sites), manifests.c.body.is_not(None), *only
    )
    return {site: load_manifest(body) for site, body in await conn.execute(query)}


def stamp_of(manifest: Manifest | None) -> str | None:
    return manifest.stamp if manifest else None


def choose_file(site: str, names: Iterable[str]) -> str | None:
    """Of several good files for one site: SITE.json, or else the first by name."""
    return min(names, key=lambda name: (name != f"{site}.json", name), default=None)


async def settle_site(change: Change, site: str) -> None:
    """Call it when one of a site's files, or its fetched copy, has changed."""
    conn, is_site = change.conn, manifests.c.site == site
    good = select(*manifest_files.c["name", "body"]).where(
        manifest_files.c.site == site, manifest_files.c.body.is_not(None)
    )
    files = await fetch_dict(conn, good)
    file = choose_file(site, files)
    await insert_new(conn, manifests, [{"site": site}] if file else [])
    row = (await conn.execute(select(manifests).where(is_site))).first()
    if row is None:
        return
    body = files[file] if file else row.fetched
    await conn.execute(manifests.update().where(is_site).values(file=file))
    if body == row.body:
        return
    before, after = (load_manifest(one) if one else None for one in (row.body, body))
    changes = row.changes + (stamp_of(before) != stamp_of(after))
    update = manifests.update().where(is_site)
    await conn.execute(update.values(body=body, changed_at=change.now, changes=changes))
    # So that viewers, who may show its titles, hear of it.
    boards = select(leaderboards.c.id).where(leaderboards.c.site == site)
    change.touched_leaderboards.update(await conn.scalars(boards))
