"""Webhooks, and how far each has got."""

from alembic import op
from sqlalchemy import BigInteger, Column, Text

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    op.create_table(
        "webhooks",
        Column("name", Text, primary_key=True),
        Column("url", Text, nullable=False),
        Column("secret", Text, nullable=False),
        Column("kinds", Text, nullable=False),
        Column("types", Text, nullable=False),
        Column("created_at", BigInteger, nullable=False),
        Column("paused", Text),
        Column("claim", Text),
        Column("progress", Text, nullable=False),
    )
