import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from devnet.fake import FakeNetwork
from devnet.processes.orbview import Launcher
from tests.browser.community import Community, appear_signed_in, days_ago

MEDIUM, SMALL, SEAM, SHALLOW = "pure-320-62", "pure-160-28", "pure-12x12-22", "pure-9x9-10"
DEEP, NO_RANK = "pure-16x14-40", "\N{EN DASH}"
MARKUP = '<img src=x onerror="document.title=1"><b>Bold</b>'


@pytest.fixture(scope="module")
def community(tmp_path_factory):
    with FakeNetwork() as network, Launcher(tmp_path_factory.mktemp("boards")) as launcher:
        community = Community(launcher, network)
        names = ("ann", "bob", "cat", "dan")
        ann, bob, cat, dan = community.four = [community.join(name, name.title()) for name in names]
        community.score(ann, MEDIUM, 90, "witnessed", days=30)
        community.score(ann, MEDIUM, 400, "witnessed", days=40)
        community.score(bob, MEDIUM, 200, "replayed", days=3)
        community.score(cat, MEDIUM, 300, "checked")
        community.score(dan, MEDIUM, 20, "claimed")
        cat.follows = [ann.did]

        community.crowd = [community.join(f"p{rank}") for rank in range(1, 56)]
        for rank, account in enumerate(community.crowd, 1):
            community.score(account, SEAM, 100 + rank, "witnessed" if rank > 45 else "checked")
        community.settle()
        yield community


@pytest.fixture
def board(new_page, community):
    def open_board(game, site=None, viewer=None):
        page = new_page()
        if viewer:
            appear_signed_in(page, viewer)
        site = site or ("quarry" if "x" in game else "orb")
        page.goto(f"{community.url}/boards/?site={site}&game={game}")
        return page

    return open_board


def names(page):
    return page.locator(".rows .name")


def test_a_row_has_rank_verified_name_time_and_trust(board, community):
    page = board(MEDIUM)
    expect(names(page)).to_have_text(["Ann", "Bob", "Cat"])
    expect(page.locator(".rows .trust")).to_have_text(["witnessed", "replayed", "unproven"])
    expect(page.locator(".rows .figure")).to_have_text(["1:30.00", "3:20.00", "5:00.00"])
    expect(page.locator(".row").first).to_contain_text(f"@{community.four[0].handle}")


def test_period_trust_and_tab_narrow_the_board(board):
    page = board(MEDIUM)
    page.get_by_label("Period").select_option("week")
    expect(names(page)).to_have_text(["Bob", "Cat"])
    page.get_by_label("Lowest trust shown").select_option("claimed")
    page.get_by_label("Period").select_option("today")
    expect(names(page)).to_have_text(["Dan", "Cat"])
    page.get_by_role("button", name="Witnessed").click()
    expect(page.locator(".board-note")).to_contain_text("No witnessed times in the last 24 hours.")


def test_witnessed_times_lead_as_they_come_and_go(board, community):
    typist, honest = (community.join(name, name.title()) for name in ("typist", "honest"))
    community.score(typist, DEEP, 40, "checked")
    page = board(DEEP, viewer=typist)
    ranks, divider = page.locator(".rows .rank"), page.locator(".rows .divider")
    expect(names(page)).to_have_text(["Typist"])
    expect(divider).to_contain_text("No witnessed times here yet.")

    community.score(honest, DEEP, 50, "replayed")
    uri = community.score(honest, DEEP, 90, "witnessed")
    expect(page.locator(".rows li")).to_contain_text(["1:30.00", "Unwitnessed times", "40.00"])
    expect(ranks).to_have_text(["1", NO_RANK])
    expect(page.locator(".you .name")).to_have_text("Typist")
    page.get_by_role("button", name="All times").click()
    expect(page.locator(".rows .figure")).to_have_text(["40.00", "50.00"])
    expect(ranks).to_have_text(["1", "2"])
    page.get_by_role("button", name="Witnessed").click()
    expect(page.locator(".rows li")).to_have_count(1)

    page.goto(f"{community.url}/quarry/?size=deep")
    expect(names(page)).to_have_text(["Honest", "Typist"])
    honest.delete(uri.rpartition("/")[2])
    expect(names(page)).to_have_text(["Typist", "Honest"])
    expect(ranks).to_have_text([NO_RANK] * 2)


def test_the_board_can_be_ranked_by_3bv_a_second(board):
    page = board(SEAM)
    expect(names(page)).to_have_count(10)
    by_time = names(page).all_inner_texts()
    page.get_by_label("Ranking").select_option("3bvs")
    expect(page.locator(".rows .figure")).to_contain_text(["3BV/s"] * 10)
    paces = [float(text.split()[0]) for text in page.locator(".rows .figure").all_inner_texts()]
    assert paces == sorted(paces, reverse=True)
    assert names(page).all_inner_texts() != by_time


def test_your_own_rank_shows_wherever_it_falls(board, community):
    page = board(SEAM, viewer=community.crowd[0])
    expect(page.locator(".rows .rank")).to_have_text([*map(str, range(1, 11)), NO_RANK])
    expect(page.locator(".you .trust")).to_have_text("unproven")

    page = board(SEAM, viewer=community.crowd[53])
    page.get_by_role("button", name="All times").click()
    expect(names(page)).to_have_count(51)
    expect(page.locator(".you .rank")).to_have_text("54")
    expect(page.locator(".you")).to_be_in_viewport()
    page.get_by_role("button", name="Show more").click()
    expect(page.locator(".rows .rank")).to_have_text([str(rank) for rank in range(1, 56)])


def test_people_you_follow_have_a_board_of_their_own(board, community):
    stranger, cat = board(MEDIUM), board(MEDIUM, viewer=community.four[2])
    for page in (stranger, cat):
        page.get_by_label("Players", exact=True).select_option("following")
    expect(stranger.locator(".board-note")).to_contain_text("Sign in")
    expect(names(cat)).to_have_text(["Ann", "Cat"])


def test_rows_arrive_and_leave_live_and_names_stay_text(board, community):
    page = board(SMALL)
    expect(page.locator(".board-note")).to_contain_text("No times yet.")
    expect(page.locator(".liveness")).to_have_text("Live")
    eve = community.join("eve", MARKUP)
    uri = community.score(eve, SMALL, 60)
    expect(names(page)).to_have_text([MARKUP])
    expect(page.locator(".rows img, .rows b")).to_have_count(0)
    eve.delete(uri.rpartition("/")[2])
    expect(names(page)).to_have_count(0)


def test_an_avatar_is_shown_and_a_broken_one_leaves_the_initial(new_page, community):
    for seconds, name in enumerate(("fay", "gus"), 50):
        account = community.join(name)
        account.avatar = f"https://cdn.example.com/{name}.svg"
        community.score(account, SHALLOW, seconds)
    page = new_page()
    picture = '<svg xmlns="http://www.w3.org/2000/svg" width="8" height="8"/>'
    page.route(
        "**/fay.svg", lambda route: route.fulfill(body=picture, content_type="image/svg+xml")
    )
    page.route("**/gus.svg", lambda route: route.abort())
    page.goto(f"{community.url}/boards/?site=quarry&game={SHALLOW}")
    expect(page.locator(".rows .avatar")).to_have_text(["F", "G"])
    expect(page.locator(".rows img")).to_have_count(1)
    expect(page.locator(".rows img")).to_have_js_property("naturalWidth", 8)


def test_another_sites_board_can_be_found_and_read(board, community):
    site = "<i>darts</i>"
    for account, points in zip(community.four, (1200, 3400), strict=False):
        score = {"site": site, "game": "a&b", "unit": "pts", "value": points}
        account.put(score | {"createdAt": days_ago(1)})
    community.settle()
    page = board(MEDIUM)
    page.get_by_label("Site").select_option(label=site)
    expect(page.locator(".rows .figure")).to_have_text(["3,400 pts", "1,200 pts"])
    expect(page.get_by_role("button", name="Witnessed")).to_be_hidden()
    page.reload()
    expect(page.locator(".leaderboard h2")).to_have_text(f"{site} · a&b")
    page.go_back()
    expect(names(page)).to_have_text(["Ann", "Bob", "Cat"])


def test_a_board_shows_how_its_witnessed_record_fell(board):
    page = board(MEDIUM)
    expect(page.locator(".records li .figure")).to_have_text(["1:30.00", "6:40.00"])
    dots = page.locator(".records circle")
    expect(dots).to_have_count(2)
    older, newer = (dot.bounding_box() for dot in dots.all())
    assert older["x"] < newer["x"]
    assert older["y"] < newer["y"]


def test_a_board_says_that_it_is_loading(new_page, community):
    page = new_page()
    page.route("**/api/board?*", lambda route: None)
    page.goto(f"{community.url}/boards/")
    expect(page.locator(".board-note")).to_have_text("Loading…")


def test_the_board_beside_a_game_follows_its_size_and_hard_mode(new_page, community):
    page = new_page()
    page.goto(f"{community.url}/?size=m")
    expect(names(page)).to_have_text(["Ann", "Bob", "Cat"])
    page.get_by_role("button", name="Hard", exact=True).click()
    expect(page.locator(".leaderboard h2")).to_have_text("Orb · Medium sphere, hard")
    expect(page.locator(".board-note")).to_contain_text("No times yet.")


def test_an_outage_is_explained_and_the_board_recovers_by_itself(board, community):
    page = board(MEDIUM)
    expect(names(page)).to_have_count(3)
    community.server.terminate()
    try:
        expect(page.locator(".liveness")).to_have_text("Offline")
        expect(names(page)).to_have_count(3)
        page.get_by_label("Period").select_option("week")
        expect(page.locator(".board-note")).to_contain_text("cannot be reached")
    finally:
        community.server.start(wait=True)
    expect(names(page)).to_have_text(["Bob", "Cat"])
    expect(page.locator(".liveness")).to_have_text("Live")


def test_the_status_page_follows_the_indexer(new_page, community):
    community.join("latecomer").put(
        {"site": "no score"}
    )  # an event, or the stream may count as lost
    page = new_page()
    page.clock.set_system_time("2040-01-01")
    page.goto(f"{community.url}/status/")
    expect(page.get_by_role("heading", level=1)).to_have_text("Up to date")
    expect(page.locator(".checks .figure")).to_have_text(
        ["Connected", "Idle", "Done", "Working", re.compile(r"\d+ difference")]
    )
    page.route("**/api/status*", lambda route: route.abort())
    expect(page.get_by_role("heading", level=1)).to_have_text("Not answering")


def test_the_status_page_says_when_no_verifier_runs(new_page, orbview):
    page = new_page()
    page.goto(f"{orbview.start('serve', '--offline').url}/status/")
    expect(page.get_by_role("heading", level=1)).to_have_text("Not everything is working")
    expect(page.locator(".figure.trouble")).to_have_text(["No ingester", "No verifier"])
    expect(page.get_by_text("No verifier is running, so new scores stay pending.")).to_be_visible()


@pytest.mark.long
def test_the_servers_titles_stay_until_the_page_shows_something_else(board, community):
    page, ann = board(MEDIUM), community.four[0]
    expect(names(page)).to_have_count(3)
    expect(page).to_have_title("Orb · Medium sphere · orbview")
    uri = page.request.get(f"{community.url}/api/board?game={MEDIUM}").json()["rows"][0]["uri"]
    page.goto(f"{community.url}/player/?actor={ann.handle}")
    expect(page.locator(".bests li")).to_have_count(1)
    expect(page).to_have_title(f"Ann (@{ann.handle}) · orbview")
    page.goto(f"{community.url}/replay/?uri={uri}")
    expect(page.locator(".summary")).to_be_visible()
    expect(page).to_have_title(f"1:30.00 by @{ann.handle} (witnessed) · Orb · Medium sphere")

    game = Player(page).open(f"{community.url}/?seed=a&size=s&first=0&ghost=43130.{'0' * 22}")
    expect(page).to_have_title("Beat 43.13 · Orb · no-guess Minesweeper on a sphere")
    game.page.get_by_role("button", name="New").click()
    expect(page).to_have_title("Orb · no-guess Minesweeper on a sphere")
