"""The triggers and indexes that refuse a changed commit, a second writer or a repeated command."""

from sqlalchemy import Connection, func, select, text
from sqlalchemy.exc import IntegrityError

from persistence.db import engines
from persistence.db.schema import commits
from persistence.errors import Conflict
from persistence.integrity import triggers

_INDEXES = {str(index.name): index for index in commits.indexes if index.unique}
_IN_FORCE = {
    "sqlite": """
        SELECT name FROM sqlite_master WHERE type = 'trigger'
        UNION SELECT name FROM pragma_index_list('commits') WHERE "unique" = 1""",
    # A trigger can be disabled, and a concurrent build that fails leaves an invalid index.
    "postgresql": """
        SELECT tgname FROM pg_trigger WHERE pg_table_is_visible(tgrelid) AND tgenabled IN ('O', 'A')
        UNION SELECT relname FROM pg_index JOIN pg_class ON pg_class.oid = indexrelid
        WHERE indrelid = 'commits'::regclass AND indisunique AND indisvalid""",
}


def missing(connection: Connection) -> dict[str, str]:
    """The problem with each trigger or index that is not in force, by its name."""
    in_force = set(connection.scalars(text(_IN_FORCE[connection.dialect.name])))
    return {
        name: f"the log's {kind} {name} is missing or not in force"
        for kind, names in (("trigger", triggers.expected(connection)), ("unique index", _INDEXES))
        for name in sorted(names)
        if name not in in_force
    }


def put_back(connection: Connection, name: str) -> None:
    """Recreates a trigger or index. Raises `Conflict` if the log now has rows that violate it."""
    if name not in _INDEXES:
        triggers.create(connection, name)
        return
    engines.allow_long_work(connection)
    connection.execute(text(f"DROP INDEX IF EXISTS {name}"))
    try:
        _INDEXES[name].create(connection)
    except IntegrityError as error:
        raise Conflict(f"{name} cannot be built") from error


def obstacle(connection: Connection, name: str) -> str:
    """Names the first commit that the index would have refused, and says how to be rid of it."""
    key = list(_INDEXES[name].columns)
    turn = func.row_number().over(partition_by=key, order_by=commits.c.id).label("turn")
    keyed = select(commits.c.id, commits.c.stream, commits.c.version, turn)
    ranked = keyed.where(*(column.is_not(None) for column in key)).subquery()
    repeat = connection.execute(
        select(ranked).where(ranked.c.turn > 1).order_by(ranked.c.id).limit(1)
    ).first()
    if repeat is None:
        return "the log changed meanwhile; run repair again"
    if "version" in _INDEXES[name].columns:
        return (
            f"{repeat.stream} has version {repeat.version} twice; "
            "run repair again once that stream is mended"
        )
    return (
        f"{repeat.stream} repeats a command at version {repeat.version}; drop the log's "
        f"triggers, run `DELETE FROM commits WHERE id = {repeat.id}`, and repair that stream "
        "with its loss accepted"
    )
