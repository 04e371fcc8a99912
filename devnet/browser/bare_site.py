"""The game's pages with no service behind them, so that every board is a local one."""

from typing import Self

from aiohttp import web
from playwright.sync_api import Page

from devnet.loopback import ServerThread
from devnet.ports import free_port
from devnet.protocol import Json
from indexer.web.kit import add_kit
from indexer.web.pages import PageConfig, add_pages


class BareSite:
    def __init__(self, public_url: str | None = None) -> None:
        port = free_port()
        self.url = f"http://127.0.0.1:{port}"
        nowhere = f"http://127.0.0.1:{free_port()}"
        app = web.Application()
        add_pages(app, PageConfig(public_url or self.url, nowhere, nowhere))
        add_kit(app, PageConfig.static_dir)
        self._thread = ServerThread()
        self._runner = web.AppRunner(app, shutdown_timeout=0.1, access_log=None)
        self._thread.run(self._runner.setup())
        self._thread.run(web.TCPSite(self._runner, "127.0.0.1", port).start())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.close()

    def stop(self) -> None:
        if self._runner.sites:
            self._thread.run(self._runner.cleanup())


def answer_with_score(page: Page, record: Json) -> None:
    """Whichever score the page asks for, it gets this record, judged `replayed`."""
    player = {"did": "did:web:player.invalid", "handle": None, "displayName": None, "avatar": None}
    verdict: Json = {"trust": "replayed", "reason": None, "flags": [], "bbbv": None, "mesh": None}
    score = record | player | verdict | {"uri": "any", "record": record, "hasReplay": True}
    page.route("**/api/score?*", lambda route: route.fulfill(json=score))
