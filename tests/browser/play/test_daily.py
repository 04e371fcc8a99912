"""The daily's page with no service behind it."""

import re

import pytest
from playwright.sync_api import expect

from devnet.browser.bare_site import BareSite
from devnet.browser.daily import DailyPlayer
from devnet.browser.player import wins
from tests.browser.dailies import MOVABLE_CLOCK, finished_day, set_clock
from tests.browser.posting import press
from tests.browser.storage import plant, read_sample

MONDAY = "2026-06-01"
SAMPLE = read_sample("storage-daily.json")


def open_at(new_page, site, moment, items, path="/daily/"):
    page = new_page(touch=True, timezone_id="Pacific/Auckland")
    page.context.add_init_script(MOVABLE_CLOCK)
    plant(page, site.url, items)
    set_clock(page, f"{moment}+12:00")
    page.goto(site.url + path)
    return page


def test_a_newcomer_plays_through_a_mine_a_reload_a_second_tab_and_midnight(new_page, bare_site):
    page = open_at(new_page, bare_site, f"{MONDAY}T23:50", {}, "/daily/?shared=2026-06-02")
    player = DailyPlayer(page, MONDAY)
    expect(player.card).to_contain_text("A number counts the mines that touch it.")
    expect(player.card).to_contain_text("opens at your midnight, in 10\N{NO-BREAK SPACE}min")
    expect(page.locator("canvas")).to_be_hidden()
    other = DailyPlayer(page.context.new_page(), MONDAY)
    other.page.goto(f"{bare_site.url}/daily/")

    mine = player.start_clock().game.certain().mines[0]
    player.dig(mine)
    expect(player.note).to_contain_text("+15\N{NO-BREAK SPACE}s That was a mine.")
    expect(other.gauge("guesses")).to_have_text("1")
    other.page.close()
    page.keyboard.press("r")
    expect(player.note).to_contain_text("no restart")

    set_clock(page, "2026-06-02T00:05+12:00")
    page.goto(f"{bare_site.url}/daily/")
    expect(player.wait_for_board().gauge("clock")).to_have_text(re.compile(r"^1[56]:"))
    expect(player.gauge("mines")).to_have_text("27")
    player.clear(None)
    expect(player.card).to_contain_text("1-day streak")
    expect(player.card).to_contain_text("Other results cannot be shown.")
    expect(player.card.get_by_role("link", name="Play today's board")).to_be_visible()
    press(page, "Share")
    expect(page.get_by_label("Text to share")).to_have_value(
        re.compile(
            r"^Orb Daily, 1 Jun 2026, sphere: 1\d:\d\d\.\d\d, 1 guess \(\+15\ss\)\n"
            rf"💥\S+\n{bare_site.url}/daily/\?shared={MONDAY}$"
        )
    )
    press(page.get_by_role("dialog"), "Close")

    first = player.day
    press(page, "Practise")
    expect(page.locator(".standing")).to_have_text("Practice")
    press(page, "Stop")
    assert player.day == first
    set_clock(page, "2026-06-02T08:00+12:00")
    expect(player.card).to_contain_text("Tuesday, June 2, 2026")
    expect(player.card).to_contain_text("make your streak 2 days")
    expect(player.card).to_contain_text("the same cells come again")
    assert page.url == f"{bare_site.url}/daily/"


def test_stored_days_open_whole_and_a_wrong_date_leads_to_today(new_page, bare_site):
    page = open_at(new_page, bare_site, "2026-06-03T21:00", SAMPLE, "/daily/?date=2026-06-04")
    card = page.locator(".stage-card")
    expect(card).to_contain_text("That day has not come yet")
    set_clock(page, "2026-06-03T22:00+12:00")
    expect(card).to_contain_text("at your midnight, in 2\N{NO-BREAK SPACE}h.")
    card.get_by_role("link", name="Play today's board").tap()
    expect(card).to_contain_text("CLEARED — PURE")
    expect(card).to_contain_text("2-day streak")
    expect(card).to_contain_text("Next board in 2\N{NO-BREAK SPACE}h")
    expect(card.get_by_role("link", name="Review")).to_be_visible()

    press(page, "Earlier days")
    page.get_by_role("link", name="Monday, June 1, 2026, done later").tap()
    expect(card.locator(".final")).to_have_text("1:15.00")
    expect(card).to_contain_text("An earlier day earns no streak.")
    press(page, "Earlier days")
    press(page, "Earlier month")
    page.get_by_role("link", name="Sunday, May 31, 2026, unfinished").tap()
    expect(page.locator(".standing")).to_have_text("Earlier day")
    page.go_back()
    expect(card.locator(".final")).to_have_text("1:15.00")

    page.goto(f"{bare_site.url}/daily/?date=<b>2026-02-30")
    expect(card).to_contain_text("This link asks for “<b>2026-02-30”.")
    page.goto(f"{bare_site.url}/boards/?site=orb-daily&game={MONDAY}")
    expect(card.locator(".final")).to_have_text("1:15.00")


@pytest.mark.long
def test_a_game_left_overnight_stays_and_offers_the_new_board(new_page, bare_site):
    page = open_at(new_page, bare_site, f"{MONDAY}T23:50", {})
    player = DailyPlayer(page, MONDAY).start_clock()
    set_clock(page, "2026-06-02T00:01+12:00")
    expect(page).to_have_url(f"{bare_site.url}/daily/?date={MONDAY}")
    expect(player.note).to_be_hidden()
    set_clock(page, "2026-06-02T07:00+12:00")
    expect(player.note).to_contain_text("A new one is ready.")
    page.reload()
    press(page, "Play today's")
    expect(player.card).to_contain_text("Tuesday, June 2, 2026")
    page.go_back()
    expect(player.gauge("clock")).to_have_text(re.compile("^7:1"))


@pytest.mark.long
@pytest.mark.parametrize("day", range(2, 7))
def test_each_surface_of_the_week_is_played_through_a_mine(new_page, bare_site, day):
    date = f"2026-06-0{day}"
    page = open_at(new_page, bare_site, f"{date}T12:00", {})
    player = DailyPlayer(page, date).start_clock()
    player.dig(player.board.mines[0])
    player.clear(None)
    expect(player.card).to_contain_text("for 1 guess")


@pytest.mark.long
def test_one_who_has_flagged_the_last_safe_cell_is_told_why_the_game_goes_on(new_page, bare_site):
    player = DailyPlayer(open_at(new_page, bare_site, f"{MONDAY}T12:00", {}), MONDAY).start_clock()
    game, _ = player.play_until(wins)
    *others, last = game.hidden
    player.flag(*others)
    expect(player.note).to_be_hidden()
    player.flag(last)
    expect(player.note).to_contain_text("There are more flags than mines.")


@pytest.mark.long
def test_an_instance_that_leaves_the_daily_out_says_so(new_page, bare_site):
    def with_orb_alone(route):
        html = route.fetch().text().replace('"plcUrl"', '"sites":["orb"],"plcUrl"')
        route.fulfill(body=html, content_type="text/html")

    page = open_at(new_page, bare_site, "2026-06-03T21:00", SAMPLE)
    page.route("**/daily/", with_orb_alone)
    page.reload()
    expect(page.locator(".stage-card")).to_contain_text("does not keep the daily's results")
    expect(page.locator(".faces")).to_be_hidden()


@pytest.mark.long
def test_a_result_that_is_open_at_midnight_leads_to_the_board_that_was_shared(new_page, bare_site):
    (key, day), *_ = finished_day(MONDAY, 60_000).items()
    items = {key: day | {"startedAt": 1_780_314_600_000}}  # 23:50 in Auckland
    page = open_at(new_page, bare_site, f"{MONDAY}T23:55", items, "/daily/?shared=2026-06-02")
    note = page.locator(".stage-card .shared")
    expect(note).to_contain_text("opens at your midnight")
    set_clock(page, "2026-06-02T00:01+12:00")
    note.get_by_role("link", name="Open that board").tap()
    expect(page.locator(".stage-card")).to_contain_text("Tuesday, June 2, 2026")


@pytest.mark.long
def test_with_storage_blocked_and_the_server_gone_a_keyboard_still_plays(new_page):
    page = new_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw Error() }})")
    with BareSite() as site:
        page.goto(f"{site.url}/daily/?date=2024-06-03")
        expect(page.get_by_role("button", name="Start the clock")).to_be_visible()
    page.keyboard.press("Enter")
    player = DailyPlayer(page, "2024-06-03").wait_for_board()
    page.keyboard.press("n")
    player.settle()
    page.keyboard.press("m")
    expect(player.gauge("mines")).to_have_text("27")
    expect(player.note).to_contain_text("Storage is blocked or full")
    page.keyboard.press("h")
    expect(player.note).to_contain_text("The daily has no hints.")
