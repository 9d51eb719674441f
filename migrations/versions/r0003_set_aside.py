"""Where a repair keeps the rows that it takes out of the log."""

from alembic import op
from sqlalchemy import BigInteger, Column, Identity, Integer, Text

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.create_table(
        "set_aside",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), Identity(), primary_key=True),
        Column("stream", Text, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("fields", Text, nullable=False),
    )
