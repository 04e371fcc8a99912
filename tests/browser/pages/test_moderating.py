"""The page at /mod/ on a phone, when things go wrong, and the Report button that feeds it."""

import json

import pytest
from playwright.sync_api import expect

from devnet.fake import FakeNetwork
from devnet.playing import play
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from indexer.store.moderation import decisions, moderators
from indexer.store.moderation.log import read_log
from tests.browser.community import Community
from tests.browser.moderating import (
    assert_fits_a_thumb,
    button,
    decide,
    link_for,
    news,
    operate,
    start_deciding,
)
from tests.browser.storage import read_sample

SEAM = "pure-12x12-22"
MARKUP = '<img src=x onerror="document.title=1">' + "W" * 20


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("moderating")) as launcher:
        yield Community(launcher, network)


def logged(community, account):
    found = operate(community.server, lambda change: read_log(change.conn, account.did, None))
    return [(one.by, one.action, one.reason) for one in found]


def wait_until_judged(community, uri):
    """`settle` would also wait for the scores that another test has hidden."""
    wait_until(lambda: community.is_ready(uri))


def signed_in(new_page, community, name, path):
    page = new_page(touch=True)
    page.goto(link_for(community.server, name))
    expect(page.get_by_role("heading", name="to review")).to_be_visible()
    page.goto(f"{community.url}/mod/{path}")
    return page


def test_a_report_is_reviewed_and_nothing_typed_is_lost(new_page, community):
    account = community.join("accused", MARKUP)
    uri = community.score(account, SEAM, 70)
    wait_until_judged(community, uri)
    page = new_page(touch=True)
    page.goto(f"{community.url}/replay/?uri={uri}")
    link = link_for(community.server, "Kim")
    button(start_deciding(page, "Report", MARKUP), "Send report").tap()
    expect(page.locator(".report")).to_contain_text("It is in the moderators' queue")

    page.goto(link)
    page.get_by_role("link", name="Reported", exact=True).tap()
    page.get_by_role("link", name="1 report").tap()
    expect(page.locator(".remark q")).to_have_text(MARKUP)
    expect(page.locator(".profile .name")).to_have_text(MARKUP)
    expect(page.locator("main img")).to_have_count(0)
    assert_fits_a_thumb(page)

    dialog = start_deciding(page, "Approve", "watched it twice")
    page.reload()
    expect(dialog.get_by_label("Reason")).to_have_value("watched it twice")
    page.set_viewport_size({"width": 844, "height": 390})
    expect(button(dialog, "Approve")).to_be_in_viewport(ratio=1)
    page.set_viewport_size({"width": 390, "height": 844})

    # The server decides, but its answer is lost; then the thumb bounces.
    page.route("**/api/mod/score", lambda route: (route.fetch(), route.abort()), times=1)
    button(dialog, "Approve").tap()
    expect(dialog.get_by_role("alert")).to_contain_text("may or may not have been saved")
    button(dialog, "Approve").evaluate("button => { button.click(); button.click() }")
    expect(news(page)).to_contain_text("Nothing changed: it is approved already")
    expect(button(page, "Undo approval")).to_be_visible()
    assert logged(community, account) == [("Kim", "approve", "watched it twice")]

    page.goto(f"{community.url}/replay/?uri={uri}")
    expect(page.locator(".verdict")).to_contain_text("A moderator looked at this score")
    page.goto(f"{community.url}/boards/?site=quarry&game={SEAM}&tab=all")
    expect(page.locator(".row", has_text="accused").locator(".reviewed")).to_be_visible()


@pytest.mark.long
def test_a_link_works_once_and_a_session_can_end_under_an_open_dialog(new_page, community):
    account = community.join("target")
    uri = community.score(account, SEAM, 71)
    wait_until_judged(community, uri)
    link_for(community.server, "Someone else")
    link, page, stranger = (
        link_for(community.server, "Lee"),
        new_page(touch=True),
        new_page(touch=True),
    )
    stranger.goto(f"{community.url}/mod/")
    expect(stranger.get_by_role("heading", name="You are not signed in")).to_be_visible()
    page.goto(link)
    expect(page.locator(".moderator")).to_contain_text("Lee")
    assert (page.url, page.evaluate("document.cookie")) == (f"{community.url}/mod/", "")
    stranger.goto(link)  # only the fragment changes
    expect(stranger.get_by_role("heading", name="This link does not work")).to_be_visible()
    tab = page.context.new_page()
    tab.goto(link)
    expect(news(tab)).to_contain_text("You are still signed in as Lee")

    page.get_by_role("searchbox").fill(f" https://other.example/replay/?uri={uri}&t=5 ")
    button(page, "Look up").tap()
    dialog = start_deciding(page, "Hide", "typed with care")
    operate(community.server, lambda change: moderators.dismiss(change, "Lee"))
    button(dialog, "Hide").tap()
    expect(dialog.get_by_role("alert")).to_contain_text("you are no longer signed in")
    tab.goto(link_for(community.server, "Max"))
    expect(tab.locator(".moderator")).to_contain_text("Max")
    button(dialog, "Hide").tap()
    expect(dialog.get_by_role("alert")).to_contain_text("now signed in as Max")
    assert logged(community, account) == []
    button(dialog, "Hide").tap()
    expect(news(page)).to_contain_text("You hid a score")
    assert logged(community, account) == [("Max", "hide", "typed with care")]

    page.once("dialog", lambda question: question.accept())
    button(page, "Sign out").tap()
    expect(page.get_by_role("heading", name="You are not signed in")).to_be_visible()
    tab.reload()
    expect(tab.get_by_role("heading", name="You are not signed in")).to_be_visible()


@pytest.mark.long
def test_a_score_that_has_moved_on_is_shown_again_before_any_decision(new_page, community):
    account = community.join("shifty")
    uri = account.put(play(SEAM, "before").record(72_000), "key").uri
    wait_until_judged(community, uri)
    page = signed_in(new_page, community, "Kim", f"?uri={uri}")
    dialog = start_deciding(page, "Approve", "looks fine")
    account.put(play(SEAM, "after").record(40_000), "key")
    wait_until(lambda: community.server.get("/api/score", uri=uri)["value"] == 40_000)
    wait_until_judged(community, uri)
    button(dialog, "Approve").tap()
    expect(page.get_by_role("heading", level=1)).to_have_text("40.00")
    expect(news(page)).to_contain_text("Nothing was changed. Its player has changed the record")
    expect(page.locator(".transport")).to_contain_text("40.00")

    operate(community.server, lambda change: decisions.hide(change, uri, "a copy", "Lee"))
    button(page, "Approve").tap()
    expect(dialog.get_by_label("Reason")).to_have_value("looks fine")
    button(dialog, "Approve").tap()
    expect(news(page)).to_contain_text("Another decision came first: hide, by Lee")
    expect(button(page, "Restore")).to_be_visible()
    assert logged(community, account) == [("Lee", "hide", "a copy")]


@pytest.mark.long
def test_masks_bans_and_boards_are_decided_and_undone_from_the_log(new_page, community):
    account = community.join("rude", "Rude words")
    record = {"site": "<b>spam", "game": "buy-now", "value": 1, "createdAt": "2026-01-01T00:00:00Z"}
    uri = account.put({"$type": "com.minomobi.lab.score", **record}).uri
    wait_until_judged(community, uri)

    def public():
        return community.server.http.get("/api/score", params={"uri": uri}).json()

    page = signed_in(new_page, community, "Kim", "?actor=nobody.test")
    expect(page.get_by_role("heading", name="Nothing was found")).to_be_visible()
    page.get_by_role("searchbox").fill(f"{community.url}/player/?actor={account.handle}")
    page.keyboard.press("Enter")
    button(page, "Mask name").tap()
    dialog = page.get_by_role("dialog")
    button(dialog, "Mask name").tap()
    expect(dialog.get_by_role("alert")).to_contain_text("Give a reason")
    button(dialog, "Offensive").tap()
    assert_fits_a_thumb(page)
    button(dialog, "Mask name").tap()
    expect(news(page)).to_contain_text("You masked a player's name")
    assert (public()["displayName"], public()["value"]) == (None, 1)
    decide(page, "Ban", "spam", "You banned a player")
    assert public()["error"] == "NotFound"
    decide(page, "Undo", "too harsh", "You lifted a ban")

    page.get_by_role("link", name="Sites", exact=True).tap()
    page.get_by_role("link", name="<b>spam").tap()
    decide(page, "Hide site", "spam", "You hid a site")
    assert public()["error"] == "NotFound"
    assert_fits_a_thumb(page)
    page.get_by_role("link", name="Log", exact=True).tap()
    page.get_by_role("button", name="Undo: Kim hid a site, <b>spam").tap()
    button(dialog, "Decided by mistake").tap()
    button(dialog, "Undo").tap()
    expect(page.locator(".decision").first).to_contain_text("Kim restored a site")
    assert public()["value"] == 1
    assert_fits_a_thumb(page)

    page.route("**/api/mod/queue*", lambda route: route.fulfill(status=502, body="down"), times=1)
    page.get_by_role("link", name="Queue", exact=True).tap()
    button(page, "Try again").tap()
    expect(page.get_by_role("heading", name="to review")).to_be_visible()


@pytest.mark.long
def test_a_draft_that_an_earlier_release_kept_is_read(new_page, community):
    page = signed_in(new_page, community, "Kim", "?actor=did:web:player.example.com")
    sample = read_sample("storage-drafts.json")
    for key, value in sample.items():
        page.evaluate("([key, text]) => localStorage.setItem(key, text)", [key, json.dumps(value)])
    button(page, "Ban").tap()
    expect(page.get_by_label("Reason")).to_have_value("half a thought")
