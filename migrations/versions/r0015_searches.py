"""What the console's searches and filters need."""

revision = "0015"
down_revision = "0014"


def upgrade() -> None:
    pass
