"""What was shown about a score."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import IntEnum, StrEnum


class Trust(IntEnum):
    """The numbers are stored."""

    REJECTED = 0
    CLAIMED = 1
    CHECKED = 2
    REPLAYED = 3
    WITNESSED = 4

    @property
    def label(self) -> str:
        return self.name.lower()

    @property
    def plain_name(self) -> str:
        """For a moderator to read. `checked` has no game behind it, and must not sound approved."""
        return "unproven" if self is Trust.CHECKED else self.label


class Reason(StrEnum):
    """What held a score down, in the order that the ladder tries them."""

    NOT_A_SCORE = "not-a-score"
    PENDING = "pending"
    VERIFIER_ERROR = "verifier-error"
    NO_CHECKER = "no-checker"
    TOO_EARLY = "too-early"
    NOT_PURE = "not-pure"
    NO_DETAIL = "no-detail"
    BAD_FIRST_CELL = "bad-first-cell"
    BAD_REPLAY = "bad-replay"
    UNDECIDED = "undecided"
    NOT_CLEARED = "not-cleared"
    GUESSED = "guessed"
    TIME_MISMATCH = "time-mismatch"
    GUESS_MISMATCH = "guess-mismatch"
    IMPOSSIBLE_SPEED = "impossible-speed"
    NO_REPLAY = "no-replay"
    BOARD_MISMATCH = "board-mismatch"
    EASY_BOARD = "easy-board"
    NEEDS_WITNESS = "needs-witness"
    KNOWN_BOARD = "known-board"
    # Given by a site's manifest, in place of the ladder's:
    WRONG_UNIT = "wrong-unit"
    WRONG_DIRECTION = "wrong-direction"
    OUT_OF_BOUNDS = "out-of-bounds"
    BAD_SIGNATURE = "bad-signature"
    WITHIN_BOUNDS = "within-bounds"


class Flag(StrEnum):
    """Changes no rank; puts the score in the review queue."""

    FAST = "fast"
    CLICK_RATE = "click-rate"
    BAD_WITNESS = "bad-witness"


@dataclass(frozen=True, slots=True)
class Verdict:
    trust: Trust
    reason: Reason | None = None
    flags: tuple[Flag, ...] = ()
    # Known once the board was regenerated:
    mesh: str | None = None
    bbbv: int | None = None
    # Known once a replay was judged:
    guesses: int | None = None
    cracked: int | None = None
    # Signs that a program played, by the checker's own names. They change no level and no rank.
    signals: tuple[str, ...] = ()
    # The figures behind the signals, raised or not. Only the checker knows what they mean.
    measures: Mapping[str, float] = field(default_factory=dict, compare=False)


@dataclass(frozen=True, slots=True)
class Observation:
    """What was measured for one signal, in words for a moderator."""

    signal: str  # empty for a remark on the whole game
    raised: bool
    title: str
    text: str
