import asyncio
import re
import socket
import sys
from types import SimpleNamespace

import httpx
import pytest
from playwright.sync_api import expect

from devnet.browser.chromium import PATIENCE_MS, find_chromium, launch, new_context
from devnet.browser.daily import DailyPlayer
from devnet.browser.player import Player
from devnet.demo import MODERATOR, PASSWORD, VISITOR
from devnet.playing import play, play_run
from devnet.processes.orbview import ROOT, Launcher, survivors
from devnet.protocol import COLLECTION
from devnet.reference.pds import install
from devnet.waiting import wait_until
from game.catalog import GAMES
from tests.browser.community import appear_signed_in
from tests.browser.dailies import midday_zone
from tests.browser.moderating import assert_fits_a_thumb, button, decide
from tests.browser.runs import ATTEMPTS, wait_until_dealing
from tests.browser.sharing import race, shared
from tests.support.fixtures import or_skip

LARGE, MEDIUM = "pure-600-132", "pure-320-62"
ZONE, TODAY = midday_zone()


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    """At its end it must stop when asked, and leave nothing running."""
    or_skip(install)
    program = [sys.executable, "-m", "devnet.demo"]
    with Launcher(tmp_path_factory.mktemp("demo"), program, cwd=ROOT) as launcher:
        demo = launcher.start("--players", "3", env={"TZ": ZONE.removeprefix("Etc/")})
        demo.wait_until_serving()
        yield demo
        assert demo.terminate()[0] == 0, demo.log
        wait_until(lambda: not survivors(demo))


def test_the_demo_fills_every_board(demo):
    def filled():
        trusts = set()
        for game in GAMES.values():
            board = demo.get("/api/board", site=game.site, game=game.id)
            names = {row["displayName"] for row in board["rows"]}
            assert names == {f"Demo player {number}" for number in (1, 2, 3)}, game.id
            trusts |= {row["trust"] for row in board["rows"]}
        return trusts == {"checked", "replayed", "witnessed"}

    wait_until(filled, every=0.5)
    assert f"sign in as {VISITOR}.test with the password: {PASSWORD}" in demo.log


def test_the_demo_serves_the_example_on_another_origin_with_its_manifest_and_a_tie(demo):
    address = re.findall(r"another origin, is at (\S+)", demo.log)[0]
    assert f'from "{demo.url}/kit.js"' in httpx.get(address, trust_env=False).text
    assert not address.startswith(demo.url)

    def is_ready():
        rows = demo.get("/api/board", site="darts", game="three")["rows"]
        assert [(row["place"], row["value"]) for row in rows] == [(1, 140), (2, 100), (2, 100)]
        manifest = demo.get("/api/manifest", site="darts")["manifest"]
        return manifest and manifest["url"] == f"{address}/"

    wait_until(is_ready, every=0.5)


class Visitor:
    """The account that the demo offers, on its reference PDS."""

    def __init__(self, demo):
        self._pds = re.findall(r"Its PDS is at (http://localhost:\d+)", demo.log)[0]
        self._headers = {}
        session = self._call(
            "server.createSession", identifier=f"{VISITOR}.test", password=PASSWORD
        )
        self.did, self._headers = (
            session["did"],
            {"Authorization": f"Bearer {session['accessJwt']}"},
        )

    def post(self, record):
        made = self._call("repo.createRecord", repo=self.did, collection=COLLECTION, record=record)
        return made["uri"]

    def _call(self, method, **body):
        url = f"{self._pds}/xrpc/com.atproto.{method}"
        answer = httpx.post(url, json=body, headers=self._headers, trust_env=False, timeout=60)
        return answer.raise_for_status().json()


async def script_a_witnessed_run(demo, did):
    """At under 6 3BV a second, so that no flag gives it away. A busy machine can spoil a run."""

    async def post(path, body):
        return demo.http.post(path, json=body).raise_for_status().json()

    for _ in range(ATTEMPTS):
        run = (await play_run(post, LARGE)).jittered()
        if (await run.finish(bbbv_per_second=5.5))["trust"] == "witnessed":
            return await run.record(did)
    pytest.fail("no run was witnessed")


def test_a_jittered_script_and_a_typed_number_are_found_and_hidden_from_a_phone(demo):
    if not find_chromium():
        pytest.skip("browser tests need `chromium` on PATH")
    visitor, typed = Visitor(wait_until_dealing(demo)), play(MEDIUM, "never-played")
    number = visitor.post(typed.record(typed.at_speed(5.9), replay=False))
    script = visitor.post(asyncio.run(script_a_witnessed_run(demo, visitor.did)))

    def trust_on_board(game):
        return (demo.get("/api/board", game=game, actor=visitor.did)["you"] or {}).get("trust")

    wait_until(lambda: (trust_on_board(LARGE), trust_on_board(MEDIUM)) == ("witnessed", "checked"))
    expect.set_options(timeout=PATIENCE_MS)
    with launch() as browser:
        page = new_context(browser, touch=True).new_page()
        page.goto(re.findall(r"works once: (\S+)", demo.log)[0])
        expect(page.locator(".moderator")).to_contain_text(MODERATOR)
        for uri, game, why, evidence in (
            (script, LARGE, "Signalled", "on the side that faced away"),
            (number, MEDIUM, "Top three", "posted without its moves"),
        ):
            expect(page.get_by_role("heading", name="to review")).to_be_visible()
            assert_fits_a_thumb(page)
            entry = page.locator(f'a.case[href$="{uri}"]')
            expect(entry).to_contain_text(why)
            entry.tap()
            expect(page.locator(".case-replay canvas")).to_be_visible()
            expect(page.locator("main")).to_contain_text(evidence)
            decide(page, "Hide", why, "You hid a score")
            expect(button(page, "Restore")).to_be_visible()
            wait_until(lambda game=game: trust_on_board(game) is None)
            page.go_back()
            expect(page.get_by_role("heading", name="to review")).to_be_visible()
            expect(entry).to_have_count(0)


def review_a_loss(player, url):
    player.open(f"{url}/quarry/?seed=lost&size=shallow&first=40")
    player.hand.tap(player.centre)
    wait_until(lambda: player.game.board.seed == "lost")
    player.dig(player.game.board.mines[0])
    player.card.get_by_role("link", name="Review").tap()
    expect(player.page.locator(".moment-button").first).to_contain_text("Fatal move")
    expect(player.page.locator(".lesson")).to_contain_text("You dug a mine")


def test_on_phones_a_daily_is_shared_a_ghost_is_raced_and_both_players_review_a_loss(demo):
    if not find_chromium():
        pytest.skip("browser tests need `chromium` on PATH")
    today = str(TODAY)
    wait_until(lambda: demo.get("/api/daily/spread", date=today)["players"] == 3)
    expect.set_options(timeout=PATIENCE_MS)
    with launch() as browser:
        phones = (new_context(browser, touch=True, timezone_id=ZONE) for _ in range(2))
        one, other = (phone.new_page() for phone in phones)
        appear_signed_in(one, SimpleNamespace(did=Visitor(demo).did, handle=f"{VISITOR}.test"))
        one.goto(f"{demo.url}/daily/")
        daily = DailyPlayer(one, today).start_clock()
        daily.dig(daily.game.board.mines[0])
        daily.clear(None)
        expect(daily.card).to_contain_text("for 1 guess")
        expect(daily.card.locator(".bar.own")).to_have_text("You")
        expect(daily.card).to_contain_text(re.compile("3 other results.*1 person you follow"))
        text, link = shared(one)
        assert re.search(f"{daily.card.locator('.final .figure').inner_text()}( s)?, 1 guess", text)
        other.goto(link)
        expect(other.get_by_role("button", name="Start the clock")).to_be_visible()

        # A seed makes these boards the same at every run.
        winner = Player(one).open(f"{demo.url}/quarry/?seed=planted&size=shallow&first=40")
        winner.clear(None)
        friend = Player(other).open(shared(one)[1])
        expect(race(other)).to_contain_text(winner.card.locator(".final .figure").inner_text())
        friend.clear(None)
        expect(friend.card.locator("h2")).to_contain_text(re.compile("YOU WON|THE GHOST WON|TIE"))
        expect(friend.card.locator(".head-to-head")).to_be_visible()

        for player in (winner, friend):
            review_a_loss(player, demo.url)


def test_the_demo_names_a_port_that_is_taken(tmp_path):
    with (
        socket.create_server(("127.0.0.1", 0)) as taken,
        Launcher(tmp_path, [sys.executable, "-m", "devnet.demo"], cwd=ROOT) as launcher,
    ):
        port = taken.getsockname()[1]
        done = launcher.run("--port", port)
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == f"The demo cannot listen on port {port}; choose another with --port.\n"
