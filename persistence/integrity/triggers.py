"""The triggers that keep the log append-only, as the migrations make them."""

from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import Connection

from persistence.archive.commands import has_id
from persistence.db.schema import archives, is_present

_FIXED = ", ".join(column.name for column in archives.c if column.name not in ("location", "blob"))
_LOSES_ITS_BLOB = "OLD.blob <> NEW.blob OR (NEW.blob IS NULL AND NEW.location IS NULL)"

# It names the index, so that the writer takes it for the same conflict.
_TAKEN = "'commits_by_command_id: an archive has this id'"
_ABORT = "BEGIN SELECT RAISE(ABORT, 'the log is append-only'); END"
_RAISE = "RAISE EXCEPTION 'the log is append-only';"


class _Trigger(NamedTuple):
    when: str
    table: str
    rest: str
    function: str = ""
    body: str = _RAISE
    """Of the function, on PostgreSQL."""


def _is_listed(dialect: str, row: str) -> str:
    its = has_id(dialect, f"{row}.command_id", f"{row}.caller")
    return f"EXISTS (SELECT 1 FROM archived_commands WHERE {its})"


def _is_archived(dialect: str) -> str:
    return (
        "EXISTS (SELECT 1 FROM archives WHERE stream = OLD.stream AND last_version >= OLD.version "
        "AND first_version <= OLD.version AND OLD.id BETWEEN first_id AND last_id) "
        f"AND (OLD.command_id IS NULL OR {_is_listed(dialect, 'OLD')})"
    )


_TRIGGERS = {
    "sqlite": {
        "commits_no_update": _Trigger("BEFORE update", "commits", _ABORT),
        "commits_no_delete": _Trigger(
            "BEFORE delete", "commits", f"WHEN NOT ({_is_archived('sqlite')}) {_ABORT}"
        ),
        # ABORT would make each append keep a journal of its own statement.
        "commits_no_repeat": _Trigger(
            "AFTER insert",
            "commits",
            f"WHEN NEW.command_id IS NOT NULL AND {_is_listed('sqlite', 'NEW')} "
            f"BEGIN SELECT RAISE(FAIL, {_TAKEN}); END",
        ),
        "archives_no_delete": _Trigger("BEFORE delete", "archives", _ABORT),
        "archives_no_update": _Trigger(f"BEFORE update OF {_FIXED}", "archives", _ABORT),
        "archives_no_loss": _Trigger(
            "BEFORE update", "archives", f"WHEN {_LOSES_ITS_BLOB} {_ABORT}"
        ),
        "archived_commands_no_update": _Trigger("BEFORE update", "archived_commands", _ABORT),
        "archived_commands_no_delete": _Trigger("BEFORE delete", "archived_commands", _ABORT),
    },
    "postgresql": {
        "commits_append_only": _Trigger(
            "BEFORE UPDATE OR TRUNCATE", "commits", "FOR EACH STATEMENT", "refuse_change"
        ),
        "commits_no_delete": _Trigger(
            "BEFORE DELETE",
            "commits",
            "FOR EACH ROW",
            "refuse_unarchived",
            f"IF {_is_archived('postgresql')} THEN RETURN OLD; END IF; {_RAISE}",
        ),
        # After the insert, which has waited for any transaction that was archiving this id.
        "commits_no_repeat": _Trigger(
            "AFTER INSERT",
            "commits",
            "REFERENCING NEW TABLE AS added FOR EACH STATEMENT",
            "refuse_repeat",
            # As a value, the subquery stays a lookup for each row, and cannot become a scan.
            "IF EXISTS (SELECT 1 FROM added WHERE added.command_id IS NOT NULL "
            f"AND (SELECT {_is_listed('postgresql', 'added')})) THEN RAISE unique_violation "
            f"USING MESSAGE = {_TAKEN}; END IF; RETURN NULL;",
        ),
        "archives_append_only": _Trigger(
            f"BEFORE UPDATE OF {_FIXED} OR DELETE OR TRUNCATE",
            "archives",
            "FOR EACH STATEMENT",
            "refuse_archive_change",
        ),
        "archives_no_loss": _Trigger(
            "BEFORE UPDATE",
            "archives",
            f"FOR EACH ROW WHEN ({_LOSES_ITS_BLOB})",
            "refuse_archive_change",
        ),
        "archived_commands_append_only": _Trigger(
            "BEFORE UPDATE OR DELETE OR TRUNCATE",
            "archived_commands",
            "FOR EACH STATEMENT",
            "refuse_archive_change",
        ),
    },
}
_BEFORE_ARCHIVES = {
    "sqlite": ("commits_no_update", "commits_no_delete"),
    "postgresql": ("commits_append_only",),
}


def expected(connection: Connection) -> Collection[str]:
    """The names that this store should have. A tool that only reads may open an older store."""
    names = _TRIGGERS if is_present(connection, archives) else _BEFORE_ARCHIVES
    return names[connection.dialect.name]


def create(connection: Connection, name: str) -> None:
    when, table, rest, function, body = _TRIGGERS[connection.dialect.name][name]
    run = connection.exec_driver_sql
    run(f"DROP TRIGGER IF EXISTS {name}" + (f" ON {table}" if function else ""))
    if function:
        run(
            f"CREATE OR REPLACE FUNCTION {function}() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN {body} END $$"
        )
        rest += f" EXECUTE FUNCTION {function}()"
    run(f"CREATE TRIGGER {name} {when} ON {table} {rest}")
