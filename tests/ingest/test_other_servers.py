"""PDSes and appviews that are not the reference ones."""

import base64
import json
import time

import orjson
import pytest
from cryptography.hazmat.primitives.asymmetric import ec

from devnet.loopback import answer, name_of
from devnet.playing import play
from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer.checkers.installed import CHECKERS
from indexer.network.payloads import served_record
from indexer.scores.witness import did_key_of, from_json_bytes
from indexer.store.sync.progress import Count
from tests.support.ingesting import READING, at_rest, reaches_state, refresh

pytestmark = pytest.mark.usefixtures("short_rests")

KEY = ec.generate_private_key(ec.SECP256R1())
SPELLINGS = {
    "numbers": list,
    "Buffer": lambda data: {"type": "Buffer", "data": list(data)},
    "Uint8Array": lambda data: {str(place): byte for place, byte in enumerate(data)},
    "bare base64": lambda data: base64.b64encode(data).decode(),
    "URL-safe": lambda data: {"$bytes": base64.urlsafe_b64encode(data).decode().rstrip("=")},
    "tagged numbers": lambda data: {"$bytes": list(data)},
    "DAG-JSON": lambda data: {"/": {"bytes": base64.b64encode(data).decode()}},
}


@pytest.fixture
def alice(fake_network):
    """The leader, ahead of a player on another host."""
    bob = fake_network.add_account("bob", host=fake_network.hosts[1])
    bob.put(orb_score(20_000), emit=False)
    account = fake_network.add_account("alice")
    account.put(orb_score(10_000), "best", emit=False)
    return account


def respelt(data, spell):
    def swap(item):
        return spell(from_json_bytes(item)) if "$bytes" in item else item

    return json.loads(data, object_hook=swap)


def serve_bytes_as(host, spell):
    async def respell(request):
        return answer(respelt((await host.respond(request)).body, spell))

    host.hook = respell


async def handle_becomes(service, account, handle):
    async def is_named():
        return (await service.get("/api/player", actor=account.did))["handle"] == handle

    await eventually(is_named)


@pytest.mark.parametrize("failing", [(), ("listRecords", "getLatestCommit"), None], ids=str)
async def test_a_deactivation_is_noticed_however_the_pds_tells(sqlite_service, alice, failing):
    async def fail(request):
        return answer({}, 500) if failing is None or name_of(request) in failing else None

    await (await sqlite_service.start(READING, reconcile_seconds=0.3)).shows([10_000, 20_000])
    alice.host.serves_inactive, alice.host.hook = True, fail
    alice.deactivate(emit=False)
    await sqlite_service.shows([20_000])
    alice.host.heal()
    alice.activate(emit=False)
    await sqlite_service.shows([10_000, 20_000])


async def test_an_outage_hides_nobody_and_its_error_is_kept(sqlite_service, alice):
    await (await sqlite_service.start(READING)).backfilled()
    alice.host.fail(500)
    await refresh(sqlite_service, alice)
    assert "answered 500" in (await reaches_state(sqlite_service, alice, "failed")).last_error
    assert await sqlite_service.values() == [10_000, 20_000]
    alice.host.heal()
    assert (await reaches_state(sqlite_service, alice, "listed")).last_error is None


async def test_an_appviews_takedown_hides_and_its_ignorance_does_not(service, fake_network, alice):
    alice.appview_takedown = True
    fake_network.add_account("unheard", in_appview=False).put(orb_score(30_000), emit=False)
    fake_network.appview.fail(503, only="getProfile", times=2)
    await (await service.start(READING)).backfilled()
    await service.shows([20_000, 30_000])
    alice.appview_takedown = False
    await service.shows([10_000, 20_000, 30_000])


async def test_a_refresh_renews_a_name_and_takes_it_from_its_last_owner(
    service, fake_network, alice
):
    bob = next(one for one in fake_network.accounts.values() if one is not alice)
    await service.start(READING)
    await handle_becomes(service, bob, "bob.test")
    bob.rename("robert.test", emit=False)
    alice.rename("bob.test", emit=False)
    await refresh(service, alice)
    await handle_becomes(service, alice, "bob.test")
    assert (await service.get("/api/player", actor="bob.test"))["did"] == alice.did
    await handle_becomes(service, bob, "robert.test")


async def test_a_listing_that_leaves_out_a_score_once_removes_nothing(service, fake_network, alice):
    await (await service.start(READING)).backfilled()
    before = await service.stored()

    async def list_nothing(request):
        if name_of(request) == "listRecords":
            alice.host.hook = None
            return answer({"records": []})
        return None

    alice.host.hook, alice.rev = list_nothing, fake_network.clock.next()
    await refresh(service, alice)
    await at_rest(service)
    assert alice.host.hook is None
    assert await service.stored() == before


@pytest.mark.parametrize("rest", ["sat out", "too long to sit out", "no time named"])
async def test_a_listing_pauses_and_resumes(sqlite_service, fake_network, monkeypatch, rest):
    alice = fake_network.add_account("alice")
    alice.host.page_size = 2
    for number in range(24):
        alice.put(orb_score(10_000 + number), emit=False)
    if rest == "too long to sit out":
        monkeypatch.setattr("indexer.network.limits.MAX_PAUSE_SECONDS", 0)
    served = []

    async def tire(request):
        if len(alice.host.requests) % 7:
            served.append(request.query.get("cursor"))
            return None
        return answer({}, 502) if rest == "no time named" else answer({}, 429, {"Retry-After": "1"})

    alice.host.hook = tire
    status = await (await sqlite_service.start(READING)).backfilled()
    assert (status["scores"], status["backfill"]["failed"]) == (24, 0)
    cursors = list(filter(None, served))
    assert len(cursors) == len(set(cursors)) == 12


async def test_slow_hosts_leave_the_others_their_share(sqlite_service, fake_network):
    for host in [fake_network.add_host() for _ in range(10)]:
        host.delay = 10
        for number in range(60):
            fake_network.add_account(f"p{host.port}x{number}", host=host, listed=True)
    fake_network.relay.page_size = 600  # so that those are all ahead in the queue
    for number in range(50):
        fake_network.add_account(f"healthy{number}").put(orb_score(20_000), emit=False)
    await sqlite_service.start(READING)
    began = time.monotonic()
    await sqlite_service.reaches(lambda status: status["scores"] == 50)
    assert time.monotonic() - began < 30  # a place in a slow host's line is held for minutes


@pytest.mark.parametrize("spell", SPELLINGS.values(), ids=SPELLINGS)
def test_bytes_are_read_in_any_spelling(alice, spell):
    record = play().witnessed(alice.did, KEY)
    read = served_record(respelt(orjson.dumps(record), spell))
    assert read == record
    assert CHECKERS.judge(read, alice.did, {did_key_of(KEY)}).trust.label == "witnessed"


@pytest.mark.parametrize("moves", [[256], [True], [1.0], "not base64", {"0": 1, "2": 3}, 5, None])
def test_what_is_not_bytes_is_left_as_it_is(moves):
    assert served_record({"replay": {"version": 1, "moves": moves}})["replay"]["moves"] is moves


@pytest.mark.parametrize("streamed", [True, False])
async def test_bytes_served_as_numbers_leave_a_score_witnessed(sqlite_service, alice, streamed):
    service = await sqlite_service.start(trusted_witnesses=did_key_of(KEY))
    await service.backfilled()
    serve_bytes_as(alice.host, list)
    record = play().witnessed(alice.did, KEY)
    write = alice.put(record, emit=streamed)
    plain = alice.put(orb_score(30_000, unknown={"$bytes": "AQI"}), emit=streamed)
    if not streamed:
        await refresh(service, alice)

    async def is_witnessed():
        return (await service.get("/api/score", uri=write.uri))["trust"] == "witnessed"

    await eventually(is_witnessed)
    await eventually(lambda: service.get("/api/score", uri=plain.uri))
    await at_rest(service)
    assert (await service.get("/api/score", uri=write.uri))["record"] == record
    assert await service.counter(Count.DISOWNED) == 0


def test_check_reads_bytes_served_as_numbers(orbview, fake_network, alice):
    write = alice.put(play().witnessed(alice.did, KEY))
    serve_bytes_as(alice.host, list)
    arguments = (write.uri, "--json", "--witness", did_key_of(KEY))
    result = orbview.run("check", *arguments, env=fake_network.env)
    assert json.loads(result.stdout)["trust"] == "witnessed", result.stderr
