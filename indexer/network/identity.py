"""From a handle to a DID, from a DID to its PDS, and from a site to its manifest."""

import re

from yarl import URL

from indexer.network.client import Client
from indexer.network.errors import BadAnswer, BadIdentity, Blocked, DidGone, Refused
from indexer.network.guard import Guard
from indexer.network.payloads import decode_object
from indexer.scores.syntax import is_handle, is_host_name, is_loopback_name, is_resolvable_did
from indexer.settings import Settings

_PLC_DID = re.compile(r"did:plc:[A-Za-z0-9._-]+")
_LOCAL_WEB_DID = re.compile(r"did:web:localhost(?:%3[Aa]([0-9]{1,5}))?")
_HOST = re.compile(r"[a-z0-9._:-]{1,253}")
_MANIFEST = "/.well-known/orbview.json"
_RESERVED = ("alt", "arpa", "example", "internal", "invalid", "local", "localhost", "onion")


async def resolve_pds(client: Client, did: str) -> str:
    """The origin of the PDS that this DID names now. Never cached: accounts move."""
    url = document_url(did, client.settings.plc_url, client.settings.allow_private_hosts)
    by_plc = did.startswith("did:plc:")
    try:
        document = decode_object(await client.get(url, trusted=by_plc))
    except Refused as refusal:
        # A missing did.json may be a slip in someone's web server, so only the PLC is believed.
        if by_plc and refusal.status in (404, 410) and not refusal.is_web_page:
            raise DidGone(f"the PLC directory does not know {did}") from None
        raise
    return pds_in(document, did, client.guard)


async def resolve_handle(client: Client, handle: str) -> str:
    """The DID, as the operator's handle resolver sees it. An unknown handle is `Refused`."""
    if not is_handle(handle):
        raise BadIdentity(f"{handle[:100]!r} is not a handle")
    answer = await client.call(
        client.settings.handle_resolver_url,
        "com.atproto.identity.resolveHandle",
        {"handle": handle.lower()},
        trusted=True,
    )
    if not is_resolvable_did(did := answer.get("did")):
        raise BadAnswer(f"the handle resolver gave no DID for {handle}")
    return str(did)


def document_url(did: str, plc_url: str, allow_private_hosts: bool) -> str:
    if is_resolvable_did(did):
        if _PLC_DID.fullmatch(did):
            return f"{plc_url}/{did}"
        if allow_private_hosts and (local := _LOCAL_WEB_DID.fullmatch(did)):
            return f"http://localhost:{local[1] or 80}/.well-known/did.json"
        host = did.removeprefix("did:web:")
        if _is_reachable(host, allow_private_hosts):
            return f"https://{host}/.well-known/did.json"
    raise BadIdentity(f"{did[:100]!r} is neither a did:plc nor the did:web of a public host")


def manifest_url(site: str, settings: Settings) -> str | None:
    """None if this instance does not fetch that site's."""
    if settings.offline or not settings.indexes(site) or not is_host_name(site):
        return None
    if is_loopback_name(site):
        return f"http://{site}{_MANIFEST}" if settings.allow_private_hosts else None
    return (
        f"https://{site}{_MANIFEST}" if _is_reachable(site, settings.allow_private_hosts) else None
    )


def _is_reachable(host: str, allow_private_hosts: bool) -> bool:
    domain = host.rpartition(".")[2].lower()
    return is_handle(host) and domain not in _RESERVED and (domain != "test" or allow_private_hosts)


def pds_in(document: dict[str, object], did: str, guard: Guard) -> str:
    if document.get("id") != did:
        raise BadIdentity(f"the document served for {did} is another DID's")
    services = document.get("service")
    for service in services if isinstance(services, list) else ():
        match service:
            case {"id": name, "type": "AtprotoPersonalDataServer", "serviceEndpoint": str(url)}:
                if name in ("#atproto_pds", f"{did}#atproto_pds"):
                    return _origin(url, did, guard)
    raise BadIdentity(f"the document of {did} names no PDS")


def _origin(endpoint: str, did: str, guard: Guard) -> str:
    try:
        url = URL(endpoint)
        guard.check_url(url)
        if url.raw_path_qs == "/" and not url.fragment and _HOST.fullmatch(url.raw_host or ""):
            return str(url.origin())
    except (ValueError, Blocked):
        pass
    raise BadIdentity(f"the PDS of {did}, {endpoint[:100]!r}, is not an https origin")
