"""What a checker is, and a set of them. The store and the ingester see games only through this."""

from collections.abc import Collection, Mapping, Set
from dataclasses import dataclass, replace
from typing import Any, Protocol

from indexer.scores.manifest import Manifest
from indexer.scores.record import NotAScore, Score, parse_score
from indexer.scores.verdict import Flag, Observation, Reason, Trust, Verdict
from indexer.scores.witness import SignatureCheck, check_signatures


@dataclass(frozen=True, slots=True)
class SiteRules:
    """What every score of a site must be, whether or not its game can be checked."""

    unit: str
    higher_is_better: bool
    least: int
    most: int
    # Each game is a date, and one board for everyone. A player's first result counts, not their
    # best, and as it can be rehearsed it takes no podium. The flag is stored with each leaderboard,
    # so setting it for a site that has scores needs a migration.
    daily: bool = False

    def enforce(self, score: Score) -> None:
        site = score.site
        if not self.least <= score.value <= self.most:
            raise NotAScore(f"value must be from {self.least:,} to {self.most:,} on {site}")
        if score.unit != self.unit:
            raise NotAScore(f"unit must be {self.unit} on {site}")
        if score.higher_is_better != self.higher_is_better:
            wanted = str(self.higher_is_better).lower()
            raise NotAScore(f"higherIsBetter must be {wanted} on {site}")


class Checker(Protocol):
    """Judges the scores of some games. It is pickled, to be sent to the pool's processes."""

    name: str  # stored, so it never changes
    version: int  # raise it when a record could get another verdict; its scores are judged again

    def rules_of(self, site: str) -> SiteRules | None: ...

    def takes(self, site: str, game: str) -> bool:
        """Whether it judges this game. Scores stored before it did are then judged too."""

    def cost(self, site: str, game: str) -> float:
        """Roughly how many milliseconds a verdict takes, which sizes a batch."""

    def fingerprint(self, score: Score) -> str:
        """Equal for two scores of the same round of play. Hides store it, so it never changes."""

    def judge(
        self, score: Score, record: Mapping[str, Any], *, witnessed: bool, thorough: bool
    ) -> Verdict:
        """From the record alone, with no database, network or clock.

        `witnessed` means that a trusted key signed it. `thorough` asks for facts that cost more
        than the verdict needs.
        """

    def explain(self, signals: Collection[str], measures: Mapping[str, float]) -> list[Observation]:
        """A verdict's signals and measures in words. A server calls it, so it must be cheap."""

    def is_warm(self) -> bool:
        """Whether `warm_up` will be quick."""

    def warm_up(self) -> None:
        """Load whatever `judge` needs into this process."""


class Checkers:
    """A game belongs to the first checker that takes it."""

    def __init__(self, *checkers: Checker) -> None:
        self.all = checkers

    def find(self, site: str, game: str | None) -> Checker | None:
        for checker in self.all:
            if checker.takes(site, game or ""):
                return checker
        return None

    def vouched_by(self, site: str, game: str, trust: int) -> str | None:
        """Where no checker takes a game, only its site's own key makes a score witnessed."""
        return site if trust == Trust.WITNESSED and not self.find(site, game) else None

    def rules_of(self, site: str) -> SiteRules | None:
        for checker in self.all:
            if rules := checker.rules_of(site):
                return rules
        return None

    def parse(self, record: object) -> Score:
        """Raises `NotAScore` if the record breaks a rule of the collection or of its site."""
        score = parse_score(record)
        if rules := self.rules_of(score.site):
            rules.enforce(score)
        return score

    def cost(self, site: str, game: str) -> float:
        checker = self.find(site, game)
        return checker.cost(site, game) if checker else 0

    def judge(
        self,
        record: object,
        did: str | None,
        trusted_keys: Set[str],
        *,
        thorough: bool = False,
        manifests: Mapping[str, Manifest] = {},
    ) -> Verdict:
        """The verdict on any JSON value found in the repo of `did`.

        Without a DID no signature can be checked, so none counts for or against the score.
        `manifests`, by site, judge the games that no checker takes.
        """
        try:
            score = self.parse(record)
        except NotAScore:
            return Verdict(Trust.REJECTED, Reason.NOT_A_SCORE)
        assert isinstance(record, Mapping)
        checker = self.find(score.site, score.game)
        if not checker and (manifest := manifests.get(score.site)):
            return manifest.judge(score, record, did)
        signatures = check_signatures(record, did, trusted_keys) if did else SignatureCheck()
        verdict = Verdict(Trust.CLAIMED, Reason.NO_CHECKER)
        if checker:
            verdict = checker.judge(score, record, witnessed=signatures.trusted, thorough=thorough)
        if signatures.broken:
            return replace(verdict, flags=(*verdict.flags, Flag.BAD_WITNESS))
        return verdict

    def explain(
        self, site: str, game: str | None, signals: Collection[str], measures: Mapping[str, float]
    ) -> list[Observation]:
        """Empty if nothing was measured, as for a score with no replay."""
        checker = self.find(site, game)
        return checker.explain(signals, measures) if checker and measures else []

    def is_warm(self) -> bool:
        return all(checker.is_warm() for checker in self.all)

    def warm_up(self) -> None:
        for checker in self.all:
            checker.warm_up()
