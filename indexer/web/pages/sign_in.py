"""The OAuth client that the pages are: where it can work, and its metadata."""

import ipaddress
from urllib.parse import urlsplit

from aiohttp import web

from indexer.web.pages.addresses import SIGN_IN_PATHS
from indexer.web.pages.config import PageConfig, origin_of

SCOPE = "atproto repo:com.minomobi.lab.score"
METADATA_PATH = "/oauth-client-metadata.json"


# Authorization servers refuse a client id under these top-level domains.
_LOCAL_DOMAINS = frozenset({"example", "invalid", "local", "localhost", "test"})


def sign_in_problem(public_url: str) -> str | None:
    """Why players cannot sign in at this address, as a sentence; None if they can."""
    if loopback_host(public_url):
        return None
    url = urlsplit(public_url)
    host = url.hostname or ""
    if url.scheme != "https":
        need = "HTTPS"
    elif url.port not in (None, 443):
        need = "an HTTPS address with no port"
    elif _is_ip_address(host) or "." not in host or host.rpartition(".")[2] in _LOCAL_DOMAINS:
        need = "a public domain name"
    else:
        return None
    return (
        f"Sign-in needs {need}, but this server's address is {public_url}. "
        "Its operator can change that with ORBVIEW_PUBLIC_URL."
    )


def _is_ip_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


def loopback_host(public_url: str) -> str | None:
    """The host that OAuth's loopback client returns to, if that client applies here."""
    url = urlsplit(public_url)
    hosts = {"localhost": "127.0.0.1", "127.0.0.1": "127.0.0.1", "::1": "[::1]"}
    return hosts.get(url.hostname or "") if url.scheme == "http" else None


async def client_metadata(config: PageConfig, request: web.Request) -> web.Response:
    origin = origin_of(config.public_url)
    optional = {
        "tos_uri": config.terms_url,
        "policy_uri": config.privacy_url,
        "contacts": config.email and [config.email],
    }
    return web.json_response(
        {
            "client_id": origin + METADATA_PATH,
            "client_name": config.name,
            "client_uri": origin,
            "redirect_uris": [origin + path for path in SIGN_IN_PATHS],
            "scope": SCOPE,
            "grant_types": ["authorization_code", "refresh_token"],
            "response_types": ["code"],
            "token_endpoint_auth_method": "none",
            "application_type": "web",
            "dpop_bound_access_tokens": True,
            **{name: value for name, value in optional.items() if value},
        }
    )
