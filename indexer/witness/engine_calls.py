"""The dealer's work on boards. It runs in pool processes, which load the engine on first use."""

from dataclasses import dataclass, replace

import game as engine
from game.catalog import GAMES
from game.errors import BadReplay
from game.replay import codec
from indexer.checkers.minesweeper.checker import SITE_RULES
from indexer.checkers.minesweeper.ladder import Claim, held_down, judge_claim
from indexer.scores.verdict import Reason, Trust, Verdict

# How far the replay's time may be from the server's: room for two trips over a slow network.
CLOCK_TOLERANCE_MS = 1_000


@dataclass(frozen=True, slots=True)
class RunResult:
    verdict: Verdict
    ms: int | None = None  # the replay's time, if a score can have that value
    clocks_differ: bool = False  # and nothing else kept the run from being witnessed


def lay_sites(game_id: str, seed: str, mesh: str) -> list[list[float]]:
    return engine.make_sites(game_id, seed, mesh=mesh)


def lay_mines(game_id: str, seed: str, mesh: str, first: int) -> dict[str, object]:
    """The answer to a deal."""
    game = GAMES[game_id]
    board = engine.make_board(game_id, seed, first, mesh=mesh)
    deal = {
        "seed": seed,
        "mines": list(board.mines),
        "hardTotal": board.hard_total,
        "ranked": board.bbbv >= game.bbbv_floor,
    }
    return deal | {name: getattr(board, name) for name in game.deal_fields}


def name_daily(date: str) -> dict[str, object]:
    board = engine.make_daily(date)
    return {"board": board.game.id, "seed": board.seed, "first": board.first}


def judge_run(
    game_id: str, seed: str, mesh: str, first: int, moves: bytes, server_ms: int
) -> RunResult:
    """Climb the same ladder as the published record will, with our clock as the witness."""
    game = GAMES[game_id]
    try:
        replay = codec.decode(moves)
        replay.check_fits(game.cells, first)
    except BadReplay:
        return RunResult(held_down(Reason.BAD_REPLAY))
    claim = Claim(game, seed, first, (mesh,), replay.duration_ms, replay)
    verdict = judge_claim(claim, witnessed=True)
    rules = SITE_RULES[game.site]
    if not rules.least <= claim.ms <= rules.most:
        rejected = verdict.trust is Trust.REJECTED
        return RunResult(verdict if rejected else held_down(Reason.NOT_A_SCORE))
    result = RunResult(verdict, claim.ms)
    if verdict.trust is Trust.WITNESSED and abs(claim.ms - server_ms) > CLOCK_TOLERANCE_MS:
        return replace(result, verdict=judge_claim(claim, witnessed=False), clocks_differ=True)
    return result
