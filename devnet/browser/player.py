"""Plays whatever game a page shows, by real pointer events.

The page has no hooks for this. The player reads the game and the camera that the page saves for
a reload, works out the certain cells with the Python engine, and finds them on the screen.
"""

import colorsys
import json
import math
import re
import time
from collections import Counter
from collections.abc import Callable
from typing import Any, Self
from urllib.parse import parse_qsl, urlsplit

from playwright.sync_api import FloatRect, Locator, Page, expect

from devnet.browser.hands import Fingers, Mouse, Point
from devnet.browser.lenses import Copy, Pose, copies_of, dot, radius_of
from devnet.browser.saved import SavedGame
from devnet.errors import DevnetError
from devnet.protocol import Json
from devnet.waiting import wait_until

Colour = tuple[int, int, int]

# A frame first, since input and resizes are delivered at the start of one.
SETTLE = """async () => {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 5));
  const frame = () => new Promise(requestAnimationFrame);
  await frame();
  await pause();
  while (frameWatch.pending) await pause();
}"""
READ = "(key) => JSON.parse(localStorage.getItem(key))"
OPENING = "() => document.querySelector('.opening').getBoundingClientRect().toJSON()"

# As one string, because Playwright takes seconds to pass an array of this size.
PIXELS = """([x, y, reach]) => {
  const canvas = document.querySelector("canvas");
  const { left, top } = canvas.getBoundingClientRect();
  const box = [x - left - reach, y - top - reach, 2 * reach, 2 * reach];
  const { data } = canvas.getContext("2d").getImageData(...box.map((n) => n * devicePixelRatio));
  return data.join();
}"""


class Player:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.touch = page.evaluate("navigator.maxTouchPoints > 0")
        self.hand = Fingers(page) if self.touch else Mouse(page)

    def open(self, url: str) -> Self:
        self.page.goto(url)
        self.wait_for_board()
        if (how_to := self.page.get_by_role("button", name="Got it")).is_visible():
            how_to.click()
        return self.settle()

    def wait_for_board(self) -> Self:
        expect(self.page.locator(".standing")).to_have_text(re.compile("itnessed|Practice"))
        return self.settle()

    def settle(self) -> Self:
        """Wait until the page has stopped drawing."""
        self.page.evaluate(SETTLE)
        return self

    # What the page shows, and what it has saved.

    def gauge(self, name: str) -> Locator:
        return self.page.locator(f".gauge.{name} dd")

    @property
    def card(self) -> Locator:
        return self.page.locator(".stage-card")

    @property
    def note(self) -> Locator:
        return self.page.locator(".stage-note")

    def stored(self, name: str) -> Any:
        site = "quarry" if urlsplit(self.page.url).path == "/quarry/" else "orb"
        return self.page.evaluate(READ, f"orbview.{site}.{name}.v1")

    @property
    def _slot(self) -> str:
        return "practice" if "seed=" in self.page.url else "game"

    def _saved(self) -> Any:
        """Until the first dig, the slot may still hold a race against another ghost."""
        saved = self.stored(self._slot)
        ghost = parse_qsl((saved or {}).get("race", ""))
        return saved if set(ghost) <= set(parse_qsl(urlsplit(self.page.url).query)) else None

    @property
    def started(self) -> bool:
        return self._saved() is not None

    @property
    def game(self) -> SavedGame:
        return SavedGame(wait_until(self._saved, every=0.02))

    @property
    def pose(self) -> Pose:
        """Empty until a board is on show."""
        return list(self.settle().stored(f"{self._slot}-camera") or ())

    @property
    def facing(self) -> int:
        """The cell in the middle of the view. On any board but a grid, the reticle is on it."""
        game, pose, area = self.game, self.pose, self.page.evaluate(OPENING)
        cells = range(game.board.game.cells)
        return min(cells, key=lambda cell: copies_of(game, cell, pose, area)[0].remoteness)

    @property
    def parked(self) -> list[Json]:
        """The clears that wait to be posted."""
        items = dict(self.page.evaluate("Object.entries(localStorage)"))
        kept = [json.loads(items[key]) for key in sorted(items) if ".parked." in key]
        return [parked for parked in kept if not parked.get("discarded")]

    @property
    def frames(self) -> int:
        return int(self.page.evaluate("frameWatch.drawn"))

    def colours(self, point: Point, reach: int, wait: bool = True) -> Counter[Colour]:
        """The colours on the canvas within `reach` of a point, as a count of each (r, g, b)."""
        if wait:
            self.settle()
        values = list(map(int, self.page.evaluate(PIXELS, [*point, reach]).split(",")))
        return Counter(zip(values[0::4], values[1::4], values[2::4], strict=True))

    def colour_of(self, cell: int, glyph: str = "ink") -> str:
        """The name of the colour that most of a cell has, apart from its glyph."""
        game = self.game
        point, find = self.point_of(cell, game), self.locate(game)
        gap = min(math.dist(point, find(other)[0]) for other in game.board.neighbours(cell))
        names = Counter(map(name_colour, self.colours(point, round(0.35 * gap)).elements()))
        del names[glyph]
        return names.most_common(1)[0][0] if names else glyph

    # Finding cells.

    @property
    def centre(self) -> Point:
        area = self.settle().page.evaluate(OPENING)
        return area["x"] + area["width"] / 2, area["y"] + area["height"] / 2

    def locate(self, game: SavedGame | None = None) -> Callable[[int], tuple[Point, bool]]:
        """A function from a cell to its point on the screen, and whether it can be tapped there.

        Of a cell that shows more than once, that is the nearest copy which can be tapped.
        """
        find = self.locate_copies(game)
        return lambda cell: max(find(cell), key=lambda found: found[1])

    def points_of(self, cell: int) -> list[Point]:
        """Every copy of a cell that can be tapped, nearest first."""
        return [point for point, reachable in self.locate_copies()(cell) if reachable]

    def locate_copies(
        self, game: SavedGame | None = None
    ) -> Callable[[int], list[tuple[Point, bool]]]:
        """The same for every copy of a cell."""
        game = game or self.game
        pose, area = self.pose, self.page.evaluate(OPENING)
        covers = [
            box
            for cover in self.page.locator(".far-marker:visible, .stage-note:visible").all()
            if (box := cover.bounding_box())
        ]

        def place(copy: Copy) -> tuple[Point, bool]:
            point = area["x"] + area["width"] / 2 + copy.x, area["y"] + area["height"] / 2 + copy.y
            free = not any(is_within(box, point, -20) for box in covers)
            return point, copy.plain and free and is_within(area, point, 4)

        return lambda cell: [place(copy) for copy in copies_of(game, cell, pose, area)]

    def direction_of(self, point: Point) -> list[float]:
        """The spot of the sphere that lies under a point of the screen."""
        pose, area, (x, y) = self.pose, self.page.evaluate(OPENING), self.centre
        x, y = (offset / radius_of(pose, area) for offset in (point[0] - x, point[1] - y))
        return [dot((x, y, math.sqrt(1 - x * x - y * y)), pose[axis:9:3]) for axis in range(3)]

    def point_of(self, cell: int, game: SavedGame | None = None) -> Point:
        """Where the cell is, after dragging it into reach if need be."""
        for _ in range(20):
            point, reachable = self.locate(game)(cell)
            if reachable:
                return point
            if self.note.get_by_text("too easy").is_visible():  # one deal in a thousand
                self.page.keyboard.press("Escape")
            self.drag_to_middle(point)
        raise DevnetError(f"cell {cell} cannot be brought into reach")

    def drag_to_middle(self, point: Point) -> None:
        x, y = self.centre
        angle = math.atan2(point[1] - y, point[0] - x)
        reach = min(self.page.evaluate("innerWidth") * 0.3, 150)
        dx, dy = reach * math.cos(angle), reach * math.sin(angle)
        self.hand.drag((x + dx / 2, y + dy / 2), (x - dx, y - dy))

    # Playing.

    def start(self) -> SavedGame:
        """Make the first dig, in the middle."""
        self.hand.tap(self.centre)
        return self.game

    def set_mode(self, mode: str) -> None:
        """`Digging` or `Flagging`: what a tap does."""
        button = self.page.locator(".mode")
        if button.get_attribute("data-mode") != mode:
            button.click()

    def dig(self, cell: int) -> None:
        self.set_mode("Digging")
        self.hand.tap(self.point_of(cell))

    def flag(self, *cells: int) -> None:
        self.set_mode("Flagging")
        for cell in cells:
            self.hand.tap(self.point_of(cell))

    def take_hint(self) -> None:
        """Ask for a hint, and agree that the game becomes practice if the page asks."""
        self.page.get_by_role("button", name="Hint", exact=True).click()
        if (agree := self.note.get_by_role("button", name="Show the hint")).is_visible():
            agree.click()

    def play_until(self, stop: Callable[[SavedGame, int], object]) -> tuple[SavedGame, int | None]:
        """Dig certain cells until `stop(game, cell)` objects to the next. Returns game and cell."""
        game = self.game if self.started else self.start()
        self.set_mode("Digging")
        find = self.locate(game)
        while not game.won:
            safe = [cell for cell in game.certain().safe if cell not in game.flags]
            cell = next((cell for cell in safe if find(cell)[1]), safe[0])
            if stop(game, cell):
                return self.game, cell
            # The far marker may have moved over the cell since it was last looked for.
            point, reachable = find(cell)
            if not reachable or not self._canvas_is_at(point):
                point = self.point_of(cell, game)
                find = self.locate(game)
            self.hand.tap(point)
            game.apply("dig", cell)
        return self.game, None

    def _canvas_is_at(self, point: Point) -> bool:
        probe = """async ([x, y]) => {
          if (frameWatch.pending) await new Promise(requestAnimationFrame);
          const around = [[0, 0], [-16, -16], [16, -16], [-16, 16], [16, 16]];
          return around.every(([dx, dy]) =>
            !document.elementFromPoint(x + dx, y + dy)?.closest(".far-marker, .stage-note"));
        }"""
        return bool(self.page.evaluate(probe, point))

    def clear(self, bbbv_per_second: float | None = 5) -> SavedGame:
        """Win with no guess, and no faster than this; None for as fast as still counts.

        An unwitnessed score over 6 3BV a second does not rank, and none does over 13.
        """
        game, last = self.play_until(wins)
        if last is not None:
            point = self.point_of(last, game)
            seconds = max(1.05, game.board.bbbv / (bbbv_per_second or math.inf))
            time.sleep(max(0, game.saved["startedAt"] / 1000 + seconds - time.time()))
            self.hand.tap(point)
        expect(self.card).to_contain_text("CLEARED")
        return self.game


def wins(game: SavedGame, cell: int) -> bool:
    before = list(game.numbers), set(game.flags)
    game.apply("dig", cell)
    won = game.won
    game.numbers, game.flags = before
    return won


def name_colour(colour: Colour) -> str:
    hue, saturation, value = colorsys.rgb_to_hsv(*(channel / 255 for channel in colour))
    if value < 0.45:
        return "ink"
    if saturation < 0.25:
        return "white"
    limits = {"red": 15, "amber": 70, "teal": 190, "blue": 290}
    return next((name for name, limit in limits.items() if hue * 360 < limit), "red")


def is_within(box: FloatRect, point: Point, margin: float) -> bool:
    return (
        box["x"] + margin <= point[0] <= box["x"] + box["width"] - margin
        and box["y"] + margin <= point[1] <= box["y"] + box["height"] - margin
    )
