"""The files in ORBVIEW_MANIFEST_DIR."""

from pathlib import Path

from indexer.doctor.findings import Finding, Result
from indexer.manifests.files import is_manifest_name, parse_file, read_folder
from indexer.store.manifests.files import mark_rivals

_CHECK = "manifests"


def check_manifests(folder: Path | None) -> list[Finding]:
    """A line for each file that does not count, or one to say that all do."""
    if folder is None:
        return []
    try:
        files = mark_rivals([parse_file(*item) for item in read_folder(folder).items()])
        names = sorted(path.name for path in folder.iterdir())
    except OSError as error:
        cause = f"cannot read {folder}: {error.strerror}; check ORBVIEW_MANIFEST_DIR"
        return [Finding(_CHECK, Result.FAIL, cause)]
    # Such as darts.json.txt, which is how Notepad saves darts.json.
    near = [n for n in names if ".json" in n.lower() and n[0] != "." and not is_manifest_name(n)]
    findings = [
        *(Finding(_CHECK, Result.FAIL, file.error) for file in files if file.error),
        *(Finding(_CHECK, Result.WARN, f"{n} is not read: it must end in .json") for n in near),
    ]
    sites = ", ".join(sorted(file.site for file in files)) or "no site yet"
    return findings or [Finding(_CHECK, Result.OK, f"{folder} has the rules of {sites}")]
