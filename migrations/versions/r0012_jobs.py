"""Corrections of many players, each with a result for every player."""

revision = "0012"
down_revision = "0011"


def upgrade() -> None:
    pass
