"""Webhooks, and how far each has got."""

revision = "0013"
down_revision = "0012"


def upgrade() -> None:
    pass
