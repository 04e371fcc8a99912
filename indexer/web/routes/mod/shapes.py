"""The pieces of answers that the moderators' routes share, each beside its schema."""

from collections.abc import Sequence

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.checkers.installed import CHECKERS
from indexer.links import BoardChoice
from indexer.scores.syntax import format_datetime
from indexer.scores.verdict import Trust
from indexer.store.moderation.dossier import read_handles
from indexer.store.moderation.log import Decision, DecisionKind
from indexer.store.moderation.masks import MaskPart
from indexer.store.moderation.review import ScoreUnderReview, Why, read_under_review
from indexer.web.http.schemas import (
    BOOLEAN,
    INTEGER,
    STRING,
    array_of,
    described,
    named,
    nullable,
    object_of,
    one_of,
)
from indexer.web.routes import shapes

PAGE_ROWS = 25
MASK_PARTS = array_of(named("MaskPart", one_of(*MaskPart)))
_RANK = described(nullable(shapes.RANK), "Of all time, if this is its player's best.")
RANK_FIELDS = dict.fromkeys(shapes.RANK_FIELDS, _RANK)

SCORE = named(
    "ScoreUnderReview",
    object_of(
        {
            **shapes.KEY_FIELDS,
            **{name: one for name, one in shapes.SCORE_FIELDS.items() if name != "createdAt"},
            "reason": shapes.REASON,
            "mesh": nullable(STRING),
            "cid": STRING,
            "firstSeen": STRING,
            "signals": array_of(STRING),
            "why": described(array_of(named("Why", one_of(*Why))), "Empty unless it waits."),
            "topRank": described(nullable(shapes.RANK), "Where it entered a top three."),
            "topFloor": described(
                nullable(shapes.TRUST_LEVEL), "The lowest level in that ranking."
            ),
            "shown": described(BOOLEAN, "Whether the public can see it."),
            "hidden": BOOLEAN,
            "banned": BOOLEAN,
            "boardHidden": BOOLEAN,
            "masked": described(MASK_PARTS, "Moderators are sent these all the same."),
        }
    ),
)


def words(joined: str | None) -> list[str]:
    return (joined or "").split()


def score_json(score: ScoreUnderReview) -> dict[str, object]:
    entry = score.entry
    return {
        "site": score.site,
        "game": score.game,
        "unit": score.unit,
        "higherIsBetter": entry.higher_is_better,
        "did": entry.did,
        "handle": score.handle,
        "displayName": score.display_name,
        "avatar": score.avatar,
        "uri": entry.uri,
        "value": entry.value,
        "detail": score.detail,
        "trust": Trust(entry.trust).label,
        "vouchedBy": CHECKERS.vouched_by(score.site, score.game, entry.trust),
        "flags": words(score.flags),
        "bbbv": entry.bbbv,
        "hasReplay": score.has_replay,
        "reviewed": score.approved_at is not None,
        "reason": entry.reason,
        "mesh": score.mesh,
        "cid": score.cid,
        "firstSeen": format_datetime(score.first_seen),
        "signals": words(score.signals),
        "why": score.why,
        "topRank": score.top_rank,
        "topFloor": None if score.top_floor is None else Trust(score.top_floor).label,
        "shown": entry.shown and not score.board_hidden,
        "hidden": score.hidden,
        "banned": score.banned,
        "boardHidden": score.board_hidden,
        "masked": words(score.masked),
    }


BOARDS = named(
    "BoardChoice",
    described(
        object_of(
            {
                "site": STRING,
                "game": nullable(STRING),
                "unit": nullable(STRING),
                "higherIsBetter": nullable(BOOLEAN),
            }
        ),
        "Some of a site's leaderboards. Null means any.",
    ),
)


def boards_json(boards: BoardChoice) -> dict[str, object]:
    return dict(zip(shapes.KEY_FIELDS, boards, strict=True))


DECISION = named(
    "Decision",
    object_of(
        {
            "id": INTEGER,
            "at": STRING,
            "action": named("DecisionKind", one_of(*DecisionKind)),
            "by": described(STRING, "A moderator's name, or `command line`."),
            "reason": STRING,
            "did": nullable(STRING),
            "handle": nullable(STRING),
            "uri": nullable(STRING),
            "score": described(nullable(SCORE), "As it is now; null if it is gone."),
            "parts": MASK_PARTS,
            "boards": nullable(BOARDS),
            "undoes": nullable(INTEGER),
            "stands": described(BOOLEAN, "False once it is undone or overtaken."),
        }
    ),
)


async def describe_decisions(
    conn: AsyncConnection, decisions: Sequence[Decision]
) -> list[dict[str, object]]:
    handles = await read_handles(conn, {one.did for one in decisions if one.did})
    found = await read_under_review(conn, [one.uri for one in decisions if one.uri])
    # A URI may hold another game by now, which the decision was not about.
    scores = {(score.entry.uri, score.entry.fingerprint): score_json(score) for score in found}
    return [
        {
            "id": one.id,
            "at": format_datetime(one.at),
            "action": one.action,
            "by": one.by,
            "reason": one.reason,
            "did": one.did,
            "handle": handles.get(one.did or ""),
            "uri": one.uri,
            "score": scores.get((one.uri or "", one.fingerprint or "")),
            "parts": one.parts,
            "boards": one.boards and boards_json(one.boards),
            "undoes": one.undoes,
            "stands": one.stands,
        }
        for one in decisions
    ]
