"""Has cards drawn in the pool, one at a time, and keeps the latest."""

import asyncio
from collections import OrderedDict

from indexer import memory
from indexer.cards.card import Card
from indexer.tasks import cancel
from indexer.verify.engine_process import EngineLost
from indexer.verify.pool import Pool

MAX_BYTES = 8 << 20
MAX_WAITING = 16
WAIT_SECONDS = 15


class CannotDraw(Exception):
    """Not now. The message is for whoever asked."""


def draw_card(card: Card) -> bytes:
    """Runs in a pool process, which loads Pillow at its first card."""
    from indexer.cards.drawing.layout import draw_png

    png = draw_png(card)
    memory.trim()
    return png


class Press:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._turn = asyncio.Lock()
        self._waiting: dict[Card, asyncio.Task[bytes]] = {}
        self._kept: OrderedDict[Card, bytes] = OrderedDict()
        self._size = 0

    def has(self, card: Card) -> bool:
        """Whether it is drawn or on its way, so that asking for it makes no work."""
        return card in self._kept or card in self._waiting

    async def png(self, card: Card) -> bytes:
        if card in self._kept:
            self._kept.move_to_end(card)
            return self._kept[card]
        if card not in self._waiting:
            if len(self._waiting) >= MAX_WAITING:
                raise CannotDraw("Too many cards are being drawn; try again in a moment.")
            task = self._waiting[card] = asyncio.create_task(self._draw(card))
            # Everyone who asked may have left by the time that it fails.
            task.add_done_callback(lambda done: done.cancelled() or done.exception())
        return await asyncio.shield(self._waiting[card])

    async def close(self) -> None:
        await cancel(*self._waiting.values())

    async def _draw(self, card: Card) -> bytes:
        try:
            async with asyncio.timeout(WAIT_SECONDS), self._turn:
                png = await self._pool.run(draw_card, card, spare=True)
        except TimeoutError:
            raise CannotDraw("The engine is busy, or still compiling; try again soon.") from None
        except EngineLost:
            raise CannotDraw("A worker ended while drawing the card; try again.") from None
        finally:
            del self._waiting[card]
        self._kept[card] = png
        self._size += len(png)
        while self._size > MAX_BYTES:
            self._size -= len(self._kept.popitem(last=False)[1])
        return png
