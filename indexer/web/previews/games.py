"""The previews of the pages where one plays. None shows the board that its link names."""

import re
from urllib.parse import quote, urlencode

from sqlalchemy.ext.asyncio import AsyncConnection

from game.catalog import SITES, Game, game_of_size
from game.daily import calendar
from indexer.cards.card import Card, Clearance, PicturedBoard
from indexer.checkers.minesweeper.checker import LONGEST_MS
from indexer.checkers.minesweeper.detail import parse_detail
from indexer.scores.syntax import split_score_uri
from indexer.scores.verdict import Trust
from indexer.settings import Settings
from indexer.web.http.params import Query
from indexer.web.previews import words
from indexer.web.previews.preview import Lookup, Preview, either
from indexer.web.previews.replays import find_shareable

_SMALL_SPHERE = "pure-160-28"
PLAIN_CARD = Card(
    heading=("No-guess Minesweeper",),
    headline=("Leaderboards",),
    name=("Times that can be checked",),
    board=PicturedBoard(_SMALL_SPHERE, Clearance.COVERED),
)

_LONGEST_SEED = 200
_CELL = re.compile("[0-9]{1,9}")
_GHOST = re.compile(r"([1-9][0-9]{0,7}|0)\.[0-9a-z]{22}")
_FAIR = "Every board can be cleared by logic alone."

_Link = tuple[tuple[str, str], ...]  # the parameters of a permalink that count


def preview_game(site: str, settings: Settings, query: Query) -> Lookup | Preview | None:
    game = game_of_size(site, query.get("size", "").lower(), hard=query.get("hard") == "1")
    if len(query.get("seed", "")) > _LONGEST_SEED:
        return None
    link = _permalink(game, query)
    if "race" not in query and "ghost" not in query:
        return _invitation(game, link)
    if "first" not in dict(link):
        return None
    if query.get("race"):
        parts = split_score_uri(query["race"])
        return Lookup(_read_race, (settings, game, link, *parts)) if parts else None
    ghost = _GHOST.fullmatch(query.get("ghost", ""))
    if ghost is None or int(ghost[1]) > LONGEST_MS:
        return None
    return _race(game, (*link, ("ghost", ghost[0])), int(ghost[1]))


def preview_daily(settings: Settings, query: Query) -> Preview | None:
    """Without a date it names none, since only the visitor knows theirs."""
    parameter = "date" if "date" in query else "shared"
    date = query.get(parameter)
    day = calendar.parse_date(date)
    if date is not None and day is None:
        return None
    game = calendar.daily_game(date).id if date else _SMALL_SPHERE
    when = f"{day.day} {day:%B} {day.year}" if day else "A new board every day"
    return Preview(
        address=f"/daily/?{parameter}={date}" if date else "/daily/",
        title=f"{', '.join(either('Orb Daily', date))} · {settings.name}",
        description="One small Minesweeper board a day, the same for all. Everyone finishes: a "
        f"guess adds {calendar.GUESS_MS // 1000} seconds.",
        card=Card(
            ("No-guess Minesweeper",),
            ("Daily",),
            name=(when,),
            note=("One board, the same for all",),
            board=PicturedBoard(game, Clearance.COVERED),
        ),
        alt="A covered board, beside the word Daily.",
    )


def _permalink(game: Game, query: Query) -> _Link:
    """As the client's `play/permalink.ts` reads and writes it."""
    seed, first, mesh = (query.get(name, "") for name in ("seed", "first", "mesh"))
    is_cell = _CELL.fullmatch(first) and int(first) < game.cells
    parameters = {
        "seed": seed,
        "size": game.size if seed or "size" in query or "hard" in query else "",
        "hard": "1" if game.hard else "",
        "first": str(int(first)) if seed and is_cell else "",
        "mesh": mesh if seed and mesh in game.meshes[:-1] else "",
    }
    return tuple((name, value) for name, value in parameters.items() if value)


def _address(game: Game, link: _Link) -> str:
    query = urlencode(link, safe=":/", errors="replace", quote_via=quote)
    return SITES[game.site].page + (query and f"?{query}")


def _title(game: Game) -> str:
    """The page itself rewrites the end of this when the player changes surface."""
    surface = "" if game.width else f" on a {words.surface_noun(game)}"
    return f"{SITES[game.site].name} · no-guess Minesweeper{surface}"


def _invitation(game: Game, link: _Link) -> Preview:
    name, size = words.name_game(game), f"{game.cells:,} cells, {game.mines} mines"
    where = "on a flat grid" if game.width else "on a sphere, a torus and stranger surfaces"
    if "seed" in dict(link):  # numbers of any board would be taken for this one's
        call, note, progress = "Play this board", name, Clearance.COVERED
        description = f"Play this board: {name}, with {size}. {_FAIR}"
    elif link:
        call, note, progress = name, size, Clearance.BEGUN
        description = f"{name}, with {size}. {_FAIR}"
    else:
        call, note, progress = "Logic always clears it", "Free, in your browser", Clearance.BEGUN
        description = f"Minesweeper {where}. {_FAIR}"
    board = PicturedBoard(game.id, progress)
    site = SITES[game.site].name
    card = Card(("No-guess Minesweeper",), (site,), name=(call,), note=(note,), board=board)
    alt = f"A {'partly cleared' if progress is Clearance.BEGUN else 'covered'} board of {site}."
    return Preview(_address(game, link), _title(game), description, card, alt)


async def _read_race(
    conn: AsyncConnection, settings: Settings, game: Game, link: _Link, actor: str, rkey: str
) -> Preview | None:
    """Only of a score that was made on the link's own board."""
    if (found := await find_shareable(conn, settings, actor, rkey)) is None:
        return None
    score, named = found.score, dict(link)
    detail = parse_detail(score.detail)
    mesh = found.mesh or detail.mesh or game.default_mesh
    played = (*score.leaderboard.topic, detail.seed, str(detail.first), mesh)
    linked = (
        game.site,
        game.id,
        named["seed"],
        named["first"],
        named.get("mesh", game.default_mesh),
    )
    if played != linked or score.trust is Trust.REJECTED:
        return None
    link = (*link, ("race", score.uri))
    return _race(game, link, score.value, words.name_player(score), words.level_of(score))


def _race(
    game: Game, link: _Link, ms: int, rival: words.Naming | None = None, level: str = ""
) -> Preview:
    """Without a rival, the time is only the link's word."""
    time, name = words.format_time(ms), words.name_site_and_game(game)
    whose = f"{rival.full} posted {time} ({level})" if rival else f"This link claims {time}"
    return Preview(
        address=_address(game, link),
        title=f"Beat {time} · {_title(game)}",
        description=f"{whose} on {name}. Race the ghost on the same board, as practice.",
        card=Card(
            (f"{'To beat' if rival else 'Race'} · {words.name_game(game)}",),
            (time,),
            level,
            name=rival.drawn if rival else ("The time to beat",),
            note=either(rival.handle) if rival else ("Race a ghost on the same board",),
            board=PicturedBoard(game.id, Clearance.COVERED),
        ),
        alt=f"A covered board, and the time to beat: {time}.",
    )
