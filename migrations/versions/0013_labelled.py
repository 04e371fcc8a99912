"""Whether a label withholds part of a player's profile.

Each such label takes the avatar. So whoever has none counts as labelled until the appview has been
asked again, which is due at once.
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
        "UPDATE players SET labelled = TRUE, profile_due = COALESCE(profile_due, 0) "
        "WHERE avatar IS NULL AND NOT unproven"
    )
