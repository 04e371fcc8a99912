"""Deals witnessed runs, times them and signs their records.

A run moves through start, deal, finish and record. Each step is written once, by whichever
process gets there first, and every later call is answered from what was written.
"""

import asyncio
import logging
import re
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import Any, NoReturn, TypeVar, TypeVarTuple

import orjson

from game.catalog import GAMES, Game
from game.errors import NoBoard, Undecided
from game.replay import codec
from game.warmup import is_warm, warm_up
from indexer.scores.syntax import COLLECTION, format_datetime
from indexer.scores.verdict import Trust
from indexer.scores.witness import sign_record, to_json_bytes
from indexer.store.db.database import Unavailable
from indexer.store.runs import Run, Runs
from indexer.verify.engine_process import EngineLost
from indexer.verify.pool import Pool
from indexer.witness.arrivals import Arrival, Arrivals
from indexer.witness.engine_calls import RunResult, judge_run, lay_mines, lay_sites, name_daily
from indexer.witness.keyring import Keyring
from indexer.witness.late import TooLate, at_server_time, is_late

log = logging.getLogger(__name__)

T = TypeVar("T")
Args = TypeVarTuple("Args")

SECRET_BYTES = 16
MAX_ENGINE_CALLS = 64  # calls in or waiting for the pool, for each of its workers
DELETE_EVERY_SECONDS = 600
STORE_AGAIN_SECONDS = 0.2
CLOCK_MISMATCH = "clock-mismatch"

_RUN_ID = re.compile(f"[0-9a-f]{{{2 * SECRET_BYTES}}}")


class NoSuchRun(Exception):
    """The run never existed, or has expired."""


class NoSuchCell(Exception):
    pass


class OutOfTurn(Exception):
    """The call contradicts an earlier one, or comes before the step that it needs."""


class Busy(Exception):
    """No board can be made just now. The run is unharmed, so the call can be repeated."""


class Dealer:
    def __init__(self, runs: Runs, pool: Pool, keyring: Keyring) -> None:
        self._runs = runs
        self._pool = pool
        self._keyring = keyring
        self._engine_calls = 0
        self._warmed_up = False
        self._arrivals = Arrivals()
        self._arrived = asyncio.Event()

    async def warm_up_and_tidy(self) -> None:
        """Load the engine before the first player needs it, then clear expired runs for ever."""
        try:
            await self._pool.warm_up(warm_up, urgent=True)
        except EngineLost:
            log.warning("a worker ended while loading the engine; is this machine short of memory?")
        finally:
            self._warmed_up = True
        while True:
            try:
                await self._runs.delete_expired()
            except Unavailable:
                log.debug("expired runs stay until the database is back")
            await asyncio.sleep(DELETE_EVERY_SECONDS)

    async def name_daily(self, date: str) -> dict[str, object]:
        """The game, seed and first cell of a date. It is no run, but shares their pool's limits."""
        return await self._in_engine(name_daily, date)

    async def start(self, game: Game) -> dict[str, Any]:
        run_id, seed = secrets.token_hex(SECRET_BYTES), secrets.token_hex(SECRET_BYTES)
        sites = await self._in_engine(lay_sites, game.id, seed, game.default_mesh)
        await self._runs.add(run_id, game.id, seed, game.default_mesh)
        return {"run": run_id, "sites": sites}

    async def deal(self, run_id: str, first: int) -> Any:
        run = await self._find(run_id)
        cells = GAMES[run.game].cells
        if not 0 <= first < cells:
            raise NoSuchCell(f"`first` must be a cell, from 0 to {cells - 1}.")
        if run.deal is None:
            deal = await self._in_engine(lay_mines, run.game, run.seed, run.mesh, first)
            run = _still_there(await self._runs.start_clock(run_id, first, orjson.dumps(deal)))
        if run.first_cell != first:
            raise OutOfTurn(f"This run was already dealt, around cell {run.first_cell}.")
        assert run.deal is not None
        return orjson.loads(run.deal)

    def note_finish(self, run_id: str, moves: bytes, at: int) -> None:
        """Stop the clock in memory, which works even while the database is away."""
        if _RUN_ID.fullmatch(run_id):
            self._arrivals.note(run_id, Arrival(moves, at))
            self._arrived.set()

    async def keep_storing_finishes(self) -> NoReturn:
        """Hands the database what it missed, for a repeated call that reaches another server."""
        while True:
            await self._arrived.wait()
            await asyncio.sleep(STORE_AGAIN_SECONDS)
            self._arrived.clear()
            try:
                for run_id in self._arrivals.runs():
                    with suppress(NoSuchRun):
                        await self._find(run_id)
            except Unavailable:
                self._arrived.set()

    async def finish(self, run_id: str, moves: bytes, at: int) -> dict[str, Any]:
        """`at` is when the call arrived. It is stored before the judging, which may fail."""
        run = await self._find(run_id)
        if run.dealt_at is None:
            raise OutOfTurn("This run has not been dealt yet.")
        if run.finished_at is None:
            run = _still_there(await self._runs.stop_clock(run_id, moves, at))
        if not run.was_finished_with(moves):
            raise OutOfTurn("This run was already finished, with other moves.")
        run = await self._judged(run)
        assert run.trust is not None
        return {"trust": Trust(run.trust).label, "reason": run.reason}

    async def time(self, run_id: str) -> dict[str, Any]:
        """What `record` would sign for a late win, so that its player can choose knowing it."""
        run = await self._finished(run_id)
        try:
            late = _late_record(run)
        except TooLate:
            late = None
        return {"serverMs": run.server_ms, "lateValue": late["value"] if late else None}

    async def record(self, run_id: str, did: str, *, server_time: bool = False) -> Any:
        """A late win has two records, and either may be asked for. Only the slower is signed."""
        run = await self._finished(run_id)
        if run.record is None:
            raise OutOfTurn(f"This run ended as {run.reason}, so it has no score.")
        try:
            late = _late_record(run) if server_time else None
        except TooLate as error:
            raise OutOfTurn(f"This run cannot be signed at the server's time: {error}.") from None
        run = await self._bound(run, did)
        if late:
            return late | {"signatures": await self._late_signatures(run, did, late)}
        return _stored_record(run) if run.trust == Trust.WITNESSED else _unsigned_record(run)

    async def _bound(self, run: Run, did: str) -> Run:
        if run.did is None:
            record = _stored_record(run)
            if run.trust == Trust.WITNESSED:
                record = sign_record(record, did, run.server_ms, await self._keyring.secret())
            run = _still_there(await self._runs.bind(run.id, did, orjson.dumps(record)))
        if run.did != did:
            raise OutOfTurn("This run already belongs to another DID.")
        return run

    async def _late_signatures(self, run: Run, did: str, late: dict[str, Any]) -> Any:
        """They are stored with the player's own record, from which the late one follows."""
        if "signatures" not in (own := _stored_record(run)):
            signed = sign_record(late, did, run.server_ms, await self._keyring.secret())
            own["signatures"] = signed["signatures"]
            run = _still_there(await self._runs.replace_record(run, orjson.dumps(own)))
        return _stored_record(run)["signatures"]

    async def _finished(self, run_id: str) -> Run:
        run = await self._find(run_id)
        if run.finished_at is None:
            raise OutOfTurn("This run has not been finished yet.")
        return await self._judged(run)

    async def _find(self, run_id: str) -> Run:
        """The run, with its clock stopped if a `finish` has arrived that was not yet stored."""
        arrival = self._arrivals.get(run_id)
        run = await self._runs.touch(run_id) if _RUN_ID.fullmatch(run_id) else None
        if arrival:
            if run and run.dealt_at is not None and run.finished_at is None:
                run = await self._runs.stop_clock(run_id, *arrival)
            self._arrivals.forget(run_id)
        return _still_there(run)

    async def _judged(self, run: Run) -> Run:
        if run.trust is not None:
            return run
        assert run.first_cell is not None
        assert run.moves is not None
        result = await self._in_engine(
            judge_run, run.game, run.seed, run.mesh, run.first_cell, run.moves, run.server_ms
        )
        verdict = result.verdict
        reason = CLOCK_MISMATCH if result.clocks_differ else verdict.reason
        record = None if result.ms is None else orjson.dumps(_draft_record(run, result))
        return _still_there(await self._runs.judge(run, verdict.trust, reason, record))

    async def _in_engine(self, work: Callable[[*Args], T], *args: *Args) -> T:
        if not self._warmed_up and not is_warm():
            raise Busy("The server is compiling its engine, which it does once; try again soon.")
        if self._engine_calls >= MAX_ENGINE_CALLS * self._pool.workers:
            raise Busy("Too many boards are being made; try again in a moment.")
        self._engine_calls += 1
        try:
            return await self._pool.run(work, *args, urgent=True)
        except EngineLost:
            raise Busy("A worker ended while making the board; try again.") from None
        except (NoBoard, Undecided):
            raise Busy("No fair board was found for this seed; start another run.") from None
        finally:
            self._engine_calls -= 1


def _still_there(run: Run | None) -> Run:
    if run is None:
        raise NoSuchRun("There is no such run. A run lasts 24 hours from its last call.")
    return run


def _stored_record(run: Run) -> dict[str, Any]:
    assert run.record is not None
    return dict(orjson.loads(run.record))


def _unsigned_record(run: Run) -> dict[str, Any]:
    return {name: part for name, part in _stored_record(run).items() if name != "signatures"}


def _late_record(run: Run) -> dict[str, Any] | None:
    """None unless arriving late is all that kept the run from being witnessed."""
    if run.reason != CLOCK_MISMATCH:
        return None
    own = _unsigned_record(run)
    return at_server_time(own, run.server_ms) if is_late(own, run.server_ms) else None


def _draft_record(run: Run, result: RunResult) -> dict[str, object]:
    assert run.moves is not None
    assert run.deal is not None
    assert run.finished_at is not None
    game, verdict = GAMES[run.game], result.verdict
    words = [f"seed={run.seed}", f"first={run.first_cell}"]
    if verdict.guesses is not None:
        words.append(f"guesses={verdict.guesses}")
    if game.hard and verdict.cracked is not None:
        words.append(f"cracked={verdict.cracked}/{orjson.loads(run.deal)['hardTotal']}")
    if game.names_mesh:
        words.append(f"mesh={run.mesh}")
    return {
        "$type": COLLECTION,
        "site": game.site,
        "game": game.id,
        "value": result.ms,
        "unit": "ms",
        "higherIsBetter": False,
        "detail": " ".join(words),
        "createdAt": format_datetime(run.finished_at),
        "replay": {"version": codec.VERSION, "moves": to_json_bytes(run.moves)},
    }
