"""What a pasted link shows: the tags of its page, and its card."""

import asyncio
import itertools
from urllib.parse import parse_qs, quote, urlsplit

import pytest

from devnet.seeding import orb_score, player, put
from indexer.cards.press import Press
from indexer.links import BoardChoice
from indexer.network.appview import read_profile
from indexer.queries.gate import Gate
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.store.db.database import Unavailable
from indexer.store.moderation import boards, decisions, masks
from indexer.store.sync.players import AccountChange, apply_accounts
from indexer.store.sync.profiles import ShownProfile, store_profiles
from indexer.store.tables import scores
from indexer.web.previews import finding
from indexer.web.previews.finding import PAGE_WAIT_SECONDS
from indexer.web.routes import card as route
from tests.cards.reading import PUBLIC, Head, fetch, html_of, opened, shows_mines, tags_of
from tests.manifests.sites import darts, manifest, supply
from tests.moderation.desk import do
from tests.web.asking import GAME, set_profile

ANN, BOB = player("ann"), player("bob")
PLAIN = f"{PUBLIC}/card.png"
PERMALINK = "/?seed=kor&size=m&first=60"
GHOST = "ghost=43130.00" + "a" * 20
REPLAY = {"version": 1, "moves": {"$bytes": "AAAA"}}


@pytest.fixture(autouse=True)
def patient_pages(monkeypatch):
    """On a busy machine a lookup can miss its deadline, and the page would have plain tags."""
    monkeypatch.setattr(finding, "PAGE_WAIT_SECONDS", 60)


@pytest.fixture
async def api(sqlite_service):
    return await sqlite_service.start(["serve"], public_url=PUBLIC)


@pytest.fixture
def card_of(api, monkeypatch):
    """What the card of a page's `og:image` would say, with no time spent on drawing it."""

    async def note(press, card):
        asked.append(card)
        return b""

    async def card_of(address):
        assert (await fetch(api, (await tags_of(api, address))["og:image"])).status == 200
        return asked.pop()

    asked = []
    monkeypatch.setattr(Press, "png", note)
    return card_of


async def post(api, did=ANN, ms=43_130, trust=Trust.REPLAYED, reason=None, **fields):
    record = orb_score(ms, **{"detail": "seed=kor first=60", "replay": REPLAY, **fields})
    verdict = None if trust is None else Verdict(trust, reason, mesh="even", bbbv=88)
    return await put(api.index, did, record, verdict)


async def test_a_replays_page_names_it_and_its_picture_is_the_cleared_board(service):
    api = await service.start(["serve"], public_url=PUBLIC)
    uri = await post(api)
    await set_profile(api.index, ANN, "ann.test", "Ann")
    by_handle = uri.replace(ANN, "Ann.test")
    tags = await tags_of(api, f"/replay/?uri={by_handle}&x=1", headers={"Host": "other.test"})
    assert (
        tags["title"] == tags["og:title"] == "43.13 by @ann.test (replayed) · Orb · Medium sphere"
    )
    assert tags["description"] == tags["og:description"]
    assert tags["description"].startswith("Ann (@ann.test) posted 43.13 on Orb · Medium sphere.")
    assert tags["canonical"] == tags["og:url"] == f"{PUBLIC}/replay/?uri={uri}"
    assert (tags["og:image:width"], tags["og:image:height"]) == ("1200", "630")
    assert tags["twitter:card"] == "summary_large_image"
    assert "cleared board" in tags["og:image:alt"]
    assert tags["og:image"].startswith(f"{PLAIN}?")

    answer = await fetch(api, tags["og:image"])
    assert (answer.content_type, answer.headers["Cache-Control"]) == ("image/png", "no-cache")
    assert shows_mines(answer.png)
    again = await fetch(api, tags["og:image"], **{"If-None-Match": answer.headers["ETag"]})
    assert again.status == 304
    for address in (f"/player/?actor={ANN}", "/boards/"):
        assert opened((await fetch(api, (await tags_of(api, address))["og:image"])).png)


async def test_only_a_score_that_stands_has_its_board_cleared(api, card_of):
    seeds = itertools.count()

    async def shown(**how):
        address = f"/replay/?uri={await post(api, detail=f'seed={next(seeds)} first=60', **how)}"
        card = await card_of(address)
        assert f"({card.level})" in (await tags_of(api, address))["title"]
        return card.level, card.board and card.board.progress

    assert await shown(trust=Trust.WITNESSED) == ("witnessed", "cleared")
    assert await shown(trust=Trust.CHECKED) == ("unproven", "cleared")
    assert await shown(trust=Trust.REJECTED, reason=Reason.GUESSED) == ("rejected", "covered")
    assert await shown(trust=Trust.CLAIMED, reason=Reason.BOARD_MISMATCH) == ("claimed", "covered")
    assert await shown(trust=None) == ("pending", "covered")
    assert await shown(trust=None, site="darts") == ("claimed", None)


async def test_nothing_of_a_dailys_board_reaches_a_card(api, card_of):
    date = "2026-12-22"
    daily = await post(api, site="orb-daily", game=date, detail="guesses=1")
    in_disguise = await post(api, game="torus-pure-160-28", detail=f"seed=daily-{date}-1 first=6")
    pages = (
        f"/daily/?date={date}",
        f"/daily/?shared={date}",
        f"/boards/?site=orb-daily&game={date}",
    )
    for address in (*pages, f"/replay/?uri={daily}", f"/replay/?uri={in_disguise}"):
        assert (await card_of(address)).board == (
            "torus-pure-160-28",
            "covered",
            "on-show",
            0,
            None,
        )
    told = (await tags_of(api, f"/replay/?uri={daily}"))["description"]
    assert f"43.13 on Orb Daily · {date}, with 1 guess." in told
    assert (await tags_of(api, pages[0]))["title"] == f"Orb Daily, {date} · orbview"
    assert (await card_of("/daily/")).name == ("A new board every day",)


async def test_a_game_and_a_ghost_need_no_database_and_show_no_links_board(
    api, card_of, monkeypatch
):
    monkeypatch.delattr(Gate, "read_aside")
    for address, title, canonical, progress in (
        ("/", "Orb · no-guess Minesweeper on a sphere", "/", "begun"),
        ("/quarry/?utm=1", "Quarry · no-guess Minesweeper", "/quarry/", "begun"),
        (
            "/?size=KM&hard=1",
            "Orb · no-guess Minesweeper on a Klein bottle",
            "/?size=km&hard=1",
            "begun",
        ),
        (
            "/quarry/?seed=a%26b&first=999&hard=1",
            "Quarry · no-guess Minesweeper",
            "/quarry/?seed=a%26b&size=seam",
            "covered",
        ),
    ):
        tags = await tags_of(api, address)
        assert (tags["title"], tags["canonical"]) == (title, PUBLIC + canonical)
        assert (await card_of(address)).board[1:3] == (progress, "on-show")

    race = f"{PERMALINK}&by=famous.test&{GHOST}"
    card, html = await card_of(race), await html_of(api, race)
    assert (card.headline, card.level, card.board.progress) == (("43.13",), "", "covered")
    assert "famous" not in html + repr(card)
    assert Head(html).tags["title"].startswith("Beat 43.13 · Orb")


async def test_a_race_names_its_rival_only_on_the_board_that_they_played(api, card_of):
    uri, refuted = await post(api), await post(api, trust=Trust.REJECTED)
    await set_profile(api.index, ANN, "ann.test", "Ann")
    card = await card_of(f"{PERMALINK}&race={uri}")
    assert (card.headline, card.level, card.name) == (("43.13",), "replayed", ("Ann", "@ann.test"))
    assert card.board == (GAME, "covered", "on-show", 0, None)
    for address in (
        f"{PERMALINK}&race={refuted}",
        f"{PERMALINK}&mesh=plain&race={uri}",
        f"{PERMALINK.replace('kor', 'other')}&race={uri}",
    ):
        assert (await tags_of(api, address))["og:image"] == PLAIN


async def test_a_leaderboard_and_a_player_show_their_results_with_levels(api, card_of):
    await post(api, ANN, 50_000, Trust.WITNESSED)
    await post(api, BOB, 20_000, Trust.CHECKED, detail="seed=other first=1")
    await post(api, ANN, 1200, None, site="darts", game="three", unit="pt", higherIsBetter=True)
    await set_profile(api.index, ANN, "ann.test", "Ann")
    await set_profile(api.index, BOB, "bob.test")

    async def rows(address):
        return [(r.place, r.label[0], r.value[0], r.level) for r in (await card_of(address)).rows]

    ann, bob = ("Ann", "50.00", "witnessed"), ("@bob.test", "20.00", "unproven")
    assert await rows("/boards/") == [(1, *ann), (None, *bob)]
    assert await rows(f"/boards/?game={GAME}&tab=all") == [(1, *bob), (2, *ann)]
    assert await rows("/boards/?site=darts&game=three") == [(1, "Ann", "1,200 pt", "claimed")]
    assert await rows("/player/?actor=@Ann.test") == [
        (None, "Orb · Medium sphere", "50.00", "witnessed"),
        (None, "darts · three", "1,200 pt", "claimed"),
    ]
    assert (await tags_of(api, "/player/?actor=ann.test"))["title"] == "Ann (@ann.test) · orbview"
    assert (await tags_of(api, "/boards/"))["title"] == "Orb · Medium sphere · orbview"

    await do(api.index, masks.mask, ANN, [masks.MaskPart.NAME], "rude")
    assert await rows("/boards/") == [(1, "A player", *ann[1:]), (None, *bob)]
    assert "ann" not in (await html_of(api, "/boards/")).lower()


async def test_a_manifest_gives_titles_and_decimals_but_never_hides_the_sites_name(api, card_of):
    await supply(api.index, manifest(title="Orb", decimals=1))
    card = await card_of(f"/replay/?uri={await put(api.index, ANN, darts(175, unit='点'))}")
    assert card.heading[:2] == ("Orb (darts) · three", "darts · three")
    assert card.headline == ("17.5 点", "17.5")
    await supply(api.index, manifest(unit="points"))
    card = await card_of(f"/replay/?uri={await put(api.index, ANN, darts(60))}")
    assert card.headline == ("60 points", "60")


async def test_a_score_that_its_site_signed_is_vouched_for_and_not_called_witnessed(api, card_of):
    await supply(api.index, manifest())
    uri = await put(api.index, ANN, darts(100))
    async with api.index.change() as change:
        await change.conn.execute(scores.update().values(trust=Trust.WITNESSED, reason=None))
    card, html = await card_of(f"/replay/?uri={uri}"), await html_of(api, f"/replay/?uri={uri}")
    assert (card.level, card.badge[0]) == ("vouched", "vouched for by darts")
    assert "(vouched for by darts)" in Head(html).tags["title"]
    assert "witnessed" not in html


async def test_a_strangers_text_stays_text(api):
    hostile = '"></title><script>%NAME%\u202e'
    uri = await post(api, trust=None, site=hostile, game="<!-- links -->\x07", unit="<b>")
    await set_profile(api.index, ANN, "ann.test", hostile + "\u0351" * 200)
    usual = Head(await html_of(api, "/replay/")).elements
    head = Head(await html_of(api, f"/replay/?uri={uri}"))
    assert head.elements.count("script") == usual.count("script")
    assert head.tags["title"] == (
        '43,130 <b> by @ann.test (claimed) · "></title><script>%NAME% · <!-- links -->'
    )
    assert not {"\u202e", "\x07"} & set("".join(head.tags.values()))
    assert head.tags["description"].count("\u0351") == 4


async def label(change, value):
    view = {"did": ANN, "handle": "ann.test", "labels": [{"val": value, "src": BOB}]}
    found = read_profile(view)
    shown = ShownProfile(found.handle, None, None, found.hidden, found.labelled)
    await store_profiles(change, [ANN], change.now, {ANN: shown})


@pytest.mark.parametrize(
    ("decide", "also"),
    [
        (lambda change, uri: decisions.hide(change, uri, "why"), {"board"}),
        (lambda change, uri: decisions.ban(change, ANN, "why"), {"board", "player"}),
        (lambda change, uri: boards.hide_boards(change, BoardChoice("orb"), "why"), {"board"}),
        (lambda change, uri: masks.mask(change, ANN, [masks.MaskPart.AVATAR], "why"), {"player"}),
        (
            lambda change, uri: apply_accounts(change, [AccountChange(ANN, False, None)]),
            {"board", "player"},
        ),
        (lambda change, uri: label(change, "!no-unauthenticated"), {"player"}),
        (lambda change, uri: label(change, "porn"), {"player"}),
    ],
    ids=["hidden", "banned", "site hidden", "masked", "inactive", "signed-in only", "labelled"],
)
async def test_what_is_withdrawn_is_at_once_like_what_never_was(
    sqlite_service, monkeypatch, decide, also
):
    class Describer:
        async def run(self, function, card, spare):
            return repr(card).encode()

    # Its cache is real, and holds each card's words in place of its picture.
    monkeypatch.setattr(route, "Press", lambda pool: Press(Describer()))
    api = await sqlite_service.start(["serve"], public_url=PUBLIC)
    board = f"/boards/?game={GAME}"
    unplayed = await html_of(api, board)
    assert Head(unplayed).tags["title"] == "Orb · Medium sphere · orbview"
    empty = await fetch(api, Head(unplayed).tags["og:image"])
    uri = await post(api)
    await set_profile(api.index, ANN, "ann.test", "Ann")
    addresses = {
        "replay": f"/replay/?uri={uri}",
        "race": f"{PERMALINK}&race={uri}",
        "player": f"/player/?actor={ANN}",
        "board": board,
    }
    issued = {name: (await tags_of(api, at))["og:image"] for name, at in addresses.items()}
    before = {name: await fetch(api, url) for name, url in issued.items()}
    plain = await fetch(api, PLAIN)
    assert all(b"@ann.test" in answer.png for answer in before.values())

    await do(api.index, decide, uri)
    for name, address in addresses.items():
        after = await fetch(api, issued[name], **{"If-None-Match": before[name].headers["ETag"]})
        if name in {"replay", "race", *also}:
            never = await html_of(api, address.replace(ANN, BOB))
            html, card = (unplayed, empty) if name == "board" else (never, plain)
            assert (after.status, after.png) == (200, card.png)
            assert after.headers["ETag"] == card.headers["ETag"]
            assert await html_of(api, address) == html
        else:
            assert after.status == 200
            assert not (b"@ann.test" in after.png and b"43.13" in after.png)


async def test_a_site_that_is_not_listed_has_the_plain_tags(api):
    uri = await post(api)
    await api.restart(["serve"], sites="quarry")
    for address in (f"/replay/?uri={uri}", f"{PERMALINK}&race={uri}", f"/boards/?game={GAME}"):
        assert (await tags_of(api, address))["og:image"] == PLAIN
    assert "43.13" not in await html_of(api, f"/player/?actor={ANN}")


async def test_a_malformed_address_has_the_plain_tags_and_the_plain_card(api, card_of, caplog):
    plain = await card_of("/status/")
    for address in (
        *(f"/replay/?uri={uri}" for uri in ("", "at://", "%00", "%ff%fe", "x" * 5000)),
        *(f"/player/?actor={actor}" for actor in ("", "did:", "%00.test", "%3Cb%3E")),
        *(f"/boards/?{query}" for query in ("site=%00", "game=" + "x" * 99, "higherIsBetter=2")),
        *(f"{PERMALINK}&{query}" for query in ("ghost=1", "race=", GHOST.replace("43", "99999"))),
        *("/daily/?date=2026-02-30", "/daily/?date=", f"/?{GHOST}", "/?seed=" + "x" * 999),
    ):
        tags = await tags_of(api, address)
        assert (tags["og:image"], tags.get("canonical")) == (PLAIN, None), address
        assert (await fetch(api, f"{PLAIN}?page={quote(address)}")).status == 200
    assert plain.headline == ("Leaderboards",)
    assert not [record for record in caplog.records if record.levelname == "ERROR"]


@pytest.mark.parametrize("fault", ["slow", "away"])
async def test_a_page_does_not_wait_for_the_database(api, monkeypatch, fault):
    async def fail(*_):
        if fault == "slow":
            await asyncio.Event().wait()
        raise Unavailable("it is away")

    address = f"/replay/?uri={await post(api)}"
    issued = (await tags_of(api, address))["og:image"]
    monkeypatch.setattr("indexer.web.previews.replays.read_score", fail)
    monkeypatch.setattr(finding, "PAGE_WAIT_SECONDS", PAGE_WAIT_SECONDS)
    async with asyncio.timeout(PAGE_WAIT_SECONDS + 5):
        tags = await tags_of(api, address)
    assert (tags["title"], tags["og:image"]) == ("Replay · orbview", PLAIN)
    if fault == "away":  # and not the plain card, which other sites would keep
        assert (await fetch(api, issued)).status == 503


async def test_lookups_and_drawings_are_paid_for_but_no_page_is_refused(sqlite_service):
    api = await sqlite_service.start(["serve"], public_url=PUBLIC, rate_limit=14)
    address = f"/replay/?uri={await post(api)}"
    images = [(await tags_of(api, address))["og:image"] for _ in range(12)]
    assert parse_qs(urlsplit(images[6]).query)["page"] == [address]
    assert images[-1] == PLAIN
    statuses = [(await fetch(api, url)).status for url in (images[0], images[0], PLAIN)]
    assert statuses == [200, 200, 429]
