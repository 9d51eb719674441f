"""Archives, and the guards that let exactly their rows leave `commits`."""

from alembic import op
from sqlalchemy import BigInteger, Column, Integer, LargeBinary, SmallInteger, Text, text

revision = "0010"
down_revision = "0009"

_SHORT_KEY = ("left({}command_id, 7)", "hashtext({}command_id)", "hashtext({}caller)")
"""What PostgreSQL's index of `archived_commands` holds, in half the space of the key itself."""
_FIXED = (
    "stream, last_version, first_version, commits, first_txid, first_id, last_txid, last_id, "
    "earliest, latest, at, hash, checksum, size"
)
_LOSES_ITS_BLOB = "OLD.blob <> NEW.blob OR (NEW.blob IS NULL AND NEW.location IS NULL)"


def upgrade() -> None:
    postgres = op.get_bind().dialect.name == "postgresql"
    _create_tables(postgres)
    for statement in _on_postgres() if postgres else _on_sqlite():
        op.execute(statement)


def _create_tables(postgres: bool) -> None:
    op.create_table(
        "archives",
        Column("stream", Text, primary_key=True),
        Column("last_version", Integer, primary_key=True),
        Column("first_version", Integer, nullable=False),
        Column("commits", Integer, nullable=False),
        Column("first_txid", BigInteger, nullable=False),
        Column("first_id", BigInteger, nullable=False),
        Column("last_txid", BigInteger, nullable=False),
        Column("last_id", BigInteger, nullable=False),
        Column("earliest", BigInteger, nullable=False),
        Column("latest", BigInteger, nullable=False),
        Column("at", BigInteger, nullable=False),
        Column("hash", LargeBinary, nullable=False),
        Column("checksum", LargeBinary, nullable=False),
        Column("size", Integer, nullable=False),
        Column("location", Text),
        Column("blob", LargeBinary),
    )
    order = ["txid", "id"] if postgres else ["id"]
    inside = text("location IS NULL")
    op.create_index("archives_by_version", "archives", ["stream", "first_version"], unique=True)
    op.create_index("archives_by_first", "archives", [f"first_{name}" for name in order])
    op.create_index("archives_by_last", "archives", [f"last_{name}" for name in order])
    op.create_index(
        "archives_inside", "archives", ["last_id"], sqlite_where=inside, postgresql_where=inside
    )
    op.create_table(
        "archived_commands",
        Column("command_id", Text, primary_key=not postgres, nullable=False),
        Column("caller", Text, primary_key=not postgres, nullable=False),
        Column("stream", Text, nullable=False),
        Column("version", Integer, nullable=False),
        Column("has_text", SmallInteger),
        sqlite_with_rowid=False,
    )
    if postgres:
        short_key = [text(part.format("")) for part in _SHORT_KEY]
        op.create_index("archived_commands_by_id", "archived_commands", short_key)
    with_text = text("has_text = 1")
    op.create_index(
        "archived_commands_with_text",
        "archived_commands",
        ["stream", "version"],
        sqlite_where=with_text,
        postgresql_where=with_text,
    )


def _is_listed(row: str, postgres: bool) -> str:
    parts = ("{}command_id", "{}caller", *(_SHORT_KEY if postgres else ()))
    its = " AND ".join(f"{part.format('')} = {part.format(f'{row}.')}" for part in parts)
    return f"EXISTS (SELECT 1 FROM archived_commands WHERE {its})"


def _is_archived(postgres: bool) -> str:
    return (
        "EXISTS (SELECT 1 FROM archives WHERE stream = OLD.stream AND last_version >= OLD.version "
        "AND first_version <= OLD.version AND OLD.id BETWEEN first_id AND last_id) "
        f"AND (OLD.command_id IS NULL OR {_is_listed('OLD', postgres)})"
    )


def _on_sqlite() -> list[str]:
    refusal = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
    return [
        "DROP TRIGGER IF EXISTS commits_no_delete",
        "CREATE TRIGGER commits_no_delete BEFORE delete ON commits "
        f"WHEN NOT ({_is_archived(postgres=False)}) {refusal}",
        "CREATE TRIGGER commits_no_repeat AFTER insert ON commits "
        f"WHEN NEW.command_id IS NOT NULL AND {_is_listed('NEW', postgres=False)} "
        "BEGIN SELECT RAISE(FAIL, 'commits_by_command_id: an archive has this id'); END",
        f"CREATE TRIGGER archives_no_delete BEFORE delete ON archives {refusal}",
        f"CREATE TRIGGER archives_no_update BEFORE update OF {_FIXED} ON archives {refusal}",
        f"CREATE TRIGGER archives_no_loss BEFORE update ON archives WHEN {_LOSES_ITS_BLOB} "
        + refusal,
        f"CREATE TRIGGER archived_commands_no_update BEFORE update ON archived_commands {refusal}",
        f"CREATE TRIGGER archived_commands_no_delete BEFORE delete ON archived_commands {refusal}",
    ]


def _on_postgres() -> list[str]:
    def function(name: str, body: str) -> str:
        return (
            f"CREATE OR REPLACE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN {body} END $$"
        )

    refusal = "RAISE EXCEPTION 'the log is append-only';"
    return [
        "ALTER TABLE archives ALTER blob SET STORAGE EXTERNAL",  # It is compressed already.
        "DROP TRIGGER IF EXISTS commits_append_only ON commits",
        function("refuse_change", refusal),
        "CREATE TRIGGER commits_append_only BEFORE UPDATE OR TRUNCATE ON commits "
        "FOR EACH STATEMENT EXECUTE FUNCTION refuse_change()",
        function(
            "refuse_unarchived",
            f"IF {_is_archived(postgres=True)} THEN RETURN OLD; END IF; {refusal}",
        ),
        "CREATE TRIGGER commits_no_delete BEFORE DELETE ON commits "
        "FOR EACH ROW EXECUTE FUNCTION refuse_unarchived()",
        function(
            "refuse_repeat",
            "IF EXISTS (SELECT 1 FROM added WHERE added.command_id IS NOT NULL "
            f"AND (SELECT {_is_listed('added', postgres=True)})) THEN RAISE unique_violation "
            "USING MESSAGE = 'commits_by_command_id: an archive has this id'; END IF; RETURN NULL;",
        ),
        "CREATE TRIGGER commits_no_repeat AFTER INSERT ON commits "
        "REFERENCING NEW TABLE AS added FOR EACH STATEMENT EXECUTE FUNCTION refuse_repeat()",
        function("refuse_archive_change", refusal),
        f"CREATE TRIGGER archives_append_only BEFORE UPDATE OF {_FIXED} OR DELETE OR TRUNCATE "
        "ON archives FOR EACH STATEMENT EXECUTE FUNCTION refuse_archive_change()",
        "CREATE TRIGGER archives_no_loss BEFORE UPDATE ON archives "
        f"FOR EACH ROW WHEN ({_LOSES_ITS_BLOB}) EXECUTE FUNCTION refuse_archive_change()",
        "CREATE TRIGGER archived_commands_append_only BEFORE UPDATE OR DELETE OR TRUNCATE "
        "ON archived_commands FOR EACH STATEMENT EXECUTE FUNCTION refuse_archive_change()",
    ]
