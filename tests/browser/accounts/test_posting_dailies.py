"""An account gets one record for a day, whatever is tried."""

from datetime import UTC, datetime, timedelta

import pytest
from playwright.sync_api import expect

from devnet.playing import play_daily
from devnet.waiting import wait_until
from tests.browser.dailies import finished_day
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

TODAY = datetime.now(UTC).date()


def test_the_first_result_is_posted_through_sign_in_and_is_never_overwritten(
    new_page, server, account
):
    today, yesterday, earlier = (str(TODAY - timedelta(days)) for days in (0, 1, 9))
    account.put(play_daily(yesterday).record(70_000))
    page = new_page(touch=True, timezone_id="UTC")
    card = page.locator(".stage-card")
    plant(page, server.url, finished_day(today, 60_000, 1) | finished_day(earlier, 9000, late=True))
    page.goto(f"{server.url}/daily/?date={today}")
    expect(card).to_contain_text("No one else has posted a result yet.")
    expect(card.get_by_text("not a Bluesky post")).to_be_visible()
    press(card, "Post")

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
    claimed, deleted = "2026-06-01", "2026-06-02"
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
