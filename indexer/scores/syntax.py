"""ATProto's string formats."""

import functools
import re
from datetime import UTC, date, datetime, timedelta
from importlib.machinery import SourceFileLoader
from importlib.metadata import distribution
from types import ModuleType

from indexer.clock import DAY, MINUTE, SECOND

COLLECTION = "com.minomobi.lab.score"

_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_DAYS_IN_400_YEARS = 146_097
_DATETIME = re.compile(
    r"(\d{4})-(\d\d)-(\d\d)T([01]\d|2[0-3]):([0-5]\d):([0-5]\d)(?:\.(\d+))?"
    r"(?:Z|(?!-00:00)([+-])([01]\d|2[0-3]):([0-5]\d))",
    re.ASCII,
)


@functools.cache
def _sdk_formats() -> ModuleType:
    """The SDK's patterns. Their file is loaded alone: its package would bring two HTTP clients."""
    path = distribution("atproto").locate_file("atproto_client/models/string_formats.py")
    loader = SourceFileLoader("sdk_formats", str(path))
    module = ModuleType(loader.name)
    loader.exec_module(module)
    return module


# The SDK's patterns end in `$`, which admits a final newline, hence `fullmatch` throughout.
def is_did(text: object) -> bool:
    return (
        isinstance(text, str) and len(text) <= 2048 and bool(_sdk_formats().DID_RE.fullmatch(text))
    )


def is_handle(text: object) -> bool:
    return (
        isinstance(text, str)
        and len(text) <= 253
        and bool(_sdk_formats().DOMAIN_RE.fullmatch(text))
    )


def is_tid(text: object) -> bool:
    return isinstance(text, str) and bool(_sdk_formats().TID_RE.fullmatch(text))


def is_record_key(text: object) -> bool:
    return (
        isinstance(text, str)
        and text not in (".", "..")
        and bool(_sdk_formats().RKEY_RE.fullmatch(text))
    )


def is_resolvable_did(text: object) -> bool:
    """Whether this could be a player: a DID of a method, and a length, that ATProto resolves."""
    return (
        isinstance(text, str)
        and text.startswith(("did:plc:", "did:web:"))
        and len(text) <= 300
        and is_did(text)
    )


def tid_at(time: int) -> str:
    """The lowest TID of that microsecond. TIDs sort as their times do."""
    return "".join(_TID_DIGITS[(time << 10) >> shift & 31] for shift in range(60, -1, -5))


def score_uri(did: str, rkey: str) -> str:
    return f"at://{did}/{COLLECTION}/{rkey}"


def split_score_uri(uri: str) -> tuple[str, str] | None:
    """The DID or handle and the record key that a score's URI names."""
    match uri.split("/"):
        case ["at:", "", actor, collection, rkey] if collection == COLLECTION:
            if (is_did(actor) or is_handle(actor)) and is_record_key(rkey):
                return actor, rkey
    return None


def parse_datetime(text: str) -> int | None:
    """Unix microseconds, or None. The SDK's check is not used: it refuses the year 0000."""
    match = _DATETIME.fullmatch(text)
    if match is None:
        return None
    year, month, day, hour, minute, second = map(int, match.groups()[:6])
    fraction, sign, zone_hours, zone_minutes = match.groups()[6:]
    # The calendar repeats every 400 years, which brings any year within `date`'s range.
    cycles, year = divmod(year, 400)
    try:
        days = date(year + 400, month, day).toordinal() + (cycles - 1) * _DAYS_IN_400_YEARS
    except ValueError:
        return None
    time = (days - _EPOCH.toordinal()) * DAY + (hour * 3600 + minute * 60 + second) * SECOND
    if fraction:
        time += int(fraction[:6].ljust(6, "0"))
    if sign:
        time -= int(sign + "1") * (int(zone_hours) * 60 + int(zone_minutes)) * MINUTE
    return time if time >= _YEAR_ZERO else None


_YEAR_ZERO = (date(400, 1, 1).toordinal() - _DAYS_IN_400_YEARS - _EPOCH.toordinal()) * DAY


def format_datetime(time: int) -> str:
    """As JavaScript's `toISOString` writes it."""
    moment = _EPOCH + timedelta(microseconds=time)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
