"""What the server sends for /kit.js, with no browser."""

import re

from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from indexer.web.kit import add_kit
from indexer.web.pages import PageConfig


def serve(static_dir=PageConfig.static_dir):
    app = web.Application()
    add_kit(app, static_dir)
    return TestClient(TestServer(app))


async def test_any_origin_may_import_the_kit_which_is_one_file_and_can_be_revalidated():
    async with serve() as client:
        kit = await client.get("/kit.js", headers={"Accept-Encoding": "gzip"})
        assert kit.content_type == "text/javascript"
        assert kit.headers["Access-Control-Allow-Origin"] == "*"
        assert kit.headers["Content-Encoding"] == "gzip"
        assert "immutable" not in kit.headers["Cache-Control"]
        assert not re.search(r"\bimport\s*[({\"*]", await kit.text())
        again = {"Accept-Encoding": "gzip", "If-None-Match": kit.headers["ETag"]}
        assert (await client.get("/kit.js", headers=again)).status == 304
        types = await client.get(kit.headers["X-TypeScript-Types"])
        assert "export " in await types.text()


async def test_a_kit_that_is_not_built_says_so(tmp_path):
    async with serve(tmp_path) as client:
        answer = await client.get("/kit.js")
        assert (answer.status, answer.reason) == (503, "The client is not built")
