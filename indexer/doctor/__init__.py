"""Tries all that an instance depends on, and says what to change. It changes nothing itself."""

import asyncio
from collections.abc import Awaitable, Callable
from functools import partial
from urllib.parse import urlsplit

from indexer.doctor import public, stores
from indexer.doctor.clocks import check_clock
from indexer.doctor.findings import Finding, Outcome, Result, attempt
from indexer.doctor.manifests import check_manifests
from indexer.doctor.services import Services
from indexer.network.client import Client
from indexer.settings import SettingsRead

_OWN_ADDRESS = ("PUBLIC_URL", "HOST", "PORT")


async def diagnose(reading: SettingsRead) -> list[Finding]:
    settings = reading.settings

    async def run(
        name: str, check: Callable[[], Awaitable[Outcome]], *needs: str, outside: bool = False
    ) -> Finding:
        """`needs` are the settings that it uses, the likeliest to be at fault first."""
        # Its default would be tried in its place, which the operator did not ask for.
        if unread := [need for need in needs if need in reading.problems]:
            return Finding(name, Result.SKIP, f"ORBVIEW_{unread[0]} cannot be read")
        if outside and settings.offline:
            return Finding(name, Result.SKIP, "not tried with --offline")
        return await attempt(name, check, f"check ORBVIEW_{needs[0]}")

    database = stores.DatabaseCheck(settings)
    async with Client(settings) as client:
        services = Services(client)
        streams = [
            (f"jetstream {urlsplit(url).netloc.rpartition('@')[2]}", partial(services.stream, url))
            for url in settings.jetstream_urls
        ]
        if "JETSTREAM_URLS" in reading.problems:
            streams = [("jetstream", streams[0][1])]
        in_folder = ["DATA_DIR"] if settings.database_url.startswith("sqlite:") else []
        first = await asyncio.gather(
            run("data folder", partial(stores.check_folder, settings), "DATA_DIR"),
            run("database", database.check, "DATABASE_URL", *in_folder),
            run("redis", partial(stores.check_redis, settings), "REDIS_URL"),
            run("relay", services.relay, "RELAY_URL", outside=True),
            *(run(*stream, "JETSTREAM_URLS", outside=True) for stream in streams),
        )
        # These use what the database and the relay have told.
        site = public.PublicAddress(settings, database.keys)
        resolver = ("HANDLE_RESOLVER_URL", "APPVIEW_URL")
        origins = {
            "RELAY_URL": settings.relay_url,
            "PLC_URL": settings.plc_url,
            "APPVIEW_URL": settings.appview_url,
        }
        dated = [url for name, url in origins.items() if name not in reading.problems]
        clock = partial(check_clock, database.clock_ahead, [] if settings.offline else dated)
        second = await asyncio.gather(
            run("plc", services.plc, "PLC_URL", outside=True),
            run("appview", services.appview, "APPVIEW_URL", outside=True),
            run("handle resolver", services.handle_resolver, *resolver, outside=True),
            run("public url", site.reach, *_OWN_ADDRESS, outside=True),
            run("sign-in", site.sign_in, *_OWN_ADDRESS),
            run("proxies", site.proxies, "TRUSTED_PROXIES", "PUBLIC_URL"),
            run("webhook", services.webhook, "WEBHOOK_URL"),
            run("witness key", partial(stores.check_key, settings, database.keys), "DATA_DIR"),
            attempt("clock", clock, "check this machine's time by hand"),
        )
    health = await run("health", site.health, *_OWN_ADDRESS, outside=True)
    manifests = check_manifests(settings.manifest_dir)
    return [*_about_settings(reading), *first, *second, *manifests, health]


def _about_settings(reading: SettingsRead) -> list[Finding]:
    warnings = list(reading.warnings)
    if reading.settings.allow_private_hosts:
        warnings.append(
            "ORBVIEW_ALLOW_PRIVATE_HOSTS lets strangers aim requests at your network; "
            "turn it off unless this is a test"
        )
    findings = [
        *(Finding("settings", Result.FAIL, problem) for problem in reading.problems.values()),
        *(Finding("settings", Result.WARN, warning) for warning in warnings),
    ]
    return findings or [Finding("settings", Result.OK, "all can be read")]
