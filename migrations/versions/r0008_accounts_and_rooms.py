"""Further logins, recovery codes and revoked tokens; and what quick join asks of an open room."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, SmallInteger, Text

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.create_table(
        "links",
        Column("kind", Text, primary_key=True),
        Column("login", Text, primary_key=True),
        Column("player_id", Text, nullable=False),
        Column("link_id", Text, nullable=False),
        Column("linked_at", BigInteger, nullable=False),
    )
    op.create_index("links_by_player", "links", ["player_id"])
    op.create_table(
        "recovery_codes",
        Column("code_hash", Text, primary_key=True),
        Column("player_id", Text, nullable=False),
        Column("made_at", BigInteger, nullable=False),
        Column("link_id", Text),
        Column("used", SmallInteger, nullable=False),
        Column("expires_at", BigInteger),
    )
    op.create_index("recovery_codes_by_player", "recovery_codes", ["player_id"])
    op.create_table(
        "revocations",
        Column("player_id", Text, primary_key=True),
        Column("generation", Integer, nullable=False),
        Column("logged_out_below", Integer, nullable=False),
        Column("tokens", Text, nullable=False),
    )
    op.add_column("open_rooms", Column("private", SmallInteger))
    op.add_column("open_rooms", Column("connected", SmallInteger))
    for name in ("lowest", "highest", "waiting_since"):
        op.add_column("open_rooms", Column(name, BigInteger))
