"""Bundles the browser client into game/static whenever the package is built from source."""

import re
import shutil
import subprocess
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

OLDEST_NODE = 20


class ClientBuildHook(BuildHookInterface[Any]):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        client = Path(self.root, "game", "client")
        npm = find_npm()
        if not has_locked_packages(client):
            run(client, npm, "ci", "--ignore-scripts", "--include=dev")
        run(client, npm, "run", "build")
        build_data["artifacts"].append("/game/static")


def find_npm() -> str:
    node, npm = shutil.which("node"), shutil.which("npm")
    need = f"Building orbview from source needs Node {OLDEST_NODE} or later, with npm"
    if node is None or npm is None:
        missing = "node" if node is None else "npm"
        raise SystemExit(f"{need}, but `{missing}` is not on PATH. A built wheel needs neither.")
    found = subprocess.run([node, "--version"], capture_output=True, text=True).stdout.strip()
    major = re.match(r"v(\d+)", found)
    if major is None or int(major[1]) < OLDEST_NODE:
        raise SystemExit(f"{need}, but {node} is {found or 'not working'}.")
    return npm


def has_locked_packages(client: Path) -> bool:
    """Whether npm finished an install since the lock file last changed."""
    installed = client / "node_modules" / ".package-lock.json"
    locked = client / "package-lock.json"
    return installed.exists() and installed.stat().st_mtime >= locked.stat().st_mtime


def run(folder: Path, *command: str) -> None:
    if subprocess.run(command, cwd=folder).returncode != 0:
        raise SystemExit(f"`{' '.join(command)}` failed in {folder}; its output is above.")
