"""How much drawing a crowd can cause, and what a run must wait for."""

import asyncio
import os
import subprocess
import sys

import pytest

from indexer.cards import press
from indexer.cards.card import Card
from indexer.cards.press import CannotDraw, Press
from indexer.verify import pool as pools
from indexer.verify.engine_process import EngineLost


class HeldProcess:
    """Stands for an engine process, whose calls end when the test lets them."""

    def __init__(self, calls, may_end):
        self.calls, self.may_end = calls, may_end

    async def call(self, function, args, seconds):
        self.calls.append((self, args[0].headline[0] if args else "run"))
        await self.may_end.wait()
        if args and args[0].headline == ("fatal",):
            raise EngineLost
        return b"x" * 100


@pytest.fixture
def pool(monkeypatch):
    calls, may_end = [], asyncio.Event()
    monkeypatch.setattr(pools, "EngineProcess", lambda: HeldProcess(calls, may_end))
    pool = pools.Pool(2)
    pool.calls, pool.may_end = calls, may_end
    return pool


def card(headline):
    return Card((), (str(headline),))


def drawn(pool):
    return [what for _, what in pool.calls]


async def begun(*jobs):
    tasks = [asyncio.create_task(job) for job in jobs]
    for _ in range(5):
        await asyncio.sleep(0)
    return tasks


async def test_a_crowd_shares_one_drawing_even_if_the_first_to_ask_leaves(pool):
    cards = Press(pool)
    first, *others = await begun(*(cards.png(card("a")) for _ in range(50)))
    first.cancel()
    pool.may_end.set()
    assert set(await asyncio.gather(*others)) == {await cards.png(card("a"))}
    assert drawn(pool) == ["a"]


async def test_a_run_waits_for_one_card_at_most_and_not_for_a_process_to_start(pool):
    cards = Press(pool)
    waiting = await begun(*(cards.png(card(n)) for n in range(3)))
    waiting += await begun(pool.run(os.getpid, urgent=True))
    pool.may_end.set()
    await asyncio.gather(*waiting)
    assert drawn(pool) == ["0", "run", "1", "2"]
    assert len({process for process, _ in pool.calls}) == 1


async def test_cards_do_not_hold_a_rush_of_runs_to_one_process(pool):
    cards = Press(pool)
    waiting = await begun(*(cards.png(card(n)) for n in range(3)))
    waiting += await begun(*(pool.run(os.getpid, urgent=True) for _ in range(4)))
    pool.may_end.set()
    await asyncio.gather(*waiting)
    assert len({process for process, what in pool.calls if what == "run"}) == 2


async def test_a_full_queue_refuses_new_cards_only(pool):
    cards = Press(pool)
    waiting = await begun(*(cards.png(card(n)) for n in range(press.MAX_WAITING)))
    with pytest.raises(CannotDraw, match="Too many cards"):
        await cards.png(card("one more"))
    waiting += await begun(cards.png(card(3)))
    pool.may_end.set()
    await asyncio.gather(*waiting)
    assert await cards.png(card("one more"))


async def test_the_cards_least_lately_used_make_room(pool, monkeypatch):
    monkeypatch.setattr(press, "MAX_BYTES", 250)
    cards = Press(pool)
    pool.may_end.set()
    for name in "abac":
        await cards.png(card(name))
    assert [cards.has(card(name)) for name in "abc"] == [True, False, True]


async def test_a_failure_is_explained_and_not_kept(pool, monkeypatch):
    cards = Press(pool)
    monkeypatch.setattr(press, "WAIT_SECONDS", 0)
    with pytest.raises(CannotDraw, match="busy"):
        await cards.png(card("late"))
    monkeypatch.setattr(press, "WAIT_SECONDS", 60)
    pool.may_end.set()
    with pytest.raises(CannotDraw, match="worker ended"):
        await cards.png(card("fatal"))
    assert not cards.has(card("fatal"))
    assert await cards.png(card("late"))


@pytest.mark.slow
def test_a_server_and_an_idle_engine_process_load_nothing_that_draws():
    code = (
        "import sys, indexer.roles, indexer.witness.engine_calls;"
        "print(*{'PIL', 'matplotlib', 'numba', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == []
