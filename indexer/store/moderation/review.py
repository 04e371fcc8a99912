"""What a moderator is shown of a score, whether or not the public can see it."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, exists, func, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.scores.detail import detail_words
from indexer.scores.syntax import split_score_uri
from indexer.scores.verdict import Trust
from indexer.store.change import ENTRY_COLUMNS, SCORES_WITH_LEADERBOARDS
from indexer.store.db.sql import one_of
from indexer.store.moderation.masks import MASK_COLUMNS, MaskPart
from indexer.store.moderation.reports import ScoreReport, read_reports
from indexer.store.moderation.waiting import Why
from indexer.store.ranking.sort_keys import Entry, Period, slot, tie_start
from indexer.store.tables import bests, hides, leaderboards, players, scores
from indexer.store.views.standings import count_ahead_of_each

__all__ = [
    "MAIN_SLOT",
    "MAIN_SORT_KEY",
    "Case",
    "ScoreUnderReview",
    "Why",
    "build_cases",
    "read_case",
    "read_record",
    "read_under_review",
]

SAME_BOARD_KEPT = 20
# The leaderboard that the API gives unless asked for another.
MAIN_SLOT = slot(Period.ALL, Trust.CHECKED)
# Null unless this is the score that its player has there.
MAIN_SORT_KEY = (
    select(bests.c.sort_key)
    .where(
        bests.c.did == scores.c.did,
        bests.c.leaderboard_id == scores.c.leaderboard_id,
        # The sum keeps the planner from reading a whole leaderboard through the index of sort keys.
        bests.c.slot + 0 == MAIN_SLOT,
        bests.c.uri == scores.c.uri,
    )
    .scalar_subquery()
    .label("sort_key")
)


@dataclass(frozen=True, slots=True)
class ScoreUnderReview:
    entry: Entry
    masked: str | None  # the parts of the profile that the public does not see, joined by spaces
    handle: str | None
    display_name: str | None
    avatar: str | None
    banned: bool
    site: str
    game: str
    unit: str
    board_hidden: bool
    hidden: bool  # by a hide of this score
    cid: str
    detail: str | None
    mesh: str | None
    has_replay: bool
    flags: str | None
    signals: str | None
    measures: str | None
    first_seen: int
    approved_at: int | None
    reported_at: int | None
    top_rank: int | None
    top_floor: int | None

    @property
    def why(self) -> list[Why]:
        """Empty if it is not in the queue."""
        unapproved = self.approved_at is None
        causes = {
            Why.FLAGGED: unapproved and self.flags,
            Why.SIGNALLED: unapproved and self.signals,
            Why.REPORTED: self.reported_at,
            Why.TOP: unapproved and self.top_rank,
        }
        is_public = self.entry.shown and not self.board_hidden
        return [why for why, cause in causes.items() if cause and is_public]


@dataclass(frozen=True, slots=True)
class Case:
    score: ScoreUnderReview
    rank: int | None  # on the all-time leaderboard, if this is the score that its player has there
    place: int | None  # likewise
    same_board: list[ScoreUnderReview]  # other scores with this game, seed and first cell
    reports: list[ScoreReport]  # the open ones, newest first


_SOURCES: dict[str, ColumnElement[Any]] = {
    **{name: players.c[name] for name in ("handle", "display_name", "avatar", "banned")},
    **{name: leaderboards.c[name] for name in ("site", "game", "unit")},
    "board_hidden": leaderboards.c.hidden,
    "hidden": exists().where(
        hides.c.did == scores.c.did, hides.c.fingerprint == scores.c.fingerprint
    ),
}
_UNDER_REVIEW = select(
    *ENTRY_COLUMNS,
    *MASK_COLUMNS.values(),
    *(
        _SOURCES[field.name] if field.name in _SOURCES else scores.c[field.name]
        for field in fields(ScoreUnderReview)[2:]
    ),
).select_from(SCORES_WITH_LEADERBOARDS.join(players, players.c.did == scores.c.did))


async def read_case(conn: AsyncConnection, uri: str) -> Case | None:
    return next(iter(await build_cases(conn, [uri])), None) if split_score_uri(uri) else None


async def read_record(conn: AsyncConnection, uri: str) -> bytes | None:
    query = select(scores.c.record).where(scores.c.uri == uri)
    return await conn.scalar(query) if split_score_uri(uri) else None


async def build_cases(
    conn: AsyncConnection, uris: Sequence[str], same_board: int | None = SAME_BOARD_KEPT
) -> list[Case]:
    """In the order given. `same_board` is how many of a board's scores to read, earliest first."""
    found = await read_under_review(conn, uris)
    by_board = await _same_boards(conn, found, same_board)
    ranks, reports = await _ranks(conn, uris), await read_reports(conn, uris)
    cases = []
    for score in found:
        uri = score.entry.uri
        others = [other for other in by_board[score.entry.fingerprint] if other.entry.uri != uri]
        rank, place = ranks.get(uri) or (None, None)
        cases.append(Case(score, rank, place, others, reports[uri]))
    return cases


async def read_under_review(conn: AsyncConnection, uris: Sequence[str]) -> list[ScoreUnderReview]:
    """In the order given, without those that are not stored."""
    found = {}
    masks, rest = len(ENTRY_COLUMNS), len(ENTRY_COLUMNS) + len(MaskPart)
    for row in await conn.execute(_UNDER_REVIEW.where(one_of(conn, scores.c.uri, uris))):
        masked = " ".join(part for part, on in zip(MaskPart, row[masks:rest], strict=True) if on)
        found[row[0]] = ScoreUnderReview(Entry._make(row[:masks]), masked or None, *row[rest:])
    return [found[uri] for uri in uris if uri in found]


async def _ranks(conn: AsyncConnection, uris: Collection[str]) -> dict[str, tuple[int, int]]:
    """The rank and place of those that have one."""
    query = select(scores.c.leaderboard_id, scores.c.uri, MAIN_SORT_KEY)
    ranked: defaultdict[int, dict[bytes, str]] = defaultdict(dict)
    for leaderboard_id, uri, sort_key in await conn.execute(
        query.where(one_of(conn, scores.c.uri, uris))
    ):
        if sort_key:
            ranked[leaderboard_id][sort_key] = uri
    ranks = {}
    for leaderboard_id, by_key in ranked.items():
        view = {"leaderboard": leaderboard_id, "slot": MAIN_SLOT}
        ahead = await count_ahead_of_each(conn, view, {*by_key, *map(tie_start, by_key)})
        for sort_key, uri in by_key.items():
            ranks[uri] = (1 + ahead[sort_key], 1 + ahead[tie_start(sort_key)])
    return ranks


async def _same_boards(
    conn: AsyncConnection, head: Collection[ScoreUnderReview], most: int | None
) -> defaultdict[str, list[ScoreUnderReview]]:
    """The scores on these scores' boards, by fingerprint, as we first saw them."""
    played = {score.entry.fingerprint for score in head if detail_words(score.detail).get("seed")}
    turn = func.row_number().over(
        partition_by=scores.c.fingerprint, order_by=(scores.c.first_seen, scores.c.uri)
    )
    turns = select(scores.c.uri, turn.label("turn"))
    numbered = turns.where(one_of(conn, scores.c.fingerprint, played)).subquery()
    query = select(numbered.c.uri).order_by(numbered.c.turn)
    uris = await conn.scalars(query if most is None else query.where(numbered.c.turn <= most))
    by_board = defaultdict(list)
    for score in await read_under_review(conn, uris.all()):
        by_board[score.entry.fingerprint].append(score)
    return by_board
