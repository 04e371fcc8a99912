"""The example game, on an origin of its own."""

import json
from pathlib import Path
from typing import Self

from aiohttp import web

from devnet.loopback import Server, ServerThread
from devnet.protocol import COLLECTION, Json

FOLDER = Path(__file__).parents[1] / "examples" / "darts"
INSTANCE_IN_FILE = "http://127.0.0.1:8080"


class ExampleGame:
    """Serves the game's one file, with its one address changed to `instance`."""

    def __init__(self, instance: str) -> None:
        self.instance = instance
        self._thread = ServerThread()
        self.server = Server(self._thread, {"/": self._game})
        # By name, so that a browser takes it for another site and not only another port.
        self.url = f"http://localhost:{self.server.port}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._thread.close()

    def write_manifest(self, folder: Path) -> None:
        """The example's own, with the address that lets the boards link back to the game."""
        manifest = json.loads((FOLDER / "darts.json").read_text(encoding="utf-8"))
        folder.mkdir(exist_ok=True)
        (folder / "darts.json").write_text(json.dumps(manifest | {"url": f"{self.url}/"}))

    async def _game(self, request: web.BaseRequest) -> web.Response:
        html = (FOLDER / "index.html").read_text(encoding="utf-8")
        html = html.replace(INSTANCE_IN_FILE, self.instance)
        return web.Response(text=html, content_type="text/html")


def darts_score(value: int, created_at: str) -> Json:
    """The record that the game makes."""
    fields = {"site": "darts", "game": "three", "value": value}
    return {"$type": COLLECTION, **fields, "createdAt": created_at}
