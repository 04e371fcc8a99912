"""Starts, supervises and stops the roles: serve, ingest and verify, alone or together."""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Collection
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from typing import Literal

from indexer.checkers.installed import CHECKERS
from indexer.checkers.registry import Checkers
from indexer.coordination import Coordination, open_coordination
from indexer.heartbeat import Heart
from indexer.housekeeping import keep_house
from indexer.ingest.context import Context
from indexer.ingest.ingester import Ingester
from indexer.manifests.folder import ManifestFolder, forget_folder
from indexer.network.client import Client
from indexer.settings import Settings
from indexer.store.db.database import Database, Unavailable
from indexer.store.db.migrate import migrate
from indexer.store.db.requirements import check_database, identify
from indexer.store.index import Index
from indexer.supervision import supervise
from indexer.tasks import cancel
from indexer.verify.pool import Pool
from indexer.verify.worker import Worker
from indexer.web.app import build_app
from indexer.web.http.listener import listen
from indexer.web.pages import sign_in_problem
from indexer.webhook.announcer import Announcer
from indexer.witness.keyring import Keyring

log = logging.getLogger(__name__)

Role = Literal["serve", "ingest", "verify"]

DATABASE_PATIENCE_SECONDS = 10  # at the start only; later an outage is waited out


@dataclass(frozen=True)
class Service:
    settings: Settings
    index: Index
    coordination: Coordination
    client: Client
    pool: Pool
    keyring: Keyring
    tasks: list[asyncio.Task[None]]  # each ends only on an error that waiting cannot mend


@asynccontextmanager
async def open_service(
    settings: Settings, roles: Collection[Role], pool: Pool, checkers: Checkers = CHECKERS
) -> AsyncIterator[Service]:
    """Migrates, then runs the roles until the block is left. The pool stays the caller's."""
    async with AsyncExitStack() as stack:
        db = Database(settings.database_url)
        stack.push_async_callback(db.close)
        with db.explained():
            await _migrate_once_up(db, settings)
            instance = await identify(db)
        coordination = await stack.enter_async_context(open_coordination(settings, instance))
        client = await stack.enter_async_context(Client(settings))
        index = Index(db, coordination.nudges.send)
        keyring = Keyring(db, settings)
        service = Service(settings, index, coordination, client, pool, keyring, [])
        work: dict[str, Callable[[], Awaitable[None]]] = {"housekeeping": lambda: keep_house(index)}
        with db.explained():
            if settings.manifest_dir:
                folder = ManifestFolder(index, settings.manifest_dir)
                await folder.sync()  # before the first answer or score
                work["reading ORBVIEW_MANIFEST_DIR"] = folder.follow
            elif "serve" in roles and "verify" in roles:
                # Only `orbview run` is the whole instance. A single role may just lack the folder.
                await forget_folder(index)
        if "serve" in roles:
            await stack.enter_async_context(_serve(service))

        nudges = coordination.nudges
        if "ingest" in roles:
            work["ingest"] = Ingester(Context(settings, index, client, nudges, checkers)).run
            work["the ingester's heartbeat"] = Heart(index, "ingest").keep_beating
        if "verify" in roles:
            worker = Worker(index, pool, nudges, checkers, settings.trusted_witnesses)
            work["verify"] = worker.run
            work["the verifier's heartbeat"] = worker.heart.keep_beating
        if settings.webhook_url and settings.offline:
            log.warning("the webhook is not used, since this process runs with --offline")
        elif settings.webhook_url:
            work["the webhook"] = Announcer(index, settings).run
        service.tasks.extend(asyncio.create_task(supervise(*item)) for item in work.items())
        stack.push_async_callback(cancel, *service.tasks)
        yield service


async def _migrate_once_up(db: Database, settings: Settings) -> None:
    deadline = time.monotonic() + (DATABASE_PATIENCE_SECONDS if db.is_postgres else 0)
    while True:
        try:
            await check_database(db)
            return await migrate(db, settings)
        except Unavailable as error:
            if error.lasting or time.monotonic() >= deadline:
                raise
            log.warning("waiting for the database: %s", error)
            await asyncio.sleep(2)


@asynccontextmanager
async def _serve(service: Service) -> AsyncIterator[None]:
    settings = service.settings
    await service.keyring.secret()
    app = build_app(
        settings, service.index, service.coordination, service.client, service.pool, service.keyring
    )
    async with listen(app, settings.host, settings.port):
        print(f"orbview is at {settings.public_url}/", flush=True)
        if problem := sign_in_problem(settings.public_url):
            log.warning("players cannot sign in: %s", problem)
        yield
