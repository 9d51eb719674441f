"""Two caches that spare a reader most of a long history."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, Text

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "keyframes",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("earliest", BigInteger, nullable=False),
        Column("latest", BigInteger, nullable=False),
        Column("state", LargeBinary, nullable=False),
        Column("checksum", LargeBinary, nullable=False),
    )
    op.create_table(
        "stays",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("hero_id", Text, primary_key=True),
        Column("earliest", BigInteger, nullable=False),
        Column("latest", BigInteger, nullable=False),
        Column("checksum", BigInteger, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_index("stays_by_hero", "stays", ["hero_id", "latest"])
