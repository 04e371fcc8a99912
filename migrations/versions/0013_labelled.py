"""Whether a label withholds part of a player's profile.

Each such label takes the avatar, so the appview is asked again about whoever has none. Until it
answers, those who have no display name either count as labelled.
"""

import sqlalchemy as sa
from alembic import op

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.add_column(
        "players", sa.Column("labelled", sa.Boolean(), server_default=sa.false(), nullable=False)
    )
    op.execute(
        "UPDATE players SET labelled = (display_name IS NULL), "
        "profile_due = COALESCE(profile_due, 0) WHERE avatar IS NULL AND NOT unproven"
    )
