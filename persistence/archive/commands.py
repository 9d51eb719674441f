"""The ids of archived commands, which stay taken, and where each took effect."""

from collections.abc import Iterator

from sqlalchemy import ColumnElement, Connection, Table, func, literal_column, select

from persistence.archive.blobs import Unpacked
from persistence.db.changes import Change, inserts_if_absent
from persistence.db.schema import archived_commands, commits, is_present, personal

_keep = inserts_if_absent(archived_commands)


def tables(connection: Connection) -> list[Table]:
    """Those that list commands, by `command_id` and `caller`, with a `stream` and a `version`.

    In this order, a command that is archived between two queries is not missed.
    """
    return [commits, archived_commands] if is_present(connection, archived_commands) else [commits]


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
    return [
        _keep(command_id, caller, found.stream, version, int(version in with_text))
        for command_id, caller, version in found.commands()
    ]


def unlisted(connection: Connection, found: Unpacked) -> Iterator[int]:
    """The versions of an archive's commands that the table has lost, or has wrong."""
    wanted, listed = list(found.commands()), archived_commands.c
    query = select(listed.command_id, listed.caller, listed.version).where(
        listed.command_id.in_({command_id for command_id, _, _ in wanted}),
        listed.caller.in_({caller for _, caller, _ in wanted}),
        listed.stream == found.stream,
    )
    present = set(map(tuple, connection.execute(query)))
    return (command[2] for command in wanted if command not in present)
