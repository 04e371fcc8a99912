"""GET /api/board."""

import re
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple
from weakref import WeakKeyDictionary

import orjson
from aiohttp import web
from yarl import URL

from indexer.checkers.installed import CHECKERS
from indexer.coordination.cache import digest
from indexer.queries.standings import Circle, Page, Question, Ranking, Standings
from indexer.scores.verdict import Trust
from indexer.store.ranking.sort_keys import Period, Sort
from indexer.web.app_keys import LEADERBOARDS, SETTINGS
from indexer.web.follows import FOLLOWS
from indexer.web.http import params
from indexer.web.http.bodies import tagged_response
from indexer.web.http.cursors import cursor_param, encode_cursor
from indexer.web.http.endpoint import Endpoint
from indexer.web.http.errors import InvalidRequest
from indexer.web.http.schemas import COUNT, array_of, described, named, object_of
from indexer.web.routes import shapes

MAX_INTEGER = 2**63 - 1
SORT_NAMES = {Sort.VALUE: "value", Sort.BBBV_RATE: "3bvs"}

UNIT = params.text("unit", "Chooses among boards; by default the most played.", 32, ["ms"])
HIGHER_IS_BETTER = params.boolean("higherIsBetter", "Chooses among boards, like `unit`.")
PERIOD = params.choice(
    "period",
    "`all` (the default), the last 7 days or the last 24 hours.",
    {period.name.lower(): period for period in Period},
)
SORT = params.choice(
    "sort",
    "`value` (the default), or `3bvs`: 3BV a second, among scores whose 3BV is known.",
    {name: sort for sort, name in SORT_NAMES.items()},
)
CURSOR = cursor_param("board", bytes)
ACTOR = shapes.actor_param("actor", "A DID or handle. Adds `you`.")
ACTOR_TRUST = replace(
    shapes.TRUST,
    name="actorTrust",
    description="If `actor` has no row, `you` is the one that they have with this as `trust`.",
)
AROUND = shapes.actor_param(
    "around",
    "A DID or handle. The page has that player in its middle, unless `cursor` is given or they "
    "have no row. It is also the default of `actor`.",
)
FOLLOWER = shapes.actor_param("follows", "A DID or handle. Only that player and those they follow.")
VALUE = params.integer("value", "Adds `wouldRank` and `wouldPlace`.", -MAX_INTEGER - 1, MAX_INTEGER)
BBBV = params.integer("bbbv", "The 3BV that goes with `value` when `sort` is `3bvs`.", 1, 100_000)
VERSION = params.integer("version", "From /api/live: answer at least this fresh.", 0, MAX_INTEGER)


class _Request(NamedTuple):
    question: Question
    follower: str | None
    version: int


class _Rendered(NamedTuple):
    body: bytes
    digest: str


_RENDERED: WeakKeyDictionary[Page, _Rendered] = WeakKeyDictionary()


async def get_board(request: web.Request) -> web.Response:
    """One row for each player: their best score among those that pass the filters."""
    app = request.app
    question, follower, version = _parse(request.rel_url.raw_query_string)
    if follower:
        followed = await app[FOLLOWS].of(follower, request)
        question = question._replace(circle=Circle(follower, followed))
    if app[SETTINGS].indexes(question.ranking.topic[0]):
        standings = await app[LEADERBOARDS].answer(question, version)
    else:
        standings = Standings(Page(question.ranking))

    page = _RENDERED.get(standings.page)
    if page is None:
        page = _RENDERED[standings.page] = _render(standings.page)
    personal: dict[str, object] = {}
    if question.actor:
        personal["you"] = shapes.row_json(standings.actor) if standings.actor else None
    if question.value is not None:
        personal["wouldRank"], personal["wouldPlace"] = standings.prospect
    if not personal:
        return tagged_response(request, *page)
    # The two objects become one, so that the page is neither encoded nor hashed again.
    ending = b"," + orjson.dumps(personal)[1:]
    return tagged_response(request, page.body[:-1] + ending, digest(page.digest.encode() + ending))


def _parse(query_string: str) -> _Request:
    """A live viewer repeats one query with a new `version`, so the rest is kept."""
    if query_string.count("version") == 1 and (found := _PLAIN_VERSION.search(query_string)):
        question, follower, _ = _parse(query_string[: found.start()] + query_string[found.end() :])
        return _Request(question, follower, int(found[1]))
    return (_parse_kept if len(query_string) < _KEPT_LENGTH else _parse_whole)(query_string)


def _parse_whole(query_string: str) -> _Request:
    given = URL.build(query_string=query_string, encoded=True).query
    topic = (shapes.site_or_default(given), shapes.GAME.need(given))
    ranking = Ranking(
        topic=topic,
        unit=UNIT.get(given),
        higher_is_better=HIGHER_IS_BETTER.get(given),
        period=PERIOD.get(given) or Period.ALL,
        floor=shapes.TRUST.get(given)
        or (Trust.CHECKED if CHECKERS.find(*topic) else Trust.CLAIMED),
        sort=SORT.get(given) or Sort.VALUE,
    )
    cursor, around = CURSOR.get(given), AROUND.get(given)
    question = Question(
        ranking=ranking,
        limit=shapes.LIMIT.get(given) or shapes.DEFAULT_LIMIT,
        after=cursor[0] if cursor else b"",
        around=None if cursor else around,
        actor=ACTOR.get(given) or around,
        value=VALUE.get(given),
        bbbv=BBBV.get(given),
        actor_floor=ACTOR_TRUST.get(given),
    )
    wants_rate = ranking.sort is Sort.BBBV_RATE and question.value is not None
    if wants_rate and (question.bbbv is None or (question.value or 0) < 1):
        raise InvalidRequest("With `sort=3bvs`, `value` must be above 0 and come with `bbbv`.")
    return _Request(question, FOLLOWER.get(given), VERSION.get(given) or 0)


_PLAIN_VERSION = re.compile("&version=([0-9]{1,18})(?![^&])")
_KEPT_LENGTH = 400
_parse_kept = lru_cache(maxsize=4096)(_parse_whole)  # parsing costs more than a cached answer


def _render(page: Page) -> _Rendered:
    ranking, leaderboard = page.ranking, page.leaderboard
    choice = (*ranking.topic, ranking.unit, ranking.higher_is_better, page.looks)
    body = orjson.dumps(
        {
            **shapes.key_json(
                leaderboard.key if leaderboard else shapes.empty_leaderboard(*choice)
            ),
            **shapes.looks_json(page.looks),
            "period": ranking.period.name.lower(),
            "trust": ranking.floor.label,
            "sort": SORT_NAMES[ranking.sort],
            "players": page.players,
            "pending": leaderboard.pending if leaderboard else 0,
            "cursor": encode_cursor("board", page.last_sort_key) if page.last_sort_key else None,
            "rows": [shapes.row_json(row) for row in page.rows],
        }
    )
    return _Rendered(body, digest(body))


LEADERBOARD = named(
    "LeaderboardPage",
    object_of(
        {
            **shapes.KEY_FIELDS,
            **shapes.LOOKS_FIELDS,
            "period": named("Period", PERIOD.schema),
            "trust": named("TrustFloor", shapes.TRUST.schema),
            "sort": named("Sort", SORT.schema),
            "players": described(COUNT, "The rows on all pages together."),
            "pending": described(COUNT, "This game's scores that await a verdict."),
            "cursor": shapes.CURSOR,
            "rows": array_of(shapes.ROW),
            "you": shapes.YOU,
            "wouldRank": described(
                shapes.RANK, "The rank that `value` would take, losing any tie."
            ),
            "wouldPlace": shapes.WOULD_PLACE,
        },
        optional=["you", "wouldRank", "wouldPlace"],
    ),
)

ENDPOINTS = [
    Endpoint(
        method="GET",
        path="/api/board",
        handler=get_board,
        summary="A page of a leaderboard",
        required=[shapes.GAME],
        optional=[
            *(shapes.SITE, UNIT, HIGHER_IS_BETTER, PERIOD, shapes.TRUST, SORT),
            *(shapes.LIMIT, CURSOR, AROUND, ACTOR, ACTOR_TRUST, FOLLOWER, VALUE, BBBV, VERSION),
        ],
        answer=LEADERBOARD,
        refusals={502: "The appview could not be asked for `follows`.", **shapes.DATABASE_AWAY},
        tagged=True,
        guarded=False,
    )
]
