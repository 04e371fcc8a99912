import pytest
from aiohttp import web

from indexer.network.errors import BadIdentity, DidGone, NetworkError, Refused
from indexer.network.guard import PUBLIC_ONLY
from indexer.network.identity import document_url, pds_in, resolve_handle, resolve_pds

DID = "did:web:player.example.com"
PLC = "https://plc.example.com"


def document(*endpoints, name="#atproto_pds", kind="AtprotoPersonalDataServer"):
    services = [{"id": name, "type": kind, "serviceEndpoint": url} for url in endpoints]
    return {"id": DID, "service": ["noise", *services]}


async def test_a_move_is_seen_at_once(client, fake_network, alice):
    assert await resolve_pds(client, alice.did) == fake_network.hosts[0].url
    alice.migrate(fake_network.hosts[1])
    assert await resolve_pds(client, alice.did) == fake_network.hosts[1].url


async def test_a_did_web_is_resolved_without_the_plc_directory(client, fake_network):
    wendy = fake_network.add_account("wendy", method="web")
    assert await resolve_pds(client, wendy.did) == wendy.host.url
    assert fake_network.plc.requests == []


async def test_only_the_plc_directory_can_say_that_a_did_is_gone(client, fake_network, alice):
    wendy = fake_network.add_account("wendy", method="web")
    alice.tombstoned = wendy.tombstoned = True
    with pytest.raises(DidGone):
        await resolve_pds(client, alice.did)
    with pytest.raises(Refused):
        await resolve_pds(client, wendy.did)
    fake_network.plc.fail(503)
    with pytest.raises(Refused):
        await resolve_pds(client, alice.did)


async def test_a_proxys_404_page_does_not_say_that_a_did_is_gone(client, fake_network, alice):
    async def not_found(_):
        return web.Response(status=404, text="<h1>Not Found</h1>", content_type="text/html")

    fake_network.plc.hook = not_found
    with pytest.raises(Refused):
        await resolve_pds(client, alice.did)


async def test_a_handle_resolves_in_any_case(client, alice):
    assert await resolve_handle(client, "Alice.TEST") == alice.did
    for unknown in ("nobody.test", "not a handle"):
        with pytest.raises(NetworkError):
            await resolve_handle(client, unknown)


def test_each_method_has_its_document_url():
    assert document_url("did:plc:abc", PLC, False) == f"{PLC}/did:plc:abc"
    assert document_url(DID, PLC, False) == "https://player.example.com/.well-known/did.json"


@pytest.mark.parametrize(
    "did",
    [
        *("", "did:key:zabc", "did:plc:a%2F..%2Fexport", "did:plc:abc\n", "did:web:localhost"),
        *("did:web:localhost%3A80", "did:web:example.com%3A8443", "did:web:example.com:user"),
        *("did:web:10.0.0.1", "did:web:db.internal", "did:web:printer.LOCAL", "did:web:a.test"),
    ],
)
def test_other_dids_have_none(did):
    with pytest.raises(BadIdentity):
        document_url(did, PLC, False)


@pytest.mark.parametrize("name", ["#atproto_pds", f"{DID}#atproto_pds"])
def test_the_first_pds_counts_and_is_normalised(name):
    both = document("https://PDS.example.com/", "https://second.example.com", name=name)
    assert pds_in(both, DID, PUBLIC_ONLY) == "https://pds.example.com"


@pytest.mark.parametrize(
    "unusable",
    [
        {**document("https://pds.example.com"), "id": "did:plc:another"},
        {"id": DID},
        {"id": DID, "service": 5},
        document("https://pds.example.com", name="did:plc:another#atproto_pds"),
        document("https://pds.example.com", kind="AtprotoLabeler"),
        document({"uri": "https://pds.example.com"}),
        document("http://pds.example.com"),
        document("https://pds.example.com/path"),
        document("https://pds.example.com?query"),
        document("https://me@pds.example.com"),
        document("https://pds.example.com:99999"),
        document("https://pds\0.example.com"),
        document("https://\ud800.example.com"),
        document(f"https://{'a' * 5000}.com"),
    ],
)
def test_a_document_without_a_usable_pds_is_a_bad_identity(unusable):
    with pytest.raises(BadIdentity):
        pds_in(unusable, DID, PUBLIC_ONLY)
