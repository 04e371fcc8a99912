from sqlalchemy import select

from indexer.scores.verdict import Trust
from indexer.store.ranking.sort_keys import slot
from indexer.store.tables import bests, leaderboards, scores
from tests.moderation.desk import ANN


async def counted(index, did=ANN, period=None):
    """The seconds of whatever ranks in any view."""
    query = (
        select(scores.c.value).join(bests, bests.c.uri == scores.c.uri).where(bests.c.did == did)
    )
    query = query.join(leaderboards, leaderboards.c.id == scores.c.leaderboard_id)
    query = query.where(leaderboards.c.site == "orb-daily")
    if period:
        query = query.where(bests.c.slot == slot(period, Trust.CLAIMED))
    async with index.db.read() as conn:
        return {value // 1000 for value in await conn.scalars(query)}
