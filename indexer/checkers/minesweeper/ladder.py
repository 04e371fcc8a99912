"""The trust ladder: what one record shows about itself, with no database and no clock.

The rungs run in the order of `Reason`. `pending`, `verifier-error` and `known-board` are the
store's to give.

The serving process imports this module, so the engine is reached only through its lazy names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import game as engine
from game.catalog import Game, find_game
from game.errors import BadReplay, NoBoard, Undecided
from game.replay import codec
from game.replay.codec import Replay
from game.signals.thresholds import FEWEST_MOVES, signals_of
from indexer.checkers.minesweeper.detail import parse_detail
from indexer.scores.record import Score
from indexer.scores.verdict import Flag, Reason, Trust, Verdict
from indexer.scores.witness import from_json_bytes

# 3BV a second. The human record on any classic level is 12.2.
IMPOSSIBLE_SPEED = 13
UNWITNESSED_SPEED = 6
# A smaller board can fall to a few lucky clicks at any speed.
SPEED_COUNTS_FROM_BBBV = 10
# Digs, flags and chords a second.
SUSPICIOUS_CLICK_RATE = 10

_REJECTIONS = frozenset(
    {
        Reason.NOT_A_SCORE,
        Reason.TOO_EARLY,
        Reason.NOT_PURE,
        Reason.BAD_FIRST_CELL,
        Reason.BAD_REPLAY,
        Reason.NOT_CLEARED,
        Reason.GUESSED,
        Reason.TIME_MISMATCH,
        Reason.GUESS_MISMATCH,
        Reason.IMPOSSIBLE_SPEED,
    }
)
_RUNG = {reason: rung for rung, reason in enumerate((*Reason, None))}


@dataclass(frozen=True, slots=True)
class Claim:
    """That this board was cleared in `ms`. It names a real cell, and its replay fits the board."""

    game: Game
    seed: str
    first: int
    meshes: tuple[str, ...]  # those that it may have been played on
    ms: int
    replay: Replay | None = None
    hard_total: int | None = None
    maybe_other_board: bool = False  # it names no mesh, and its game once had boards that we lack


def judge_claim(claim: Claim, *, witnessed: bool, count_guesses: bool = False) -> Verdict:
    """The rungs that need the board, on the mesh that does the claim most credit.

    One guess settles the verdict; `count_guesses` pays for solving the rest of such a game.
    """
    verdicts = (_judge_on(mesh, claim, witnessed, count_guesses) for mesh in claim.meshes)
    verdict = max(verdicts, key=_merit)
    if verdict.reason is Reason.NOT_CLEARED and claim.maybe_other_board:
        # The moves may clear a board that we cannot make. Their time can be checked without it.
        reason = Reason.TIME_MISMATCH if _times_differ(claim) else Reason.BOARD_MISMATCH
        return Verdict(_trust_left_by(reason), reason, verdict.flags, verdict.mesh, verdict.bbbv)
    return verdict


def held_down(reason: Reason) -> Verdict:
    """The verdict that a reason gives when nothing else is known."""
    return Verdict(_trust_left_by(reason), reason)


def _trust_left_by(reason: Reason) -> Trust:
    return Trust.REJECTED if reason in _REJECTIONS else Trust.CLAIMED


def _merit(verdict: Verdict) -> tuple[int, int, int]:
    # At equal trust, the mesh on which the claim got further is the one it was played on.
    return verdict.trust, _RUNG[verdict.reason], -(verdict.bbbv or 0)


def read_claim(score: Score, record: Mapping[str, Any]) -> Claim | Reason:
    """The rungs that need no board."""
    game = find_game(score.site, score.game)
    if game is None:
        return Reason.NO_CHECKER
    detail = parse_detail(score.detail)
    if detail.mesh is not None and detail.mesh not in game.meshes:
        return Reason.NO_CHECKER
    if detail.guesses is not None and detail.guesses > 0:
        return Reason.NOT_PURE
    if detail.seed is None or detail.first is None:
        return Reason.NO_DETAIL
    if not 0 <= detail.first < game.cells:
        return Reason.BAD_FIRST_CELL
    try:
        replay = read_replay(record.get("replay"))
        if replay is not None:
            replay.check_fits(game.cells, detail.first)
    except BadReplay:
        return Reason.BAD_REPLAY
    meshes = game.meshes if detail.mesh is None else (detail.mesh,)
    maybe_other_board = game.had_other_boards and detail.mesh is None
    return Claim(
        game,
        detail.seed,
        detail.first,
        meshes,
        score.value,
        replay,
        detail.hard_total,
        maybe_other_board,
    )


def read_replay(field: object) -> Replay | None:
    """None if it is absent or of another version. Raises `BadReplay`."""
    if not isinstance(field, dict):
        return None
    version = field.get("version")
    if type(version) is not int or version != codec.VERSION:
        return None
    moves = from_json_bytes(field.get("moves"))
    if moves is None:
        raise BadReplay("moves is not a $bytes object")
    return codec.decode(moves)


@dataclass(frozen=True, slots=True)
class _Play:
    """What a replay showed. Counts are None where the game was not solved to its end."""

    fault: Reason | None = None
    guesses: int | None = None
    cracked: int | None = None


def _judge_on(mesh: str, claim: Claim, witnessed: bool, count_guesses: bool) -> Verdict:
    try:
        board = engine.make_board(claim.game.id, claim.seed, claim.first, mesh=mesh)
        play = _Play() if claim.replay is None else _watch(board, claim.replay, count_guesses)
        # A signature vouches for the clock of a replay, so it lifts nothing without one.
        witnessed = witnessed and claim.replay is not None
        reason = play.fault or _weigh(claim, board, witnessed)
    except (Undecided, NoBoard):
        return Verdict(Trust.CLAIMED, Reason.UNDECIDED, _flags(claim, None), mesh)
    if reason is not None:
        trust = _trust_left_by(reason)
    elif claim.replay is None:
        trust = Trust.CHECKED
    else:
        trust = Trust.WITNESSED if witnessed else Trust.REPLAYED
    flags = _flags(claim, board.bbbv if trust is Trust.WITNESSED else None)
    verdict = Verdict(trust, reason, flags, mesh, board.bbbv, play.guesses, play.cracked)
    return verdict if claim.replay is None else _with_evidence(verdict, board, claim.replay)


def _with_evidence(verdict: Verdict, board: "engine.Board", replay: Replay) -> Verdict:
    from game.signals.measure import measure_board  # late, like the engine's own names

    # A short game can have no signal. Only a witnessed one is worth figures for a moderator.
    if (moves := replay.actions) < FEWEST_MOVES and verdict.trust is not Trust.WITNESSED:
        return replace(verdict, measures={"moves": moves})
    measures = measure_board(board, replay)
    return replace(verdict, signals=signals_of(measures), measures=measures.known())


def _watch(board: "engine.Board", replay: Replay, count_guesses: bool) -> _Play:
    # Lucky digs can make the rest of a game very costly to solve, or undecided.
    judgement = engine.judge(board, replay, stop_at_guess=True)
    fault: Reason | None = None
    if judgement.ending is not engine.Ending.WON:
        fault = Reason.NOT_CLEARED
    elif judgement.guesses:
        fault = Reason.GUESSED
    if judgement.guesses:
        if not count_guesses:
            return _Play(fault)
        try:
            judgement = engine.judge(board, replay)
        except Undecided:
            return _Play(fault)
    return _Play(fault, judgement.guesses, judgement.cracked)


def _weigh(claim: Claim, board: "engine.Board", witnessed: bool) -> Reason | None:
    """The rungs that hold the time against the board."""
    if _times_differ(claim):
        return Reason.TIME_MISMATCH
    # A replay that gets this far has cleared our board, so that is the one that was played.
    is_their_board = claim.replay is not None or not claim.maybe_other_board
    if is_their_board and is_impossibly_fast(board.bbbv, claim.ms):
        return Reason.IMPOSSIBLE_SPEED
    if claim.hard_total is not None and claim.hard_total != board.hard_total:
        return Reason.BOARD_MISMATCH
    if board.bbbv < claim.game.bbbv_floor:
        return Reason.EASY_BOARD
    if not witnessed and _exceeds(board.bbbv, claim.ms, UNWITNESSED_SPEED):
        return Reason.NEEDS_WITNESS
    return None


def is_impossibly_fast(bbbv: int, ms: int) -> bool:
    return bbbv >= SPEED_COUNTS_FROM_BBBV and _exceeds(bbbv, ms, IMPOSSIBLE_SPEED)


def _times_differ(claim: Claim) -> bool:
    return claim.replay is not None and claim.replay.duration_ms != claim.ms


def _flags(claim: Claim, witnessed_bbbv: int | None) -> tuple[Flag, ...]:
    flags = []
    if witnessed_bbbv is not None and _exceeds(witnessed_bbbv, claim.ms, UNWITNESSED_SPEED):
        flags.append(Flag.FAST)
    if claim.replay and _exceeds(claim.replay.actions, claim.ms, SUSPICIOUS_CLICK_RATE):
        flags.append(Flag.CLICK_RATE)
    return tuple(flags)


def _exceeds(count: int, ms: int, per_second: int) -> bool:
    return count * 1000 > per_second * ms
