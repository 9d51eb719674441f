"""The log, and the tables that commit with it."""

from uuid import uuid4

from alembic import op
from sqlalchemy import (
    BigInteger,
    Column,
    Identity,
    Integer,
    LargeBinary,
    PrimaryKeyConstraint,
    SmallInteger,
    Text,
    text,
)
from sqlalchemy.schema import SchemaItem

revision = "0001"
down_revision = None


def upgrade() -> None:
    _create_commits()
    _create_stream_tables()
    _create_room_tables()
    _create_people_tables()
    op.create_table(
        "contents",
        Column("version", Text, primary_key=True),
        Column("content", Text, nullable=False),
        Column("checksum", LargeBinary, nullable=False),
    )
    op.create_table(
        "settings", Column("name", Text, primary_key=True), Column("value", Text, nullable=False)
    )
    # Backups carry it, so that one store is never repaired from another's.
    op.execute(f"INSERT INTO settings VALUES ('store_id', '{uuid4().hex}')")


def _create_commits() -> None:
    postgres = op.get_bind().dialect.name == "postgresql"
    position: list[SchemaItem]
    if postgres:
        op.execute("CREATE FUNCTION txid_offset() RETURNS bigint STABLE LANGUAGE sql AS 'SELECT 0'")
        txid = text("(pg_current_xact_id()::text::bigint + txid_offset())")
        position = [
            Column("id", BigInteger, Identity(), nullable=False),
            Column("txid", BigInteger, nullable=False, server_default=txid),
            PrimaryKeyConstraint("txid", "id"),
        ]
    else:
        position = [
            Column("id", Integer, primary_key=True),
            Column("txid", BigInteger, nullable=False, server_default=text("0")),
        ]
    op.create_table(
        "commits",
        *position,
        Column("stream", Text, nullable=False),
        Column("version", Integer, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("t", Integer),
        Column("content", BigInteger, nullable=False),
        Column("caller", Text),
        Column("command_id", Text),
        Column("digest", LargeBinary),
        Column("hash", LargeBinary, nullable=False),
        Column("events", Text),
        Column("packed", LargeBinary),
        # An id is never used again, even if the last rows are lost.
        sqlite_autoincrement=True,
    )
    op.create_index("commits_by_version", "commits", ["stream", "version"], unique=True)
    has_command = text("command_id IS NOT NULL")
    op.create_index(
        "commits_by_command_id",
        "commits",
        ["command_id", "caller"],
        unique=True,
        sqlite_where=has_command,
        postgresql_where=has_command,
    )
    if postgres:
        op.execute(
            "CREATE FUNCTION refuse_change() RETURNS trigger LANGUAGE plpgsql AS "
            "$$ BEGIN RAISE EXCEPTION 'the log is append-only'; END $$"
        )
        op.execute(
            "CREATE TRIGGER commits_append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON commits "
            "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()"
        )
        return
    for change in ("update", "delete"):
        op.execute(
            f"CREATE TRIGGER commits_no_{change} BEFORE {change} ON commits "
            "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
        )


def _create_stream_tables() -> None:
    op.create_table(
        "heads",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("hash", LargeBinary, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "snapshots",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("state", Text, nullable=False),
        Column("checksum", LargeBinary, nullable=False),
    )
    op.create_table(
        "outbox",
        Column("receiver", Text, primary_key=True),
        Column("sender", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("number", Integer, primary_key=True),
        Column("at", BigInteger, nullable=False),
        Column("letter", Text, nullable=False),
        sqlite_with_rowid=False,
    )
    op.create_table(
        "quarantine",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, nullable=False),
        Column("problem", Text, nullable=False),
        Column("at", BigInteger, nullable=False),
    )


def _create_room_tables() -> None:
    op.create_table(
        "open_rooms",
        Column("room_id", Text, primary_key=True),
        Column("code", Text, nullable=False),
        Column("mode", Text, nullable=False),
        Column("status", Text, nullable=False),
        Column("free_seats", SmallInteger, nullable=False),
        Column("opened_at", BigInteger, nullable=False),
        Column("partition", SmallInteger, nullable=False),
    )
    op.create_index("open_rooms_by_code", "open_rooms", ["code"], unique=True)
    op.create_table(
        "seats",
        Column("player_id", Text, primary_key=True),
        Column("room_id", Text, nullable=False),
        Column("hero_id", Text, nullable=False),
    )


def _create_people_tables() -> None:
    op.create_table(
        "players",
        Column("player_id", Text, primary_key=True),
        Column("created_at", BigInteger, nullable=False),
        Column("login_kind", Text),
        Column("login", Text),
    )
    op.create_index("players_by_login", "players", ["login_kind", "login"], unique=True)
    op.create_table(
        "roster",
        Column("hero_id", Text, primary_key=True),
        Column("player_id", Text, nullable=False),
        Column("created_at", BigInteger, nullable=False),
    )
    op.create_index("roster_by_player", "roster", ["player_id"])
    op.create_table(
        "personal",
        Column("stream", Text, primary_key=True),
        Column("version", Integer, primary_key=True),
        Column("field", Text, primary_key=True),
        Column("text", Text, nullable=False),
        Column("search_key", Text),
    )
    op.create_index("personal_by_search_key", "personal", ["search_key"])
