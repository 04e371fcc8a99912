"""A site's own rules, and the verdict that they give a score. See docs/manifests.md."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import orjson

from indexer.scores.record import Score
from indexer.scores.verdict import Reason, Trust, Verdict
from indexer.scores.witness import check_signatures

WILDCARD = "*"


@dataclass(frozen=True, slots=True)
class GameRules:
    """One entry of `games`. A field is None where the manifest is silent."""

    game: str  # an id, or a pattern if it has a wildcard
    title: str | None
    url: str | None
    min: int | None
    max: int | None
    unit: str | None
    higher_is_better: bool | None
    decimals: int | None

    @classmethod
    def of(cls, entry: Mapping[str, Any]) -> Self:
        fields = ("title", "url", "min", "max", "unit", "higherIsBetter", "decimals")
        return cls(entry.get("pattern") or entry["game"], *map(entry.get, fields))

    def broken_by(self, score: Score) -> Reason | None:
        # A score that names no unit or direction contradicts none.
        if score.unit and self.unit not in (None, score.unit):
            return Reason.WRONG_UNIT
        if score.names_direction and self.higher_is_better not in (None, score.higher_is_better):
            return Reason.WRONG_DIRECTION
        too_low = self.min is not None and score.value < self.min
        too_high = self.max is not None and score.value > self.max
        return Reason.OUT_OF_BOUNDS if too_low or too_high else None


class Looks(NamedTuple):
    """How a game's scores are shown. A field is None where no manifest says."""

    site_title: str | None = None
    title: str | None = None
    url: str | None = None
    decimals: int | None = None
    # These two are for a leaderboard that has no score yet.
    unit: str | None = None
    higher_is_better: bool | None = None


class Manifest:
    """Made from a body that has passed `parse_manifest`. Nothing changes it afterwards."""

    def __init__(self, body: bytes) -> None:
        document = orjson.loads(body)
        self.body = body
        self.site: str = document["site"]
        self.title: str | None = document.get("title")
        self.url: str | None = document.get("url")
        self.keys: frozenset[str] = frozenset(document.get("keys", ()))
        # Left as they are until needed, since a list of sites reads a hundred manifests.
        self._entries: list[dict[str, Any]] = document.get("games", [])

    @property
    def games(self) -> list[GameRules]:
        return [GameRules.of(entry) for entry in self._entries]

    @cached_property
    def stamp(self) -> str:
        """Marks its verdicts. It covers all that they depend on, and so no title."""
        rules = [(g.game, g.min, g.max, g.unit, g.higher_is_better) for g in self.games]
        digest = hashlib.sha256(orjson.dumps([sorted(self.keys), rules]))
        return f"manifest:{digest.hexdigest()[:16]}"

    def rules_for(self, game: str | None) -> GameRules | None:
        """The entry with this id, or else the first pattern that matches, filled in for it."""
        game = game or ""
        for entry in self._entries:
            if entry.get("game") == game:
                return GameRules.of(entry)
        for entry in self._entries:
            if "pattern" in entry and (matched := match_pattern(entry["pattern"], game)):
                title = _fill_title(entry.get("title"), game, matched)
                return replace(GameRules.of(entry), game=game, title=title)
        return None

    def looks_of(self, game: str) -> Looks:
        rules = self.rules_for(game)
        if rules is None:
            return Looks(self.title, url=self.url)
        url = rules.url or self.url
        return Looks(
            self.title, rules.title, url, rules.decimals, rules.unit, rules.higher_is_better
        )

    def complete(self, score: Score) -> Score:
        """The score with its game's unit and direction, where its record leaves them out."""
        rules = self.rules_for(score.game)
        if rules is None:
            return score
        higher = score.higher_is_better
        if not score.names_direction and rules.higher_is_better is not None:
            higher = rules.higher_is_better
        return score._replace(unit=score.unit or rules.unit, higher_is_better=higher)

    def judge_unsigned(self, score: Score) -> Verdict:
        """Cheap enough to be given as the score is stored."""
        rules = self.rules_for(score.game)
        if rules is None:
            return Verdict(Trust.CLAIMED, Reason.NO_CHECKER)
        if reason := rules.broken_by(score):
            return Verdict(Trust.REJECTED, reason)
        return Verdict(Trust.CLAIMED, Reason.WITHIN_BOUNDS)

    def judge(self, score: Score, record: Mapping[str, Any], did: str | None) -> Verdict:
        """Only the site's own keys count, and they lift nothing that breaks its rules."""
        verdict = self.judge_unsigned(score)
        if verdict.trust is Trust.REJECTED or not self.keys or did is None:
            return verdict
        signatures = check_signatures(record, did, self.keys)
        if signatures.trusted:
            return Verdict(Trust.WITNESSED)
        # A reason and not a flag, or one bug in a game's server would fill the review queue.
        return Verdict(Trust.CLAIMED, Reason.BAD_SIGNATURE) if signatures.broken else verdict


def match_pattern(pattern: str, game: str) -> list[str] | None:
    """What each wildcard stands for, or None. One pass, since the first fit is never the worse."""
    first, *middle, last = pattern.split(WILDCARD)
    if len(first) + len(last) > len(game) or not (game.startswith(first) and game.endswith(last)):
        return None
    rest, matched = game[len(first) : len(game) - len(last)], []
    for part in middle:
        if (start := rest.find(part)) < 0:
            return None
        matched.append(rest[:start])
        rest = rest[start + len(part) :]
    return [*matched, rest]


def _fill_title(title: str | None, game: str, matched: Sequence[str]) -> str | None:
    """Each game of a pattern needs a title of its own."""
    if title is None:
        return None
    first, *others = title.split(WILDCARD, len(matched))
    if not others:
        return f"{title} ({game})" if game else title
    return first + "".join(text + after for text, after in zip(matched, others, strict=False))
