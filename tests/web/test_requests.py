"""What holds for every route: errors, CORS, bodies and rate limits."""

import asyncio
import gzip
import json

from devnet.seeding import orb_score, player, put
from indexer.store.manifests import fetches
from indexer.store.moderation import reports
from indexer.store.sync import fetch_requests
from indexer.web.http import bodies
from tests.web.asking import refusal, status_of

INVALID = (400, "InvalidRequest")
TOO_LARGE = (413, "PayloadTooLarge")


async def refresh(api, did):
    return await status_of(api, "/api/refresh", "POST", json={"did": did})


async def test_an_unknown_path_or_method_is_refused_in_the_same_shape(sqlite_api):
    assert await refusal(sqlite_api, "/api/nothing") == (404, "NotFound")
    assert await refusal(sqlite_api, "/api/board", "DELETE") == (405, "MethodNotAllowed")
    async with sqlite_api.http.get("/api/refresh") as response:
        assert (response.status, response.headers["Allow"]) == (405, "OPTIONS, POST")
    assert await status_of(sqlite_api, "/healthz", "HEAD") == 200
    assert await status_of(sqlite_api, "/quarry", allow_redirects=False) == 308


async def test_a_request_that_breaks_http_is_refused_in_the_same_shape(sqlite_api, caplog):
    for request, cause in (
        (b"GET /api/board?game=" + b"a" * 9000 + b" HTTP/1.1\r\n\r\n", "8190 bytes"),
        (b"GET /healthz HTTP/1.1\r\nHost: \0\r\n\r\n", "not valid HTTP"),
    ):
        reader, writer = await asyncio.open_connection("127.0.0.1", sqlite_api.settings.port)
        writer.write(request)
        head, _, body = (await reader.read()).partition(b"\r\n\r\n")
        writer.close()
        assert (int(head.split()[1]), json.loads(body)["error"]) == INVALID
        assert cause in json.loads(body)["message"]
    assert "Traceback" not in caplog.text


async def test_a_bug_is_logged_and_tells_the_client_nothing(sqlite_api, monkeypatch, caplog):
    monkeypatch.setattr(sqlite_api.keyring, "published", lambda: {}["secret"])
    async with sqlite_api.http.get("/api/witness") as response:
        body = await response.json()
    assert (response.status, body["error"]) == (500, "InternalServerError")
    assert "secret" not in body["message"]
    assert "KeyError: 'secret'" in caplog.text


async def test_any_origin_may_post_and_read_the_headers_that_matter(sqlite_api):
    asks = {"Origin": "https://game.test", "Access-Control-Request-Method": "POST"}
    async with sqlite_api.http.options("/api/refresh", headers=asks) as response:
        assert response.status == 204
        assert response.headers["Access-Control-Allow-Origin"] == "*"
        assert response.headers["Access-Control-Allow-Headers"] == "*"
        assert "POST" in response.headers["Access-Control-Allow-Methods"]
    async with sqlite_api.http.get("/api/games") as response:
        assert response.headers["Access-Control-Expose-Headers"] == "ETag, Retry-After"


async def test_a_body_that_is_not_the_object_asked_for_is_refused(sqlite_api):
    dids = (5, None, "ann.test", "did:key:z6Mk", "did:plc:a\0", "did:web:" + "a" * 300)
    broken = (b"", b"{", b"[]", b"{}", b"\xff", b"[" * 50_000, b'{"did": "\\ud800"}')
    for body in (*broken, *(json.dumps({"did": did}) for did in dids)):
        assert await refusal(sqlite_api, "/api/refresh", "POST", data=body) == INVALID, body[:50]


async def test_a_body_is_limited_however_it_is_sent(sqlite_api):
    async def post(data, **headers):
        return await refusal(sqlite_api, "/api/refresh", "POST", data=data, headers=headers)

    async def in_chunks():
        for _ in range(3):
            yield b" " * 65_536

    assert await post(b" " * bodies.MAX_BODY_BYTES) == INVALID
    assert await post(b" " * (bodies.MAX_BODY_BYTES + 1)) == TOO_LARGE
    assert await post(in_chunks()) == TOO_LARGE
    assert await post(gzip.compress(b" " * 10**7), **{"Content-Encoding": "gzip"}) == TOO_LARGE


async def test_a_body_that_never_ends_is_given_up(sqlite_api, monkeypatch):
    monkeypatch.setattr(bodies, "BODY_SECONDS", 0.1)
    reader, writer = await asyncio.open_connection("127.0.0.1", sqlite_api.settings.port)
    writer.write(b"POST /api/refresh HTTP/1.1\r\nHost: x\r\nContent-Length: 99\r\n\r\n{")
    assert b" 408 " in await asyncio.wait_for(reader.readline(), 30)
    writer.close()


async def test_a_forged_address_earns_no_more_requests(service):
    api = await service.start(["serve"], rate_limit=3)
    forged = [{"X-Forwarded-For": f"192.0.2.{number}"} for number in range(4)]
    assert [await status_of(api, "/api/games", headers=h) for h in forged] == [200, 200, 200, 429]
    async with api.http.get("/api/games") as response:
        assert (await response.json())["error"] == "RateLimitExceeded"
        assert 1 <= int(response.headers["Retry-After"]) <= 20
    assert await status_of(api, "/healthz") == 200
    assert await status_of(api, "/quarry", allow_redirects=False) == 308


async def test_behind_a_trusted_proxy_each_client_has_its_own_allowance(sqlite_service):
    api = await sqlite_service.start(["serve"], rate_limit=1, trusted_proxies="127.0.0.1")

    async def ask(*lines):
        return await status_of(api, "/api/games", headers=[("X-Forwarded-For", x) for x in lines])

    assert await ask("192.0.2.1") == await ask("192.0.2.2") == 200
    assert await ask("192.0.2.3, 192.0.2.1") == await ask("192.0.2.4", "192.0.2.1") == 429


async def test_a_refresh_counts_as_ten_requests(sqlite_service):
    api = await sqlite_service.start(["serve"], rate_limit=20)
    assert [await refresh(api, player("ann")) for _ in range(3)] == [202, 202, 429]


async def test_refreshes_of_strangers_make_no_players_and_cannot_pile_up(api, monkeypatch):
    monkeypatch.setattr(fetch_requests, "MAX_UNPROVEN", 2)
    names = ("ann", "bob", "cat", "ann")
    assert [await refresh(api, player(name)) for name in names] == [202, 202, 429, 202]
    assert await refusal(api, f"/api/player?actor={player('ann')}") == (404, "NotFound")


async def test_a_call_that_stores_nothing_does_not_wait_for_the_writer(api, monkeypatch):
    monkeypatch.setattr(reports, "PER_REPORTER", 1)
    monkeypatch.setattr(fetch_requests, "MAX_UNPROVEN", 0)
    monkeypatch.setattr(fetches, "MAX_UNPLAYED", 1)
    asked = {"site": "darts.example.com"}
    assert await status_of(api, "/api/manifest/refresh", "POST", json=asked) == 202
    reported, other = [await put(api.index, player(name), orb_score(9000)) for name in "ab"]
    assert await status_of(api, "/api/report", "POST", json={"uri": reported}) == 202
    async with api.index.change(), asyncio.timeout(30):
        for status, path, body in (
            (202, "/api/report", {"uri": reported}),
            (400, "/api/report", {"uri": other, "reason": "x" * 501}),
            (404, "/api/report", {"uri": f"{other}x"}),
            (429, "/api/report", {"uri": other}),
            (429, "/api/refresh", {"did": player("stranger")}),
            (202, "/api/manifest/refresh", asked),
            (429, "/api/manifest/refresh", {"site": "bowls.example.com"}),
            (404, f"/api/runs/{'0' * 32}/deal", {"first": 0}),
        ):
            assert await status_of(api, path, "POST", json=body) == status, (path, body)


async def test_many_refreshes_are_a_few_reads_and_the_last_is_not_lost(
    sqlite_service, fake_network
):
    api = await sqlite_service.start(["serve", "ingest"])
    await api.backfilled()
    ann = fake_network.add_account("ann")
    ann.put(orb_score(20_000), emit=False)
    clock = asyncio.get_running_loop().time
    began = clock()
    for _ in range(40):
        assert await refresh(api, ann.did) == 202
    await api.shows([20_000])
    ann.put(orb_score(10_000), emit=False)
    assert await refresh(api, ann.did) == 202
    await api.shows([10_000])
    assert len(ann.host.seen("listRecords")) <= 2 * (2 + (clock() - began) / 3)
