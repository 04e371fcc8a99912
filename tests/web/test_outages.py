"""The database and Redis going away under a running server."""

import asyncio
import base64

import pytest
from sqlalchemy import func, select, update

from devnet.playing import play_run
from devnet.ports import free_port
from devnet.seeding import orb_score, player, put
from devnet.waiting import eventually
from game.warmup import warm_up
from indexer import clock
from indexer.queries import batches, versions
from indexer.store.tables import bests, leaderboards, runs
from tests.support.service import RunningService
from tests.support.wire import Wire
from tests.trust.calls import poster
from tests.web.asking import GAME, listening, refusal, status_of

ANN, BOB = player("ann"), player("bob")
BOARD = f"/api/board?game={GAME}&trust=claimed"
AWAY = (503, "ServiceUnavailable")


@pytest.fixture
async def wired(postgres_stack, fake_network, shared_pool):
    """A server whose links to Postgres and Redis can be broken."""
    async with (
        Wire(postgres_stack["ORBVIEW_DATABASE_URL"]) as database,
        Wire(postgres_stack["ORBVIEW_REDIS_URL"]) as redis,
    ):
        api = RunningService(postgres_stack | fake_network.env, shared_pool)
        api.database, api.redis = database, redis
        await api.start(["serve"], database_url=database.url, redis_url=redis.url, rate_limit=10**6)
        await put(api.index, ANN, orb_score(20_000))
        assert await api.values() == [20_000]
        yield api
        await api.stop()


@pytest.mark.parametrize("fault", [Wire.cut, Wire.hang])
async def test_with_the_database_away_every_answer_is_a_quick_503_until_it_is_back(wired, fault):
    async with listening(wired) as next_event:
        fault(wired.database)
        async with asyncio.timeout(10):
            caught = [refusal(wired, f"{BOARD}&limit={limit}") for limit in range(1, 20)]
            caught.append(refusal(wired, "/api/refresh", "POST", json={"did": BOB}))
            assert set(await asyncio.gather(*caught)) == {AWAY}
        await eventually(lambda: is_refused(wired, "/healthz"), within=10)
        async with asyncio.timeout(2):
            for path in (BOARD, "/api/status", "/api/games", f"/api/live?game={GAME}"):
                assert await refusal(wired, path) == AWAY
            async with wired.http.get("/metrics") as response:
                assert "orbview_database_up 0.0" in await response.text()
            assert await status_of(wired, "/boards/") == 200
            assert await refusal(wired, "/card.png?page=/boards/") == AWAY
        assert await status_of(wired, "/openapi.json") == 200

        wired.database.mend()
        await wired.shows([20_000])
        assert await next_event()


async def is_refused(api, path):
    return await status_of(api, path) == 503


@pytest.mark.parametrize("link", ["database", "redis"])
async def test_a_hung_link_does_not_hold_up_shutdown(wired, link):
    getattr(wired, link).hang()
    await status_of(wired, "/api/games")
    async with asyncio.timeout(5):
        await wired.stop()


@pytest.mark.parametrize("fault", [Wire.cut, Wire.hang])
async def test_with_redis_away_boards_stay_right_and_live(wired, fault):
    async with listening(wired) as next_event:
        fault(wired.redis)
        await put(wired.index, BOB, orb_score(10_000))
        assert await next_event()
        async with asyncio.timeout(15):  # three waits for Redis in each would take 45 s
            for limit in range(2, 62):
                assert await wired.values(limit=limit) == [10_000, 20_000]
        wired.redis.mend()
        await put(wired.index, BOB, orb_score(5_000))
        assert await wired.values() == [5_000, 20_000]


async def test_a_database_put_back_to_an_earlier_state_leaves_nothing_cached(api):
    await put(api.index, ANN, orb_score(20_000))
    assert await api.values() == [20_000]
    async with api.index.db.write() as conn:
        await conn.execute(bests.delete())
        await conn.execute(update(leaderboards).values(version=1))
    await api.shows([])


async def test_more_changed_boards_than_are_tracked_leave_none_stale(sqlite_api, monkeypatch):
    monkeypatch.setattr(versions, "MAX_TOPICS", 2)
    games = ["a", "b", "c", "d"]
    for value in (20_000, 10_000):
        await asyncio.gather(*(put(sqlite_api.index, ANN, orb_score(value, game=g)) for g in games))
        assert [await sqlite_api.values(game) for game in games] == [[value]] * 4


async def test_reads_past_the_queues_length_are_refused_at_once(wired, monkeypatch):
    monkeypatch.setattr(batches, "MAX_WAITING", 2)
    wired.database.hang()
    asks = [asyncio.create_task(status_of(wired, f"/api/games?limit={n}")) for n in range(1, 7)]
    done, waiting = await asyncio.wait(asks, return_when=asyncio.FIRST_COMPLETED)
    assert ([ask.result() for ask in done], len(waiting)) == ([503], 5)
    wired.database.mend()
    await asyncio.wait(waiting)


@pytest.mark.parametrize("fault", [Wire.cut, Wire.hang])
@pytest.mark.parametrize("again_at", ["the same server", "another"])
async def test_a_finish_that_meets_an_outage_keeps_its_time(
    wired, postgres_stack, shared_pool, fault, again_at
):
    await shared_pool.run(warm_up)
    now = clock.now()
    wired.index.now = lambda: now
    run = await play_run(poster(wired), "pure-160-28")
    moves = {"moves": base64.b64encode(run.played.replay(60_000)).decode()}
    now += 60 * clock.SECOND
    fault(wired.database)
    assert await refusal(wired, f"{run.path}/finish", "POST", json=moves) == AWAY
    now += 5 * clock.SECOND
    wired.database.mend()

    server = wired
    if again_at == "another":
        env = wired.env | postgres_stack | {"ORBVIEW_PORT": str(free_port())}
        server = await RunningService(env, shared_pool).start(["serve"])

        async def stored():
            async with server.index.db.read() as conn:
                return await conn.scalar(select(func.max(runs.c.finished_at)))

        await eventually(stored)
    try:
        answer = await eventually(lambda: poster(server)(f"{run.path}/finish", moves))
        assert answer == {"trust": "witnessed", "reason": None}
    finally:
        await server.stop()
