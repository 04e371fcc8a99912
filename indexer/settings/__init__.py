"""The `ORBVIEW_*` environment variables, read once and checked."""

import logging
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from platformdirs import user_data_path

from indexer.errors import UserError
from indexer.settings import postgres, values
from indexer.settings.reader import EnvReader
from indexer.settings.values import Network

__all__ = [
    "PUBLIC_JETSTREAMS",
    "Network",
    "Settings",
    "SettingsRead",
    "own_origin",
    "read_settings",
]

log = logging.getLogger(__name__)

PUBLIC_JETSTREAMS = (
    "wss://jetstream.us-east.bsky.network/subscribe",
    "wss://jetstream.us-west.bsky.network/subscribe",
    "wss://jetstream1.us-east.bsky.network/subscribe",
    "wss://jetstream2.us-west.bsky.network/subscribe",
)


@dataclass(frozen=True, kw_only=True)
class Settings:
    host: str
    port: int
    data_dir: Path
    database_url: str = field(repr=False)  # starts with sqlite:/// or postgresql://
    redis_url: str | None = field(repr=False)
    public_url: str
    name: str
    contact: str | None  # an email address or an https URL
    terms_url: str | None
    privacy_url: str | None
    relay_url: str
    plc_url: str
    appview_url: str
    handle_resolver_url: str
    jetstream_urls: tuple[str, ...]
    allow_private_hosts: bool
    reconcile_seconds: float
    idle_seconds: float
    rate_limit: int
    trusted_proxies: tuple[Network, ...]
    sites: frozenset[str] | None  # None: every site
    manifest_dir: Path | None
    verify_workers: int
    trusted_witnesses: frozenset[str]
    webhook_url: str | None = field(repr=False)
    offline: bool  # make no outgoing request; set by --offline

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ, *, offline: bool = False) -> "Settings":
        """Logs what looks like a mistake, and raises if a value cannot be read."""
        reading = read_settings(env, offline=offline)
        for warning in reading.warnings:
            log.warning("%s", warning)
        if reading.problems:
            raise UserError("; ".join(reading.problems.values()))
        return reading.settings

    def indexes(self, site: str) -> bool:
        return self.sites is None or site in self.sites


@dataclass(frozen=True)
class SettingsRead:
    settings: Settings  # with its default in place of each value that could not be read
    problems: Mapping[str, str]  # by the setting's name, such as PORT
    warnings: list[str]


def read_settings(env: Mapping[str, str] = os.environ, *, offline: bool = False) -> SettingsRead:
    reader = EnvReader(env)
    settings = _read(reader, offline)
    warnings = [*reader.warnings, *reader.unknown_names(), *_misspelt_sites(settings)]
    if settings.database_url.startswith("postgresql:"):
        warnings += postgres.warnings(settings.database_url)
    if re.match(r"rediss?://[^/]*/(?![0-9]*/?($|\?))", settings.redis_url or ""):
        warnings.append("The path of ORBVIEW_REDIS_URL should be a database's number, such as /0.")
    return SettingsRead(settings, reader.problems, warnings)


def _read(reader: EnvReader, offline: bool) -> Settings:
    read = reader.read
    host = read("HOST", values.host, "127.0.0.1")
    port = read("PORT", values.integer(1, 65535), 8080)
    data_dir = reader.data_dir(user_data_path("orbview", appauthor=False))
    appview_url = read("APPVIEW_URL", values.origin, "https://public.api.bsky.app")
    return Settings(
        host=host,
        port=port,
        data_dir=data_dir,
        database_url=read("DATABASE_URL", values.database, f"sqlite:///{data_dir / 'orbview.db'}"),
        redis_url=read("REDIS_URL", values.redis, None),
        public_url=read("PUBLIC_URL", values.origin, own_origin(host, port)),
        name=read("NAME", values.name, "orbview"),
        contact=read("CONTACT", values.contact, None),
        terms_url=read("TERMS_URL", values.page, None),
        privacy_url=read("PRIVACY_URL", values.page, None),
        relay_url=read("RELAY_URL", values.origin, "https://relay1.us-east.bsky.network"),
        plc_url=read("PLC_URL", values.origin, "https://plc.directory"),
        appview_url=appview_url,
        handle_resolver_url=read("HANDLE_RESOLVER_URL", values.origin, appview_url),
        jetstream_urls=read("JETSTREAM_URLS", values.list_of(values.jetstream), PUBLIC_JETSTREAMS),
        allow_private_hosts=read("ALLOW_PRIVATE_HOSTS", values.boolean, False),
        reconcile_seconds=read("RECONCILE_SECONDS", values.seconds, 21600.0),
        idle_seconds=read("IDLE_SECONDS", values.seconds, 60.0),
        rate_limit=read("RATE_LIMIT", values.integer(0, 1_000_000_000), 600),
        trusted_proxies=read("TRUSTED_PROXIES", values.list_of(values.network), ()),
        sites=read("SITES", values.sites, None),
        manifest_dir=read("MANIFEST_DIR", values.folder, None),
        verify_workers=read("VERIFY_WORKERS", values.integer(1, 256), 1),
        trusted_witnesses=read("TRUSTED_WITNESSES", values.set_of(values.did_key), frozenset()),
        webhook_url=read("WEBHOOK_URL", values.webhook, None),
        offline=offline,
    )


def _misspelt_sites(settings: Settings) -> list[str]:
    listed = settings.sites or frozenset()
    return [
        f"ORBVIEW_SITES names {site!r}, and hides {near}. Did you mean {near}?"
        for site in sorted(listed - values.OWN_SITES)
        for near in get_close_matches(site.lower(), values.OWN_SITES - listed, n=1)
    ]


def own_origin(host: str, port: int) -> str:
    if host in ("0.0.0.0", "::"):
        host = "127.0.0.1"
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
