"""What the operator's settings say about the pages."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import game


@dataclass(frozen=True)
class PageConfig:
    """The settings that the pages follow."""

    public_url: str
    plc_url: str
    handle_resolver_url: str
    allow_private_hosts: bool = False
    name: str = "orbview"
    contact: str | None = None  # an email address or a URL
    terms_url: str | None = None
    privacy_url: str | None = None
    sites: Collection[str] | None = None  # the only ones indexed; None for all
    static_dir: Path = Path(game.__file__).parent / "static"

    @property
    def email(self) -> str | None:
        return self.contact if self.contact and "://" not in self.contact else None


def origin_of(address: str) -> str:
    """The origin as a browser writes it: lower case, with no credentials or default port."""
    url = urlsplit(address)
    host = url.netloc.rpartition("@")[2].lower()
    return f"{url.scheme}://{host.removesuffix(':443' if url.scheme == 'https' else ':80')}"
