"""Players, games and values in words, as the client's `panels/figures.ts` has them."""

from typing import NamedTuple

import regex

from game.catalog import GAMES, SITES, Game, find_game
from game.daily import calendar
from indexer.cards.card import Wording
from indexer.checkers.installed import CHECKERS
from indexer.scores.manifest import Looks, Manifest
from indexer.scores.record import LeaderboardKey
from indexer.scores.verdict import Reason
from indexer.store.views.players import Player
from indexer.store.views.scores import ShownScore
from indexer.web.previews.preview import either

NOBODY = "A player"

_UNSEEN = regex.compile(r"[\p{Cc}\p{Cs}\p{Bidi_Control}\p{Noncharacter_Code_Point}]")
# No script stacks more marks on a letter.
_HEAPED_MARKS = regex.compile(r"(\p{M}{4})\p{M}+")
_GRAPHEME = regex.compile(r"\X")
_MOST_CHARACTERS = 160
_LONGEST_TITLE = 24  # or the site's name after it would be cut off a card
_LONGEST_HANDLE = 64


def tidy(text: str, graphemes: int = 64) -> str:
    """A stranger's text on one line, short, and with nothing that affects the text around it."""
    text = " ".join(_UNSEEN.sub("", " ".join(text[:2000].split())).split())
    text = _HEAPED_MARKS.sub(r"\1", text)
    kept = "".join(_GRAPHEME.findall(text)[:graphemes])[:_MOST_CHARACTERS]
    return text if kept == text else f"{kept}…"


class Naming(NamedTuple):
    """A display name can be borrowed, so it never stands without the handle."""

    handle: str = ""  # with its @
    display_name: str = ""

    @property
    def brief(self) -> str:
        return self.handle or NOBODY

    @property
    def full(self) -> str:
        return f"{self.display_name} ({self.handle})" if self.display_name else self.brief

    @property
    def drawn(self) -> Wording:
        return either(self.display_name, self.brief)


def name_player(player: Player | ShownScore) -> Naming:
    if not (handle := player.handle):
        return Naming()
    if len(handle) > _LONGEST_HANDLE:  # its end says whose domain it is
        handle = f"{handle[:23]}…{handle[-40:]}"
    return Naming(f"@{handle}", tidy(player.display_name or ""))


def surface_noun(game: Game) -> str:
    return game.surface_name.lower().replace("klein", "Klein")


def name_game(game: Game) -> str:
    """Such as "Medium torus, hard". A site with one surface does not name it."""
    has_others = any(g.site == game.site and g.surface != game.surface for g in GAMES.values())
    surface = f" {surface_noun(game)}" if has_others else ""
    return f"{game.label}{surface}{', hard' if game.hard else ''}"


def name_site_and_game(game: Game) -> str:
    return f"{SITES[game.site].name} · {name_game(game)}"


def _looks(manifest: Manifest | None, game: str) -> Looks:
    return manifest.looks_of(game) if manifest else Looks()


def name_leaderboard(key: LeaderboardKey, manifest: Manifest | None) -> Wording:
    """The first is for text. The others are for a font that lacks some of its letters."""
    if game := find_game(key.site, key.game):
        return (name_site_and_game(game),)
    if key.site == calendar.SITE and calendar.parse_date(key.game):
        return (f"Orb Daily · {key.game}",)
    looks = _looks(manifest, key.game)
    site = SITES[key.site].name if key.site in SITES else tidy(key.site)
    title = tidy(looks.site_title or "", _LONGEST_TITLE)
    # Anyone may choose a title, so the site's own name stands beside it.
    sites = either(title if title.lower() in ("", site.lower()) else f"{title} ({site})", site)
    games = either(tidy(looks.title or ""), tidy(key.game))
    both = (f"{one} · {other}" for other in games or ["Unnamed game"] for one in sites)
    return (*both, *sites, *games, "A game")


def format_time(ms: int) -> str:
    minutes, seconds = divmod(ms // 1000, 60)
    hours, minutes = divmod(minutes, 60)
    clock = f"{hours}:{minutes:02}:" if hours else f"{minutes}:" if minutes else ""
    return f"{clock}{seconds:0{2 if clock else 1}}.{ms % 1000 // 10:02}"


def format_value(score: ShownScore, manifest: Manifest | None) -> Wording:
    """With its unit, and then without."""
    value, (_, game, unit, _) = score.value, score.leaderboard
    decimals = _looks(manifest, game).decimals or 0
    if unit == "ms" and value >= 0 and not decimals:
        return (format_time(value),)
    whole, fraction = divmod(abs(value), 10**decimals)
    number = f"{'-' if value < 0 else ''}{whole:,}" + (
        f".{fraction:0{decimals}}" if decimals else ""
    )
    return either(tidy(unit) and f"{number} {tidy(unit)}", number)


def level_of(score: ShownScore) -> str:
    if score.reason in (Reason.PENDING, Reason.VERIFIER_ERROR):
        return "pending"
    is_vouched = CHECKERS.vouched_by(*score.leaderboard.topic, score.trust)
    return "vouched" if is_vouched else score.trust.plain_name
