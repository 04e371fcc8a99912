"""Reads a repo's records page by page, and stores them in parts, which bounds memory."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field, replace

from indexer.ingest.admission import admit
from indexer.ingest.context import Context
from indexer.network.budget import Share
from indexer.network.errors import BadAnswer, NetworkError, Refused, TooLarge
from indexer.network.pds import Pager
from indexer.store.sync.listings import Listing
from indexer.store.sync.non_scores import MAX_NON_SCORES_PER_PLAYER
from indexer.store.sync.repos import FetchResult, Held
from indexer.store.sync.scores import Published

PART_RECORDS = 500
MAX_PAUSED_KEYS = 200_000  # over all paused listings
MAX_FAILURES_AT_A_PAGE = 4


@dataclass
class Place:
    """How far a listing has come."""

    pds: str
    rev: str  # taken before the first page, so that whatever is written later has a higher one
    began: int
    pager: Pager
    listed: set[str] = field(default_factory=set)  # every record's key
    scores: set[str] = field(default_factory=set)  # those of the valid ones
    faults: dict[str, str] = field(default_factory=dict)  # of the first that are not, by key


class PausedListings:
    def __init__(self) -> None:
        self._places: dict[str, Place] = {}  # by DID, oldest first

    def keep(self, did: str, place: Place) -> None:
        self._places[did] = place
        keys = sum(len(each.listed) for each in self._places.values())
        while keys > MAX_PAUSED_KEYS:
            keys -= len(self._places.pop(next(iter(self._places))).listed)

    def take(self, did: str, pds: str, rev: str) -> Place | None:
        """None if the repo has changed or moved since."""
        place = self._places.pop(did, None)
        return place if place and (place.pds, place.rev) == (pds, rev) else None


class Reading:
    def __init__(
        self,
        context: Context,
        result: FetchResult,
        rev: str,
        share: Share,
        store: Callable[[FetchResult], Awaitable[object]],
        place: Place | None,
    ) -> None:
        self._context, self._result, self._store = context, result, store
        self._did, pds = result.fetch.did, str(result.pds)
        self.share = share
        self.place = place or Place(pds, rev, result.began, Pager(context.client, pds, self._did))
        self.pages = 0  # read by this fetch
        self._part: dict[str, Published] = {}
        self._cids: dict[str, str] = {}  # of the scores that a skim has read and would store
        self._invalid = 0

    async def read(self, pages: int | None = None) -> bool:
        """To the end, or for so many pages. True if the listing is complete."""
        pager = self.place.pager
        while not pager.done and self.pages != pages:
            await self._read_page(pager, note_cids=pages is not None)
        return pager.done

    async def read_last_page(self) -> None:
        pager = Pager(self._context.client, self.place.pds, self._did, reverse=True)
        try:
            await self._read_page(pager, note_cids=True)
        except Refused as refusal:
            if refusal.status != 400:  # which is how a host refuses `reverse`
                raise

    def has_news(self, held: Mapping[str, Held]) -> bool:
        return any(rkey not in held or held[rkey].cid != cid for rkey, cid in self._cids.items())

    def can_resume_after(self, error: NetworkError) -> bool:
        """Not if the listing itself is at fault, or the host may have forgotten its cursor."""
        if not self.place.listed or isinstance(error, BadAnswer | TooLarge):
            return False
        if self.pages > 0 or error.retry_after is not None:
            return True
        if isinstance(error, Refused) and error.status < 500:
            return False
        return self._result.fetch.fetch_failures < MAX_FAILURES_AT_A_PAGE

    def part(self) -> Listing:
        place = self.place
        listing = Listing(self._did, place.rev, place.began, self._part)
        return replace(listing, invalid=self._invalid, faults=dict(place.faults))

    def last_part(self, sites: str, denied: set[str]) -> Listing:
        keys = frozenset(self.place.scores)
        disproved = frozenset(denied | self.place.listed) - keys
        return replace(self.part(), keys=keys, sites=sites, disproved=disproved)

    async def make_room(self) -> None:
        if self.share.is_large or len(self._part) >= PART_RECORDS:
            await self.store_part()

    async def store_part(self) -> None:
        if self._part:
            await self._store(replace(self._result, state=None, listing=self.part()))
            self._part, self._invalid = {}, 0
        self.share.release()

    async def _read_page(self, pager: Pager, *, note_cids: bool) -> None:
        await self.make_room()
        # Parsed JSON can take 25 times its text's room, so none outlives this call.
        for record in await pager.next_page(self.share):
            published, fault = admit(
                self._context, self._did, record.rkey, record.cid, record.value
            )
            self.place.listed.add(record.rkey)
            if fault:
                self._invalid += 1
                if len(self.place.faults) < MAX_NON_SCORES_PER_PLAYER:
                    self.place.faults[record.rkey] = fault
            if published:
                self.place.scores.add(record.rkey)
                self._part[record.rkey] = published
                if note_cids and published.wanted:
                    self._cids[record.rkey] = published.cid
        self.pages += 1
