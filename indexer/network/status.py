"""`getRepoStatus`, which a relay and a PDS each answer for themselves."""

from dataclasses import dataclass

from indexer.network.client import Client
from indexer.network.errors import BadAnswer, Refused
from indexer.network.payloads import is_rev, status_in


@dataclass(frozen=True, slots=True)
class RepoStatus:
    active: bool  # decides visibility
    status: str | None  # only explains
    rev: str | None


async def ask_status(client: Client, origin: str, did: str, *, trusted: bool) -> RepoStatus | None:
    try:
        answer = await client.call(
            origin, "com.atproto.sync.getRepoStatus", {"did": did}, trusted=trusted
        )
    except Refused as refusal:
        if refusal.error == "RepoNotFound" and refusal.status in (400, 404):
            return None
        raise
    active, rev = answer.get("active"), answer.get("rev")
    if answer.get("did") != did or not isinstance(active, bool):
        raise BadAnswer(f"{origin} gave no status of {did}")
    return RepoStatus(active, status_in(answer), rev if is_rev(rev) else None)
