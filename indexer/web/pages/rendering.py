"""Fills a built page with what only the server knows."""

import json
import re
from html import escape, unescape

from aiohttp import web

from indexer.web.pages.addresses import SIGN_IN_PATHS
from indexer.web.pages.config import PageConfig, origin_of
from indexer.web.pages.policy import content_security_policy
from indexer.web.pages.sign_in import METADATA_PATH, SCOPE, loopback_host, sign_in_problem
from indexer.web.pages.tags import PageTags, write_tags

_TITLE = re.compile("<title>(.*?)</title>")
_NOT_BUILT = """<!doctype html>
<html lang="en"><meta charset="utf-8"><title>The game is not built</title>
<h1>The game is not built</h1>
<p>The API works, but the pages are missing. With Node 20 or later, run
<code>npm ci &amp;&amp; npm run build</code> in <code>game/client</code>, then reload.</p>
"""


def render(
    config: PageConfig,
    name: str,
    status: int,
    tags: PageTags | None = None,
    address: str | None = None,
) -> web.Response:
    """Without `tags` the page has plain ones: its built title, and `address` if that is given."""
    headers = {
        "Cache-Control": "no-cache",
        "Content-Security-Policy": content_security_policy(config, framed=name == "embed"),
        "Referrer-Policy": "no-referrer",
        "X-Content-Type-Options": "nosniff",
    }
    try:
        # Read each time: it is two kilobytes, and a rebuild then needs no restart.
        html = (config.static_dir / f"{name}.html").read_text(encoding="utf-8")
    except FileNotFoundError:
        return web.Response(
            status=503 if status == 200 else status,
            text=_NOT_BUILT,
            content_type="text/html",
            headers=headers,
        )
    parts = {
        "<!-- config -->": _client_config(config),
        "<!-- links -->": _operator_links(config),
        "%NAME%": escape(config.name),
    }
    if built := _TITLE.search(html):
        title = unescape(built[1]).replace("%NAME%", config.name)
        parts[built[0]] = write_tags(config, tags or PageTags(title, address))
    # In one pass, so that a name which looks like a marker stays a name.
    html = re.sub("|".join(map(re.escape, parts)), lambda marker: parts[marker[0]], html)
    response = web.Response(status=status, text=html, content_type="text/html", headers=headers)
    response.enable_compression()
    return response


def _client_config(config: PageConfig) -> str:
    """The element that `client/src/shell/config.ts` reads."""
    origin = origin_of(config.public_url)
    problem = sign_in_problem(config.public_url)
    loopback = loopback_host(config.public_url)
    values = {
        "name": config.name,
        "publicUrl": origin,
        "plcUrl": config.plc_url,
        "handleResolverUrl": config.handle_resolver_url,
        "allowHttp": config.allow_private_hosts,
        "scope": SCOPE,
        "clientId": None if problem or loopback else origin + METADATA_PATH,
        "loopbackHost": loopback,
        "redirectPaths": SIGN_IN_PATHS,
        "signInProblem": problem,
        **({} if config.sites is None else {"sites": sorted(config.sites)}),
    }
    text = json.dumps(values).replace("<", "\\u003c")
    return f'<script type="application/json" id="config">{text}</script>'


def _operator_links(config: PageConfig) -> str:
    targets = {
        "Terms": config.terms_url,
        "Privacy": config.privacy_url,
        "Contact": f"mailto:{config.email}" if config.email else config.contact,
    }
    links = "".join(f'<a href="{escape(url)}">{text}</a>' for text, url in targets.items() if url)
    return links and f'<footer class="operator-links">{links}</footer>'
