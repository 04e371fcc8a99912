"""A daily's replay: kept from those yet to play, shown with its penalties, and checked."""

import re

import pytest
from playwright.sync_api import expect

from devnet.fake import FakeNetwork
from devnet.playing import play_daily
from devnet.processes.orbview import Launcher
from tests.browser.community import Community
from tests.browser.dailies import MOVABLE_CLOCK, set_clock
from tests.browser.storage import plant

AGREES = "Your browser agrees with the server."

TODAY = "2024-06-03"  # by the browser's clock


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("daily")) as launcher:
        yield Community(launcher, network)


@pytest.fixture
def watch(new_page, community):
    page = new_page(touch=True, timezone_id="Etc/GMT+12")
    page.add_init_script(MOVABLE_CLOCK)
    plant(page, community.url, {})
    set_clock(page, f"{TODAY}T23:00-12:00")

    def open_replay(record):
        uri = community.join(f"d{len(community.network.accounts)}").put(record).uri
        community.settle()
        page.goto(f"{community.url}/replay/?uri={uri}")
        return page

    return open_replay


def check(page):
    page.get_by_role("button", name="Check it yourself").click()
    expect(page.locator(".check-result")).to_contain_text(AGREES)
    return page.locator(".check-steps")


def test_todays_replay_asks_first_then_shows_its_penalties_and_passes_the_check(watch):
    page = watch(play_daily(TODAY, lucky=1, hits=2).record(40_000))
    offer = page.get_by_role("link", name="Play it first")
    expect(offer).to_have_attribute("href", f"/daily/?date={TODAY}")
    expect(page.locator("canvas")).to_have_count(0)
    expect(page.locator(".summary")).to_contain_text(re.compile(r"1:25.00.*40.00.*3 · \+45\ss"))
    expect(page.locator(".verdict")).not_to_contain_text("no guess")

    page.get_by_role("button", name="Show the replay").click()
    expect(page.locator(".timeline .guess")).to_have_count(3)
    page.get_by_label("Time in the replay").press("End")
    expect(page.locator(".replay-caption")).to_contain_text("Cleared · +45 s")
    expect(check(page)).to_contain_text("Its 3 guesses make that 1:25.00.")
    page.reload()
    expect(page.locator(".transport")).to_be_visible()


@pytest.mark.long
def test_a_day_that_is_over_is_shown_at_once_whatever_its_verdict(watch):
    date = "2024-02-29"
    page = watch(play_daily(date).record(50_000))
    expect(page.locator(".transport")).to_be_visible()
    expect(page.locator(".summary .stat-row")).to_contain_text("0 · pure")
    expect(check(page)).to_contain_text("with no guess")

    guessed = play_daily(date, hits=1)
    for record, words in [
        (guessed.record(50_000, value=50_000), "with 15 s for each guess, do not add up"),
        (guessed.record(detail="guesses=0"), "another number of guesses"),
        (guessed.record(replay=False), "no moves to work the result out from"),
        (guessed.record(createdAt="2024-02-01T00:00:00Z"), "before its day began"),
        (guessed.record(game="someday"), "not a date"),
    ]:
        watch(record)
        expect(page.locator(".summary .verdict")).to_contain_text(words)
        expect(page.locator(".summary")).not_to_contain_text("pure")
        check(page)


@pytest.mark.long
def test_an_ordinary_score_on_the_board_asks_too_but_not_one_who_has_finished_the_day(watch):
    page = watch(play_daily(TODAY).played.record())
    expect(page.get_by_role("link", name="Play it first")).to_be_visible()
    day = {"startedAt": 0, "replay": "", "onTheDay": True, "finish": {"value": 9000, "guesses": 0}}
    key = f"orbview.daily.{TODAY}.v1"
    page.evaluate("([key, day]) => localStorage.setItem(key, JSON.stringify(day))", [key, day])
    page.reload()
    expect(page.locator(".transport")).to_be_visible()
