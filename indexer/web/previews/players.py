"""The preview of a player, at `/player/`."""

from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.cards.card import MAX_ROWS, Card, CardRow
from indexer.links import player_link
from indexer.scores.syntax import is_did, is_handle
from indexer.settings import Settings
from indexer.store.views.manifests import read_manifests
from indexer.store.views.players import Scope, find_discreet, find_player, read_bests
from indexer.web.http.params import Query
from indexer.web.previews import words
from indexer.web.previews.games import PLAIN_CARD
from indexer.web.previews.preview import Lookup, Preview, either


def preview_player(settings: Settings, query: Query) -> Lookup | None:
    actor = query.get("actor", "").strip().removeprefix("@")
    if is_did(actor):
        return Lookup(_read, (settings, actor))
    return Lookup(_read, (settings, actor.lower())) if is_handle(actor) else None


async def _read(conn: AsyncConnection, settings: Settings, actor: str) -> Preview | None:
    player = await find_player(conn, actor)
    if player is None or await find_discreet(conn, [player.did]):
        return None
    bests = await read_bests(conn, player.did, Scope(settings.sites, None), None, limit=MAX_ROWS)
    scores = [best.score for best in bests]
    manifests = await read_manifests(conn, {score.leaderboard.site for score in scores})
    rows = tuple(
        CardRow(
            words.name_leaderboard(score.leaderboard, manifests.get(score.leaderboard.site)),
            words.format_value(score, manifests.get(score.leaderboard.site)),
            words.level_of(score),
        )
        for score in scores
    )
    name = words.name_player(player)
    results = "; ".join(f"{row.value[0]} on {row.label[0]}, {row.level}" for row in rows)
    card = Card(("Best results",), name.drawn, note=either(name.handle), rows=rows)
    return Preview(
        address=player_link("", player.did),
        title=f"{name.full} · {settings.name}",
        description=f"Best results: {results}." if rows else f"The results of {name.full}.",
        card=card if rows else card._replace(heading=("Player",), board=PLAIN_CARD.board),
        alt=f"The name {name.brief}, {'above their best results' if rows else 'beside a board'}.",
    )
