"""The replay viewer and the player page."""

import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from devnet.fake import FakeNetwork
from devnet.playing import play
from devnet.processes.orbview import Launcher
from devnet.waiting import wait_until
from game import decode, judge
from tests.browser.community import Community, days_ago

HARD, SEAM = "hard-160-28-600", "pure-12x12-22"


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("viewer")) as launcher:
        yield Community(launcher, network)


@pytest.fixture
def watch(new_page, community):
    """Publishes a record and opens its replay, which under reduced motion waits to be played."""

    def open_replay(record, **options):
        account = community.join(f"w{len(community.network.accounts)}")
        uri = account.put(record).uri
        community.settle()
        page = new_page(**options)
        page.goto(f"{community.url}/replay/?uri={uri}")
        return page

    return open_replay


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def picture(page):
    Player(page).settle()
    return page.locator("canvas").evaluate("canvas => canvas.toDataURL()")


def test_a_replay_plays_pauses_and_speeds_up(watch):
    page = watch(play(SEAM).record(64_000))
    clock = page.locator(".transport .figure")
    expect(clock).to_have_text("0.00")
    press(page, "Play")
    expect(clock).not_to_have_text("0.00")
    press(page, "Pause")
    paused_at = clock.inner_text()
    page.wait_for_timeout(200)
    assert clock.inner_text() == paused_at

    page.get_by_label("Speed").select_option("16")
    press(page, "Play")
    expect(page.locator(".replay-caption")).to_have_text("Cleared")
    expect(clock).to_have_text("1:04.00")
    expect(page.get_by_role("button", name="Watch again")).to_be_visible()


def test_a_replay_starts_by_itself_unless_motion_is_reduced(watch):
    page = watch(play(SEAM).record(), reduced_motion="no-preference", touch=True)
    expect(page.get_by_role("button", name="Pause")).to_be_visible()


def test_scrubbing_back_restores_the_earlier_position(watch):
    page = watch(play(SEAM).record(64_000))
    slider = page.get_by_role("slider")
    slider.fill("20000")
    earlier = picture(page)
    slider.fill("60000")
    assert picture(page) != earlier
    slider.fill("20000")
    assert picture(page) == earlier


def test_space_and_k_work_after_any_control_but_not_in_the_search(watch):
    page = watch(play(SEAM).record(640_000))
    toggle = page.locator(".transport .primary")
    speed, follow = page.get_by_label("Speed"), page.get_by_label("Follow")
    for use in (lambda: press(page, "Next move"), speed.focus, follow.uncheck):
        for keys in (("Space", "k"), ("K", "Space")):
            use()
            for key, label in zip(keys, ("Pause", "Play"), strict=True):
                page.keyboard.press(key)
                expect(toggle).to_have_attribute("aria-label", label)
    expect(follow).not_to_be_checked()

    page.get_by_role("button", name="Next move").focus()
    page.keyboard.press("Tab")
    page.keyboard.press("Space")
    expect(follow).to_be_checked()
    page.get_by_role("searchbox").press_sequentially("k k")
    expect(page.get_by_role("searchbox")).to_have_value("k k")
    expect(toggle).to_have_attribute("aria-label", "Play")


def test_moves_at_one_moment_are_stepped_singly_and_the_position_is_kept(watch):
    played = play(SEAM)
    flags = [(1, played.board.mines[0])] * 1000
    played = played.with_moves([played.moves[0], *flags, *played.moves[1:]])
    page = watch(played.record(100))  # so ten moves share each millisecond
    count = page.locator(".move-count")
    expect(count).to_contain_text("Move 1 of")
    for key, move in (("Right", 2), ("Right", 3), ("Right", 4), ("Left", 3)):
        page.keyboard.press(f"Arrow{key}")
        expect(count).to_have_text(f"Move {move} of {len(played.moves)}")
    page.get_by_label("Speed").select_option("4")
    expect(page).to_have_url(re.compile(r"&t=\d+&move=3&speed=4$"))
    shared = page.context.new_page()
    shared.goto(page.url)
    expect(shared.locator(".move-count")).to_contain_text("Move 3 of")

    page.keyboard.press("ArrowRight")
    page.locator(".who").click()
    expect(page.locator(".history")).to_be_visible()
    page.go_back()
    expect(count).to_contain_text("Move 4 of")
    expect(page.get_by_label("Speed")).to_have_value("4")


def test_a_held_slider_holds_the_replay_until_it_is_let_go(watch):
    page = watch(play(SEAM).record(640_000))
    clock, box = page.locator(".transport .figure"), page.get_by_role("slider").bounding_box()
    press(page, "Play")
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    page.mouse.down()
    expect(clock).to_contain_text("5:")
    held_at, frames = clock.inner_text(), page.evaluate("frameWatch.drawn")
    wait_until(lambda: page.evaluate("frameWatch.drawn") > frames + 10)
    assert clock.inner_text() == held_at
    page.mouse.move(5, 5)
    dragged_to = clock.inner_text()
    page.mouse.up()
    expect(clock).not_to_have_text(dragged_to)


def test_the_camera_follows_the_players_looks_unless_told_not_to(watch):
    played = play("pure-160-28")
    looks = [(3, 50), (3, 120), (3, 7)]
    moves = [played.moves[0], *looks, *played.moves[1:]]
    page = watch(played.with_moves(moves).record(1000 * (len(moves) - 1)))
    slider = page.get_by_role("slider")
    slider.fill("1000")
    first_look = picture(page)
    slider.fill("2000")
    second_look = picture(page)
    assert second_look != first_look
    page.get_by_label("Follow").uncheck()
    slider.fill("3000")
    assert picture(page) == second_look


def test_hard_moments_are_marked_on_the_timeline_and_named_as_they_pass(watch):
    page = watch(play(HARD).record())
    expect(page.locator(".timeline .hard").first).to_be_visible()
    marks = page.locator(".timeline .hard").count()
    expect(page.locator(".stat-row div", has_text="Cracked").locator("dd")).to_have_text(str(marks))
    while not page.locator(".moment").inner_text():
        page.keyboard.press("ArrowRight")
    expect(page.locator(".moment")).to_have_text(f"Hard moment 1 of {marks}")


def test_a_guess_is_marked_and_the_verdict_says_so(watch):
    page = watch(play("pure-160-28").with_a_guess().record())
    expect(page.get_by_label("Verdict")).to_contain_text("rejectedOne of the moves was a guess.")
    expect(page.locator(".timeline .guess")).to_have_count(1)
    press(page, "Next move")
    expect(page.locator(".moment")).to_have_text("That was a guess")


def test_play_this_board_opens_the_same_mines_as_practice(watch):
    played = play("pure-160-28", "shared", first=17, mesh="plain")
    page = watch(played.record(replay=False))
    expect(page.locator(".transport")).to_contain_text("posted without its moves")
    page.get_by_role("link", name="Play this board").click()
    player = Player(page).wait_for_board()
    expect(page.locator(".standing")).to_contain_text("Practice")
    assert player.start().board.mines == played.board.mines


def test_another_sites_score_gets_its_verdict_and_no_board(watch):
    page = watch({"site": "darts", "value": 180, "detail": "<b>x</b>", "createdAt": days_ago(0)})
    expect(page.get_by_label("Verdict")).to_contain_text("no checker")
    expect(page.locator(".summary")).to_contain_text("<b>x</b>")
    expect(page.locator("canvas")).to_have_count(0)


def test_a_link_that_outruns_the_index_fills_in_when_the_score_arrives(new_page, community):
    account = community.join("early")
    page = new_page()
    page.goto(f"{community.url}/replay/?uri={account.uri('3kearly222222')}")
    expect(page.get_by_role("heading")).to_have_text("This score is not here")
    account.put(play(SEAM, "early").record(), "3kearly222222")
    expect(page.locator(".verdict .trust")).to_have_text("replayed")


def test_a_players_page_shows_bests_ranks_and_progress(new_page, community):
    ida, rival = community.join("ida", "Ida"), community.join("rival")
    for days, seconds in [(20, 300), (15, 200), (10, 250), (5, 100)]:
        community.score(ida, "pure-16x14-40", seconds, days=days)
    community.score(ida, "pure-320-62", 400, days=30)
    community.score(rival, "pure-16x14-40", 90)
    community.settle()

    page = new_page()
    page.goto(f"{community.url}/player/")
    page.get_by_label("Player's handle").fill(f" @{ida.handle.upper()}")
    press(page, "Find")
    expect(page.get_by_role("heading", level=1)).to_have_text("Ida")
    deep = page.locator(".bests li", has_text="Deep")
    expect(deep).to_contain_text(re.compile("1:40.00#2 of 2"))
    expect(page.locator(".progress .best")).to_have_count(3)
    expect(page.locator(".progress .other")).to_have_count(1)
    expect(page.locator(".history li")).to_have_count(5)
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    page.get_by_label("Board", exact=True).select_option(label="Orb · Medium sphere")
    expect(page.locator(".progress circle")).to_have_count(1)


def test_an_unknown_player_is_said_to_be_unknown(new_page, community):
    page = new_page()
    page.goto(f"{community.url}/player/?actor=nobody.test")
    expect(page.get_by_role("heading", level=1)).to_have_text("No scores here")


def test_the_rhythm_is_shown_as_facts_and_leads_to_each_hard_moment(watch):
    played = play("hard-320-62-600", "s0").lifelike().jittered()
    replay = decode(played.replay(120_000))
    hard_moments = judge(played.board, replay).cracked
    page = watch(played.record(120_000), touch=True)

    card = page.get_by_role("region", name="Rhythm")
    turns = len(replay) - replay.actions
    expect(card.get_by_role("definition").first).to_have_text(str(replay.actions))
    expect(card.get_by_role("definition").nth(1)).to_have_text(str(turns))
    bars, dots = (path.get_attribute("d") for path in page.locator(".rhythm-strip path").all())
    assert (bars.count("M"), dots.count("M")) == (replay.actions - 1, turns)
    expect(card.get_by_role("button")).to_have_count(hard_moments)
    card.get_by_role("button", name="show hard moment 2").click()
    expect(page.locator(".moment")).to_have_text(f"Hard moment 2 of {hard_moments}")
    expect(page.locator("canvas")).to_be_in_viewport(ratio=0.9)
    expect(page.locator("main")).not_to_contain_text(re.compile("signal|too.regular|suspic", re.I))
