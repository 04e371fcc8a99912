"""Accounts that leave, come back and move."""

import pytest

from devnet.loopback import answer
from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer import clock
from tests.support.ingesting import READING, at_rest, reaches_state

pytestmark = pytest.mark.usefixtures("short_rests")


@pytest.fixture
def alice(fake_network):
    """The leader, ahead of one other player."""
    fake_network.add_account("bob").put(orb_score(20_000), emit=False)
    account = fake_network.add_account("alice")
    account.put(orb_score(10_000), emit=False)
    return account


async def read_twice_more(network, account):
    """Then at least one read that began after this call has been stored."""

    def reads():
        return sum(request.name == f"/{account.did}" for request in list(network.plc.requests))

    before = reads()
    await eventually(lambda: reads() >= before + 2)


@pytest.mark.parametrize("status", ["deactivated", "takendown", "deleted", None])
async def test_an_inactive_player_leaves_stays_away_and_can_return(
    service, fake_network, alice, status
):
    await (await service.start(READING, reconcile_seconds=0.3)).backfilled()
    alice.deactivate(status)
    await service.shows([20_000])
    await read_twice_more(fake_network, alice)  # the relay still lists her
    assert await service.values() == [20_000]
    assert len(await service.stored()) == (1 if status == "deleted" else 2)

    alice.activate()
    await service.shows([10_000, 20_000])


async def test_a_player_is_hidden_at_once_though_their_pds_is_down(
    sqlite_service, fake_network, alice
):
    await (await sqlite_service.start(READING)).backfilled()
    alice.host.stop()
    alice.deactivate("deleted")
    await sqlite_service.shows([20_000])
    assert len(await sqlite_service.stored()) == 2


async def test_a_replayed_deletion_removes_nothing(service, fake_network, alice):
    await (await service.start(READING)).backfilled()
    before = await service.stored()
    time_us = fake_network.emit(alice.account_event(active=False, status="deleted"))
    await service.reaches(lambda status: status["jetstream"]["cursor"] >= time_us)
    await service.shows([10_000, 20_000])
    assert await service.stored() == before


async def test_a_player_who_moves_is_followed_whatever_the_old_host_says(
    service, fake_network, alice
):
    await (await service.start(READING)).backfilled()
    alice.migrate(fake_network.hosts[1])
    alice.put(orb_score(5_000), emit=False)
    fake_network.emit(alice.account_event(active=False, status="deactivated"))
    await service.shows([5_000, 20_000])


async def test_a_relays_takedown_holds_while_the_pds_serves_on(service, fake_network, alice):
    await (await service.start(READING, reconcile_seconds=0.3)).backfilled()
    alice.relay_status = "takendown"
    fake_network.emit(alice.account_event(active=False, status="takendown"))
    await service.shows([20_000])
    await read_twice_more(fake_network, alice)
    assert await service.values() == [20_000]

    alice.relay_status = None  # and the event is lost
    await service.shows([10_000, 20_000])


async def test_a_relays_takedown_from_before_our_time_is_honoured(sqlite_service, alice):
    alice.relay_status, alice.in_appview = "takendown", False
    await (await sqlite_service.start(READING)).backfilled()
    await sqlite_service.shows([20_000])


async def test_a_did_that_is_gone_is_hidden_at_once_and_removed_after_a_day(service, alice):
    await (await service.start(READING, reconcile_seconds=0.3)).backfilled()
    alice.tombstoned = True
    await service.shows([20_000])
    assert len(await service.stored()) == 2

    service.index.now = lambda: clock.now() + 2 * clock.DAY
    await service.reaches(lambda status: status["scores"] == 1)


async def test_a_commit_from_a_player_we_think_inactive_makes_us_look_again(sqlite_service, alice):
    alice.deactivate(emit=False)
    await (await sqlite_service.start(READING)).backfilled()
    assert await sqlite_service.values() == [20_000]
    alice.activate(emit=False)
    alice.put(orb_score(5_000))
    await sqlite_service.shows([5_000, 20_000])


async def test_strangers_events_move_the_cursor_and_nothing_else(sqlite_service, fake_network):
    await (await sqlite_service.start(READING)).backfilled()
    time_us = fake_network.emit(fake_network.add_account("stranger").account_event())
    await sqlite_service.reaches(lambda status: status["jetstream"]["cursor"] == time_us)
    assert fake_network.plc.requests == fake_network.appview.requests == []


async def test_refreshes_during_every_read_do_not_keep_an_inactive_player_shown(
    sqlite_service, alice
):
    service = await sqlite_service.start(READING)
    await service.shows([10_000, 20_000])
    alice.deactivate(emit=False)
    alice.host.delay = 0.5

    async def gone():
        await service.http.post("/api/refresh", json={"did": alice.did})
        return await service.values() == [20_000]

    await eventually(gone)


async def test_a_pds_with_no_status_route_is_believed_when_it_names_the_cause(
    sqlite_service, alice
):
    service = await sqlite_service.start(READING)
    await service.shows([10_000, 20_000])
    del alice.host.routes["getRepoStatus"]
    alice.deactivate(emit=False)
    await service.http.post("/api/refresh", json={"did": alice.did})
    await service.shows([20_000])


@pytest.mark.parametrize("status", [404, 503])
async def test_a_score_under_a_did_web_that_never_resolves_is_hidden(
    sqlite_service, fake_network, alice, monkeypatch, status
):
    monkeypatch.setattr("indexer.store.sync.fetch_results.LONGEST_RETRY", clock.SECOND // 10)
    await (await sqlite_service.start(READING)).backfilled()
    nobody = fake_network.add_account("nobody", method="web")
    site = fake_network.thread.servers[-1]
    site.fail(status)
    nobody.put(orb_score(5_000))
    await reaches_state(sqlite_service, nobody, "no-did")
    await sqlite_service.shows([10_000, 20_000])
    site.heal()
    await sqlite_service.shows([5_000, 10_000, 20_000])


async def undoes(service, network, account, status):
    time_us = network.emit(account.account_event(active=False, status=status))
    await service.reaches(lambda status: status["jetstream"]["cursor"] >= time_us)
    await at_rest(service)
    await service.shows([10_000, 20_000])


@pytest.mark.parametrize("refusal", [(404, "RepoNotFound"), (501, "MethodNotImplemented")], ids=str)
async def test_a_takedown_that_the_relay_cannot_confirm_is_lifted(
    sqlite_service, fake_network, alice, refusal
):
    await (await sqlite_service.start(READING)).backfilled()
    fake_network.relay.fail(*refusal, only="getRepoStatus")
    await undoes(sqlite_service, fake_network, alice, "takendown")


@pytest.mark.parametrize("status", [200, 400])
async def test_the_relay_decides_on_a_deactivation_if_the_pds_gives_no_status(
    sqlite_service, fake_network, alice, status
):
    async def web_page(_):
        return answer(b"<html>", status)

    alice.host.routes["getRepoStatus"], alice.host.serves_inactive = web_page, True
    await (await sqlite_service.start(READING)).backfilled()
    await undoes(sqlite_service, fake_network, alice, "deactivated")
    alice.deactivate()
    await reaches_state(sqlite_service, alice, "failed")
    await sqlite_service.shows([20_000])
