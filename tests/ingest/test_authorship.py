"""A Jetstream host could put a score under anyone's name."""

import pytest

from indexer import clock
from indexer.store.confirmations import due_confirmations
from indexer.store.progress import Count
from indexer.store.reads import note_hosts
from tests.support.indexing import orb_score, player, put
from tests.support.waiting import eventually

READING = ("serve", "ingest")


@pytest.fixture
async def alice(service, fake_network):
    account = fake_network.add_account("alice")
    account.put(orb_score(50_000), "real", emit=False)
    await (await service.start(READING)).backfilled()
    return account


def forge(account, record, rkey):
    """An event for a write that the PDS never saw."""
    held, rev = dict(account.records), account.rev
    write = account.put(record, rkey, emit=False)
    account.records, account.rev = held, rev
    return write.event


async def test_a_forged_score_stays_while_the_pds_is_down_and_then_goes(
    service, fake_network, alice
):
    alice.host.fail(503)
    event = forge(alice, orb_score(10_000), "forged")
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
    fake_network.emit(forge(alice, orb_score(10_000), "real"))
    await eventually(lambda: service.counter(Count.DISOWNED))
    await service.shows([50_000])


async def test_a_forged_delete_is_undone_by_a_later_reconcile(service, fake_network, alice):
    held, rev = dict(alice.records), alice.rev
    event = alice.delete("real", emit=False).event
    alice.records, alice.rev = held, rev
    fake_network.emit(event)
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
    monkeypatch.setattr("indexer.ingest.inbox.MAX_BYTES", 8_000)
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
