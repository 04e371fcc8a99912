"""The parameters and pieces of answers that several routes share, each beside its schema."""

from collections.abc import Mapping

from indexer.checkers.installed import CHECKERS
from indexer.queries.standings import MAX_LIMIT, Ranked
from indexer.scores.manifest import Looks
from indexer.scores.record import LeaderboardKey
from indexer.scores.syntax import COLLECTION, is_did, is_handle, score_uri, split_score_uri
from indexer.scores.verdict import Flag, Reason, Trust
from indexer.settings import Settings
from indexer.store.views.players import Player
from indexer.store.views.scores import ShownScore
from indexer.web.http import params
from indexer.web.http.bodies import field
from indexer.web.http.errors import InvalidRequest
from indexer.web.http.params import Param
from indexer.web.http.schemas import (
    BOOLEAN,
    COUNT,
    INTEGER,
    STRING,
    Schema,
    array_of,
    described,
    named,
    nullable,
    object_of,
    one_of,
)

DEFAULT_SITE = "orb"
DEFAULT_LIMIT = 50
DATABASE_AWAY = {503: "The database does not answer."}

SITE = params.text("site", "The site; `orb` by default.", 32, examples=["orb", "quarry"])
ANY_SITE = params.text("site", "Only this site.", 32, examples=["orb"])
GAME = params.text("game", "Empty for scores that name none.", 64, examples=["pure-320-62"])
LIMIT = params.integer(
    "limit", f"The most rows on a page; {DEFAULT_LIMIT} by default.", 1, MAX_LIMIT
)
TRUST = params.choice(
    "trust",
    "The lowest level shown. By default `checked` on our own games, else `claimed`.",
    {trust.label: trust for trust in Trust if trust > Trust.REJECTED},
)


def actor_param(name: str, description: str) -> Param[str]:
    def parse(given: str) -> str:
        if is_did(given):
            return given
        if is_handle(handle := given.strip().removeprefix("@")):
            return handle.lower()
        raise ValueError("must be a DID or a handle")

    schema = {"type": "string", "examples": ["player.example.com"]}
    return Param(name, description, schema, parse)


def stored_uri(body: Mapping[str, object]) -> str:
    """A body's `uri`, which names its player by DID, as every answer does."""
    parts = split_score_uri(field(body, "uri", str))
    if parts is None or not is_did(parts[0]):
        raise InvalidRequest(f"`uri` must be like at://DID/{COLLECTION}/KEY.")
    return score_uri(*parts)


def site_or_default(query: params.Query) -> str:
    site = SITE.get(query)
    return DEFAULT_SITE if site is None else site


def listed_sites(settings: Settings, asked: str | None) -> frozenset[str] | None:
    """The sites that are both asked for and listed by this instance. None means all."""
    if asked is None:
        return settings.sites
    return frozenset([asked] if settings.indexes(asked) else [])


def empty_leaderboard(
    site: str, game: str, unit: str | None, higher_is_better: bool | None, looks: Looks
) -> LeaderboardKey:
    """What a leaderboard with no scores would be, by its site's rules or a record's defaults."""
    rules = CHECKERS.rules_of(site)
    if unit is None:
        unit = rules.unit if rules else looks.unit or ""
    if higher_is_better is None:
        higher_is_better = rules.higher_is_better if rules else looks.higher_is_better is not False
    return LeaderboardKey(site, game, unit, higher_is_better)


CURSOR = described(nullable(STRING), "Asks for the next page; null on the last.")
LAST_PLAYED = described(STRING, "The newest `createdAt`, or that score's arrival if earlier.")
RANK: Schema = {"type": "integer", "minimum": 1}
RANK_FIELDS = {
    "rank": described(RANK, "The position in the order, which no two rows share."),
    "place": described(RANK, "One more than the number of better values, so equal ones share it."),
}
TRUST_LEVEL = named("Trust", one_of(*(trust.label for trust in Trust)))
REASON = described(nullable(named("Reason", one_of(*Reason))), "What held the score's trust down.")

KEY_FIELDS = {
    "site": STRING,
    "game": described(STRING, "Empty if the scores name none."),
    "unit": described(STRING, "Empty if the scores name none."),
    "higherIsBetter": BOOLEAN,
}


def key_json(key: LeaderboardKey) -> dict[str, object]:
    return dict(zip(KEY_FIELDS, key, strict=True))


LOOKS_FIELDS = {
    "siteTitle": described(nullable(STRING), "From the site's manifest, as are the next three."),
    "title": nullable(STRING),
    "url": described(nullable(STRING), "Where it is played: the game's address, or the site's."),
    "decimals": nullable(COUNT),
}


def looks_json(looks: Looks) -> dict[str, object]:
    return dict(zip(LOOKS_FIELDS, looks, strict=False))


PLAYER_FIELDS = {
    "did": STRING,
    "handle": described(
        nullable(STRING), "Null if it is masked, or the appview has verified none."
    ),
    "displayName": nullable(STRING),
    "avatar": described(nullable(STRING), "The https URL of a thumbnail."),
}


def player_json(player: Player | ShownScore) -> dict[str, object]:
    return {
        "did": player.did,
        "handle": player.handle,
        "displayName": player.display_name,
        "avatar": player.avatar,
    }


SCORE_FIELDS = {
    **PLAYER_FIELDS,
    "uri": STRING,
    "value": INTEGER,
    "createdAt": described(STRING, "As the record has it."),
    "detail": nullable(STRING),
    "trust": TRUST_LEVEL,
    "vouchedBy": described(
        nullable(STRING),
        "The site, if it is `witnessed` by that site's key and not by an instance.",
    ),
    "flags": array_of(named("Flag", one_of(*Flag))),
    "bbbv": described(nullable(INTEGER), "The board's 3BV, once it has been regenerated."),
    "hasReplay": BOOLEAN,
    "reviewed": described(BOOLEAN, "A moderator has approved this version of the record."),
}


def score_json(score: ShownScore) -> dict[str, object]:
    return {
        **player_json(score),
        "uri": score.uri,
        "value": score.value,
        "createdAt": score.created_at,
        "detail": score.detail,
        "trust": score.trust.label,
        "vouchedBy": CHECKERS.vouched_by(*score.leaderboard.topic, score.trust),
        "flags": score.flags,
        "bbbv": score.bbbv,
        "hasReplay": score.has_replay,
        "reviewed": score.reviewed,
    }


ROW = named("Row", object_of({**RANK_FIELDS, **SCORE_FIELDS}))
YOU = described(nullable(ROW), "The row of `actor`, wherever it falls.")
WOULD_PLACE = described(RANK, "The place that `value` would take, sharing any tie.")


def row_json(row: Ranked) -> dict[str, object]:
    return {"rank": row.rank, "place": row.place, **score_json(row.score)}
