"""What the relay knows: which repos have held a score, and which it has taken down."""

from dataclasses import dataclass

from indexer.network.client import Client
from indexer.network.errors import BadAnswer, NoRepoList, Refused
from indexer.network.payloads import cursor_in, objects_in
from indexer.network.status import RepoStatus, ask_status
from indexer.scores.syntax import COLLECTION, is_resolvable_did

PAGE_SIZE = 2000


@dataclass(frozen=True, slots=True)
class RepoPage:
    dids: list[str]
    cursor: str | None  # None on the last page


async def list_repos(client: Client, cursor: str | None = None) -> RepoPage:
    relay = client.settings.relay_url
    query = {"collection": COLLECTION, "limit": str(PAGE_SIZE)}
    if cursor:
        query["cursor"] = cursor
    try:
        answer = await client.call(
            relay, "com.atproto.sync.listReposByCollection", query, trusted=True
        )
    except Refused as refusal:
        if refusal.lacks_method:
            raise NoRepoList(f"{relay} does not offer listReposByCollection") from None
        raise
    dids = [repo.get("did") for repo in objects_in(answer, "repos")]
    following = cursor_in(answer)
    if following is not None and following == cursor:
        raise BadAnswer(f"{relay} repeats its cursor")
    return RepoPage([str(did) for did in dids if is_resolvable_did(did)], following)


async def relay_status(client: Client, did: str) -> RepoStatus | None:
    """None if the relay does not know the repo."""
    return await ask_status(client, client.settings.relay_url, did, trusted=True)
