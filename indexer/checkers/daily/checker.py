from collections.abc import Collection, Mapping
from typing import Any

from game import warmup
from game.daily.calendar import FIRST_DATE, GUESS_MS, SITE, parse_date
from indexer.checkers.daily.ladder import judge_result
from indexer.checkers.registry import SiteRules
from indexer.scores.fingerprint import fingerprint_of
from indexer.scores.record import Score
from indexer.scores.verdict import Observation, Verdict

# Everyone finishes, even one who leaves the board for weeks with its clock running.
_RULES = SiteRules("ms", False, 1_000, 365 * 86_400_000, daily=True)


class Daily:
    name = "daily"
    version = 1

    def rules_of(self, site: str) -> SiteRules | None:
        return _RULES if site == SITE else None

    def takes(self, site: str, game: str) -> bool:
        return site == SITE and parse_date(game) is not None and game >= FIRST_DATE

    def cost(self, site: str, game: str) -> float:
        return 1

    def fingerprint(self, score: Score) -> str:
        """The date alone names the board, so a hide holds for all of a player's results on it."""
        return fingerprint_of(score)

    def judge(
        self, score: Score, record: Mapping[str, Any], *, witnessed: bool, thorough: bool
    ) -> Verdict:
        """Anyone can rehearse a shared board, so no witness lifts a result."""
        return judge_result(score, record)

    def explain(self, signals: Collection[str], measures: Mapping[str, float]) -> list[Observation]:
        guesses, hit = measures.get("guesses", 0), measures.get("mines_hit", 0)
        text = (
            f"Guesses: {guesses:.0f}, which add {guesses * GUESS_MS / 1000:.0f} s."
            f" Mines hit: {hit:.0f}. Everyone has this board and may have rehearsed it,"
            " so no signal is looked for."
        )
        return [Observation("", False, "A daily", text)]

    def is_warm(self) -> bool:
        return warmup.is_warm()

    def warm_up(self) -> None:
        warmup.warm_up()
