"""Manifests, their sites' scores, and what became of those."""

import json

from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer.manifests.files import parse_file
from indexer.scores.verdict import Trust
from indexer.store.manifests.files import store_files

EXAMPLE = (
    '{"site": "darts", "title": "Darts", '
    '"games": [{"game": "three", "title": "Three darts", "min": 0, "max": 180}]}'
)
WITHIN, OUTSIDE = ("claimed", "within-bounds"), ("rejected", "out-of-bounds")
UNCHECKED, WITNESSED = ("claimed", "no-checker"), ("witnessed", None)


def manifest(site="darts", *, keys=(), title="Darts", **rules):
    games = [{"game": "three", "min": 0, "max": 180, **rules}]
    return json.dumps({"site": site, "title": title, "keys": list(keys), "games": games})


def darts(value, **fields):
    plain = {"site": "darts", "game": "three", "unit": None, "higherIsBetter": None}
    return orb_score(value, **plain | fields)


async def supply(index, text):
    """As the operator's darts.json; None removes it."""
    files = [parse_file("darts.json", text.encode())] if text else []
    async with index.change() as change:
        await store_files(change, files, [] if text else ["darts.json"])


async def verdicts(service):
    return {uri: (Trust(r.trust).label, r.reason) for uri, r in (await service.stored()).items()}


async def settles(service, expected):
    async def judged():
        assert expected.items() <= (await verdicts(service)).items()
        return not any(row.queued_at for row in (await service.stored()).values())

    await eventually(judged)


async def state_reaches(service, check, site="darts"):
    async def matches():
        state = await service.get("/api/manifest", site=site)
        assert check(state), state
        return state

    return await eventually(matches)
