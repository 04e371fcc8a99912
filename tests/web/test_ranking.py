"""Every view of a random board, against the ranking rules written out plainly."""

import itertools
import random
from dataclasses import dataclass
from fractions import Fraction

import pytest

from devnet.seeding import delete, orb_score, put
from indexer import clock
from indexer.clock import DAY, HOUR
from indexer.scores.verdict import Trust, Verdict
from indexer.store.ranking import bands
from tests.web.asking import GAME, add_players, all_pages, board, refusal

SPANS = {"all": None, "week": 7 * DAY, "today": DAY}
FLOORS = ("claimed", "checked", "replayed", "witnessed")


@dataclass
class Played:
    did: str
    uri: str
    value: int
    age: int
    trust: Trust
    bbbv: int | None


def merit(score, sort):
    return score.value if sort == "value" else -Fraction(score.bbbv, score.value)


def leaderboard(played, period, floor, sort, circle=None):
    def order(score):
        return merit(score, sort), -score.trust, -score.age, score.uri

    counted = [
        score
        for score in played
        if score.trust >= Trust[floor.upper()]
        and (period == "all" or 0 <= score.age < SPANS[period])
        and (sort == "value" or score.bbbv)
        and (circle is None or score.did in circle)
    ]
    best = {}
    for score in sorted(counted, key=order):
        best.setdefault(score.did, score)
    return list(best.values())


def rows_around(rows, own, limit):
    """The nearest rows, taken in turn from below and from above."""
    middle = own["rank"] if own else 0
    nearest = sorted(rows, key=lambda row: (abs(row["rank"] - middle), -row["rank"]))
    return [row for row in rows if row in nearest[:limit]]


async def play_randomly(index, dids, chance):
    now, played = clock.now() // 1000 * 1000, []
    for number in range(70):
        # Few distinct values and dates, so that every tie-break is needed.
        did, value = chance.choice(dids), chance.choice((20_000, 30_000, 40_000))
        age = chance.choice((-3 * HOUR, HOUR, 2 * HOUR, 3 * DAY, 30 * DAY))
        trust = chance.choice(list(Trust))
        bbbv = chance.choice((60, 90, 120)) if trust >= Trust.CHECKED else None
        record = orb_score(value, created=now - age, detail=f"seed=s{number} first=0")
        uri = await put(index, did, record, Verdict(trust, bbbv=bbbv))
        played.append(Played(did, uri, value, age, trust, bbbv))
    for score in chance.sample(played, 10):
        await delete(index, score.uri)
        played.remove(score)
    return played


@pytest.mark.slow
async def test_every_view_pages_and_ranks_as_the_rules_say(api, fake_network):
    chance = random.Random(7)
    me = fake_network.add_account("me")
    # One DID is the start of others, and a language's collation would order these differently.
    dids = [me.did, *(f"did:web:a.test{end}" for end in ("", ".b", "-b", "B", "a", "Z", ".c", "0"))]
    me.follows = [*dids[1:5], "did:web:stranger.test"]
    played = await play_randomly(api.index, dids, chance)

    views = itertools.product(SPANS, FLOORS, ("value", "3bvs"), (None, dids[:5]))
    for period, floor, sort, circle in views:
        query = {"period": period, "trust": floor, "sort": sort, "limit": 4}
        query |= {"follows": me.did} if circle else {}
        expected = leaderboard(played, period, floor, sort, circle)
        rows = await all_pages(api, "/api/board", "rows", game=GAME, **query)
        merits = [merit(score, sort) for score in expected]
        ranked = [
            (rank, 1 + merits.index(merit(score, sort)), score.uri)
            for rank, score in enumerate(expected, 1)
        ]
        assert [(row["rank"], row["place"], row["uri"]) for row in rows] == ranked, query

        actor = chance.choice(dids)
        page = await board(api, actor=actor, value=30_000, bbbv=90, **query)
        assert page["players"] == len(expected)
        assert page["you"] == next((row for row in rows if row["did"] == actor), None)
        rivals = [score for score in expected if score.did != actor]
        if sort == "value":
            assert page["wouldRank"] == 1 + sum(score.value <= 30_000 for score in rivals)
        else:
            assert page["wouldRank"] == 1 + sum(1000 * s.bbbv >= 3 * s.value for s in rivals)
        asked = 30_000 if sort == "value" else -Fraction(90, 30_000)
        assert page["wouldPlace"] == 1 + sum(merit(score, sort) < asked for score in rivals)

        limit = chance.choice((1, 2, 3, 4, 100))
        near = await board(api, around=actor, **query | {"limit": limit})
        shown = rows_around(rows, page["you"], limit)
        assert (near["rows"], near["you"]) == (shown, page["you"]), query
        assert bool(near["cursor"]) == (shown[-1:] != rows[-1:])

        if (period, sort, circle) == ("all", "value", None):
            for row in rows:
                (best,) = (await api.get("/api/player", actor=row["did"], trust=floor))["bests"]
                assert (best["rank"], best["place"]) == (row["rank"], row["place"])


async def test_a_long_board_of_ties_is_placed_alike_on_every_page_and_around_anyone(
    api, monkeypatch
):
    monkeypatch.setattr(bands, "CROWDED", 16)
    values = sorted([20_000] * 130 + [20_001, 20_002, 20_002] * 10 + [90_000])
    dids = await add_players(api.index, values)
    rows = await all_pages(api, "/api/board", "rows", game=GAME, trust="claimed", limit=53)
    assert [(row["rank"], row["place"]) for row in rows] == [
        (rank, 1 + values.index(value)) for rank, value in enumerate(values, 1)
    ]
    for number in (0, 1, 110, 129, 130, 145, 159, 160):
        (own,) = (row for row in rows if row["did"] == dids[number])
        query = {"around": f"P{number}.test", "trust": "claimed", "limit": 6}
        page = await board(api, value=20_002, **query)
        assert (page["rows"], page["you"]) == (rows_around(rows, own, 6), own)
        assert page["wouldPlace"] == 141 - (number < 140)
        onward = rows[page["rows"][-1]["rank"] :][:6]
        assert bool(page["cursor"]) == bool(onward)
        if onward:
            assert (await board(api, cursor=page["cursor"], **query))["rows"] == onward

    page = await board(api, around="nobody.test", actor=dids[160], trust="claimed", limit=3)
    assert (page["rows"], page["you"]) == (rows[:3], rows[160])
    wrong = {"game": GAME, "around": "?"}
    assert await refusal(api, "/api/board", params=wrong) == (400, "InvalidRequest")
