"""The readers against Bluesky's own servers, which also keeps the fake network honest."""

import asyncio

import pytest

from indexer.network.appview import get_follows, get_profiles
from indexer.network.client import Client
from indexer.network.errors import DidGone, Refused
from indexer.network.identity import resolve_handle, resolve_pds
from indexer.network.jetstream import Commit, parse_frame, subscribe
from indexer.network.pds import get_record, latest_rev, list_records, repo_status
from indexer.network.relay import list_repos
from indexer.settings import Settings


@pytest.fixture
async def client(reference_network):
    async with Client(Settings.from_env(reference_network.env)) as client:
        yield client


async def test_a_player_is_found_and_every_record_listed(client, reference_network):
    alice, bob = map(reference_network.create_player, ("alice", "bob"))
    alice.put_many({"n": n} for n in range(201))
    alice.set_display_name("Alice")
    alice.follow(bob)
    reference_network.catch_up()

    assert (await list_repos(client)).dids == [alice.did]
    assert await resolve_handle(client, "alice.test") == alice.did
    pds = await resolve_pds(client, alice.did)
    assert pds == reference_network.pds_url
    pages = [page async for page in list_records(client, pds, alice.did)]
    assert [len(page) for page in pages] == [100, 100, 1]
    assert {record.value["n"] for page in pages for record in page} == set(range(201))
    assert (await repo_status(client, pds, alice.did)).rev == await latest_rev(
        client, pds, alice.did
    )
    assert (await get_profiles(client, [alice.did]))[alice.did].display_name == "Alice"
    assert await get_follows(client, alice.did) == [bob.did]
    with pytest.raises(DidGone):
        await resolve_pds(client, "did:plc:" + "a" * 24)


async def test_a_streamed_record_equals_the_fetched_one(client, reference_network):
    alice = reference_network.create_player("alice")
    written = alice.put({"replay": {"moves": {"$bytes": "AAECAw=="}}}, "a")
    url = reference_network.jetstream.subscribe_url
    async with asyncio.timeout(60), subscribe(client, url, 0) as frames:
        async for raw in frames:
            if isinstance(event := parse_frame(raw), Commit):
                break
    fetched = await get_record(client, reference_network.pds_url, alice.did, "a")
    assert (event.cid, event.record) == (written["cid"], fetched.value)
    assert event.rev == written["commit"]["rev"]
    assert await get_record(client, reference_network.pds_url, alice.did, "b") is None


@pytest.mark.parametrize(
    ("change", "status"),
    [("deactivate", "deactivated"), ("take_down", "takendown"), ("delete_account", "deleted")],
)
async def test_the_fake_pds_refuses_as_the_real_one_does(
    client, reference_network, fake_network, change, status
):
    async def answers(pds, did):
        with pytest.raises(Refused) as listing:
            await anext(list_records(client, pds, did))
        with pytest.raises(Refused) as commit:
            await latest_rev(client, pds, did)
        refusals = [(raised.value.status, raised.value.error) for raised in (listing, commit)]
        return refusals, await repo_status(client, pds, did)

    real, fake = reference_network.create_player("alice"), fake_network.add_account("alice")
    getattr(real, change)()
    fake.deactivate(status)
    expected = await answers(reference_network.pds_url, real.did)
    assert await answers(fake.host.url, fake.did) == expected
