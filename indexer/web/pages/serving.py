"""The routes of the pages and their assets."""

from collections.abc import Awaitable, Callable
from functools import partial

from aiohttp import web

from indexer.web.pages.addresses import EMBED_PAGE, MODERATORS_PAGE, PAGES
from indexer.web.pages.config import PageConfig
from indexer.web.pages.rendering import render
from indexer.web.pages.sign_in import METADATA_PATH, client_metadata
from indexer.web.pages.tags import PageTags

FindTags = Callable[[web.Request], Awaitable[PageTags | None]]

_CONFIG = web.AppKey("pages", PageConfig)


def add_pages(app: web.Application, config: PageConfig, find_tags: FindTags | None = None) -> None:
    """Mount every page, `/assets/` and the OAuth client metadata."""
    app[_CONFIG] = config
    for path, name in {**PAGES, MODERATORS_PAGE: "mod", EMBED_PAGE: "embed"}.items():
        app.router.add_get(path, partial(_page, config, name, find_tags))
        if path != "/":
            app.router.add_get(path.rstrip("/"), _add_slash)
    app.router.add_get(r"/assets/{name:[\w-]{1,100}\.(?:js|css|svg)}", partial(_asset, config))
    app.router.add_get(METADATA_PATH, partial(client_metadata, config))


def not_found_page(request: web.Request) -> web.Response | None:
    """The answer to a browser at a wrong address. None for a program, which gets JSON."""
    # Browsers name HTML first when they open a page, and at no other time.
    opens_page = request.headers.get("Accept", "").lower().startswith("text/html")
    for_programs = f"{request.path}/".startswith(("/api/", "/assets/"))
    if not opens_page or for_programs or request.method not in ("GET", "HEAD"):
        return None
    return render(request.app[_CONFIG], "not-found", 404)


async def _page(
    config: PageConfig, name: str, find_tags: FindTags | None, request: web.Request
) -> web.Response:
    tags = await find_tags(request) if find_tags else None
    # A query that came to nothing may come to something later, so the bare path is not its equal.
    return render(config, name, 200, tags, None if request.query_string else request.path)


async def _add_slash(request: web.Request) -> web.Response:
    raise web.HTTPPermanentRedirect(
        request.rel_url.with_path(request.path + "/").with_query(request.query)
    )


async def _asset(config: PageConfig, request: web.Request) -> web.FileResponse:
    file = config.static_dir / "assets" / request.match_info["name"]
    if not file.is_file():
        raise web.HTTPNotFound
    # The name holds a hash of the contents. FileResponse picks the .br or .gz copy by itself.
    headers = {
        "Cache-Control": "public, max-age=31536000, immutable",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    return web.FileResponse(file, headers=headers)
