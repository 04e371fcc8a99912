"""What browsers hold outlives a release, so each `storage-*.json` must always be readable."""

import json
import re

import pytest
from playwright.sync_api import expect

from devnet.browser.player import Player
from tests.browser.sharing import race
from tests.browser.storage import STORAGE_LATE, STORAGE_V1, STORAGE_V2, plant, read_sample

PARKED = "orbview.parked.3mbcvm2222222.v1"
STARTED = STORAGE_V1["orbview.quarry.game.v1"]["startedAt"] / 1000


@pytest.fixture
def returning(new_page, bare_site):
    """Opens a page in a browser that holds these items, ten minutes into their games."""

    def open_game(path, items=STORAGE_V1):
        page = new_page()
        page.clock.set_system_time(STARTED + 600)
        plant(page, bare_site.url, items)
        return Player(page).open(bare_site.url + path)

    return open_game


def test_a_saved_run_is_played_to_its_end_beside_the_best_time(returning):
    player = returning("/quarry/")
    expect(player.page.locator(".standing")).to_have_text("Witnessed")
    expect(player.gauge("clock")).to_have_text(re.compile(r"^10:\d\d$"))
    expect(player.gauge("mines")).to_have_text("9")
    player.clear(None)
    expect(player.card).to_contain_text("CLEARED — PURE")
    expect(player.card).to_contain_text("Best 9.00")


def test_a_game_too_long_for_a_replay_is_parked_without_one_and_says_so(returning):
    saved = STORAGE_V1["orbview.quarry.game.v1"]
    fidgeting = saved | {"moves": saved["moves"] + [2000, 1] * 20_000}
    player = returning("/quarry/", {"orbview.quarry.game.v1": fidgeting})
    player.clear(None)
    expect(player.card).to_contain_text("too long for a replay")
    (parked,) = player.parked
    assert "replay" not in parked["record"]


def test_a_win_after_more_than_a_day_is_shown_but_not_offered(returning):
    saved = STORAGE_V1["orbview.quarry.game.v1"]
    stale = saved | {"startedAt": saved["startedAt"] - 86_400_000}
    player = returning("/quarry/", {"orbview.quarry.game.v1": stale})
    expect(player.page.locator(".standing")).to_have_text("Practice")
    player.clear(None)
    expect(player.card).to_contain_text("too long to count as a score")
    assert player.parked == []


def test_a_saved_practice_game_comes_back_with_its_hint_and_camera(returning):
    player = returning("/?seed=pinned&size=s")
    expect(player.gauge("mines")).to_have_text("27")
    assert player.pose == STORAGE_V1["orbview.orb.practice-camera.v1"]
    player.flag(13)
    assert player.game.flags == {10, 13}
    assert player.game.saved["hinted"]


def test_choices_the_account_and_waiting_times_are_read(returning):
    page = returning("/").page
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")
    expect(page.locator('.choices [aria-pressed="true"]')).to_have_text(["Large", "Hard"])
    expect(page.locator(".mode")).to_contain_text("Digging")
    expect(page.locator(".identity a")).to_have_text("@player.example.com")
    expect(page.locator(".parked .what")).to_have_text(["9.00Quarry · ShallowwitnessedDiscard"])


def test_left_games_and_what_became_of_each_time_are_read(returning):
    player = returning("/quarry/", STORAGE_V2)
    page = player.page
    times = page.locator(".parked li")
    expect(times.locator(".figure")).to_have_text(["42.00", "4.00"])
    expect(times).to_contain_text(["may have been posted", "24 hours to be signed are over"])
    expect(times.locator(".trust")).to_have_count(0)
    page.wait_for_function("() => !('orbview.signed-out.v1' in localStorage)")

    page.get_by_text("1 unfinished game").click()
    page.get_by_role("button", name="Resume").click()
    expect(player.gauge("mines")).to_have_text("9")
    expect(page.locator(".standing")).to_have_text("Witnessed")
    page.keyboard.press("r")
    (left,) = player.stored("left")
    assert shape(left | {"held": True}) == shape(STORAGE_V2["orbview.quarry.left.v1"][0])


def test_a_race_that_was_left_is_resumed_against_its_own_ghost(returning):
    sample = read_sample("storage-race.json")
    (left,) = sample["orbview.orb.left.v1"]
    player = returning("/?seed=pinned&size=s&first=0&ghost=1500.000123456789abcdefghij", sample)
    page = player.page
    expect(race(page)).to_contain_text("Time to beat: 1.50")
    assert not player.started
    page.get_by_text("1 unfinished game").click()
    expect(page.locator(".left-games li")).to_contain_text("race, 2 moves")
    page.get_by_role("button", name="Resume").click()
    expect(race(page)).to_contain_text("Time to beat: 15:00.00 by @player.example.com")
    player.flag(13)
    assert shape(player.game.saved | {"leftAt": 0}) == shape(left)
    assert player.game.saved["race"] == left["race"]


def test_a_try_that_was_left_still_leads_to_its_review(returning):
    page = returning("/", read_sample("storage-try-review.json")).page
    page.get_by_text("1 unfinished game").click()
    page.get_by_role("button", name="Resume").click()
    page.get_by_role("button", name="Back to the review").click()
    page.wait_for_url("**/review/?game=3mbd35jyfonzu")


def test_a_witnessed_time_shows_its_deadline_and_loses_its_badge_when_that_passes(returning):
    page = returning("/quarry/", {PARKED: STORAGE_V1[PARKED]}).page
    item = page.locator(".parked li")
    expect(item).to_contain_text(re.compile(r"Post it by \w{3},? \d+:\d\d.+to keep it witnessed"))
    page.clock.set_system_time(STARTED + 86_400 - 3)
    page.reload()
    expect(item).to_contain_text("24 hours to be signed are over")
    expect(item.locator(".trust")).to_have_count(0)


def test_a_late_win_is_read_with_the_time_that_its_player_chose(returning):
    page = returning("/quarry/", STORAGE_LATE).page
    times = page.locator(".parked li")
    expect(times.locator(".figure")).to_have_text(["43.00", "42.00", "41.20"])
    expect(times.locator('[aria-pressed="true"]')).to_have_text(
        ["42.00 unwitnessed", "41.20 witnessed"]
    )
    expect(times.locator(".trust")).to_have_count(1)


def shape(value):
    if isinstance(value, dict):
        return {name: shape(part) for name, part in value.items() if name != "run"}
    if isinstance(value, list):
        return [shape(value[0])]
    return "number" if type(value) in (int, float) else type(value).__name__


def test_what_is_written_today_has_the_same_keys_and_shapes(visit):
    player = visit("/quarry/?size=shallow")
    player.page.get_by_role("button", name="Swap light and dark").click()
    player.clear()
    written = {
        re.sub(r"parked\.\w+", "parked.3mbcvm2222222", key): shape(json.loads(text))
        for key, text in player.page.evaluate("Object.entries(localStorage)")
        if not key.startswith("orbview.history.")  # test_review.py holds these to their sample
    }
    pinned = {key: shape(STORAGE_V1[key]) for key in STORAGE_V1 if re.search("quarry|theme", key)}
    parked = shape(STORAGE_V1[PARKED])
    assert written == pinned | {PARKED: {name: parked[name] for name in ("rkey", "record")}}


@pytest.mark.parametrize("junk", [7, [[]], {"record": {"value": 1}, "rkey": "", "did": 1}], ids=str)
def test_damaged_items_are_ignored(returning, junk):
    player = returning(
        "/quarry/", dict.fromkeys(STORAGE_V1.keys() - {"orbview.quarry.game.v1"}, junk)
    )
    assert player.start().board.game.id == "pure-12x12-22"
    expect(player.page.locator(".parked")).to_be_hidden()


def test_damaged_parts_do_not_take_the_game_with_them(returning):
    damage = {
        PARKED: STORAGE_V1[PARKED] | {"verdict": {"trust": "sworn"}},
        "orbview.orb.practice-camera.v1": [0] * 10,
    }
    player = returning("/?seed=pinned&size=s", STORAGE_V1 | damage)
    player.flag(13)
    expect(player.gauge("mines")).to_have_text("26")
