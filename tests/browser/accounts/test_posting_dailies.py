"""An account gets one record for a day, whatever is tried."""

from datetime import timedelta

import pytest
from playwright.sync_api import expect

from devnet.playing import play_daily
from devnet.waiting import wait_until
from tests.browser.community import appear_signed_in
from tests.browser.dailies import MOVABLE_CLOCK, finished_day, midday_zone
from tests.browser.posting import (
    GET,
    PUT,
    cut_off,
    failing,
    posted,
    press,
    problem,
    sign_in,
    signed_in_page,
)
from tests.browser.storage import plant

ZONE, TODAY = midday_zone()


def test_the_first_result_is_posted_through_sign_in_and_is_never_overwritten(
    new_page, server, account
):
    today, yesterday, earlier = str(TODAY), str(TODAY - timedelta(1)), "2024-02-26"
    account.put(play_daily(yesterday).record(70_000))
    page = new_page(touch=True, timezone_id=ZONE)
    card = page.locator(".stage-card")
    plant(page, server.url, finished_day(today, 60_000, 1) | finished_day(earlier, 9000, late=True))
    page.goto(f"{server.url}/daily/?date={today}")
    expect(card).to_contain_text("No one else has posted a result yet.")
    expect(card.get_by_text("not a Bluesky post")).to_be_visible()
    press(card, "Post")
    expect(card.locator(".primary:visible")).to_have_text(["Sign in and post"])

    page.route(PUT, failing(500))
    sign_in(page, account)
    expect(problem(page)).to_contain_text("Your time is kept here.")
    assert (page.url, len(account.records())) == (f"{server.url}/daily/?date={today}", 1)
    page.unroute(PUT)
    press(card, "Try again")
    expect(posted(page)).to_be_visible()
    expect(card).to_contain_text("2-day streak")
    records = account.records()
    assert sorted(record["value"]["value"] for record in records) == [70_000, 75_000]

    # A second device's faster game, when neither the index nor a first read tells of the other.
    page.evaluate(
        "for (const key in localStorage) if (/parked/.test(key)) delete localStorage[key]"
    )
    plant(page, server.url, finished_day(today, 30_000))
    page.route("**/api/**", cut_off)
    page.route(GET, cut_off, times=1)
    page.goto(f"{server.url}/daily/?date={today}")
    press(card, "Post")
    expect(card).to_contain_text("your account has an earlier result for this day")
    assert account.records() == records
    page.unroute("**/api/**")
    page.reload()
    expect(card.locator(".final .figure")).to_have_text("1:15.00")
    expect(card).to_contain_text("it is the one that counts. Your game here took 30.00.")

    page.goto(f"{server.url}/daily/?date={yesterday}")
    expect(card).to_contain_text("You posted this result from elsewhere.")
    page.goto(f"{server.url}/daily/?date={earlier}")
    press(card, "Post")
    expect(posted(page)).to_be_visible()
    details = {record["value"]["game"]: record["value"]["detail"] for record in account.records()}
    assert details[earlier] == "guesses=0 late=1"

    wait_until(lambda: earlier in server.get("/api/daily/streak", actor=account.did)["played"])
    page.goto(f"{server.url}/player/")
    expect(page.locator(".bests li")).to_have_text(["Orb Daily3 days2-day streak"])


@pytest.mark.long
def test_a_claimed_or_a_deleted_first_result_keeps_its_turn(new_page, server, account):
    claimed, deleted = "2024-02-26", "2024-02-27"
    account.put(play_daily(claimed).record(70_000, replay=False))
    first = account.put(play_daily(deleted).record(70_000))
    wait_until(lambda: server.get("/api/daily/spread", date=deleted)["players"])
    account.delete(first["rkey"])
    wait_until(lambda: not server.get("/api/daily/spread", date=deleted)["players"])
    page = signed_in_page(new_page, server, account)
    card = page.locator(".stage-card")
    plant(page, server.url, finished_day(claimed, 30_000) | finished_day(deleted, 30_000))

    page.goto(f"{server.url}/daily/?date={claimed}")
    press(card, "Post")
    expect(card).to_contain_text("your account has an earlier result for this day")
    assert len(account.records()) == 1

    page.goto(f"{server.url}/daily/?date={deleted}")
    press(card, "Post")
    expect(posted(page)).to_be_visible()
    page.reload()
    expect(card).to_contain_text("This server has not counted it so far.")


@pytest.mark.long
def test_a_result_stays_its_posters_after_a_sign_out_and_for_another_account(
    new_page, server, new_account
):
    date, poster = "2024-03-04", new_account()
    page = signed_in_page(new_page, server, poster)
    card = page.locator(".stage-card")
    plant(page, server.url, finished_day(date, 30_000))
    page.goto(f"{server.url}/daily/?date={date}")
    press(card, "Post")
    wait_until(lambda: server.get("/api/daily/spread", date=date)["players"])
    press(page, "Sign out")
    page.reload()
    expect(card).to_contain_text("No one else has posted a result yet.")

    appear_signed_in(page, new_account())
    page.reload()
    expect(card).to_contain_text("This browser's result has been posted to another account.")
    expect(posted(page)).to_be_hidden()


@pytest.mark.long
def test_a_visitor_whose_day_is_ahead_sees_the_streak_of_a_player_who_has_yet_to_play(
    new_page, server, account
):
    account.put(play_daily(str(TODAY)).record(70_000))
    wait_until(lambda: server.get("/api/daily/streak", actor=account.did)["current"])
    page = new_page(timezone_id=ZONE)
    page.add_init_script(MOVABLE_CLOCK)
    plant(page, server.url, {"test.clock": 2 * 86_400_000})
    page.goto(f"{server.url}/player/?actor={account.did}")
    expect(page.locator(".bests li")).to_have_text(["Orb Daily1 day1-day streak"])
