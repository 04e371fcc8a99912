"""Short notes between two windows of one browser that cannot reach each other.

Sign-in pages cut a pop-up off from the game that opened it, so the confirm page leaves the game's
answer here. Only those two know the mailbox's id. A note may be lost; the game then hears that the
outcome is unknown.
"""

import time
from collections import OrderedDict
from typing import NamedTuple

from indexer.coordination.link import RedisLink

LIFETIME_SECONDS = 900
MAX_NOTES = 4_000  # in one process; the oldest gives way


class Mail(NamedTuple):
    note: str | None
    final: bool


class Mailboxes:
    def __init__(self, link: RedisLink | None = None) -> None:
        self._link = link
        self._notes: OrderedDict[str, tuple[float, str]] = OrderedDict()

    async def leave(self, mailbox: str, note: str, *, final: bool) -> None:
        """A note replaces the one before, but the first final note stands for good."""
        key = _key(mailbox, final)
        if final and await self._get(key) is not None:
            return
        self._notes[key] = (time.monotonic() + LIFETIME_SECONDS, note)
        self._notes.move_to_end(key)
        if len(self._notes) > MAX_NOTES:
            self._notes.popitem(last=False)
        if self._link:
            name, only_first = self._link.key(key), ["NX"] if final else []
            await self._link.command("SET", name, note, "EX", LIFETIME_SECONDS, *only_first)

    async def read(self, mailbox: str) -> Mail:
        if (note := await self._get(_key(mailbox, final=True))) is not None:
            return Mail(note, final=True)
        return Mail(await self._get(_key(mailbox, final=False)), final=False)

    async def _get(self, key: str) -> str | None:
        # Redis first, since another server may have taken a later note.
        shared = await self._link.command("GET", self._link.key(key)) if self._link else None
        if isinstance(shared, bytes):
            return shared.decode(errors="replace")
        expires, note = self._notes.get(key, (0.0, None))
        return note if expires > time.monotonic() else None


def _key(mailbox: str, final: bool) -> str:
    return f"mailbox:{mailbox}:{'final' if final else 'latest'}"
