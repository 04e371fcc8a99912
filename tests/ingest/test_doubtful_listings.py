"""A repo is not listed twice at one rev, so a listing that may be wrong must not be the last."""

import orjson
import pytest

from devnet.loopback import answer, name_of
from devnet.playing import play
from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer.checkers.installed import CHECKERS
from indexer.coordination.nudges import Nudges
from indexer.ingest.context import Context
from indexer.ingest.resync import resync
from indexer.network.client import Client
from indexer.scores.witness import from_json_bytes
from indexer.store.sync.fetch_requests import request_fetches
from indexer.store.sync.listings import forget_listings
from indexer.store.sync.progress import Count
from indexer.store.tables import repos, scores
from tests.support.ingesting import READING, at_rest, reaches_state, refresh, repo_of


@pytest.fixture
async def alice(sqlite_service, fake_network):
    account = fake_network.add_account("alice")
    for rkey, value in (("best", 10_000), ("second", 20_000)):
        account.put(orb_score(value), rkey, emit=False)
    await (await sqlite_service.start(READING)).backfilled()
    return account


async def fetched(service, account):
    """Request a fetch, with no rest, and return the repo's row once it has ended."""
    async with service.index.change() as change:
        await change.conn.execute(repos.update().values(fetched_at=None))
        await request_fetches(change, [account.did])

    async def has_ended():
        repo = await repo_of(service, account)
        return repo.fetched_at and repo

    return await eventually(has_ended)


def list_nothing(account, *, probes_fail=False):
    async def hook(request):
        if name_of(request) == "listRecords":
            return answer({"records": []})
        return answer({}, 500) if probes_fail and name_of(request) == "getRecord" else None

    account.host.hook, account.rev = hook, account.network.clock.next()


async def resynced(service, account):
    async with Client(service.settings) as client:
        context = Context(service.settings, service.index, client, Nudges(), CHECKERS)
        return await resync(context, account.did)


@pytest.mark.parametrize("event_first", [False, True])
@pytest.mark.parametrize("change", ["created", "edited", "deleted"])
async def test_a_listing_that_lags_behind_its_rev_is_made_again(
    sqlite_service, fake_network, alice, change, event_first
):
    service, stale = sqlite_service, dict(alice.records)
    if change == "deleted":
        write, right = alice.delete("best", emit=event_first), [20_000]
    else:
        rkey = "best" if change == "edited" else "new"
        write, right = alice.put(orb_score(5_000), rkey, emit=event_first), [5_000]
    if event_first:
        await service.shows(right)
        await at_rest(service)

    async def lag(request):
        if name_of(request) != "listRecords":
            return None
        listed = [{"uri": w.uri, "cid": w.cid, "value": w.record} for w in stale.values()]
        return answer({"records": listed})

    alice.host.hook = lag
    await fetched(service, alice)
    alice.host.heal()
    if event_first:
        await fetched(service, alice)
    else:
        fake_network.emit(write.event)
    await service.shows(right)


async def test_scores_that_are_served_stay_however_often_they_are_left_out(sqlite_service, alice):
    alice.host.fail(500)
    await fetched(sqlite_service, alice)
    list_nothing(alice)
    for _ in range(3):
        assert (await fetched(sqlite_service, alice)).state == "failed"
    assert len(await sqlite_service.stored()) == 2


async def test_scores_that_go_with_no_denial_return_with_the_next_fetch(sqlite_service, alice):
    service = sqlite_service
    list_nothing(alice, probes_fail=True)
    assert "will not say" in (await fetched(service, alice)).last_error
    assert len(await service.stored()) == 2
    for _ in range(2):
        await fetched(service, alice)
    await service.shows([])
    alice.host.heal()
    await fetched(service, alice)
    assert len(await service.stored()) == 2


async def test_scores_that_are_denied_go_with_one_listing(sqlite_service, alice):
    for rkey in list(alice.records):
        alice.delete(rkey, emit=False)
    await fetched(sqlite_service, alice)
    assert await sqlite_service.stored() == {}
    alice.host.requests.clear()
    await fetched(sqlite_service, alice)
    assert [request.name for request in alice.host.requests] == ["getRepoStatus"]


async def test_a_resync_that_fails_is_made_good(sqlite_service, alice):
    del alice.records["best"]
    alice.host.fail(500, only="listRecords", times=1)
    assert (await resynced(sqlite_service, alice)).result.error
    await sqlite_service.shows([20_000])


@pytest.mark.parametrize("times", [1, 3])
async def test_an_overtaken_resync_tries_again_or_says_so(
    sqlite_service, alice, monkeypatch, times
):
    service, get, overtakings = sqlite_service, Client.get, iter(range(times))
    await service.restart(["serve"])
    del alice.records["best"]

    async def overtake(client, address, *rest, **options):
        if address.endswith("getRecord") and next(overtakings, None) is not None:
            async with service.index.change() as change:
                await change.conn.execute(repos.update().values(fetched_at=change.now))
        return await get(client, address, *rest, **options)

    monkeypatch.setattr(Client, "get", overtake)
    result, differences = await resynced(service, alice)
    assert (bool(result.error), differences) == ((False, 1) if times == 1 else (True, 0))
    await service.restart(READING)
    await service.shows([20_000])


@pytest.mark.parametrize(("status", "first_pages"), [(502, 1), (400, 2)])
async def test_a_page_that_fails_twice_loses_the_place_only_if_it_is_refused(
    sqlite_service, fake_network, alice, status, first_pages
):
    failures = iter(range(2))

    async def fail(request):
        failing = "cursor" in request.query and next(failures, None) is not None
        return answer({}, status) if failing else None

    alice.host.requests.clear()
    alice.host.hook, alice.rev = fail, fake_network.clock.next()
    for _ in range(3):
        await fetched(sqlite_service, alice)
    await reaches_state(sqlite_service, alice, "listed")
    assert sum("cursor" not in query for query in alice.host.seen("listRecords")) == first_pages


async def test_a_new_players_refresh_outlasts_a_failure_but_not_many(
    sqlite_service, fake_network, alice, monkeypatch
):
    monkeypatch.setattr("indexer.store.sync.fetch_results.LONGEST_RETRY", 1)
    monkeypatch.setattr("indexer.ingest.alarms.POLL_SECONDS", 0.1)
    bob = fake_network.add_account("bob", host=fake_network.hosts[1])
    bob.put(orb_score(5_000), emit=False)
    bob.host.fail(500)
    await refresh(sqlite_service, bob)
    await at_rest(sqlite_service)
    assert await repo_of(sqlite_service, bob) is None
    assert len(bob.host.seen("getRepoStatus")) == 4

    bob.host.fail(500, only="listRecords", times=1)
    await refresh(sqlite_service, bob)
    await sqlite_service.shows([5_000, 10_000])


async def test_a_replay_that_was_stored_as_numbers_is_judged_again(service, fake_network):
    alice, record = fake_network.add_account("alice"), play().record()
    write = alice.put(record, emit=False)
    await (await service.start()).backfilled()

    async def is_replayed():
        return (await service.get("/api/score", uri=write.uri))["trust"] == "replayed"

    # A verdict still under way would be on the record as it was before the damage.
    await eventually(is_replayed)
    numbers = list(from_json_bytes(record["replay"]["moves"]))
    garbled = orjson.dumps({**record, "replay": {**record["replay"], "moves": numbers}})
    async with service.index.change() as change:
        await change.conn.execute(scores.update().values(record=garbled))
    await service.verified_again()
    assert (await service.get("/api/score", uri=write.uri))["trust"] == "rejected"
    first_seen = (await service.stored())[write.uri].first_seen

    async with service.index.change() as change:
        await forget_listings(change, [alice.did])
    await fetched(service, alice)
    await eventually(is_replayed)
    assert (await service.stored())[write.uri].first_seen == first_seen
    assert await service.counter(Count.DISOWNED) == 0
