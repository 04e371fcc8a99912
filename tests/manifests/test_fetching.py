"""A manifest that its site serves."""

import json

import pytest
from aiohttp import web
from sqlalchemy import select

from devnet.loopback import Server, answer
from devnet.seeding import player, put
from indexer import clock
from indexer.ingest import manifests as fetcher
from indexer.network.identity import manifest_url
from indexer.settings import Settings
from indexer.store.manifests import fetches
from indexer.store.moderation.boards import BoardChoice, hide_boards
from indexer.store.tables import manifests
from indexer.store.verification.requeue import requeue_sites
from tests.manifests.sites import (
    OUTSIDE,
    UNCHECKED,
    WITHIN,
    darts,
    manifest,
    settles,
    state_reaches,
    supply,
)

PATH = "/.well-known/orbview.json"


class Site(Server):
    def __init__(self, network):
        super().__init__(network.thread)
        self.name = f"127.0.0.1:{self.port}"
        self.serve(manifest(self.name))

    def serve(self, text, status=200, **headers):
        async def handle(_: web.BaseRequest):
            return answer(text.encode(), status, headers)

        self.routes[PATH] = handle


async def ask(service, site):
    async with service.http.post("/api/manifest/refresh", json={"site": site}) as response:
        return response.status


async def refreshed(service, site):
    assert await ask(service, site.name) == 202
    return await state_reaches(service, lambda state: not state["fetch"]["waiting"], site.name)


async def test_the_last_good_one_stands_until_it_is_replaced_or_withdrawn(
    sqlite_service, fake_network, monkeypatch
):
    service, site = sqlite_service, Site(fake_network)
    uri = fake_network.add_account("alice").put(darts(200, site=site.name)).uri
    await service.start()
    await settles(service, {uri: OUTSIDE})

    for served, headers, cause in (
        (("{}", 404), {}, "answered 404"),
        (("{}", 500), {}, "answered 500"),
        ((manifest(site.name, min=500),), {}, "above its `max`"),
        ((manifest("darts"),), {}, "`site` must be the domain"),
        ((" " * 70_000,), {}, "more than 65,536 bytes"),
        (("", 302), {"Location": PATH}, "redirects more than 3 times"),
    ):
        site.serve(*served, **headers)
        state = await refreshed(service, site)
        assert cause in state["fetch"]["error"]
        assert (state["manifest"], state["source"]) == (json.loads(manifest(site.name)), "domain")
    with monkeypatch.context() as patch:
        patch.setattr(fetcher, "FETCH_SECONDS", 0.05)
        site.delay = 30
        assert "did not answer" in (await refreshed(service, site))["fetch"]["error"]
    site.heal()

    await service.restart()
    await supply(service.index, manifest(site.name, max=200))
    await settles(service, {uri: WITHIN})
    await supply(service.index, None)
    await settles(service, {uri: OUTSIDE})

    site.serve("{}", 410)
    state = await refreshed(service, site)
    assert (state["manifest"], state["fetch"]["error"]) == (None, None)
    await settles(service, {uri: UNCHECKED})


async def test_it_is_fetched_before_the_first_score_but_not_for_every_site(
    sqlite_service, fake_network
):
    wanted, hidden, unlisted = (Site(fake_network) for _ in range(3))
    service = await sqlite_service.start(sites=f"{wanted.name},{hidden.name},darts")
    async with service.index.change() as change:
        await hide_boards(change, BoardChoice(hidden.name), "spam")
    for site in (hidden, unlisted):
        await put(service.index, player("alice"), darts(1, site=site.name))
    for name in (hidden.name, unlisted.name, "darts", "\0"):
        assert await ask(service, name) == 400
    assert (await refreshed(service, wanted))["manifest"]["title"] == "Darts"
    assert await fetches.take_due(service.index, asked=False, may_fetch=bool) is None
    assert [len(site.requests) for site in (wanted, hidden, unlisted)] == [1, 0, 0]


def test_only_a_public_domain_has_an_address():
    settings = Settings.from_env({})
    assert manifest_url("darts.example.com", settings) == f"https://darts.example.com{PATH}"
    for site in (
        *("darts", "v1.2", "Darts.example.com", "darts.example.com.", "darts.internal"),
        *("darts.example.com:8443", "darts.example.com/x", "localhost:8000", "127.0.0.1"),
    ):
        assert manifest_url(site, settings) is None
    assert manifest_url("darts.example.com", Settings.from_env({}, offline=True)) is None


class Schedule:
    """The store's side of fetching, on a clock that the test moves."""

    def __init__(self, index):
        self.index, self.time = index, clock.now()
        index.now = lambda: self.time

    async def request(self, site):
        return await fetches.request_manifest(self.index, site)

    async def fetch(self, *, asked=False, after=0, error=None):
        self.time += after
        if fetch := await fetches.take_due(self.index, asked=asked, may_fetch=bool):
            body = None if error else manifest(fetch.site).encode()
            async with self.index.change() as change:
                await fetches.store_fetch(change, fetch, body, error)
        return fetch and fetch.site

    async def held(self):
        async with self.index.db.read() as conn:
            rows = await conn.execute(select(manifests))
            return {row.site: row.fetch_error or row.body is not None for row in rows}


@pytest.fixture
def schedule(index):
    return Schedule(index)


async def test_how_often_a_site_is_fetched(schedule, monkeypatch):
    monkeypatch.setattr(fetches, "SPACING", 10 * clock.SECOND)
    await put(schedule.index, player("alice"), darts(1, site="a.example"))
    assert await schedule.fetch()
    assert not await schedule.fetch(after=59 * clock.MINUTE)
    assert await schedule.fetch(after=clock.MINUTE, error="down")
    assert await schedule.fetch(after=clock.MINUTE, error="down")
    assert not await schedule.fetch(after=clock.MINUTE)
    assert await schedule.fetch(after=clock.MINUTE)
    await schedule.request("a.example")
    assert not await schedule.fetch(asked=True, after=9 * clock.SECOND)
    assert await schedule.fetch(asked=True, after=clock.SECOND)


async def test_invented_sites_fill_only_so_much(schedule, monkeypatch):
    monkeypatch.setattr(fetches, "MAX_UNPLAYED", 2)
    monkeypatch.setattr(fetches, "MAX_FETCHED", 1)
    assert [await schedule.request(f"{name}.example") for name in "abc"] == [True, True, False]
    kept = await schedule.fetch(asked=True)
    await schedule.fetch(asked=True, error="down")
    assert await schedule.request("c.example")
    assert await schedule.held() == {kept: True, "c.example": False}

    for name in "de":
        await put(schedule.index, player("alice"), darts(1, site=f"{name}.example"))
        await schedule.fetch()
    held = await schedule.held()
    assert (held["d.example"], "ask its operator" in held["e.example"]) == (True, True)

    monkeypatch.setattr(fetches, "MAX_BARE", 2)
    await put(schedule.index, player("alice"), darts(1, site="f.example"))
    assert await schedule.held() == held
    assert await schedule.request("f.example")
    assert (await schedule.held()).keys() ^ held.keys() == {"e.example", "f.example"}


async def test_a_site_does_not_make_way_before_its_scores_are_judged_again(schedule, monkeypatch):
    monkeypatch.setattr(fetches, "MAX_BARE", 1)
    await supply(schedule.index, manifest())
    await put(schedule.index, player("alice"), darts(999))
    await supply(schedule.index, None)
    assert not await schedule.request("a.example")
    assert await requeue_sites(schedule.index) == 1
    assert await schedule.request("a.example")
