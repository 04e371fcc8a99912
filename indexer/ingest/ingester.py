"""The ingest role."""

import asyncio
import logging

from indexer.ingest.alarms import Alarms
from indexer.ingest.confirmer import Confirmer
from indexer.ingest.context import Context
from indexer.ingest.fetcher import Fetcher
from indexer.ingest.jetstream.stream import Stream
from indexer.ingest.jetstream.stream_writer import StreamWriter, open_inbox
from indexer.ingest.manifests import fetch_manifests
from indexer.ingest.passes import follow_relay, schedule_passes
from indexer.ingest.profiles import fetch_profiles
from indexer.store.db.leader import leadership
from indexer.store.sync.players import known_dids
from indexer.supervision import supervise
from indexer.tasks import together

log = logging.getLogger(__name__)


class Ingester:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._alarms = Alarms(context)
        self._standing_by = False

    async def run(self) -> None:
        """Lead until the database fails, then raise. Running again resumes from what it holds."""
        async with leadership(self._context.index.db, self._stand_by) as guard:
            if self._standing_by:
                log.info("the other ingester is gone; taking over")
                self._standing_by = False
            await together(guard(), self._lead())

    def _stand_by(self) -> None:
        if not self._standing_by:
            log.info("another ingester leads; standing by")
            self._standing_by = True

    async def _lead(self) -> None:
        context = self._context
        async with context.index.db.read() as conn:
            context.known.update(await known_dids(conn))
        # When the clock is set back, all that is under way holds times that are now wrong.
        while True:
            await self._alarms.check_clock()
            await self._work()

    async def _work(self) -> None:
        context, alarms = self._context, self._alarms
        inbox = await open_inbox(context)
        relay_due = asyncio.Event()
        await together(
            alarms.run(),
            Stream(context, inbox).run(),
            StreamWriter(context, inbox).run(),
            # Each of these starts again alone, so that its fault does not stop the stream.
            supervise(
                "scheduling passes", lambda: schedule_passes(context, alarms.passes, relay_due)
            ),
            supervise("reading the relay's list", lambda: follow_relay(context, relay_due)),
            supervise("fetching repos", lambda: Fetcher(context, alarms.repos).run()),
            supervise("fetching profiles", lambda: fetch_profiles(context, alarms.profiles)),
            supervise("fetching manifests", lambda: fetch_manifests(context, alarms.manifests)),
            supervise(
                "confirming scores", lambda: Confirmer(context, inbox, alarms.confirmations).run()
            ),
        )
