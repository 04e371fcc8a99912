"""Serves the script that other games import, and its types."""

from functools import partial
from pathlib import Path

from aiohttp import web

MEDIA_TYPES = {"kit.js": "text/javascript", "kit.d.ts": "application/typescript"}


def add_kit(app: web.Application, static_dir: Path) -> None:
    for name in MEDIA_TYPES:
        app.router.add_get(f"/{name}", partial(_file, static_dir, name))


async def _file(static_dir: Path, name: str, request: web.Request) -> web.FileResponse:
    file = static_dir / name
    if not file.is_file():
        raise web.HTTPServiceUnavailable(reason="The client is not built")
    headers = {
        "Access-Control-Allow-Origin": "*",
        # The address never changes, so a new release must get through. A game whose instance is
        # away can still start from a copy that it has.
        "Cache-Control": "public, max-age=600, stale-while-revalidate=86400",
        "Content-Type": f"{MEDIA_TYPES[name]}; charset=utf-8",
        "Vary": "Accept-Encoding",
        "X-Content-Type-Options": "nosniff",
    }
    if name == "kit.js":
        headers["X-TypeScript-Types"] = "/kit.d.ts"  # which Deno follows
    return web.FileResponse(file, headers=headers)
