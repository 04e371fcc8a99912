"""The backup file: gzipped JSON Lines. A header with the witness keys, then the tables' rows."""

import gzip
import os
import tempfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson
from sqlalchemy import Connection

from indexer.errors import UserError
from indexer.store import archive
from indexer.store.database import Database
from indexer.store.migrate import current_revision, make_folder

FORMAT = "orbview-backup"
VERSION = 1


async def write_backup(db: Database, keys_path: Path, path: Path) -> None:
    """One consistent moment, while the service runs. Only its owner can read the file."""

    def write(conn: Connection) -> None:
        try:
            _write(conn, keys_path, path)
        except OSError as error:
            if error.filename is None and isinstance(error, ConnectionError):
                raise  # the database's, and not the file's
            raise UserError(f"cannot write {path}: {error.strerror} ({error.filename})") from None

    async with db.read() as conn:
        await conn.run_sync(write)


def _write(conn: Connection, keys_path: Path, path: Path) -> None:
    keys = keys_path.read_text() if keys_path.exists() else None
    header = {"format": FORMAT, "version": VERSION, "schema": current_revision(conn), "keys": keys}
    # An older backup of the same name stays whole until this one is.
    handle, unfinished = tempfile.mkstemp(dir=path.parent, prefix=f".{path.name}.")
    try:
        with os.fdopen(handle, "wb") as raw:
            with gzip.GzipFile("", "wb", 3, raw) as file:
                file.write(orjson.dumps(header) + b"\n")
                for part in archive.dump(conn):
                    file.write(orjson.dumps(part) + b"\n")
            raw.flush()
            os.fsync(handle)
        Path(unfinished).replace(path)
    finally:
        Path(unfinished).unlink(missing_ok=True)


async def restore_backup(db: Database, keys_path: Path, path: Path) -> Path | None:
    """All or nothing. Returns where other keys that were in the way have been kept."""
    lines = _read_lines(path)
    match next(lines, None):
        case {"format": name, "version": version, "schema": str(schema), "keys": keys} if (
            name == FORMAT
        ):
            if version != VERSION:
                raise UserError(f"{path} is from a newer orbview")
        case _:
            raise UserError(f"{path} was not made by `orbview backup`")
    make_folder(db)
    async with db.write() as conn:
        await conn.run_sync(archive.load, schema, lines)
        return _restore_keys(keys_path, keys) if keys else None


def _read_lines(path: Path) -> Iterator[Any]:
    try:
        with gzip.open(path) as file:
            yield from map(orjson.loads, file)
    except (gzip.BadGzipFile, EOFError, zlib.error, orjson.JSONDecodeError) as error:
        raise UserError(f"{path} is damaged, or not made by `orbview backup`: {error}") from None
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from None


def _restore_keys(path: Path, keys: str) -> Path | None:
    aside = None
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.exists():
            if path.read_text() == keys:
                return None
            aside = path.rename(path.with_suffix(f".replaced-{path.stat().st_mtime_ns}.json"))
        path.touch(0o600)
        path.write_text(keys)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from None
    return aside
