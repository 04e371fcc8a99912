"""Plays real boards into honest score records.

played = play("pure-320-62", "some-seed")
played.record()                       # replayed
played.record(ms=61_000)              # the same moves, taking that long
played.record(replay=False)           # checked
played.witnessed(did, private_key)    # witnessed, where that key is trusted
played.jittered().record()            # paced as by a lazy script, which raises signals
play_daily("2026-12-25", lucky=1, hits=2).record(ms=40_000)   # a daily of 85 s
await play_run(post, "pure-160-28")   # a real run against a server
await (await play_run(post, "pure-600-132")).jittered().finish()
"""

import asyncio
import base64
import random
import time
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, replace
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey

import game as engine
from devnet import pacing
from devnet.protocol import Json
from game.catalog import GAMES
from game.daily import calendar
from game.replay import codec
from game.replay.codec import Action
from indexer import clock
from indexer.scores.syntax import COLLECTION, format_datetime
from indexer.scores.witness import sign_record, to_json_bytes

# Sends a body to a path of the server, and gives the JSON of its answer.
Post = Callable[[str, Json], Awaitable[Json]]


@dataclass(frozen=True)
class Played:
    board: "engine.Board"
    moves: tuple[tuple[Action, int], ...]
    pace: tuple[float, ...] | None = None  # each move's share of the time; None for a metronome

    def at_speed(self, bbbv_per_second: float) -> int:
        """The milliseconds that the game takes at that speed."""
        return max(1000, round(self.board.bbbv * 1000 / bbbv_per_second))

    def replay(self, ms: int) -> bytes:
        """The moves as replay bytes, spread over `ms`."""
        pace = self.pace or (0, *[1] * (len(self.moves) - 1))
        return codec.encode(pacing.spread_over(ms, self.moves, pace))

    def jittered(self, width: float = 0.6) -> "Played":
        """The same moves, with even jitter on each gap. From 100 moves on, it raises signals."""
        chance = random.Random(self.board.seed)
        return replace(self, pace=tuple(pacing.jitter(len(self.moves), chance, width)))

    def lifelike(self) -> "Played":
        """The same board, played by a script careful enough to raise no signal."""
        moves = pacing.nearest_first(self.board)
        pace = pacing.lifelike(self.board, moves, random.Random(self.board.seed))
        return Played(self.board, tuple(moves), tuple(pace))

    def detail(self, *, mesh: bool = True) -> str:
        board = self.board
        words = [f"seed={board.seed}", f"first={board.first}", "guesses=0"]
        if board.game.hard:
            words.append(f"cracked={board.hard_total}/{board.hard_total}")
        if mesh and board.game.names_mesh:
            words.append(f"mesh={board.mesh}")
        return " ".join(words)

    def record(
        self, ms: int | None = None, *, replay: bool = True, mesh: bool = True, **fields: Any
    ) -> Json:
        """A score of `ms`, by default at 1 3BV a second. `fields` are set as they are given."""
        ms = self.at_speed(1) if ms is None else ms
        record: Json = {
            "$type": COLLECTION,
            "site": self.board.game.site,
            "game": self.board.game.id,
            "value": ms,
            "unit": "ms",
            "higherIsBetter": False,
            "detail": self.detail(mesh=mesh),
            "createdAt": format_datetime(clock.now()),
        }
        if replay:
            record["replay"] = {"version": 1, "moves": to_json_bytes(self.replay(ms))}
        return record | fields

    def witnessed(
        self, did: str, private_key: EllipticCurvePrivateKey, ms: int | None = None, **fields: Any
    ) -> Json:
        """The record, signed. An instance's own key is `KeyFile(data_dir).ensure().secret`."""
        record = self.record(ms, **fields)
        return sign_record(record, did, record["value"] + 40, private_key)

    def with_moves(self, moves: Iterable[tuple[Action, int]]) -> "Played":
        return Played(self.board, tuple(moves))

    def with_a_guess(self) -> "Played":
        """The same clear after one lucky dig, made while little of the board is known."""
        for cell in reversed(range(self.board.game.cells)):
            if cell not in self.board.mines:
                lucky = self.with_moves([self.moves[0], (Action.DIG, cell), *self.moves[1:]])
                judgement = engine.judge(self.board, codec.decode(lucky.replay(1000)))
                if judgement.guesses == 1 and judgement.ending is engine.Ending.WON:
                    return lucky
        raise ValueError("this board leaves nothing to guess")


def play_board(game_id: str, seed: str, first: int, mesh: str | None = None) -> Played:
    """A pure clear of exactly this board, however easy."""
    from game.replay.script import perfect_moves

    board = engine.make_board(game_id, seed, first, mesh=mesh)
    return Played(board, tuple(perfect_moves(board)))


def play(
    game_id: str = "pure-160-28", seed: str = "honest", first: int = 0, mesh: str | None = None
) -> Played:
    """A pure clear that ranks. If the board is under the 3BV floor, the seed gains a suffix."""
    if seed.split() != [seed]:
        raise ValueError("`detail` cannot carry white space in a seed")
    while (played := play_board(game_id, seed, first, mesh)).board.bbbv < GAMES[game_id].bbbv_floor:
        seed += "+"
    return played


def hunt_easy_board(game_id: str = "pure-12x12-22", first: int = 66) -> Played:
    """A pure clear of the first seed whose board is under the floor; about 1 in 1,000 is."""
    for number in range(100_000):
        board = engine.make_board(game_id, f"hunted-{number}", first)
        if 1 < board.bbbv < board.game.bbbv_floor:
            return play_board(game_id, board.seed, first)
    raise ValueError(f"no board of {game_id} is under its floor")


@dataclass(frozen=True)
class PlayedDaily:
    date: str
    played: Played
    guesses: int

    def record(self, ms: int | None = None, *, replay: bool = True, **fields: Any) -> Json:
        """A result with `ms` on the clock, dated now if the day is on, and else at its noon."""
        record = self.played.record(ms, replay=replay)
        now, begins = clock.now(), calendar.begins_at(self.date) * clock.MILLISECOND
        created = now if 0 <= now - begins < 50 * clock.HOUR else begins + 26 * clock.HOUR
        daily = {
            "site": calendar.SITE,
            "game": self.date,
            "value": record["value"] + self.guesses * calendar.GUESS_MS,
            "detail": f"guesses={self.guesses}",
            "createdAt": format_datetime(created),
        }
        return record | daily | fields


def play_daily(date: str, *, lucky: int = 0, hits: int = 0) -> PlayedDaily:
    """A clear of a daily, with `lucky` guesses that come off and then `hits` that find a mine."""
    from game.replay.script import _flood
    from game.solver.certain import certain_cells

    board = engine.make_daily(date)
    numbers, sound = board.numbers, pacing.nearest_first(board)
    shown: list[int | None] = [None] * len(numbers)
    moves: list[tuple[Action, int]] = []

    def dig(cell: int) -> None:
        moves.append((Action.DIG, cell))
        _flood(board, numbers, shown, cell)

    dig(board.first)
    for _ in range(lucky):
        ruled_out = {*board.mines, *certain_cells(board.surface, len(board.mines), shown).safe}
        hidden = (cell for cell, number in enumerate(shown) if number is None and numbers[cell])
        dig(next(cell for cell in hidden if cell not in ruled_out))
    for action, cell in sound:
        if shown[cell] is None and action is Action.DIG:
            dig(cell)
        elif shown[cell] is None:
            moves.append((action, cell))
    for count, mine in enumerate(board.mines[:hits], 1):
        at = lucky + 1 + (len(moves) - lucky - 2) * count // (hits + 1)
        moves.insert(at, (Action.DIG, mine))
    return PlayedDaily(date, Played(board, tuple(moves)).jittered(), lucky + hits)


@dataclass(frozen=True)
class Run:
    """A run that has been dealt."""

    post: Post
    path: str
    deal: Json
    dealt_at: float
    played: Played

    def elapsed_ms(self) -> int:
        return round((time.monotonic() - self.dealt_at) * 1000)

    def jittered(self, width: float = 0.6) -> "Run":
        return replace(self, played=self.played.jittered(width))

    async def finish(self, bbbv_per_second: float = 12) -> Json:
        """Take as long as that speed needs, then report the time that really passed."""
        await asyncio.sleep((self.played.at_speed(bbbv_per_second) - self.elapsed_ms() + 5) / 1000)
        return await self.report(self.played.replay(self.elapsed_ms()))

    async def report(self, replay: bytes) -> Json:
        return await self.post(f"{self.path}/finish", {"moves": base64.b64encode(replay).decode()})

    async def record(self, did: str, **options: object) -> Json:
        return dict((await self.post(f"{self.path}/record", {"did": did, **options}))["record"])


async def play_run(post: Post, game_id: str = "pure-9x9-10", first: int = 40) -> Run:
    """Start runs until one is dealt a board that ranks, and work out its moves."""
    while True:
        started = await post("/api/runs", {"site": GAMES[game_id].site, "game": game_id})
        path = f"/api/runs/{started['run']}"
        deal = await post(f"{path}/deal", {"first": first})
        dealt_at = time.monotonic()
        if deal["ranked"]:
            return Run(post, path, deal, dealt_at, play_board(game_id, deal["seed"], first))
