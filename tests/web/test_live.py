import asyncio
import socket
from types import SimpleNamespace

import aiohttp

from devnet.seeding import delete, orb_score, player, put, set_verdict
from devnet.waiting import eventually
from indexer.queries import versions
from indexer.scores.verdict import Trust, Verdict
from indexer.store.index import Index
from indexer.web.live import streams
from tests.support.service import RunningService
from tests.web.asking import GAME, listening, refusal, status_of

ANN = player("ann")
LIVE = f"/api/live?game={GAME}"


async def metric(api, name):
    async with api.http.get("/metrics") as response:
        lines = (await response.text()).splitlines()
    return next(float(line.split()[1]) for line in lines if line.startswith(f"orbview_{name} "))


async def test_a_board_is_followed_from_before_it_exists_with_or_without_nudges(api):
    async with listening(api) as next_event:
        uri = await put(api.index, ANN, orb_score(10_000))
        first = await next_event()
        assert (first["site"], first["game"]) == ("orb", GAME)
        assert await api.values(version=first["version"]) == [10_000]
        await delete(Index(api.index.db), uri)
        assert (await next_event())["version"] > first["version"]
        assert await api.values() == []


async def test_a_score_and_its_prompt_verdict_are_one_event(sqlite_api, monkeypatch):
    monkeypatch.setattr(streams, "VERDICT_SECONDS", 3600)
    api, record = sqlite_api, orb_score(10_000)
    async with listening(api) as next_event, listening(api, game="other") as other_event:
        uri = await put(api.index, ANN, record)
        await put(api.index, ANN, orb_score(10_000, game="other"), Trust.CLAIMED)
        while_pending = await other_event()
        await set_verdict(api.index, uri, record, Verdict(Trust.CHECKED))
        assert (await next_event())["version"] > while_pending["version"]


async def test_only_the_board_that_changed_hears_and_shutdown_ends_every_stream(sqlite_api):
    api, hostile = sqlite_api, 'a\n\ndata: "b"'
    visitor = SimpleNamespace(http=aiohttp.ClientSession(api.url))  # outlives the service
    async with visitor.http, listening(visitor) as quiet, listening(visitor, game=hostile) as busy:
        await put(api.index, ANN, orb_score(10_000, game=hostile))
        assert (await busy())["game"] == hostile
        async with asyncio.timeout(5):
            await api.stop()
        assert await quiet() is None


async def test_a_nudge_through_redis_reaches_another_server(
    postgres_stack, fake_network, shared_pool, monkeypatch
):
    monkeypatch.setattr(versions, "POLL_SECONDS", 3600)
    one, two = (RunningService(postgres_stack | fake_network.env, shared_pool) for _ in range(2))
    try:
        await two.start(["serve"])
        await one.start(["serve"])
        assert await two.values() == []
        async with listening(two) as next_event:
            heard = asyncio.create_task(next_event())

            async def publish():  # again, if a loaded machine made Redis look slow
                await put(one.index, ANN, orb_score(10_000))
                return heard.done()

            await eventually(publish, every=0.2)
            assert heard.result()
        assert await two.values() == [10_000]
    finally:
        await one.stop()
        await two.stop()


async def test_a_quiet_stream_is_kept_open_by_comments(sqlite_service, monkeypatch):
    monkeypatch.setattr(streams, "HEARTBEAT_SECONDS", 0.05)
    api = await sqlite_service.start(["serve"])
    async with api.http.get(LIVE) as response, asyncio.timeout(30):
        assert response.headers["Content-Type"] == "text/event-stream"
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        await response.content.readuntil(b"\n\n:\n\n")


async def test_streams_are_limited_per_client_and_one_that_left_frees_its_place(
    sqlite_service, monkeypatch
):
    monkeypatch.setattr(streams, "MAX_STREAMS_PER_CLIENT", 2)
    api = await sqlite_service.start(["serve"], rate_limit=100_000)
    async with listening(api), listening(api):
        assert await refusal(api, LIVE) == (429, "RateLimitExceeded")

    async def all_gone():
        return await metric(api, "live_streams") == 0

    await eventually(all_gone)
    async with listening(api), listening(api):
        assert await metric(api, "live_streams") == 2


async def test_a_full_server_refuses_a_stream_and_still_serves_boards(sqlite_service, monkeypatch):
    monkeypatch.setattr(streams, "MAX_STREAMS", 1)
    api = await sqlite_service.start(["serve"])
    async with listening(api):
        assert await refusal(api, LIVE) == (503, "ServiceUnavailable")
        assert await status_of(api, f"/api/board?game={GAME}") == 200


async def test_a_client_that_stops_reading_is_dropped_and_the_others_go_on(sqlite_api, monkeypatch):
    monkeypatch.setattr(streams, "REST_SECONDS", 0)
    monkeypatch.setattr(streams, "VERDICT_SECONDS", 0)
    api, game = sqlite_api, "\x01" * 64  # long when escaped, so the buffers fill sooner
    with socket.socket() as stalled:
        stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1024)
        stalled.connect(("127.0.0.1", api.settings.port))
        stalled.sendall(b"GET /api/live?game=" + b"%01" * 64 + b" HTTP/1.1\r\nHost: x\r\n\r\n")
        async with listening(api, game=game) as next_event:

            async def dropped():
                await put(api.index, ANN, orb_score(10_000, game=game))
                assert await next_event()
                return await metric(api, "live_dropped_total")

            assert await eventually(dropped, within=120, every=0) == 1
            assert await metric(api, "live_streams") == 1
