"""Hiding a whole site or a leaderboard.

Only the leaderboards are marked, so this is as quick for a million scores as for one. Their scores
are still stored, judged and ranked, and are all there again when the hide is lifted.
"""

from sqlalchemy import ColumnElement, exists, select
from sqlalchemy.ext.asyncio import AsyncConnection

from indexer.errors import UserError
from indexer.links import BoardChoice
from indexer.store.change import Change
from indexer.store.moderation.log import DecisionKind, log_decision
from indexer.store.tables import board_hides, leaderboards, manifests
from indexer.text import storable

_MAX_BYTES = {"site": 32, "game": 64, "unit": 32}  # as in a record


async def hide_boards(
    change: Change, boards: BoardChoice, reason: str, by: str | None = None
) -> bool:
    """It holds for leaderboards that do not exist yet, too."""
    check_choice(boards)
    if await change.conn.scalar(select(exists().where(*_is_hide_of(boards)))):
        return False
    await change.conn.execute(board_hides.insert().values(boards._asdict()))
    await change.refresh_hidden_boards(leaderboards.c.site == boards.site)
    action = DecisionKind.HIDE_SITE if boards.game is None else DecisionKind.HIDE_BOARD
    await log_decision(change, action, reason, by, boards=list(boards))
    return True


async def restore_boards(
    change: Change, boards: BoardChoice, reason: str, by: str | None = None
) -> bool:
    """A site's hide and those of its leaderboards are lifted separately."""
    check_choice(boards)
    hidden = await list_hidden(change.conn)
    # Two links to one leaderboard may differ in whether they give its unit and direction.
    alike = [each for each in hidden if each.game == boards.game and overlap(each, boards)]
    lifted = [boards] if boards in hidden else alike
    action = DecisionKind.RESTORE_SITE if boards.game is None else DecisionKind.RESTORE_BOARD
    for each in lifted:
        await change.conn.execute(board_hides.delete().where(*_is_hide_of(each)))
        await log_decision(change, action, reason, by, boards=list(each))
    await change.refresh_hidden_boards(leaderboards.c.site == boards.site)
    if lifted:
        # Its manifest may have chosen another leaderboard for scores that the hide held back.
        theirs = manifests.update().where(manifests.c.site == boards.site)
        await change.conn.execute(theirs.values(changes=manifests.c.changes + 1))
    return bool(lifted)


async def list_hidden(conn: AsyncConnection) -> list[BoardChoice]:
    query = select(*board_hides.c[BoardChoice._fields]).order_by(board_hides.c.id)
    return [BoardChoice._make(row) for row in await conn.execute(query)]


async def has_leaderboards(conn: AsyncConnection, boards: BoardChoice) -> bool:
    given = boards._asdict().items()
    chosen = [leaderboards.c[name] == value for name, value in given if value is not None]
    return bool(await conn.scalar(select(exists().where(*chosen))))


def check_choice(boards: BoardChoice) -> None:
    for name, most in _MAX_BYTES.items():
        text = getattr(boards, name) or ""
        if storable(text) != text or len(text.encode()) > most:
            raise UserError(f"no score can have the {name} {text[:100]!r}")
    if boards.game is None and boards != BoardChoice(boards.site):
        raise UserError("a unit or a direction needs a game")


def overlap(one: BoardChoice, other: BoardChoice) -> bool:
    """Whether some leaderboard could be in both."""
    return all(None in pair or pair[0] == pair[1] for pair in zip(one, other, strict=True))


def _is_hide_of(boards: BoardChoice) -> list[ColumnElement[bool]]:
    return [board_hides.c[name] == value for name, value in boards._asdict().items()]
