"""Wakes the ingester's tasks when work falls due, and notices a clock that is set back.

A nudge wakes a task sooner. This one poll is what finds a request made by another process when
there is no Redis, so the tasks need no polls of their own.
"""

import asyncio
import logging

from indexer.clock import MINUTE, SECOND
from indexer.ingest.context import Context
from indexer.store.sync.agenda import forget_the_future, last_alive, read_agenda

log = logging.getLogger(__name__)

POLL_SECONDS = 1.5
SET_BACK = MINUTE  # a smaller step delays work by no more than its size


class Alarms:
    def __init__(self, context: Context) -> None:
        self.repos = context.nudges.listen("repos")
        self.profiles = context.nudges.listen("profiles")
        self.passes = context.nudges.listen("passes")
        self.manifests = context.nudges.listen("manifests")
        self.confirmations = asyncio.Event()
        self._context = context

    async def check_clock(self) -> None:
        """Call it before any task starts."""
        index = self._context.index
        async with index.change() as change:
            step = max(index.latest_time, await last_alive(change.conn)) - change.now
            if step > SET_BACK:
                log.warning(
                    "the clock has been set back by about %d minutes, so every repo is fetched"
                    " again; check this machine's time",
                    round(step / MINUTE),
                )
                await forget_the_future(change)
        index.latest_time = change.now

    async def run(self) -> None:
        """Returns once the clock has been set back."""
        index = self._context.index
        interval = self._context.settings.reconcile_seconds * SECOND
        while True:
            agenda = await read_agenda(index.db)
            now, wait = index.now(), POLL_SECONDS
            if now < index.latest_time - SET_BACK:
                return
            for alarm, due in (
                (self.repos, agenda.urgent_fetch),
                (self.repos, agenda.other_fetch),
                (self.profiles, agenda.profile),
                (self.confirmations, agenda.confirmation),
                (self.manifests, agenda.manifest),
                (self.passes, (agenda.pass_at or 0) + interval),
            ):
                if due is not None and due <= now:
                    alarm.set()
                elif due is not None:
                    wait = min(wait, max((due - now) / SECOND, 0.05))
            await asyncio.sleep(wait)
