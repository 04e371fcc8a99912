"""What the benchmarks in Chromium share: a late position, and the cost of a frame."""

from collections.abc import Callable
from typing import NamedTuple

from devnet.browser.player import Player


def play_nearly_out(player: Player) -> None:
    """Adds all but the last moves to the saved practice game, which the next load resumes."""
    game = player.game
    while len(safe := game.certain().safe) < len(game.hidden) - len(game.board.mines):
        for cell in safe:
            game.apply("dig", cell)
            game.saved["moves"] += [0, 4 * cell]
    save = "(game) => localStorage.setItem('orbview.orb.practice.v1', JSON.stringify(game))"
    player.page.evaluate(save, game.saved)


class FrameCost(NamedTuple):
    """Mean CPU time of the page's script, and of all of Chromium, which also fills the pixels."""

    script_ms: float
    whole_ms: float
    frames: int


def time_frames(
    player: Player, draw: Callable[[int], None], warm_up: int, frames: int
) -> FrameCost:
    """The cost of each frame that `draw(frames)` causes."""
    context = player.page.context
    assert context.browser
    devtools = context.new_cdp_session(player.page)
    devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
    system = context.browser.new_browser_cdp_session()

    def totals_after(count: int) -> tuple[float, float, int]:
        draw(count)
        metrics = devtools.send("Performance.getMetrics")["metrics"]
        script = next(metric["value"] for metric in metrics if metric["name"] == "ScriptDuration")
        processes = system.send("SystemInfo.getProcessInfo")["processInfo"]
        return script, sum(process["cpuTime"] for process in processes), player.frames

    before, after = totals_after(warm_up), totals_after(frames)
    drawn = after[2] - before[2]
    script_ms, whole_ms = (1000 * (after[i] - before[i]) / drawn for i in range(2))
    return FrameCost(script_ms, whole_ms, drawn)
