"""Witnessed runs as the page plays them, with a server that is well, slow or failing."""

import re
import time

import pytest
from playwright.sync_api import expect

from devnet.browser.lenses import dot
from devnet.browser.player import Player
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from tests.browser.runs import clear_witnessed, wait_until_dealing
from tests.browser.storage import plant, won_game

SMALL, SHALLOW = "/?size=s", "/quarry/?size=shallow"
START, DEAL, FINISH = "**/api/runs", "**/api/runs/*/deal", "**/api/runs/*/finish"

FAULTS = {
    "down": lambda route: route.abort(),
    "limiting": lambda route: route.fulfill(status=429, json={"error": "RateLimited"}),
    "silent": lambda route: None,
}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with Launcher(tmp_path_factory.mktemp("witnessed")) as launcher:
        yield wait_until_dealing(launcher.start("run", "--offline"))


def standing(page):
    return page.locator(".standing")


def test_a_win_is_witnessed_over_a_network_with_300_ms_of_delay_each_way(new_page, server):
    def delay(route):
        time.sleep(0.3)
        answer = route.fetch()
        time.sleep(0.3)
        route.fulfill(response=answer)

    page = new_page()
    for step in (DEAL, FINISH):
        page.route(step, delay)
    clear_witnessed(page, server.url + SHALLOW)
    assert Player(page).parked[0]["verdict"] == {"trust": "witnessed", "reason": None}
    expect(page.get_by_title("The rank that this time would take")).to_have_text("Rank#1")


def test_a_run_stays_witnessed_through_a_reload(new_page, server):
    def reload_on_the_way(player):
        player.start()
        player.page.reload()
        return player.wait_for_board().clear()

    page = new_page()
    game = clear_witnessed(page, server.url + SHALLOW, reload_on_the_way)
    assert Player(page).parked[0]["run"] == game.saved["run"]


def test_the_next_run_is_fetched_during_this_one(new_page, server):
    page = new_page()
    player = Player(page).open(server.url + SMALL)
    with page.expect_response(START) as spare:
        player.start()
    page.route(START, FAULTS["down"])
    page.keyboard.press("r")
    expect(standing(page)).to_have_text("Witnessed")
    assert player.settle().start().saved["run"] == spare.value.json()["run"]


def test_a_permalink_asks_for_no_run(new_page, server):
    page, asked = new_page(), []
    page.on("request", lambda request: asked.append(request.url))
    game = Player(page).open(f"{server.url}{SMALL}&seed=linked").start()
    assert game.saved["run"] is None
    assert not [url for url in asked if "/api/runs" in url]


@pytest.mark.parametrize("fault", FAULTS)
def test_with_no_run_to_be_had_the_board_is_local_and_says_so(new_page, server, fault):
    page = new_page()
    page.route(START, FAULTS[fault])
    page.goto(server.url + SMALL)
    player = Player(page)
    wait_until(lambda: player.pose)  # a sphere is on show
    assert player.start().saved["run"] is None
    expect(standing(page)).to_have_text("Unwitnessed")


def test_a_run_that_comes_late_replaces_the_stand_in_before_the_first_dig(new_page, server):
    page, held = new_page(), []
    page.route(START, lambda route: held.append(route))
    page.goto(server.url + SMALL)
    player = Player(page)
    wait_until(lambda: player.pose and held)
    expect(standing(page)).to_have_text("Connecting")
    held[0].continue_()
    expect(standing(page)).to_have_text("Witnessed")
    assert player.start().saved["run"]


@pytest.mark.parametrize("fault", FAULTS)
def test_a_failed_deal_makes_a_new_sphere_and_digs_under_the_tap(new_page, server, fault):
    page = new_page()
    page.route(DEAL, FAULTS[fault])
    player = Player(page).open(server.url + SMALL)
    expect(standing(page)).to_have_text("Witnessed")
    x, y = player.centre
    player.hand.drag((x, y), (x - 70, y + 50))
    tapped = player.direction_of((x + 90, y - 60))
    player.hand.tap((x + 90, y - 60))

    game = player.game
    expect(standing(page)).to_have_text("Unwitnessed")
    assert game.board.first == max(range(160), key=lambda cell: dot(game.sites[cell], tapped))


def test_a_win_that_the_server_cannot_hear_of_is_kept_until_it_can(new_page, server):
    page = new_page()
    page.route(FINISH, FAULTS["down"])
    player = Player(page).open(server.url + SHALLOW)
    player.clear(None)
    expect(page.locator(".witness-note")).to_contain_text("Unwitnessed, unless the server answers")
    expect(standing(page)).to_have_text("Unwitnessed")
    (parked,) = player.parked
    assert "replay" in parked["record"]

    page.unroute(FINISH)
    page.evaluate("dispatchEvent(new Event('online'))")
    wait_until(lambda: "verdict" in player.parked[0])


def test_a_rank_is_shown_only_for_a_clear_that_would_get_it(new_page, server):
    page = new_page()
    rank = page.get_by_title("The rank that this time would take").locator("dd")
    card = Player(page).card

    def win(bbbv_per_second, **changes):
        plant(page, server.url, won_game("pure-12x12-22", bbbv_per_second, **changes))
        page.goto(f"{server.url}/quarry/")
        expect(card).to_contain_text("CLEARED")

    win(5.9)
    expect(rank).to_have_text("#1")
    expect(card).to_contain_text("Ranked among all times")
    for speed, why in [(6.1, "counts only when witnessed"), (14, "faster than any human")]:
        win(speed)
        expect(card).to_contain_text(why)
        expect(rank).not_to_contain_text("#")
    win(2, hinted=True)
    expect(rank).to_have_count(0)

    page.route(FINISH, lambda route: route.fulfill(json={"trust": "witnessed", "reason": None}))
    with page.expect_request(re.compile(r"/api/board\?.*trust=witnessed&value=")):
        win(6.1, run="dealt")
    expect(rank).to_have_text("#1")
    expect(card).not_to_contain_text("among all times")
    expect(standing(page)).to_have_text("Witnessed")

    better = {"wouldRank": 9, "wouldPlace": 9, "you": {"value": 1230, "rank": 6, "place": 4}}
    page.route("**/api/board?*value=*", lambda route: route.fulfill(json=better))
    win(2)
    expect(card).to_contain_text("Your 1.23 stays at #4.")
    expect(rank).not_to_contain_text("#")
