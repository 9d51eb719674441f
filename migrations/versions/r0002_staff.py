"""Staff accounts, their audit log, bans, and the list of running servers."""

from alembic import op
from sqlalchemy import BigInteger, Column, Identity, Integer, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "staff",
        Column("name", Text, primary_key=True),
        Column("roles", Text, nullable=False),
        Column("password_hash", Text),
        Column("token_hash", Text),
        Column("created_at", BigInteger, nullable=False),
        Column("revoked_at", BigInteger),
    )
    op.create_index("staff_by_token", "staff", ["token_hash"], unique=True)
    op.create_table(
        "staff_sessions",
        Column("session_hash", Text, primary_key=True),
        Column("name", Text, nullable=False),
        Column("credential", Text, nullable=False),
        Column("expires_at", BigInteger, nullable=False),
    )
    op.create_table(
        "staff_audit",
        Column("id", BigInteger().with_variant(Integer, "sqlite"), Identity(), primary_key=True),
        Column("at", BigInteger, nullable=False),
        Column("staff", Text, nullable=False),
        Column("action", Text, nullable=False),
        Column("player_id", Text),
        Column("hero_id", Text),
        Column("details", Text, nullable=False),
        Column("reason", Text),
        Column("ticket", Text),
    )
    op.create_index("staff_audit_by_player", "staff_audit", ["player_id", "id"])
    op.create_index("staff_audit_by_staff", "staff_audit", ["staff", "id"])
    op.create_table(
        "bans",
        Column("player_id", Text, primary_key=True),
        Column("hero_id", Text, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("until", BigInteger),
    )
    op.create_table(
        "servers", Column("key", Text, primary_key=True), Column("url", Text, nullable=False)
    )
