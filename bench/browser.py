"""The game in Chromium: the script time of a frame, and the weight of the first load."""

from itertools import product

from playwright.sync_api import Browser

from bench.pages import play_nearly_out, time_frames
from bench.report import Row
from devnet.browser.bare_site import BareSite
from devnet.browser.chromium import launch, new_context
from devnet.browser.hands import LIGHT
from devnet.browser.player import Player
from devnet.browser.weight import LIMIT_BYTES, first_load_bytes
from devnet.protocol import Json

# The largest board of each surface.
BOARDS = {
    "x": "1,000-cell sphere",
    "tl": "600-cell torus",
    "km": "320-cell Klein bottle",
    "pm": "320-cell projective plane",
    "hm": "320-cell double torus",
}
FRAMES = 150
WARM_UP_FRAMES = 30
SCREENS: dict[str, Json] = {
    "1440x900": {"viewport": {"width": 1440, "height": 900}},
    "390x844 at 3x": {"touch": True, "device_scale_factor": 3},
}


def frame_row(browser: Browser, url: str, size: str, screen: str) -> Row:
    """All script, input included, while a nearly cleared board is dragged about.

    That is the dearest position: nearly every cell in sight has a number to draw. The view is
    zoomed out as far as it goes, where it shows the most tiles. Filling the pixels is counted
    apart; it is the graphics card's work where there is one.
    """
    context = new_context(browser, **SCREENS[screen])
    player = Player(context.new_page()).open(f"{url}/?seed=bench&size={size}&first=0")
    game = player.start()
    play_nearly_out(player)
    player.page.reload()
    x, y = player.wait_for_board().centre
    assert len(player.game.hidden) < 0.3 * game.board.game.cells
    for _ in range(8):
        player.page.keyboard.press("-")

    def spin(frames: int) -> None:
        player.hand.down((x, y), force=LIGHT)
        for step in range(frames):
            player.hand.move((x + 10 + 4 * abs(step % 80 - 40), y))
        player.hand.up()

    ms, whole_ms, frames = time_frames(player, spin, WARM_UP_FRAMES, FRAMES)
    context.close()
    return Row(
        work=f"Script for a frame of the {BOARDS[size]} in Chromium, {screen}",
        ours=f"{ms:.1f} ms of CPU",
        baseline="",
        result=f"mean of {frames} frames; {whole_ms:.0f} ms with the pixels",
        target="under 4 ms",
        met=ms < 4,
    )


def weight_row(browser: Browser, url: str) -> Row:
    context = new_context(browser)
    weight = first_load_bytes(context.new_page(), url)
    context.close()
    return Row(
        work="First load of Orb, its worker included and sign-in aside",
        ours=f"{weight / 1000:.1f} KB",
        baseline="",
        result="gzipped",
        target=f"at most {LIMIT_BYTES // 1000} KB",
        met=weight <= LIMIT_BYTES,
    )


def measure() -> list[Row]:
    with BareSite() as site, launch() as browser:
        frames = [frame_row(browser, site.url, *each) for each in product(BOARDS, SCREENS)]
        return [*frames, weight_row(browser, site.url + "/")]
