"""Plays the daily by real pointer events, from what its page stores."""

import base64
from typing import Any, Self

from playwright.sync_api import Page, expect

import game as engine
from devnet.browser.lenses import Pose
from devnet.browser.player import READ, Player
from game.replay.codec import Action, decode


class DailyPlayer(Player):
    """It knows only the day's first game, since practice is not stored."""

    def __init__(self, page: Page, date: str) -> None:
        super().__init__(page)
        self.date = date
        self.board = engine.make_daily(date)

    def start_clock(self) -> Self:
        self.page.get_by_role("button", name="Start the clock").click()
        return self.wait_for_board()

    def wait_for_board(self) -> Self:
        expect(self.gauge("clock")).to_be_visible()
        return self.settle()

    @property
    def day(self) -> Any:
        return self.page.evaluate(READ, f"orbview.daily.{self.date}.v1")

    @property
    def pose(self) -> Pose:
        return list(self.settle().page.evaluate(READ, "orbview.daily-camera.v1")["pose"])

    def _saved(self) -> Any:
        """As an ordinary game would be saved, in which a mine that was hit is only a flag."""
        if (day := self.day) is None:
            return None
        board, moves, ms = self.board, [], 0
        for gap, action, cell in decode(base64.b64decode(day["replay"] + "==")):
            ms += gap
            is_hit = action is Action.DIG and cell in board.mines
            moves += [ms, cell * 4 + (Action.FLAG if is_hit else action)]
        deal = {"seed": board.seed, "first": board.first, "mesh": board.mesh, "mines": board.mines}
        return {"game": board.game.id, "startedAt": day["startedAt"], "moves": moves, **deal}
