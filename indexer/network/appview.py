"""Names, avatars and follows from Bluesky's appview, with its labels applied."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import UTC, datetime

import regex

from indexer.clock import SECOND
from indexer.network.client import Client
from indexer.network.errors import Refused
from indexer.network.payloads import cursor_in, objects_in
from indexer.scores.syntax import is_handle, is_resolvable_did, parse_datetime

PROFILES_PER_CALL = 25
FOLLOWS_PER_PAGE = 100
MAX_FOLLOWS = 5000
MAX_NAME_GRAPHEMES = 64  # the lexicon's limits
MAX_NAME_BYTES = 640

_AVATAR = re.compile(r"https://[A-Za-z0-9.-]+(:[0-9]+)?/[A-Za-z0-9/:@%._~=&?+-]{1,1000}")
# Controls, lone surrogates, and the marks that would turn the text after a name around.
_UNSAFE = regex.compile(r"[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]")
_GRAPHEME = regex.compile(r"\X")
_HIDING = {"!hide", "!takedown", "!suspend"}
_BLURRED = {"porn", "sexual", "graphic-media"}


@dataclass(frozen=True, slots=True)
class Profile:
    handle: str | None
    display_name: str | None
    avatar: str | None
    hidden: bool  # a moderator hid the whole account
    labelled: bool = False  # a label withholds some of the profile


async def get_profiles(client: Client, dids: Iterable[str]) -> dict[str, Profile]:
    """Profiles by DID. One that the appview leaves out is left out, which proves nothing."""
    wanted = list(dids)
    profiles = {}
    for start in range(0, len(wanted), PROFILES_PER_CALL):
        batch = wanted[start : start + PROFILES_PER_CALL]
        answer = await client.call(
            client.settings.appview_url,
            "app.bsky.actor.getProfiles",
            {"actors": batch},
            trusted=True,
        )
        for view in objects_in(answer, "profiles"):
            if view.get("did") in batch:
                profiles[str(view["did"])] = read_profile(view)
    return profiles


async def is_taken_down(client: Client, did: str) -> bool:
    """Only `getProfile` says why an account is left out."""
    try:
        await client.call(
            client.settings.appview_url, "app.bsky.actor.getProfile", {"actor": did}, trusted=True
        )
    except Refused as refusal:
        if refusal.status >= 500 or refusal.status == 429:
            raise
        return refusal.error == "AccountTakedown"
    return False


async def get_follows(client: Client, actor: str, limit: int = MAX_FOLLOWS) -> list[str]:
    """The first DIDs that this DID or handle follows. An unknown actor is `Refused`."""
    query = {"actor": actor, "limit": str(FOLLOWS_PER_PAGE)}
    follows: dict[str, None] = {}
    # Entries are filtered after paging, so pages may be short, but the walk must end.
    for _ in range(2 * (limit // FOLLOWS_PER_PAGE + 5)):
        answer = await client.call(
            client.settings.appview_url, "app.bsky.graph.getFollows", query, trusted=True
        )
        dids = (view.get("did") for view in objects_in(answer, "follows"))
        follows.update((str(did), None) for did in dids if is_resolvable_did(did))
        cursor = cursor_in(answer)
        if cursor is None or cursor == query.get("cursor") or len(follows) >= limit:
            break
        query["cursor"] = cursor
    return list(follows)[:limit]


def read_profile(view: dict[str, object]) -> Profile:
    """What a signed-out visitor may see. We show no warnings, so what needs one is left out."""
    on_account, on_profile = _labels(view)
    labels = on_account | on_profile
    if on_account & _HIDING:
        return Profile(None, None, None, hidden=True, labelled=True)
    if "!no-unauthenticated" in labels:
        return Profile(None, None, None, hidden=False, labelled=True)
    handle = _handle(view.get("handle"))
    if labels & {"!hide", "!warn"}:
        return Profile(handle, None, None, hidden=False, labelled=True)
    name = _display_name(view.get("displayName"))
    if labels & _BLURRED:
        return Profile(handle, name, None, hidden=False, labelled=True)
    return Profile(handle, name, _thumbnail(view.get("avatar")), hidden=False)


def _labels(view: dict[str, object]) -> tuple[set[str], set[str]]:
    """The labels in force on the account, and on its profile record."""
    on_account: set[str] = set()
    on_profile: set[str] = set()
    did, labels = view.get("did"), view.get("labels")
    for label in labels if isinstance(labels, list) else ():
        match label:
            case {"val": "!hide" | "!warn" | "!takedown" | "!suspend", "src": source} if (
                source == did
            ):
                pass  # only a moderator may apply these
            case {"val": str(value)} if not label.get("neg") and not _is_past(label.get("exp")):
                is_record = str(label.get("uri")).endswith("/app.bsky.actor.profile/self")
                (on_profile if is_record else on_account).add(value)
    return on_account, on_profile


def _is_past(expiry: object) -> bool:
    time = parse_datetime(expiry) if isinstance(expiry, str) else None
    return time is not None and time < datetime.now(UTC).timestamp() * SECOND


def _handle(value: object) -> str | None:
    handle = str(value).lower()
    return handle if is_handle(value) and handle != "handle.invalid" else None


def _display_name(value: object) -> str | None:
    if not isinstance(value, str):
        return None
    text = _UNSAFE.sub("", " ".join(value[: 4 * MAX_NAME_BYTES].split()))
    name = "".join(_GRAPHEME.findall(text)[:MAX_NAME_GRAPHEMES])
    return name.encode()[:MAX_NAME_BYTES].decode(errors="ignore").strip() or None


def _thumbnail(value: object) -> str | None:
    if not isinstance(value, str) or not _AVATAR.fullmatch(value):
        return None
    return value.replace("/img/avatar/", "/img/avatar_thumbnail/", 1)
