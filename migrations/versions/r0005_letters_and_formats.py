"""Parked letters, and the formats that each node of a cluster can read."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, Text

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.create_table(
        "parked_letters",
        Column("receiver", Text, primary_key=True),
        Column("sender", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("at", BigInteger, nullable=False),
        Column("letter", Text, nullable=False),
        Column("problem", Text, nullable=False),
        Column("needs", Text),
    )
    op.add_column("nodes", Column("formats", Text))
