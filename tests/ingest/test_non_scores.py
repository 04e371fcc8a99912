"""/api/score says why a record that the indexer has seen is not a score."""

from sqlalchemy import select

from devnet.seeding import orb_score
from devnet.waiting import eventually
from indexer.store.sync import non_scores as keeper
from indexer.store.sync.non_scores import NonScore, keep_non_scores
from indexer.store.tables import non_scores
from tests.support.ingesting import READING

ABSENT = {"error": "NotFound", "message": "There is no such score."}


def refused(cause):
    message = f"That record is not a score: {cause}."
    return {"error": "NotFound", "message": message, "reason": "not-a-score"}


async def answers(service, write, wanted):
    async def as_wanted():
        async with service.http.get("/api/score", params={"uri": write.uri}) as response:
            assert (response.status, await response.json()) == (404, wanted)
        return True

    await eventually(as_wanted)


async def test_the_cause_is_given_for_as_long_as_it_holds(service, fake_network):
    ann = fake_network.add_account("ann")
    listed = ann.put(orb_score(9, site="s" * 33), emit=False)
    await (await service.start(READING)).backfilled()
    await answers(service, listed, refused("site is over 32 bytes"))

    streamed = ann.put(orb_score("180"))
    await answers(service, streamed, refused("value is not an integer, but text"))
    ann.put(orb_score(30_000, unit="s"), streamed.rkey)
    await answers(service, streamed, refused("unit must be ms on orb"))
    ann.put(orb_score(30_000), streamed.rkey)
    assert (await eventually(lambda: service.get("/api/score", uri=streamed.uri)))[
        "value"
    ] == 30_000
    ann.delete(streamed.rkey)
    await answers(service, streamed, ABSENT)

    ann.deactivate()
    await answers(service, listed, ABSENT)
    ann.activate()
    await answers(service, listed, refused("site is over 32 bytes"))

    # Only a listing can tell of a delete that the stream missed.
    ann.delete(listed.rkey, emit=False)
    await service.http.post("/api/refresh", json={"did": ann.did})
    await answers(service, listed, ABSENT)


async def test_a_refresh_explains_the_first_record_of_a_stranger(sqlite_service, fake_network):
    await (await sqlite_service.start(READING)).backfilled()
    ann = fake_network.add_account("ann")
    write = ann.put(orb_score(1.5), emit=False)
    await sqlite_service.http.post("/api/refresh", json={"did": ann.did})
    await answers(sqlite_service, write, refused("value is not a 64-bit integer"))


async def test_a_flood_pushes_out_its_own_players_first(index, monkeypatch):
    monkeypatch.setattr(keeper, "MAX_NON_SCORES_PER_PLAYER", 2)
    monkeypatch.setattr(keeper, "MAX_NON_SCORES", 4)

    async def kept_after(*uris):
        async with index.change() as change:
            await keep_non_scores(change, [NonScore(uri, uri[0], "bad") for uri in uris])
            return sorted(await change.conn.scalars(select(non_scores.c.uri)))

    assert await kept_after("a1") == ["a1"]
    assert await kept_after("b1", "b2", "b3", "b4", "b5") == ["a1", "b4", "b5"]
    assert await kept_after("c1", "d1") == ["b4", "b5", "c1", "d1"]
