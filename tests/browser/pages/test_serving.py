"""What the server sends for the pages, with no browser."""

import html
import json
import re

import pytest
from aiohttp import web
from aiohttp.test_utils import TestClient, TestServer

from indexer.web.pages import PAGES, PageConfig, add_pages, content_security_policy, sign_in_problem

PUBLIC = "https://scores.example.com"


def configured(public_url=PUBLIC, plc_url="https://plc.example.com", **changes):
    return PageConfig(public_url, plc_url, "https://appview.example.com", **changes)


def serve(config):
    app = web.Application()
    add_pages(app, config)
    return TestClient(TestServer(app))


async def told_to_page(client):
    page = await (await client.get("/")).text()
    return json.loads(re.search(r'id="config">(.*?)</script>', page)[1])


@pytest.mark.parametrize("path", PAGES)
async def test_a_page_runs_only_its_own_scripts_and_its_assets_are_cached_for_good(path):
    async with serve(configured()) as client:
        page = await client.get(path)
        policy = page.headers["Content-Security-Policy"].split("; ")
        assert {"default-src 'none'", "script-src 'self'", "style-src 'self'"} <= set(policy)
        assert page.headers["Cache-Control"] == "no-cache"

        assets = re.findall(r'"(/assets/[^"]+)"', await page.text())
        assert assets
        for url in assets:
            asset = await client.get(url, headers={"Accept-Encoding": "gzip"})
            assert (asset.status, asset.headers["Content-Encoding"]) == (200, "gzip")
            assert "immutable" in asset.headers["Cache-Control"]


async def test_a_missing_slash_is_added_and_the_query_kept():
    async with serve(configured()) as client:
        answer = await client.get("/quarry?seed=a%26b&size=deep")
        assert answer.url.path == "/quarry/"
        assert dict(answer.url.query) == {"seed": "a&b", "size": "deep"}


@pytest.mark.parametrize("name", ["gone.js", "..%2Forb.html", "..%2F..%2Fclient%2Fbuild.js"])
async def test_only_built_assets_are_served(name):
    async with serve(configured()) as client:
        assert (await client.get(f"/assets/{name}")).status == 404


async def test_a_client_that_is_not_built_says_how_to_build_it(tmp_path):
    async with serve(configured(static_dir=tmp_path)) as client:
        answer = await client.get("/")
        assert answer.status == 503
        assert "npm run build" in await answer.text()


async def test_the_oauth_client_is_public_and_asks_for_one_collection():
    async with serve(configured("https://Scores.Example.com:443/")) as client:
        metadata = await (await client.get("/oauth-client-metadata.json")).json()
        told = await told_to_page(client)
    assert metadata["client_id"] == told["clientId"] == f"{PUBLIC}/oauth-client-metadata.json"
    assert metadata["scope"] == told["scope"] == "atproto repo:com.minomobi.lab.score"
    assert metadata["redirect_uris"] == [PUBLIC + path for path in told["redirectPaths"]]
    assert metadata["token_endpoint_auth_method"] == "none"
    assert metadata["dpop_bound_access_tokens"] is True


async def test_a_new_page_does_not_change_the_client_id_of_sessions_stored_on_loopback():
    async with serve(configured("http://127.0.0.1:8080")) as client:
        paths = (await told_to_page(client))["redirectPaths"]
    assert paths == ["/", "/quarry/", "/replay/", "/player/", "/boards/", "/status/"]


async def test_a_setting_cannot_end_the_element_that_carries_it():
    awkward = "https://plc.example.com/</script>"
    async with serve(configured(plc_url=awkward)) as client:
        assert (await told_to_page(client))["plcUrl"] == awkward


@pytest.mark.parametrize("url", [PUBLIC, "http://localhost:8080", "http://[::1]:8080"])
def test_sign_in_works_on_a_public_name_and_on_loopback(url):
    assert sign_in_problem(url) is None


@pytest.mark.parametrize(
    ("url", "need"),
    [
        ("http://scores.example.com", "HTTPS"),
        ("https://scores.example.com:8443", "an HTTPS address with no port"),
        ("https://192.0.2.7", "a public domain name"),
        ("https://scores.local", "a public domain name"),
        ("https://scores", "a public domain name"),
    ],
)
def test_elsewhere_the_problem_names_what_is_needed(url, need):
    assert sign_in_problem(url).startswith(f"Sign-in needs {need}, but")


def test_pages_may_use_plain_http_only_where_the_settings_do():
    def reachable(**changes):
        return re.search("connect-src ([^;]+)", content_security_policy(configured(**changes)))[1]

    assert reachable() == "'self' https:"
    assert reachable(plc_url="http://plc.internal:2582") == "'self' https: http://plc.internal:2582"
    assert reachable(allow_private_hosts=True) == "'self' https: http:"


async def test_the_operators_name_and_links_reach_the_pages_as_text_and_the_oauth_metadata():
    name, terms = '<b>"A" & B</b> <!-- links -->', "https://example.com/terms?a=1&b=2"
    config = configured(name=name, contact="ops@example.com", terms_url=terms)
    async with serve(config) as client:
        page = await (await client.get("/status/")).text()
        metadata = await (await client.get("/oauth-client-metadata.json")).json()
        assert (await told_to_page(client))["name"] == name
    assert f"<title>Status · {html.escape(name)}</title>" in page
    assert f"<span>{html.escape(name)}</span>" in page
    assert re.findall(r'<a href="((?:https|mailto):[^"]*)">(\w+)', page) == [
        (html.escape(terms), "Terms"),
        ("mailto:ops@example.com", "Contact"),
    ]
    assert (metadata["client_name"], metadata["tos_uri"]) == (name, terms)
    assert metadata["contacts"] == ["ops@example.com"]
    assert "policy_uri" not in metadata


async def test_a_contact_page_is_linked_but_is_no_oauth_contact():
    async with serve(configured(contact="https://example.com/contact")) as client:
        assert 'href="https://example.com/contact"' in await (await client.get("/")).text()
        assert "contacts" not in await (await client.get("/oauth-client-metadata.json")).json()
