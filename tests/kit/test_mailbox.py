"""The notes by which the confirm page answers a game that it cannot reach."""

import time

import pytest

from devnet.waiting import eventually
from indexer.coordination import mailboxes
from indexer.coordination.link import RedisLink
from indexer.coordination.mailboxes import Mailboxes

ONE, OTHER = "1" * 32, "2" * 32


async def test_a_later_note_replaces_an_earlier_until_one_is_final(sqlite_service):
    api = await sqlite_service.start(["serve"])

    async def use(status=200, **body):
        async with api.http.post("/api/kit/mailbox", json=body) as answer:
            assert (answer.status, answer.headers["Access-Control-Allow-Origin"]) == (status, "*")
            return await answer.json()

    assert await use(id=ONE) == {"note": None, "final": False}
    await use(id=ONE, note="open")
    assert await use(id=ONE, note="writing") == {"note": "writing", "final": False}
    await use(id=ONE, note="posted", final=True)
    for late in ({"note": "closed", "final": True}, {"note": "open"}, {}):
        assert await use(id=ONE, **late) == {"note": "posted", "final": True}
    assert (await use(id=OTHER))["note"] is None
    assert "32 hexadecimal" in (await use(400, id="short"))["message"]
    assert "2048 bytes" in (await use(400, id=OTHER, note="é" * 1025))["message"]


async def test_notes_expire_and_the_oldest_gives_way(monkeypatch):
    monkeypatch.setattr(mailboxes, "MAX_NOTES", 1)
    boxes = Mailboxes()
    await boxes.leave(ONE, "first", final=False)
    await boxes.leave(OTHER, "second", final=False)
    assert [(await boxes.read(box)).note for box in (ONE, OTHER)] == [None, "second"]
    later = time.monotonic() + mailboxes.LIFETIME_SECONDS
    with monkeypatch.context() as patch:
        patch.setattr(time, "monotonic", lambda: later)
        assert (await boxes.read(OTHER)).note is None


@pytest.mark.slow
async def test_two_servers_share_notes_through_redis(redis_url):
    async with RedisLink(redis_url) as one, RedisLink(redis_url) as other:
        here, there = Mailboxes(one), Mailboxes(other)

        async def arrives(boxes, mail):
            return await boxes.read(ONE) == mail

        await there.leave(ONE, "open", final=False)
        await eventually(lambda: arrives(here, ("open", False)))
        await here.leave(ONE, "writing", final=False)
        await eventually(lambda: arrives(there, ("writing", False)))
        await here.leave(ONE, "posted", final=True)
        await eventually(lambda: arrives(there, ("posted", True)))
        await there.leave(ONE, "closed", final=True)
        await eventually(lambda: arrives(there, ("posted", True)))
