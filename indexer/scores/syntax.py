"""ATProto's string formats."""

import re
from datetime import UTC, datetime, timedelta

from indexer.clock import DAY

COLLECTION = "com.minomobi.lab.score"

_TID_DIGITS = "234567abcdefghijklmnopqrstuvwxyz"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MICROSECOND = timedelta(microseconds=1)
_400_YEARS = 146_097 * DAY  # after which the calendar repeats
_YEAR_ZERO = (datetime(400, 1, 1, tzinfo=UTC) - _EPOCH) // _MICROSECOND - _400_YEARS
_DATETIME = re.compile(
    r"\d{4}-\d\d-\d\dT(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?"
    r"(?:Z|(?!-00:00)[+-](?:[01]\d|2[0-3]):[0-5]\d)",
    re.ASCII,
)


# The SDK has these patterns too, but importing them would load its HTTP clients and models, for
# seconds at every start. The protocol's own test files hold these to the specification.
_DID = re.compile(r"did:[a-z]+:[A-Za-z0-9._:%-]*[A-Za-z0-9._-]")
_LABEL_END = r"(?:[A-Za-z0-9-]{0,61}[A-Za-z0-9])?"
_HANDLE = re.compile(rf"(?:[A-Za-z0-9]{_LABEL_END}\.)+[A-Za-z]{_LABEL_END}")
_LOOPBACK = re.compile(r"(?:localhost|127\.0\.0\.1):[1-9][0-9]{0,4}")
_TID = re.compile(r"[2-7a-j][2-7a-z]{12}")
_RECORD_KEY = re.compile(r"[A-Za-z0-9._:~-]{1,512}")


def is_did(text: object) -> bool:
    return isinstance(text, str) and len(text) <= 2048 and bool(_DID.fullmatch(text))


def is_handle(text: object) -> bool:
    return isinstance(text, str) and len(text) <= 253 and bool(_HANDLE.fullmatch(text))


def is_loopback_name(site: str) -> bool:
    """Such as `localhost:8000`, which stands in for a domain on a developer's own machine."""
    return bool(_LOOPBACK.fullmatch(site))


def is_host_name(site: str) -> bool:
    """In lower case only, or one domain would answer for any number of sites."""
    return is_loopback_name(site) or (is_handle(site) and site.islower() and len(site) <= 32)


def is_tid(text: object) -> bool:
    return isinstance(text, str) and bool(_TID.fullmatch(text))


def is_record_key(text: object) -> bool:
    return isinstance(text, str) and text not in (".", "..") and bool(_RECORD_KEY.fullmatch(text))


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


def time_of_tid(text: str) -> int | None:
    """Unix microseconds, or None if it is no TID."""
    if not is_tid(text):
        return None
    return sum(_TID_DIGITS.index(digit) << 5 * n for n, digit in enumerate(reversed(text))) >> 10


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
    if not _DATETIME.fullmatch(text):
        return None
    shift = 0
    if text.startswith("0000"):  # Python has no such year either
        text, shift = "0400" + text[4:], _400_YEARS
    try:
        time = (datetime.fromisoformat(text) - _EPOCH) // _MICROSECOND - shift
    except ValueError:
        return None
    return time if time >= _YEAR_ZERO else None


def format_datetime(time: int) -> str:
    """As JavaScript's `toISOString` writes it."""
    moment = _EPOCH + timedelta(microseconds=time)
    return moment.isoformat(timespec="milliseconds").replace("+00:00", "Z")
