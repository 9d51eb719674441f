"""Which content is live, under which name."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    op.create_table(
        "content_releases",
        Column("number", Integer, primary_key=True, autoincrement=False),
        Column("version", Text, nullable=False),
        Column("name", Text),
        Column("action", Text, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("staff", Text),
        Column("previous", Integer),
    )
