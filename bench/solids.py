"""The solids that a win shows, in Chromium: the script time of a frame while each spins."""

from playwright.sync_api import Browser

from bench.pages import time_frames
from bench.report import Row
from devnet.browser.bare_site import BareSite
from devnet.browser.chromium import launch, new_context
from devnet.browser.player import Player

LARGEST = {"doughnut": "tl", "bottle": "km", "Boy's surface": "pm"}
FRAMES = 40
WARM_UP_FRAMES = 5
# With no graphics card the pixels are filled in software, and frames come slowly.
PATIENCE_MS = 300_000


def win(player: Player) -> None:
    """Finish the saved game, which the page then opens on its win."""
    game = player.start()
    while not game.won:
        for cell in game.certain().safe:
            if game.numbers[cell] is None:
                game.apply("dig", cell)
                game.saved["moves"] += [game.saved["moves"][-2], 4 * cell]
    player.page.evaluate(
        "(game) => localStorage.setItem('orbview.orb.game.v1', JSON.stringify(game))", game.saved
    )
    player.page.reload()


def frame_row(browser: Browser, url: str, solid: str) -> Row:
    """Filling the pixels is not counted; it is the graphics card's work where there is one."""
    context = new_context(browser, touch=True, reduced_motion="no-preference")
    player = Player(context.new_page()).open(f"{url}/?size={LARGEST[solid]}")
    player.page.set_default_timeout(PATIENCE_MS)
    win(player)
    player.page.locator(".solid").wait_for()

    def spin(frames: int) -> None:
        enough = "(count) => frameWatch.drawn >= count"
        player.page.wait_for_function(enough, arg=player.frames + frames, polling=250)

    ms, _, frames = time_frames(player, spin, WARM_UP_FRAMES, FRAMES)
    context.close()
    return Row(
        work=f"Script for a frame of the largest {solid} in Chromium, 390x844",
        ours=f"{ms:.2f} ms of CPU",
        baseline="",
        result=f"mean of {frames} frames",
        target="under 4 ms",
        met=ms < 4,
    )


def measure() -> list[Row]:
    with BareSite() as site, launch() as browser:
        return [frame_row(browser, site.url, solid) for solid in LARGEST]
