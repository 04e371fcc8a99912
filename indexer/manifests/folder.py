"""Copies ORBVIEW_MANIFEST_DIR into the database, where every process finds it.

Any number of processes may have the folder. Each writes only what it has seen change, or what the
database lacks, so two whose folders differ do not undo each other for ever.
"""

import asyncio
import logging
import time
from pathlib import Path
from typing import NoReturn

from indexer.manifests.files import Contents, parse_file, read_folder
from indexer.store.index import Index
from indexer.store.manifests.files import ManifestFile, read_file_names, read_files, store_files

log = logging.getLogger(__name__)

POLL_SECONDS = 1.0
# An editor or a deploy may take a file away for a moment, to put the new one in its place.
GONE_SECONDS = 3.0


class ManifestFolder:
    def __init__(self, index: Index, path: Path) -> None:
        self._index = index
        self._path = path
        self._seen: dict[str, int | None] | None = None  # a hash of each file's contents
        self._missing_since: dict[str, float] = {}
        self._is_away = False

    async def follow(self) -> NoReturn:
        while True:
            await asyncio.sleep(POLL_SECONDS)
            await self.sync()

    async def sync(self) -> None:
        found = await self._look()
        if found is None:
            return
        async with self._index.db.read() as conn:
            stored = await read_file_names(conn)
        if self._seen is None:  # files may have been removed while we were not running
            self._seen = dict.fromkeys(stored)
        seen, now = self._seen, time.monotonic()
        self._missing_since = {n: self._missing_since.get(n, now) for n in seen.keys() - found}
        gone = [name for name, since in self._missing_since.items() if now - since >= GONE_SECONDS]
        changed = {n: c for n, c in found.items() if n not in stored or seen.get(n) != hash(c)}
        if not changed and not gone:
            return
        parsed = await asyncio.to_thread(lambda: [parse_file(*item) for item in changed.items()])
        async with self._index.change() as change:
            await store_files(change, parsed, gone)
            files = await read_files(change.conn, {file.site for file in parsed})
        seen.update((name, hash(contents)) for name, contents in changed.items())
        for name in gone:
            del seen[name]
            log.info("the manifest %s is gone, and no longer counts", name)
        _report(parsed, files)

    async def _look(self) -> dict[str, Contents] | None:
        try:
            found = await asyncio.to_thread(read_folder, self._path)
        except OSError as error:
            if not self._is_away:
                log.warning(
                    "cannot read ORBVIEW_MANIFEST_DIR, %s (%s); its manifests stay as they were",
                    *(self._path, error.strerror),
                )
            self._is_away, self._missing_since = True, {}
            return None
        self._is_away = False
        return found


async def forget_folder(index: Index) -> None:
    """For an instance that no longer has one."""
    async with index.db.read() as conn:
        names = sorted(await read_file_names(conn))
    if names:
        async with index.change() as change:
            await store_files(change, [], names)
        log.warning("ORBVIEW_MANIFEST_DIR is not set, so these no longer count: %s", names)


def _report(parsed: list[ManifestFile], of_their_sites: list[ManifestFile]) -> None:
    # The store adds an error of its own where two files are for one site.
    errors = {file.name: file.error for file in (*parsed, *of_their_sites) if file.error}
    for error in errors.values():
        log.warning("a manifest is refused, and any earlier one stays in force: %s", error)
    for file in parsed:
        if file.name not in errors:
            log.info("the manifest of %s is read from %s", file.site, file.name)
