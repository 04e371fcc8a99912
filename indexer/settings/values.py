"""A parser for each kind of value. Each raises a `ValueError` that says what it must be."""

import ipaddress
import math
import re
from collections.abc import Callable
from pathlib import Path
from typing import TypeVar
from urllib.parse import urlsplit

from indexer.settings import postgres
from indexer.settings.pasted import split_list

# The catalogue's sites, for catching slips in their names. They are not imported from it, since
# the store and the ingester read settings and must not load the game. A test compares the two.
OWN_SITES = frozenset({"orb", "orb-daily", "quarry"})

T = TypeVar("T")
Network = ipaddress.IPv4Network | ipaddress.IPv6Network


def list_of(parse: Callable[[str], T]) -> Callable[[str], tuple[T, ...]]:
    return lambda text: tuple(map(parse, split_list(text)))


def set_of(parse: Callable[[str], T]) -> Callable[[str], frozenset[T]]:
    return lambda text: frozenset(list_of(parse)(text))


def integer(low: int, high: int) -> Callable[[str], int]:
    def parse_integer(text: str) -> int:
        if not re.fullmatch(r"[0-9]{1,12}", text) or not low <= int(text) <= high:
            raise ValueError(f"it must be a whole number from {low} to {high}")
        return int(text)

    return parse_integer


def seconds(text: str) -> float:
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= 1e9:
        raise ValueError("it must be a number of seconds above 0")
    return seconds


def boolean(text: str) -> bool:
    if text.lower() not in ("true", "1", "yes", "on", "false", "0", "no", "off"):
        raise ValueError("it must be true or false")
    return text.lower() in ("true", "1", "yes", "on")


def host(text: str) -> str:
    address = text.removeprefix("[").removesuffix("]")
    if not re.fullmatch(r"[A-Za-z0-9_-]{1,63}(\.[A-Za-z0-9_-]{1,63})*\.?", address):
        try:
            ipaddress.IPv6Address(address)
        except ValueError:
            raise ValueError("it must be an address or a host name, with no port") from None
    return address


def folder(text: str) -> Path:
    path = _path(text)
    try:
        if file := next((part for part in (path, *path.parents) if part.is_file()), None):
            raise ValueError(f"{file} is a file and not a folder")
    except OSError as error:
        raise ValueError(f"it cannot be reached ({error.strerror})") from None
    return path


def _path(text: str) -> Path:
    try:
        return Path(text).expanduser().absolute()
    except (RuntimeError, OSError):
        raise ValueError("the folder that it starts from is unknown; give the whole path") from None


def _check_url(text: str, schemes: tuple[str, ...], example: str) -> None:
    try:
        url = urlsplit(text)
        sound = url.scheme in schemes and url.port != 0 and (url.hostname or "").encode("idna")
    except ValueError:
        sound = False
    if not sound or not text.isprintable() or " " in text:
        raise ValueError(f"it must be a URL such as {example}")


def origin(text: str) -> str:
    _check_url(text, ("http", "https"), "https://example.com")
    url = urlsplit(text)
    if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        raise ValueError("it must be an origin such as https://example.com, with no path")
    default_port = ":443" if url.scheme == "https" else ":80"
    return f"{url.scheme}://{url.netloc.lower().removesuffix(default_port)}"


def name(text: str) -> str:
    if len(text) > 64 or re.search(r"[\x00-\x1f\x7f\ud800-\udfff]", text):
        raise ValueError("it must be one line of at most 64 characters")
    return text


def page(text: str) -> str | None:
    """A PDS would refuse every sign-in if our OAuth metadata held any other kind of link."""
    _check_url(text, ("https",), "https://example.com/terms")
    domain = urlsplit(text).hostname or ""
    if "." not in domain or domain.endswith(".local") or domain.startswith("127."):
        raise ValueError("it must be on a public domain")
    return "https" + text[len("https") :]


def contact(text: str) -> str | None:
    if text.lower().startswith("https://"):
        return page(text)
    address = text.removeprefix("mailto:")
    # As strict as the reference PDS, which reads the address in our OAuth metadata.
    word, label = r"[A-Za-z0-9_+-]+", r"[A-Za-z0-9][A-Za-z0-9-]*"
    if not re.fullmatch(rf"{word}(\.{word})*@({label}\.)+[A-Za-z]{{2,}}", address):
        raise ValueError("it must be an email address or an https URL")
    return address


def jetstream(text: str) -> str:
    _check_url(text, ("ws", "wss"), "wss://example.com/subscribe")
    url = urlsplit(text)
    return (url if url.path.strip("/") else url._replace(path="/subscribe")).geturl()


def webhook(text: str) -> str | None:
    _check_url(text, ("http", "https"), "https://discord.com/api/webhooks/ID/TOKEN")
    return text


def redis(text: str) -> str | None:
    scheme, _, rest = text.partition("://")
    text = f"{scheme.lower().replace('valkey', 'redis')}://{rest}"
    if not text.startswith("unix://"):
        _check_url(text, ("redis", "rediss"), "redis://127.0.0.1:6379/0")
        url = urlsplit(text)
        if "@" in url.path + url.fragment:
            raise ValueError("a / or # in its password must be written as %2F or %23")
    return text


def database(text: str) -> str:
    scheme, _, rest = text.partition("://")
    kind = scheme.lower().removeprefix("jdbc:").partition("+")[0]
    if kind == "sqlite" and rest.startswith("/") and rest not in ("/", "/:memory:"):
        return f"sqlite:///{_path(rest[1:])}"
    if kind in ("postgres", "postgresql") and "://" in text:
        url = f"postgresql://{rest}"
    elif re.match(r"[a-z_]+\s*=", text):
        url = postgres.url_from_keywords(text)
    else:
        raise ValueError("it must be like postgres://user:password@host/name or sqlite:///file.db")
    postgres.parse_url(url)
    return url


def network(text: str) -> Network:
    try:
        return ipaddress.ip_network(text, strict=False)
    except ValueError:
        raise ValueError(f"{text!r} is not an address or a network like 10.0.0.0/8") from None


def sites(text: str) -> frozenset[str] | None:
    """Another game's site may hold spaces and capitals, so only ours are put right."""
    names: set[str] = set()
    for item in split_list(text, at_spaces=False):
        words = split_list(item)
        is_list = not OWN_SITES.isdisjoint(words) or OWN_SITES.issuperset(map(str.lower, words))
        for site in words if is_list else [item]:
            if len(site.encode(errors="replace")) > 32:
                raise ValueError("a site's name is at most 32 bytes")
            names.add(site.lower() if site.lower() in OWN_SITES else site)
    if names & {"*", "all", "ALL"}:
        raise ValueError("to index every site it must be left empty")
    return frozenset(names)


def did_key(text: str) -> str:
    if not re.fullmatch(r"did:key:z[1-9A-HJ-NP-Za-km-z]{46,50}", text):
        raise ValueError(f"{text!r} is not a did:key as /api/witness lists them")
    return text
