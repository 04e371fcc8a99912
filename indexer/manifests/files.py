"""The manifests in a folder, as they are at this moment."""

import stat
from pathlib import Path

from indexer.manifests.parser import MAX_MANIFEST_BYTES, BadManifest, parse_manifest
from indexer.store.manifests.files import ManifestFile
from indexer.text import printable

SUFFIX = ".json"

Contents = bytes | str  # a file's bytes, or why they cannot be read


def read_folder(folder: Path) -> dict[str, Contents]:
    """By name. Raises OSError if the folder itself cannot be read."""
    paths = sorted(path for path in folder.iterdir() if is_manifest_name(path.name))
    return {printable(path.name): _read(path) for path in paths}


def is_manifest_name(name: str) -> bool:
    # Editors and Kubernetes keep files of their own under names with a dot in front.
    return name.lower().endswith(SUFFIX) and not name.startswith(".")


def parse_file(name: str, contents: Contents) -> ManifestFile:
    try:
        if isinstance(contents, str):
            raise BadManifest(f"cannot read {name}: {contents}")
        manifest = parse_manifest(contents, name)
    except BadManifest as error:
        return ManifestFile(name, error.site or name[: -len(SUFFIX)], None, str(error))
    return ManifestFile(name, manifest.site, manifest.body, None)


def _read(path: Path) -> Contents:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # reading a pipe would never end
            return "it is not a plain file"
        with path.open("rb") as file:
            return file.read(MAX_MANIFEST_BYTES + 1)
    except OSError as error:
        return error.strerror or str(error)
