"""The preview of one score, at `/replay/`."""

from typing import NamedTuple

from sqlalchemy.ext.asyncio import AsyncConnection

from game.catalog import find_game
from game.daily import calendar
from indexer.cards.card import Card, Clearance, PicturedBoard
from indexer.checkers.minesweeper.detail import parse_detail
from indexer.links import replay_link
from indexer.scores.manifest import Manifest
from indexer.scores.syntax import score_uri, split_score_uri
from indexer.scores.verdict import Reason, Trust
from indexer.settings import Settings
from indexer.store.views.manifests import read_manifests
from indexer.store.views.players import find_did, find_discreet
from indexer.store.views.scores import ShownScore, read_score
from indexer.web.http.params import Query
from indexer.web.previews import words
from indexer.web.previews.preview import Lookup, Preview, either

_MEANINGS = {
    "pending": "It has not been checked yet.",
    "rejected": "It was rejected, and is on no leaderboard.",
    "claimed": "Someone published this number, and it is not proven.",
    "unproven": "It names a real board, but nothing shows that it was played.",
    "replayed": "Its moves have been replayed, and give this result.",
    "vouched": "The game's own site signed it, and nothing else is known.",
    "witnessed": "A trusted server saw it played, and signed it.",
}
# Anyone may play a daily's board as an ordinary game, and post that.
_DAILY_SEED = "daily-"


class Shareable(NamedTuple):
    score: ShownScore
    mesh: str | None


def preview_replay(settings: Settings, query: Query) -> Lookup | None:
    parts = split_score_uri(query.get("uri", ""))
    return Lookup(_read, (settings, *parts)) if parts else None


async def find_shareable(
    conn: AsyncConnection, settings: Settings, actor: str, rkey: str
) -> Shareable | None:
    did = await find_did(conn, actor)
    whole = await read_score(conn, score_uri(did, rkey)) if did else None
    if whole is None or not settings.indexes(whole.score.leaderboard.site):
        return None
    return (
        None if await find_discreet(conn, [whole.score.did]) else Shareable(whole.score, whole.mesh)
    )


async def _read(conn: AsyncConnection, settings: Settings, actor: str, rkey: str) -> Preview | None:
    if (found := await find_shareable(conn, settings, actor, rkey)) is None:
        return None
    site = found.score.leaderboard.site
    return _preview(found, (await read_manifests(conn, [site])).get(site))


def _preview(found: Shareable, manifest: Manifest | None) -> Preview:
    score, board = found.score, _board_of(found)
    player, level = words.name_player(score), words.level_of(score)
    value = words.format_value(score, manifest)
    leaderboard = words.name_leaderboard(score.leaderboard, manifest)
    said = f"{player.full} posted {value[0]} on {leaderboard[0]}{_guesses_in(score)}."
    voucher = words.tidy(score.leaderboard.site)
    badge = either(f"vouched for by {voucher}" if level == "vouched" else None, level)
    shown = f"A {board.progress} board, with the" if board else "The"
    return Preview(
        address=replay_link("", score.uri),
        title=f"{value[0]} by {player.handle or 'a player'} ({badge[0]}) · {leaderboard[0]}",
        description=f"{said} {_MEANINGS[level]}",
        card=Card(
            leaderboard, value, level, player.drawn, either(player.handle), board=board, badge=badge
        ),
        alt=f"{shown} result {value[0]}, {level}, and the name {player.brief}.",
    )


def _guesses_in(score: ShownScore) -> str:
    """Only a daily may have any, and only its replay vouches for their number."""
    guesses = parse_detail(score.detail).guesses
    if score.leaderboard.site != calendar.SITE or score.trust < Trust.REPLAYED or guesses is None:
        return ""
    return f", with {guesses or 'no'} guess{'es' if guesses > 1 else ''}"


def _board_of(found: Shareable) -> PicturedBoard | None:
    """Cleared only if the verdict made that board, and did not refute the claim."""
    score, mesh = found
    site, name, *_ = score.leaderboard
    if site == calendar.SITE and calendar.parse_date(name):
        return PicturedBoard(calendar.daily_game(name).id, Clearance.COVERED)
    if (game := find_game(site, name)) is None:
        return None
    detail = parse_detail(score.detail)
    seed, first = detail.seed, -1 if detail.first is None else detail.first
    refuted = score.trust is Trust.REJECTED or score.reason == Reason.BOARD_MISMATCH
    made = mesh in game.meshes and words.level_of(score) != "pending" and not refuted
    if made and seed and not seed.startswith(_DAILY_SEED) and 0 <= first < game.cells:
        return PicturedBoard(game.id, Clearance.CLEARED, seed, first, mesh)
    return PicturedBoard(game.id, Clearance.COVERED)
