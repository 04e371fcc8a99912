"""Another game's leaderboard: on its own page, in a frame, and on our pages under its titles."""

import json
import re

import pytest
from aiohttp import web
from cryptography.hazmat.primitives.asymmetric import ec
from playwright.sync_api import expect

from devnet.fake import FakeNetwork
from devnet.loopback import Server
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from indexer.scores.witness import did_key_of, sign_record
from tests.browser.community import Community, days_ago
from tests.manifests.sites import darts

KEY = ec.generate_private_key(ec.SECP256R1())
MARKUP = "<img src=x onerror=alert(1)>"
MANIFEST = {
    "site": "darts",
    "title": "Pub darts",
    "url": "https://darts.example/play",
    "keys": [did_key_of(KEY)],
    "games": [
        {"game": "three", "title": f"Three {MARKUP}", "min": 0, "max": 18_000, "decimals": 2},
        {"pattern": "level-*", "title": "Level *", "higherIsBetter": False, "unit": "throws"},
    ],
}


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    manifests = tmp_path_factory.mktemp("manifests")
    (manifests / "darts.json").write_text(json.dumps(MANIFEST))
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("darts")) as launcher:
        launcher.base_env["ORBVIEW_MANIFEST_DIR"] = str(manifests)
        community = Community(launcher, network)
        wait_until(lambda: community.server.get("/api/manifest", site="darts")["manifest"])
        ann, bob = community.join("ann", MARKUP), community.join("bob")
        community.cat, community.dan = community.join("cat"), community.join("dan")
        community.uris = {
            "signed": ann.put(sign_record(darts(12_050), ann.did, 0, KEY)).uri,
            "plain": bob.put(darts(12_050, createdAt=days_ago(900))).uri,
            "copied": community.cat.put(sign_record(darts(9_000), ann.did, 0, KEY)).uri,
            "too high": bob.put(darts(999_999)).uri,
            "low": community.dan.put(darts(100)).uri,
        }
        community.settle()
        yield community


@pytest.fixture
def visit_game(new_page, community):
    """Opens some HTML on an origin of its own, which allows no inline style."""

    def open_html(html):
        site = Server(community.network.thread)
        files = {
            "/": (f'<!doctype html><link rel="stylesheet" href="/own.css">{html}', "text/html"),
            "/own.css": ("orbview-board::part(you) { color: rgb(1, 2, 3) }", "text/css"),
        }

        async def serve(request):
            text, kind = files[request.path]
            headers = {"Content-Security-Policy": "style-src 'self'"}
            return web.Response(text=text, content_type=kind, headers=headers)

        site.routes |= dict.fromkeys(files, serve)
        page = new_page()
        page.goto(site.url)
        return page

    return open_html


def part(scope, name):
    return scope.locator(f"[part~={name}]")


def test_a_games_page_shows_styles_and_changes_a_live_board(visit_game, community):
    levels = "".join(
        f'<orbview-board site="darts" game="level-{n}"></orbview-board>' for n in range(8)
    )
    page = visit_game(
        f'<script type="module" src="{community.url}/kit.js"></script>'
        f'<orbview-board id="b" site="darts" game="three" limit="2"></orbview-board>{levels}'
        "<script>b.actor = 'dan.test'</script>"
    )
    board, last = page.locator("#b"), page.locator("[game=level-7]")
    expect(part(board, "title")).to_have_text(f"Three {MARKUP}")
    expect(part(board, "place")).to_have_text(["1", "1", "4"])
    expect(part(board, "name")).to_have_text([MARKUP, "@bob.test", "@dan.test"])
    expect(part(board, "value")).to_have_text(["120.50", "120.50", "1.00"])
    expect(part(board, "trust")).to_have_text(["vouched for by darts"])
    expect(part(board, "gap")).to_be_visible()
    expect(part(board, "you")).to_have_css("color", "rgb(1, 2, 3)")
    expect(part(board, "value").first).to_have_css("font-weight", "700")

    # There are more boards than a browser gives connections, and the last is live too.
    expect(last).to_contain_text("Level 7")
    expect(last).to_contain_text("No scores yet.")
    community.dan.put(darts(9, game="level-7", unit="throws", higherIsBetter=False))
    write = community.dan.put(darts(15_000))
    expect(part(board, "place")).to_have_text(["1", "2"])
    expect(part(last, "value")).to_have_text(["9 throws"])

    page.route("**/api/board?*", lambda route: route.fulfill(status=503, json={}))
    community.dan.delete(write.rkey)
    expect(part(board, "note")).to_contain_text("These rows may be out of date")
    page.unroute("**/api/board?*")
    expect(part(board, "place")).to_have_text(["1", "1", "4"])

    board.evaluate("board => board.period = 'ever'")
    expect(part(board, "note")).to_have_text(re.compile("cannot be shown.*period"))
    expect(part(board, "table")).to_be_hidden()


def test_only_the_embedded_board_may_be_framed(visit_game, community):
    address = f"{community.url}/embed/?site=darts&game=three&around=cat.test&limit=3&color=123"
    page = visit_game(f'<iframe sandbox="allow-scripts" src="{address}"></iframe>')
    frame = page.frame_locator("iframe")
    expect(part(frame, "name")).to_have_text(["@bob.test", "@cat.test", "@dan.test"])
    expect(part(frame, "you")).to_have_css("color", "rgb(17, 34, 51)")
    for path in ("/", "/boards/", "/mod/", "/embed/nothing"):
        answer = community.server.http.get(path, headers={"Accept": "text/html"})
        assert "frame-ancestors 'none'" in answer.headers["Content-Security-Policy"]


def test_our_pages_use_the_manifest_and_a_visitor_can_check_by_it(new_page, community):
    page, name = new_page(), f"Pub darts (darts) · Three {MARKUP}"
    page.goto(f"{community.url}/boards/?site=darts&game=three")
    expect(page.get_by_role("heading", level=2).first).to_have_text(name)
    expect(page.locator(".rows .figure")).to_have_text(["120.50", "120.50", "90.00", "1.00"])
    expect(page.locator(".rows .trust").first).to_have_text("vouched for by darts")
    play = page.get_by_role("link", name="Play at darts.example")
    expect(play).to_have_attribute("href", MANIFEST["url"])
    page.goto(f"{community.url}/player/?actor=ann.test")
    expect(page.locator(".history")).to_contain_text(f"120.50{name}")

    for which, verdict in {
        "signed": "vouched for by darts",
        "plain": "It keeps its site's rules",
        "copied": "the signature does not hold",
        "too high": "outside the range",
    }.items():
        page.goto(f"{community.url}/replay/?uri={community.uris[which]}")
        expect(page.locator(".verdict")).to_contain_text(verdict)
        expect(play).to_be_visible()
        page.get_by_role("button", name="Check it yourself").click()
        expect(page.locator(".check-result")).to_contain_text("agrees with the server")
