"""Writes `tests/vectors/daily-verdicts.jsonl`: daily records, and the server's verdict on each.

    python -m tests.differential.make_dailies

The boards in `daily-boards.jsonl` beside it are pinned for ever, so nothing writes those.
"""

import json
from dataclasses import replace

from devnet.playing import play_daily
from game import Action
from tests.differential.make_verdicts import VECTORS, case, signed, verdict_on, without

DATE = "2026-12-25"
NOON = f"{DATE}T12:00:00.000Z"


def record_of(daily, ms=60_000, **fields):
    return daily.record(ms, **{"createdAt": NOON, **fields})


def with_moves(daily, moves):
    return replace(daily, played=daily.played.with_moves(moves))


def cases():
    """Each with the level and reason that it must get."""
    pure, guessed = play_daily(DATE), play_daily(DATE, lucky=1, hits=2)
    record, moves = record_of(guessed), guessed.played.moves

    def expect(name, outcome, record, **settings):
        return {**case(name, record, **settings), "outcome": outcome}

    yield expect("pure", "replayed", record_of(pure))
    yield expect("a lucky guess and two mines", "replayed", record)
    yield expect("every mine", "replayed", record_of(play_daily(DATE, hits=28)))
    yield expect("signed by a trusted key", "replayed", signed(record))
    yield expect("no detail", "replayed", without(record, "detail"))
    yield expect("another seed in its detail", "replayed", record | {"detail": "seed=x first=0"})
    yield expect("on the first date", "replayed", record_of(play_daily("2020-01-01", hits=1)))
    yield expect("played late", "replayed", record | {"detail": "guesses=3 late=1"})
    yield expect("played over a month", "replayed", record_of(pure, 30 * 86_400_000))
    for value in (60_000, 90_000, 104_999, 105_001, 120_000):
        yield expect(f"value {value}", "rejected time-mismatch", record | {"value": value})
    for count in (0, 2, 4, -3):
        lie = record | {"detail": f"guesses={count}"}
        yield expect(f"guesses={count}", "rejected guess-mismatch", lie)

    yield expect("no replay", "claimed no-replay", without(record, "replay"))
    yield expect("signed, no replay", "claimed no-replay", signed(without(record, "replay")))
    yield expect("a later replay", "claimed no-replay", record | {"replay": {"version": 2}})
    yield expect("unreadable", "rejected bad-replay", record | {"replay": {"version": 1}})
    yield expect("the day before's", "rejected bad-replay", record | {"game": "2026-12-24"})
    for name, outcome, other in [
        ("stopped short", "not-cleared", moves[:-1]),
        ("went on", "not-cleared", [*moves, (Action.LOOK, 0)]),
        ("off the board", "bad-replay", [moves[0], (Action.DIG, 160), *moves[1:]]),
    ]:
        yield expect(name, f"rejected {outcome}", record_of(with_moves(guessed, other)))
    yield expect("too tangled", "claimed undecided", record_of(scattered(pure)), stepLimit=400)

    limit = -(-pure.played.board.bbbv * 1000 // 13)
    yield expect("at the speed limit", "replayed", record_of(guessed, limit))
    yield expect("over it", "rejected impossible-speed", record_of(guessed, limit - 1))
    bare = record_of(pure, limit - 1, replay=False)
    yield expect("over it, no replay", "rejected impossible-speed", bare)

    for created, outcome in [
        ("2026-12-25T00:00:00+14:00", "replayed"),
        ("2026-12-24T09:59:59.999999Z", "rejected too-early"),
        ("2031-01-01T00:00:00Z", "replayed"),
    ]:
        yield expect(f"created {created}", outcome, record | {"createdAt": created})
    for game in ["2026-02-30", "2026-12-25\n", "20261225", "2019-12-31", "\u0662026-12-25", ""]:
        yield expect(f"game {game!a}", "claimed no-checker", record | {"game": game})
    yield expect("an Orb game", "claimed no-checker", record | {"game": "pure-160-28"})
    yield expect("on Orb's site", "claimed no-checker", record | {"site": "orb"})
    longest = 365 * 86_400_000
    for fields in [{"unit": "s"}, {"higherIsBetter": True}, {"value": 999}, {"value": longest + 1}]:
        yield expect(str(fields), "rejected not-a-score", record | fields)


def scattered(daily):
    """Lucky digs of numbers all over the board, which are costly to solve."""
    board = daily.played.board
    safe = [cell for cell in reversed(range(board.game.cells)) if cell not in board.mines]
    numbered = [cell for cell in safe if board.numbers[cell]]
    return with_moves(daily, [(Action.DIG, cell) for cell in (board.first, *numbered[::3])])


if __name__ == "__main__":
    with VECTORS.with_name("daily-verdicts.jsonl").open("w", encoding="utf-8") as file:
        for line in cases():
            verdict, outcome = verdict_on(line), line.pop("outcome")
            assert f"{verdict['trust']} {verdict['reason'] or ''}".strip() == outcome, line["name"]
            print(json.dumps({**line, "verdict": verdict}, separators=(",", ":")), file=file)
