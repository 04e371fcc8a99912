"""The preview of a leaderboard, at `/boards/`."""

from collections.abc import Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from game.catalog import SITES, find_game, game_of_size
from game.daily import calendar
from indexer.cards.card import MAX_ROWS, Card, CardRow, Clearance, PicturedBoard
from indexer.checkers.installed import CHECKERS
from indexer.links import BoardChoice, board_link
from indexer.queries.edition import Edition
from indexer.queries.standings import Page, Question, Ranked, Ranking
from indexer.scores.manifest import Manifest
from indexer.scores.verdict import Trust
from indexer.settings import Settings
from indexer.store.ranking.sort_keys import Period, Sort
from indexer.store.views.manifests import read_manifests
from indexer.store.views.players import find_discreet
from indexer.store.views.scores import ShownScore
from indexer.web.http import params
from indexer.web.http.errors import InvalidRequest
from indexer.web.previews import words
from indexer.web.previews.games import PLAIN_CARD, preview_daily
from indexer.web.previews.preview import Lookup, Preview

_SITE, _GAME, _UNIT = (params.text(name, "", 64) for name in ("site", "game", "unit"))
_DIRECTION = params.boolean("higherIsBetter", "")
# The values of the page's filters, but for their defaults. It ignores any other.
_FILTERS = {
    "tab": ("witnessed", "all"),
    "period": ("week", "today"),
    "sort": ("3bvs",),
    "trust": ("claimed", "checked", "replayed", "witnessed"),
}
_PERIODS = {Period.ALL: "All time", Period.WEEK: "This week", Period.TODAY: "Today"}

_Filters = tuple[tuple[str, str], ...]


def preview_leaderboard(settings: Settings, query: params.Query) -> Lookup | Preview | None:
    try:
        site, game = _SITE.get(query) or "orb", _GAME.get(query)
        unit, direction = _UNIT.get(query), _DIRECTION.get(query)
    except InvalidRequest:
        return None
    if not settings.indexes(site):
        return None
    if site == calendar.SITE:  # it has no podium
        return preview_daily(settings, {"date": game} if game else {})
    if game is None:
        game = game_of_size(site, None).id if site in SITES else ""
    filters = tuple((name, query[name]) for name in _FILTERS if query.get(name) in _FILTERS[name])
    return Lookup(_read, (settings, BoardChoice(site, game, unit, direction), filters))


async def _read(
    conn: AsyncConnection, settings: Settings, choice: BoardChoice, filters: _Filters
) -> Preview | None:
    ranking, witnessed_lead = _ranking_of(choice, dict(filters))
    page = await _top(conn, ranking)
    # A hidden leaderboard is read as an empty one, so their previews are the same.
    if page.leaderboard is None or not page.rows:
        return _empty(settings, choice, filters)
    key = page.leaderboard.key
    top: list[tuple[int | None, ShownScore]] = [(row.place, row.score) for row in page.rows]
    if witnessed_lead:
        leaders = (await _top(conn, ranking._replace(floor=Trust.WITNESSED))).rows
        top = _witnessed_first(leaders, page.rows)
    manifest = (await read_manifests(conn, [key.site])).get(key.site)
    discreet = await find_discreet(conn, [score.did for _, score in top])
    rows = tuple(_row(place, score, ranking.sort, manifest, discreet) for place, score in top)

    name, period = words.name_leaderboard(key, manifest), _PERIODS[ranking.period]
    players = f"{page.players:,} player{'' if page.players == 1 else 's'}"
    leading = "; ".join(f"{row.label[-1]}, {row.value[0]}, {row.level}" for row in rows[:3])
    is_usual = find_game(key.site, key.game) and (key.unit, key.higher_is_better) == ("ms", False)
    link = board_link("", BoardChoice(key.site, key.game) if is_usual else BoardChoice(*key))
    return Preview(
        address=link + _query_of(filters),
        title=f"{name[0]} · {settings.name}",
        description=f"{period}, {players}. At the top: {leading}.",
        card=Card(("Leaderboard",), name, note=(f"{period} · {players}",), rows=rows),
        alt=f"The top of the leaderboard {name[0]}.",
    )


def _empty(settings: Settings, choice: BoardChoice, filters: _Filters) -> Preview | None:
    """Our own leaderboards exist before anyone has played on them. No other does."""
    game = find_game(choice.site, choice.game or "")
    if game is None or choice.unit not in (None, "ms") or choice.higher_is_better:
        return None
    name = words.name_site_and_game(game)
    return Preview(
        address=board_link("", BoardChoice(game.site, game.id)) + _query_of(filters),
        title=f"{name} · {settings.name}",
        description=f"The leaderboard of {name}, whose times can be checked.",
        card=Card(
            ("Leaderboard",),
            (SITES[game.site].name,),
            name=(words.name_game(game),),
            note=PLAIN_CARD.name,
            board=PicturedBoard(game.id, Clearance.COVERED),
        ),
        alt=f"A covered board, beside the name {name}.",
    )


def _query_of(filters: _Filters) -> str:
    return "".join(f"&{name}={value}" for name, value in filters)


def _ranking_of(choice: BoardChoice, filters: dict[str, str]) -> tuple[Ranking, bool]:
    """And whether witnessed times lead, as on our own games' pages until a tab is chosen."""
    topic = (choice.site, choice.game or "")
    usual = "checked" if CHECKERS.find(*topic) else "claimed"
    floor = "witnessed" if filters.get("tab") == "witnessed" else filters.get("trust", usual)
    ranking = Ranking(
        topic=topic,
        unit=choice.unit,
        higher_is_better=choice.higher_is_better,
        period=Period[filters.get("period", "all").upper()],
        floor=Trust[floor.upper()],
        sort=Sort.BBBV_RATE if "sort" in filters and find_game(*topic) else Sort.VALUE,
    )
    return ranking, find_game(*topic) is not None and not filters.keys() & {"tab", "trust"}


async def _top(conn: AsyncConnection, ranking: Ranking) -> Page:
    """Read afresh, since what a server remembers may be a second behind a moderator."""
    edition = await Edition.open(conn, ranking, version=0)
    return (await edition.read(conn, [Question(ranking, MAX_ROWS)]))[0].page


def _witnessed_first(
    leaders: Sequence[Ranked], everyone: Sequence[Ranked]
) -> list[tuple[int | None, ShownScore]]:
    """Those who follow are in another ranking, so they have no place in this one."""
    listed = {row.score.did for row in leaders}
    others = [(None, row.score) for row in everyone if row.score.did not in listed]
    return [*((row.place, row.score) for row in leaders), *others][:MAX_ROWS]


def _row(
    place: int | None, score: ShownScore, sort: Sort, manifest: Manifest | None, discreet: set[str]
) -> CardRow:
    name = words.Naming() if score.did in discreet else words.name_player(score)
    value = words.format_value(score, manifest)
    if sort is Sort.BBBV_RATE and score.bbbv:
        value = (f"{1000 * score.bbbv / score.value:.2f} 3BV/s",)
    return CardRow(name.drawn, value, words.level_of(score), place, aside=name.handle)
