"""Following Jetstream through the faults that indexers meet."""

import asyncio
import threading

import orjson
import pytest

from devnet.loopback import answer
from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer import clock
from indexer.checkers.installed import CHECKERS
from indexer.scores.syntax import tid_at
from indexer.store.sync import scores as score_writer
from indexer.store.sync.progress import Count, save_progress
from tests.support.ingesting import READING

pytestmark = pytest.mark.usefixtures("short_rests")


async def known_player(service, network, **settings):
    """A player whose repo has been read, with one slow score. Their PDS then answers nothing."""
    alice = network.add_account("alice")
    alice.put(orb_score(90_000), emit=False)
    await (await service.start(READING, **settings)).backfilled()
    alice.host.fail(503)
    return alice


async def passed(service, time_us):
    await service.reaches(lambda status: status["jetstream"]["cursor"] >= time_us)


async def test_creates_updates_and_deletes_reach_the_board(service, fake_network):
    alice = await known_player(service, fake_network)
    write = alice.put(orb_score(30_000))
    await service.shows([30_000])
    alice.put(orb_score(40_000), write.rkey)
    await service.shows([40_000])
    alice.delete(write.rkey)
    await service.shows([90_000])
    assert await service.values(period="today") == [90_000]


async def test_an_update_may_move_a_score_or_unmake_it(service, fake_network):
    alice = await known_player(service, fake_network)
    write = alice.put(orb_score(30_000))
    await service.shows([30_000])
    alice.put(orb_score(30_000, game="pure-160-28"), write.rkey)
    await service.shows([30_000], game="pure-160-28")
    assert await service.values() == [90_000]
    alice.put(orb_score("fast", game="pure-160-28"), write.rkey)
    await service.shows([], game="pure-160-28")
    assert await service.counter(Count.NOT_A_SCORE) == 1


async def test_late_and_repeated_events_change_nothing(service, fake_network):
    alice = await known_player(service, fake_network)
    create = alice.put(orb_score(10_000), emit=False)
    update = alice.put(orb_score(20_000), create.rkey, emit=False)
    doomed = alice.put(orb_score(5_000), emit=False)
    delete = alice.delete(doomed.rkey, emit=False)
    for write in (update, delete, create, doomed, update, create):
        await passed(service, fake_network.emit(write.event))
    assert await service.values() == [20_000]


async def test_two_writes_of_one_commit_are_both_kept(sqlite_service, fake_network):
    alice = await known_player(sqlite_service, fake_network)
    first, second = (alice.put(orb_score(value), emit=False) for value in (10_000, 20_000))
    second.event["commit"]["rev"] = first.rev
    for write in (first, second):
        await passed(sqlite_service, fake_network.emit(write.event))
    assert len(await sqlite_service.stored()) == 3


async def test_a_listing_does_not_undo_what_was_streamed_while_it_ran(service, fake_network):
    alice = fake_network.add_account("alice")
    deleted, changed = (alice.put(orb_score(value), emit=False) for value in (10_000, 20_000))
    unseen = alice.put(orb_score(80_000), emit=False)
    taken, release = threading.Event(), threading.Event()

    async def hold_a_stale_page(request):
        if request.path.endswith("listRecords"):
            page = await alice.host.respond(request)
            taken.set()
            await asyncio.to_thread(release.wait, 60)
            return page
        return None

    alice.host.hook = hold_a_stale_page
    await service.start(READING)
    await eventually(taken.is_set)
    alice.delete(deleted.rkey)
    alice.put(orb_score(40_000), changed.rkey)
    added = alice.put(orb_score(30_000))
    await service.shows([30_000])
    release.set()
    await service.backfilled()

    stored = {uri: row.value for uri, row in (await service.stored()).items()}
    assert stored == {changed.uri: 40_000, added.uri: 30_000, unseen.uri: 80_000}


async def test_a_player_first_seen_live_has_their_repo_read(service, fake_network):
    await (await service.start(READING)).backfilled()
    alice = fake_network.add_account("alice")
    alice.put(orb_score(10_000), emit=False)
    alice.put(orb_score(20_000))
    await service.shows([10_000])


async def test_a_reconcile_finds_and_counts_what_the_stream_lost(service, fake_network):
    alice = fake_network.add_account("alice")
    old = alice.put(orb_score(10_000), emit=False)
    await (await service.start(READING)).backfilled()
    alice.delete(old.rkey, emit=False)
    alice.put(orb_score(20_000), emit=False)
    fake_network.add_account("bob").put(orb_score(30_000), emit=False)

    await service.restart(READING, reconcile_seconds=0.5)
    await service.shows([20_000, 30_000])
    assert (await service.get("/api/status"))["reconcile"]["differences"] == 3


async def test_a_socket_that_goes_quiet_is_replaced(sqlite_service, fake_network):
    alice = await known_player(sqlite_service, fake_network, idle_seconds=3)
    last = [fake_network.emit(alice.put(orb_score(v), emit=False).event) for v in (50_000,) * 3][-1]
    await passed(sqlite_service, last)
    fake_network.jetstream.silence()
    await sqlite_service.reaches(lambda status: status["jetstream"]["idleSeconds"] >= 1)
    alice.put(orb_score(10_000))
    await sqlite_service.shows([10_000])
    assert fake_network.jetstream.cursors[-1] >= last
    assert await sqlite_service.counter(Count.STREAM_GAPS) == 0


async def test_reconnecting_to_a_quiet_stream_does_not_hide_the_silence(
    sqlite_service, fake_network
):
    alice = await known_player(sqlite_service, fake_network, idle_seconds=0.5)
    await passed(sqlite_service, fake_network.emit(alice.put(orb_score(50_000), emit=False).event))
    await sqlite_service.reaches(lambda status: status["jetstream"]["idleSeconds"] >= 4)
    assert len(fake_network.jetstream.cursors) > 2


async def test_a_socket_that_keeps_dying_loses_nothing(service, fake_network):
    fake_network.jetstream.cut_every = 50
    alice = await known_player(service, fake_network)
    for number in range(500):
        alice.put(orb_score(10_000 + number))
    await service.reaches(lambda status: status["scores"] == 501)
    await eventually(lambda: fake_network.jetstream.sockets)
    fake_network.jetstream.close(1001)
    alice.put(orb_score(5_000))
    await service.shows([5_000])
    assert len(await service.stored()) == 502


async def test_reconnects_back_off(sqlite_service, fake_network):
    times = []

    async def refuse(request):
        times.append(clock.now())
        return answer({}, 503)

    fake_network.jetstream.hook = refuse
    await sqlite_service.start(READING)
    await eventually(lambda: len(times) >= 6)
    assert times[5] - times[4] >= 1.2 * clock.SECOND
    assert not (await sqlite_service.get("/api/status"))["jetstream"]["connected"]


async def test_awkward_records_cost_only_themselves(service, fake_network):
    def write_all(account, emit):
        account.put(orb_score(20_000), emit=emit)
        deep = b"[" * 5000 + b"]" * 5000
        account.put(orjson.dumps(orb_score(2_000))[:-1] + b',"x":' + deep + b"}", emit=emit)
        account.put(orb_score(3_000, detail="a\0b"), emit=emit)
        account.put(orb_score(10_000, unknown="a\0b"), emit=emit)

    write_all(fake_network.add_account("listed", host=fake_network.hosts[1]), emit=False)
    write_all(await known_player(service, fake_network), emit=True)
    await service.shows([10_000, 10_000])
    await service.restart(READING)
    assert (await service.backfilled())["scores"] == 5
    assert await service.counter(Count.NOT_A_SCORE) == 4


async def test_an_event_that_the_store_chokes_on_costs_only_itself(
    service, fake_network, monkeypatch
):
    alice = await known_player(service, fake_network)
    make_row = score_writer._row

    def break_one(put, *rest):
        row = make_row(put, *rest)
        return {**row, "created_at": None} if row["value"] == 2_000 else row

    monkeypatch.setattr(score_writer, "_row", break_one)
    events = [alice.put(orb_score(v), emit=False).event for v in (30_000, 2_000, 20_000, 2_000)]
    await passed(service, [fake_network.emit(event) for event in events][-1])
    assert sorted(row.value for row in (await service.stored()).values()) == [
        20_000,
        30_000,
        90_000,
    ]


async def test_a_record_that_the_parser_chokes_on_costs_only_itself(
    sqlite_service, fake_network, monkeypatch
):
    alice = await known_player(sqlite_service, fake_network)
    checker = CHECKERS.find("orb", "pure-320-62")
    monkeypatch.setattr(checker, "fingerprint", lambda score: str(1 / (score.value - 2_000)))
    alice.put(orb_score(2_000))
    alice.put(orb_score(20_000))
    await sqlite_service.shows([20_000])
    assert await sqlite_service.counter(Count.NOT_A_SCORE) == 1


async def test_a_rev_from_the_future_cannot_pin_a_record(sqlite_service, fake_network):
    alice = await known_player(sqlite_service, fake_network)
    write = alice.put(orb_score(10_000), emit=False)
    write.event["commit"]["rev"] = tid_at(clock.now() + clock.DAY)
    fake_network.emit(write.event)
    alice.put(orb_score(20_000), write.rkey)
    await sqlite_service.shows([20_000])


async def test_events_missed_while_stopped_are_replayed(service, fake_network):
    alice = await known_player(service, fake_network)
    alice.put(orb_score(20_000))
    await service.shows([20_000])
    await service.stop()
    alice.put(orb_score(10_000))
    await service.start(READING)
    await service.shows([10_000])
    assert await service.counter(Count.STREAM_GAPS) == 0


async def test_a_host_that_has_forgotten_our_cursor_forces_a_backfill(sqlite_service, fake_network):
    alice = await known_player(sqlite_service, fake_network)
    alice.host.heal()
    alice.put(orb_score(20_000))
    await sqlite_service.shows([20_000])
    await sqlite_service.stop()
    alice.put(orb_score(10_000))
    await asyncio.sleep(1.1)
    fake_network.jetstream.forget()
    fake_network.add_account("stranger").rename("new.test")
    await sqlite_service.start(READING)
    await sqlite_service.shows([10_000])
    assert await sqlite_service.counter(Count.STREAM_GAPS) == 1


async def test_a_cursor_days_old_forces_a_backfill_with_no_event(sqlite_service, fake_network):
    alice = await known_player(sqlite_service, fake_network)
    await sqlite_service.restart(["serve"])
    async with sqlite_service.index.change() as change:
        await save_progress(change, cursor=change.now - 3 * clock.DAY)
    alice.host.heal()
    alice.put(orb_score(10_000), emit=False)
    await sqlite_service.restart(READING)
    await sqlite_service.shows([10_000])
    await passed(sqlite_service, clock.now() - 5 * clock.MINUTE)
