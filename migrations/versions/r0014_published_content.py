"""Which content is live, under which name."""

revision = "0014"
down_revision = "0013"


def upgrade() -> None:
    pass
