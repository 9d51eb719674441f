"""The ids of archived commands, which stay taken, and where each took effect."""

from collections.abc import Collection, Iterator
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, func, literal_column, select, text

from persistence.archive.blobs import Unpacked
from persistence.db import driver
from persistence.db.changes import Change, inserts
from persistence.db.schema import archived_commands, commits, is_present, personal

_keep = inserts(archived_commands)
_FIND = "SELECT command_id, caller, stream, version FROM ({values}) AS given JOIN archived_commands"


class Command(NamedTuple):
    command_id: str
    caller: str
    stream: str
    version: int


def has_id(dialect: str, command_id: str, caller: str | None = None) -> str:
    """The SQL that finds a row of `archived_commands` by its index, given SQL for the values.

    PostgreSQL keeps a key in the row and again in the index, so there the index has a short form of
    it. That begins like the id, so that ids which begin with the time all land on a few pages.
    """
    equal = [("command_id", command_id), ("caller", caller)][: 2 if caller else 1]
    if dialect == "postgresql":
        hashes = [(f"hashtext({column})", f"hashtext({value})") for column, value in equal]
        equal += [("left(command_id, 7)", f"left({command_id}, 7)"), *hashes]
    return " AND ".join(f"{column} = {value}" for column, value in equal)


def find(connection: Connection, command_id: str, caller: str | None) -> list[Command]:
    """Without a caller, those of any. Look in `commits` first, or one that moves may be missed."""
    return _find(connection, [(command_id, caller or "")], any_caller=caller is None)


def author_of_text(connection: Connection) -> ColumnElement[str]:
    """For a query of `personal`: the caller of the row's commit, or an empty text."""
    its = {"stream": personal.c.stream, "version": personal.c.version}
    callers = [select(commits.c.caller).filter_by(**its)]
    if is_present(connection, archived_commands):
        has_text = archived_commands.c.has_text == literal_column("1")  # As its index says.
        callers.append(select(archived_commands.c.caller).filter_by(**its).where(has_text))
    return func.coalesce(*(query.limit(1).scalar_subquery() for query in callers), "")


def keep(connection: Connection, found: Unpacked) -> list[Change]:
    within = personal.c.version.between(found.versions[0], found.versions[-1])
    query = select(personal.c.version).filter_by(stream=found.stream).where(within)
    with_text = set(connection.scalars(query))
    return [_keep(*one, 1 if one.version in with_text else None) for one in _in(found)]


def unlisted(connection: Connection, found: Unpacked) -> Iterator[int]:
    """The versions of an archive's commands that the table has lost, or has wrong."""
    wanted = _in(found)
    listed = set(_find(connection, [one[:2] for one in wanted]))
    return (one.version for one in wanted if one not in listed)


def free(connection: Connection, command_id: str, caller: str, stream: str) -> None:
    """Only a repair can, past the table's triggers."""
    values = {"id": command_id, "caller": caller, "stream": stream}
    its = has_id(connection.dialect.name, "CAST(:id AS TEXT)", "CAST(:caller AS TEXT)")
    connection.execute(
        text(f"DELETE FROM archived_commands WHERE {its} AND stream = :stream"), values
    )


def _in(found: Unpacked) -> list[Command]:
    return [Command(id, caller, found.stream, version) for id, caller, version in found.commands()]


def _find(
    connection: Connection, keys: Collection[tuple[str, str]], *, any_caller: bool = False
) -> list[Command]:
    if not keys or not is_present(connection, archived_commands):
        return []
    its = has_id(connection.dialect.name, "given.column1", None if any_caller else "given.column2")
    query = f"{_FIND} ON {its}"
    return list(map(Command._make, driver.execute_for(connection, query, keys)))
