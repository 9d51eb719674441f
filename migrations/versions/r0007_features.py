"""What the streams of any feature need: their players, their timers, and a list of the features."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, SmallInteger, Text

revision = "0007"
down_revision = "0006"


def upgrade() -> None:
    op.create_table("features", Column("name", Text, primary_key=True))
    for name in ("hero", "combat", "arena", "boss", "survivor"):  # All that there was so far.
        op.execute(f"INSERT INTO features SELECT '{name}' WHERE EXISTS (SELECT 1 FROM commits)")
    op.create_table(
        "stream_players",
        Column("stream", Text, primary_key=True),
        Column("player_id", Text, primary_key=True),
        Column("owns", SmallInteger, nullable=False),
        Column("follows", SmallInteger, nullable=False),
        Column("version", Integer, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("stream_players_by_player", "stream_players", ["player_id"])
    op.create_table(
        "timers",
        Column("stream", Text, primary_key=True),
        Column("due_at", BigInteger, nullable=False),
    )
    op.create_index("timers_by_due_at", "timers", ["due_at"])
