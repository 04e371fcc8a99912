"""A Jetstream host could put a score under anyone's name."""

import pytest

from devnet.seeding import orb_score, player, put
from devnet.waiting import eventually
from indexer import clock
from indexer.scores.syntax import tid_at
from indexer.store.sync.confirmations import due_confirmations
from indexer.store.sync.fetch_queue import note_hosts
from indexer.store.sync.progress import Count
from tests.support.ingesting import READING

pytestmark = pytest.mark.usefixtures("short_rests")


@pytest.fixture
async def alice(service, fake_network):
    account = fake_network.add_account("alice")
    account.put(orb_score(50_000), "real", emit=False)
    await (await service.start(READING)).backfilled()
    return account


async def test_a_forged_score_stays_while_the_pds_is_down_and_then_goes(
    service, fake_network, alice
):
    alice.host.fail(503)
    event = alice.forge(orb_score(10_000), "forged")
    fake_network.emit(event)
    await eventually(lambda: len(alice.host.seen("getRecord")) >= 2)
    assert await service.values() == [10_000]

    alice.host.heal()
    await service.shows([50_000])
    assert await service.counter(Count.DISOWNED) == 1
    time_us = fake_network.emit(event)
    await service.reaches(lambda status: status["jetstream"]["cursor"] >= time_us)
    assert await service.values() == [50_000]


async def test_a_forged_update_gives_way_to_the_real_record(service, fake_network, alice):
    fake_network.emit(alice.forge(orb_score(10_000), "real"))
    await eventually(lambda: service.counter(Count.DISOWNED))
    await service.shows([50_000])


def tampered(write, record):
    """The event of a real write, with its CID and another body."""
    return {**write.event, "commit": {**write.event["commit"], "record": record}}


@pytest.mark.parametrize("found_by", ["getRecord", "listRecords"])
async def test_another_body_under_the_real_cid_gives_way(service, fake_network, alice, found_by):
    if found_by == "listRecords":
        alice.host.fail(503, only="getRecord")
    write = alice.put(orb_score(40_000), emit=False)
    time_us = fake_network.emit(tampered(write, orb_score(10_000)))
    await service.reaches(lambda status: status["jetstream"]["cursor"] >= time_us)
    if found_by == "listRecords":
        await service.http.post("/api/refresh", json={"did": alice.did})
    await service.shows([40_000])


async def test_another_spelling_of_the_real_record_is_confirmed(service, fake_network, alice):
    record = orb_score(40_000, extra={"$bytes": "AA"})
    write = alice.put(record, emit=False)
    respelt = dict(reversed(record.items())) | {"extra": {"$bytes": "AA=="}}
    fake_network.emit(tampered(write, respelt))
    await service.shows([40_000])

    async def confirmed():
        return (await service.stored())[write.uri].confirm_due is None

    await eventually(confirmed)
    assert await service.counter(Count.DISOWNED) == 0


async def test_a_score_under_a_did_with_no_pds_goes(service, fake_network, alice):
    nobody = fake_network.add_account("nobody")
    nobody.document = {"id": nobody.did}
    nobody.put(orb_score(10_000))
    await service.reaches(lambda status: status["backfill"]["failed"] == 1)
    await service.shows([50_000])


async def test_a_delete_that_a_listing_disputes_is_looked_into_again(service, fake_network, alice):
    fake_network.emit(alice.forge(None, "real"))
    await service.shows([])
    alice.records["other"] = alice.records["real"]._replace(uri=alice.uri("other"), rkey="other")
    await service.http.post("/api/refresh", json={"did": alice.did})
    await service.reaches(lambda status: status["scores"] == 1)
    service.index.now = lambda: clock.now() + 2 * clock.MINUTE
    await service.reaches(lambda status: status["scores"] == 2)


async def test_a_forged_delete_is_undone_by_a_later_reconcile(service, fake_network, alice):
    fake_network.emit(alice.forge(None, "real"))
    await service.shows([])
    service.index.now = lambda: clock.now() + 7 * clock.HOUR
    await service.shows([50_000])


async def test_an_honest_score_is_asked_about_once(service, alice):
    write = alice.put(orb_score(10_000))
    await service.shows([10_000])

    async def confirmed():
        return (await service.stored())[write.uri].confirm_due is None

    await eventually(confirmed)
    assert len(alice.host.seen("getRecord")) == 1
    assert await service.counter(Count.DISOWNED) == 0


async def test_a_burst_that_fills_the_inbox_is_stored_and_then_confirmed(
    service, fake_network, alice, monkeypatch
):
    monkeypatch.setattr("indexer.ingest.jetstream.inbox.MAX_BYTES", 8_000)
    writes = [alice.put(orb_score(10_000 + number), emit=False) for number in range(100)]
    for write in writes:
        fake_network.emit(write.event)

    async def confirmed():
        stored = await service.stored()
        return all(w.uri in stored and stored[w.uri].confirm_due is None for w in writes)

    await eventually(confirmed)
    assert len(alice.host.seen("getRecord")) == len(writes)


async def test_top_ranks_are_confirmed_first(index):
    no_best = await put(index, player("b"), orb_score(11_000))
    second = await put(index, player("c"), orb_score(20_000))
    leader = await put(index, player("b"), orb_score(10_000))
    other_leader = await put(index, player("c"), orb_score(90_000, game="pure-600-132"))
    async with index.change() as change:
        await note_hosts(change, [(player(name), "https://pds.example.com") for name in "bc"])
        due = [score.uri for score in await due_confirmations(change.conn, 2 * change.now, 9)]
    assert set(due[:2]) == {leader, other_leader}
    assert due[2:] == [second, no_best]


async def settled(service, write):
    async def is_settled():
        row = (await service.stored()).get(write.uri)
        return row and row.confirm_due is None and row

    return await eventually(is_settled)


async def test_one_wrong_denial_is_not_believed(service, alice):
    alice.host.fail(400, "RecordNotFound", only="getRecord", times=1)
    row = await settled(service, alice.put(orb_score(10_000)))
    assert row.heard_at is not None  # so it is the streamed row, and was never removed
    assert await service.counter(Count.DISOWNED) == 0


async def test_a_listing_corrects_a_denial_that_is_repeated(service, alice):
    alice.host.fail(400, "RecordNotFound", only="getRecord")
    assert (await settled(service, alice.put(orb_score(10_000)))).value == 10_000


@pytest.mark.parametrize("change", ["edited", "deleted"])
async def test_a_score_changed_since_its_event_is_not_called_forged(
    service, fake_network, alice, change
):
    first = alice.put(orb_score(10_000), "mine", emit=False)
    event = {**first.event, "time_us": clock.now()}
    if change == "edited":
        alice.put(orb_score(20_000), "mine", emit=False)
    else:
        alice.delete("mine", emit=False)
    fake_network.emit(event)  # the stream is behind, and the next event is yet to come
    await eventually(lambda: alice.host.seen("getRecord"))
    await service.shows([20_000 if change == "edited" else 50_000])
    assert await service.counter(Count.DISOWNED) == 0


async def test_a_forged_event_with_a_rev_from_the_future_is_undone(service, fake_network, alice):
    for event in (alice.forge(orb_score(10_000), "forged"), alice.forge(None, "real")):
        event["commit"]["rev"] = tid_at(clock.now() + clock.DAY)
        fake_network.emit(event)
    await eventually(lambda: service.counter(Count.DISOWNED))
    await service.shows([50_000])
