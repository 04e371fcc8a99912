"""A visitor is told the truth about an address, finds things, and keeps their place."""

import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from devnet.fake import FakeNetwork
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from tests.browser.community import Community, appear_signed_in, days_ago

SHALLOW = "pure-9x9-10"
DARTS = "/boards/?site=darts&game=501"
NO_SUCH_BOARD = "There is no such board"

# The WCAG ratio of each badge's text to all the backgrounds beneath it, mixed by a canvas.
CONTRASTS = """badges => badges.map((badge) => {
  const pen = document.createElement("canvas").getContext("2d");
  const paint = (colour) => {
    pen.fillStyle = colour;
    pen.fillRect(0, 0, 1, 1);
    const [r, g, b] = [...pen.getImageData(0, 0, 1, 1).data].map((byte) => byte / 255)
      .map((c) => (c <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4));
    return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
  };
  const layers = [];
  for (let part = badge; part; part = part.parentElement) layers.unshift(getComputedStyle(part));
  const ground = layers.map((layer) => paint(layer.backgroundColor)).at(-1);
  const ink = paint(layers.at(-1).color);
  return Math.max(ink / ground, ground / ink);
})"""


def elsewhere(site, game, value, days=0, **fields):
    score = {"site": site, "game": game, "value": value, "unit": "pts"}
    return score | {"createdAt": days_ago(days), **fields}


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("visiting")) as launcher:
        community = Community(launcher, network)
        crowd = community.crowd = [community.join(f"p{rank}") for rank in range(1, 76)]
        for rank, account in enumerate(crowd, 1):
            account.put(elsewhere("darts", "501", 1000 - rank, days=2))
        for seconds, account in enumerate(crowd[:10], 60):
            community.score(account, SHALLOW, seconds, "witnessed")

        ida = community.ida = community.join("ida", "Ida")
        for seconds, trust, days in ((90, "replayed", 9), (5, "claimed", 6), (50, "checked", 3)):
            community.score(ida, SHALLOW, seconds, trust, days)
        ida.put(elsewhere("zebra", "golf", 12_345_678, days=1, higherIsBetter=False))
        crowd[0].put(elsewhere("zebra", "golf", 12_345_678, days=900, higherIsBetter=False))

        community.daily = community.join("daily")
        for day in range(105):
            community.daily.put(elsewhere("daily", f"day-{day}", day, days=110 - day))
        community.settle()
        yield community


@pytest.fixture
def go(new_page, community):
    def open_page(path, viewer=None, **options):
        page = new_page(**options)
        if viewer:
            appear_signed_in(page, viewer)
        page.goto(community.url + path)
        return page

    return open_page


def title(page):
    return page.get_by_role("heading", level=1)


def wait_until_at(row, top):
    """Rows have fractional heights, and a page scrolls by whole pixels."""
    wait_until(lambda: abs(row.bounding_box()["y"] - top) < 2)


def test_a_board_that_does_not_exist_says_so_and_offers_the_nearest(go, community):
    page = go("/boards/?site=orb&game=pure-160-28")
    expect(page.locator(".board-note")).to_contain_text("No times yet.")
    for query, nearest in {
        "site=orb&game=pure-320-63": "Orb · Medium sphere",
        "site=nosuch": "Orb · Medium sphere",
        "site=Orb&game=pure-160-28": "Orb · Small sphere",
        "site=darts&game=501&unit=points": "darts · 501",
        "site=darts&game=501&higherIsBetter=1": "darts · 501",
        "site=daily&game=Day-2": "daily · day-2",
        "site=daily": "daily · day-104",
    }.items():
        page.goto(f"{community.url}/boards/?{query}")
        expect(title(page)).to_have_text(NO_SUCH_BOARD)
        expect(page.locator(".offers bdi").first).to_have_text(nearest)
        expect(page.locator(".liveness, .directory [aria-current]")).to_have_count(0)
    page.locator(".offers a").first.click()
    expect(page.locator(".rows .figure")).to_have_text(["104 pts"])


def test_a_missing_board_appears_with_its_first_score(go, community):
    page = go("/boards/?site=darts&game=new")
    expect(title(page)).to_have_text(NO_SUCH_BOARD)
    community.crowd[-1].put(elsewhere("darts", "new", 7, days=3))
    expect(page.locator(".rows .figure")).to_have_text(["7 pts"])


def test_a_failing_server_is_not_taken_for_a_missing_thing_or_quoted(go, community):
    page = go("/replay/?uri=at://cut")
    expect(title(page)).to_have_text("There is no such score")
    fault = {"error": "InternalServerError", "message": "raw text"}
    page.route("**/api/**", lambda route: route.fulfill(status=500, json=fault))
    for path in ("/status/", "/boards/", "/player/?actor=a.test", "/replay/?uri=x", DARTS):
        page.goto(community.url + path)
        expect(page.locator("main")).to_contain_text("The server had a fault.")
        expect(page.locator("main")).not_to_contain_text(re.compile("raw text|no such|No scores"))
    page.unroute("**/api/**")
    expect(page.locator(".row")).to_have_count(50)
    expect(page.locator("main")).not_to_contain_text("fault")


def test_a_card_agrees_with_its_ranking_and_its_chart(go, community):
    page = go(f"/player/?actor={community.ida.handle}", touch=True)
    card = page.locator(".bests li", has_text="Shallow")
    expect(card).to_contain_text("50.00#1 of 11 among all times")
    expect(page.locator(".bests .board-name")).to_have_text(["Shallow", "golf"])
    expect(page.locator(".site-bests h2")).to_have_text(["Quarry", "zebra"])
    expect(card.locator(".badge")).to_have_text("unproven")
    expect(page.locator(".history li:has(.no-replay)")).to_contain_text(["Quarry"] * 2)
    expect(page.locator(".history li", has_text="zebra")).not_to_contain_text("no replay")
    expect(page.locator(".bests li").last).to_contain_text("#1 of 2 · Lower wins")
    page.get_by_label("Board", exact=True).select_option(label="Quarry · Shallow")
    expect(page.locator(".progress circle")).to_have_count(2)
    page.reload()
    expect(page.locator(".progress a:has(.best)").last).to_contain_text("50.00")
    expect(page.locator(".progress > p")).to_contain_text("Left out: 1 score")

    long = page.locator(".bests .figure", has_text="12,345,678 pts")
    assert long.evaluate("e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight")
    card.get_by_role("link", name="Shallow").tap()
    expect(page.locator(".you .rank")).to_have_text("1")
    expect(page.locator(".board-note")).to_have_text("11 players")
    expect(page.locator(".row:has(.no-replay) .name")).to_have_text(["Ida"])
    for word, meaning in (("Pure", "no guess"), ("Hard mode", "forged"), ("3BV", "fewest digs")):
        page.get_by_role("button", name=word, exact=True).tap()
        expect(page.get_by_role("dialog")).to_contain_text(meaning)
        page.get_by_role("dialog").tap()


def test_a_site_with_many_cards_shows_a_few_until_asked_and_again_after_back(go, community):
    page = go(f"/player/?actor={community.daily.did}", touch=True)
    names = page.locator(".bests .board-name")
    expect(names).to_have_text([f"day-{day}" for day in range(8)])
    page.get_by_role("button", name="Show all 100").tap()
    expect(names.nth(8)).to_be_focused()
    names.nth(20).tap()
    expect(page.locator(".leaderboard h2")).to_have_text("daily · day-20")
    page.go_back()
    expect(names).to_have_count(100)


def test_filters_are_in_the_address_and_survive_a_reload_and_back(go):
    page = go(f"/boards/?site=quarry&game={SHALLOW}")
    expect(page.locator(".row")).to_have_count(10)
    expect(page.locator(".direction")).to_have_text("Lower wins")
    page.get_by_role("button", name="All times").dblclick()
    filters = {"Period": "week", "Lowest trust shown": "replayed", "Ranking": "3bvs"}
    for label, value in filters.items():
        page.get_by_label(label).select_option(value)
    expect(page).to_have_url(re.compile("tab=all&period=week&trust=replayed&sort=3bvs$"))
    page.reload()
    for label, value in filters.items():
        expect(page.get_by_label(label)).to_have_value(value)
    expect(page.locator(".direction")).to_have_text("Higher wins")
    for _ in filters:
        page.go_back()
    expect(page.locator(".row")).to_have_count(11)
    expect(page.get_by_label("Period")).to_have_value("all")
    page.go_back()
    expect(page.locator('.leaderboard [aria-pressed="true"]')).to_have_text("Witnessed")

    page.get_by_role("link", name="Quarry", exact=True).click()
    page.get_by_label("Period").select_option("today")
    page.reload()
    expect(page.get_by_label("Period")).to_have_value("today")


@pytest.mark.parametrize("listing", ["board", "player"])
def test_more_rows_come_with_a_sign_and_the_place_among_them_is_kept(go, community, listing):
    path, selector = {
        "board": (DARTS, ".row"),
        "player": (f"/player/?actor={community.daily.did}", ".history li"),
    }[listing]
    page, held = go(path, touch=True), []
    rows = page.locator(selector)
    expect(rows).to_have_count(50)
    page.route(re.compile(f"/api/{listing}.*cursor="), lambda route: held.append(route), times=1)
    page.get_by_role("button", name="Show more").dblclick()
    expect(page.get_by_role("button", name="Loading more…")).to_be_visible()
    wait_until(lambda: page.title() and held)[0].continue_()
    expect(rows).to_have_count(75 if listing == "board" else 100)

    row = rows.nth(54)
    row.evaluate("row => scrollBy(0, row.getBoundingClientRect().top + 10)")
    expect(page).to_have_url(re.compile(r"&at=55\b"))
    shared = page.context.new_page()
    shared.goto(page.url)
    wait_until_at(shared.locator(selector).nth(54), 0)
    shared.close()
    page.reload()
    wait_until_at(row, -10)
    rows.nth(58).locator("a").last.tap()
    expect(page.get_by_label("Verdict")).to_be_visible()
    page.go_back()
    wait_until_at(row, -10)


def test_sites_are_listed_apart_from_their_boards_with_the_latest_first(go):
    page = go(DARTS)
    expect(page.locator(".direction")).to_have_text("Higher wins")
    sites, boards = page.get_by_label("Site"), page.locator(".directory li bdi")
    expect(sites.locator("option")).to_have_text(["Orb", "Quarry", "zebra", "darts", "daily"])
    sites.select_option("daily")
    expect(page.locator(".leaderboard h2")).to_have_text("daily · day-104")
    expect(boards).to_have_text([f"day-{day}" for day in range(5, 105)])
    page.get_by_role("button", name="List more boards").click()
    expect(boards).to_have_text([f"day-{day}" for day in range(105)])
    sites.select_option("zebra")
    expect(page.locator(".rows .figure")).to_have_text(["12,345,678 pts"] * 2)
    expect(page.locator(".rows .rank.podium")).to_have_text(["1", "1"])
    expect(page.locator(".no-replay")).to_have_count(0)
    expect(page.locator(".direction")).to_have_text("Lower wins")


def test_a_wrong_address_leads_on_and_the_masthead_finds_a_player(go, community):
    page = go("/leaderboard?site=darts&game=501", touch=True, viewer=community.crowd[0])
    expect(title(page)).to_have_text("There is no such page")
    page.locator(".offers a").first.tap()
    expect(page.locator(".leaderboard h2")).to_have_text("darts · 501")
    for typed, found in ((f" @{community.ida.handle.upper()}", "Ida"), ("?!", "not a handle")):
        expect(page.get_by_role("searchbox")).to_be_hidden()
        page.get_by_role("button", name="Search for someone").tap()
        page.keyboard.type(typed)
        page.keyboard.press("Enter")
        expect(title(page)).to_contain_text(found)


def test_the_search_and_a_game_do_not_take_each_others_keys(visit):
    player = visit("/?seed=search&size=s&first=0")
    page, before = player.page, player.start().moves
    search = page.get_by_role("searchbox")
    search.press_sequentially("dr h.m1")
    expect(search).to_have_value("dr h.m1")
    assert player.game.moves == before
    page.keyboard.press("Escape")
    page.keyboard.press("?")
    expect(player.card).to_be_visible()

    page.set_viewport_size({"width": 320, "height": 568})
    Player(page).settle()
    assert page.locator(".masthead").evaluate("e => e.scrollWidth") == 320


def test_every_badge_is_legible_on_a_highlighted_row_in_both_themes(go, community):
    page = go(f"/boards/?site=quarry&game={SHALLOW}&tab=all", viewer=community.ida)
    badges = page.locator(".you .badge")
    expect(badges).to_have_count(1)
    badges.evaluate(
        """(badge, levels) => levels.forEach((level) => {
          const copy = badge.cloneNode(true);
          copy.className = `badge trust ${level}`;
          badge.after(copy);
        })""",
        ["rejected", "claimed", "replayed", "witnessed"],
    )
    for theme in ("dark", "light"):
        page.emulate_media(color_scheme=theme)
        expect(page.locator("html")).to_have_attribute("data-theme", theme)
        ratios = badges.evaluate_all(CONTRASTS)
        assert len(ratios) == 5
        assert min(ratios) >= 4.5, (theme, ratios)
