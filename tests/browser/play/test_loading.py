"""The code of a surface, or of a part of a page, is fetched when it is wanted, and may not come."""

import pytest
from playwright.sync_api import expect

from devnet.browser.bare_site import answer_with_score
from devnet.browser.player import Player
from devnet.playing import play
from tests.browser.storage import plant, read_sample, won_game

SAVED = read_sample("storage-surfaces.json")


def lose_files(page, name):
    """As after a new release: the page comes, but not the files that it asks for later."""
    page.context.route(f"**/assets/{name}-*", lambda route: route.fulfill(status=404))


def test_a_surface_that_fails_to_load_says_so_and_a_retry_brings_it(new_page, bare_site):
    page = new_page()
    player = Player(page)
    retry = page.get_by_role("button", name="Try again")
    plant(page, bare_site.url, SAVED)
    lose_files(page, "torus")
    page.goto(f"{bare_site.url}/?size=ts&seed=pinned")
    expect(player.note).to_contain_text("The board could not be loaded")
    expect(page.locator(".standing")).to_have_text("No board")

    # With the server out of reach, a retry must leave the page where it is.
    page.evaluate("window.samePage = true")
    page.route(page.url, lambda route: route.abort())
    with page.expect_event("requestfailed", lambda request: request.url == page.url):
        player.note.get_by_role("button", name="Try again").click()
    expect(player.note).to_contain_text("The board could not be loaded")
    assert page.evaluate("window.samePage")

    page.unroute_all()
    page.context.unroute_all()
    player.note.get_by_role("button", name="Try again").click()
    expect(player.gauge("mines")).to_have_text("27")
    assert player.stored("practice") == SAVED["orbview.orb.practice.v1"]

    lose_files(page, "klein")
    page.goto(f"{bare_site.url}/daily/?date=2024-06-06")
    expect(player.card).to_contain_text("The board could not be loaded")
    expect(player.card).to_contain_text("on a Klein bottle")
    expect(player.card).not_to_contain_text("sphere")
    answer_with_score(page, play("klein-pure-200-36").record())
    page.goto(f"{bare_site.url}/replay/?uri=any")
    expect(page.get_by_role("heading", name="The board could not be loaded")).to_be_visible()
    page.context.unroute_all()
    retry.click()
    expect(page.locator(".transport")).to_be_visible()


def hold_files(page, name):
    """Gives the list of requests for these files, which wait until they are continued."""
    held = []
    page.route(f"**/assets/{name}-*", lambda route: held.append(route))
    return held


@pytest.mark.long
def test_code_that_comes_late_neither_hides_a_time_nor_spoils_a_run(new_page, bare_site):
    page = new_page()
    player = Player(page)
    [(key, won)] = won_game("pure-12x12-22").items()
    *begun, _, last_move = won["moves"]
    plant(page, bare_site.url, {key: won | {"moves": begun}})
    tutor, form = hold_files(page, "tutor"), hold_files(page, "parked-time")
    page.goto(f"{bare_site.url}/quarry/")
    player.wait_for_board().take_hint()
    page.keyboard.press("Escape")
    player.flag(won["mines"][0])
    with page.expect_request_finished(lambda request: "/tutor-" in request.url):
        tutor[0].continue_()
    page.evaluate("async (url) => void (await import(url))", tutor[0].request.url)
    player.dig(last_move // 4)
    expect(player.card).to_contain_text("Loading the form that posts your time… The time is kept")
    assert (player.stored("game")["hinted"], len(player.parked)) == (False, 1)

    form[0].continue_()
    expect(player.card.get_by_role("button", name="Sign in and post")).to_be_visible()


@pytest.mark.long
def test_a_replay_is_drawn_again_when_its_verdict_names_another_mesh(new_page, bare_site):
    record = play("pure-160-28").record()
    score = record | {"uri": "any", "did": "did:web:player.invalid", "record": record}
    score |= {"flags": [], "bbbv": None, "trust": "claimed"}
    answers = [score | {"reason": "pending", "mesh": None}]
    judged = score | {"reason": "board-mismatch", "mesh": "plain"}
    page = new_page()
    page.route("**/api/score?*", lambda route: route.fulfill(json=(answers or [judged]).pop()))
    page.goto(f"{bare_site.url}/replay/?uri=any")
    links = page.locator(".replay-actions a[href*='mesh=plain']")
    expect(links).to_have_text(["Race this", "Play this board"])
