"""Who of the staff made a commit, and why."""

from sqlalchemy import Connection, select

from events.base import Value
from persistence.accounts import audit_log, personal
from persistence.archive import commands
from persistence.db import schema


class Remark(Value, frozen=True):
    """The reason and the ticket are None once they have been erased."""

    staff: str
    reason: str | None
    ticket: str | None


def remark_on(
    connection: Connection, stream: str, version: int, caller: str | None
) -> Remark | None:
    if caller is None or not caller.startswith("staff:"):
        return None
    texts = personal.of_commit(connection, stream, version)
    return Remark(caller.removeprefix("staff:"), texts.get("reason"), texts.get("ticket"))


def erase_about(connection: Connection, player_id: str) -> None:
    """The text of the corrections that concern a player, also in streams that are not theirs."""
    commits, texts = schema.commits.c, schema.personal
    for entry in audit_log.entries(connection, None, player_id=player_id):
        if {"stream", "id"} <= entry.details.keys():
            caller, id = f"staff:{entry.staff}", entry.details["id"]
            made = list(
                connection.scalars(select(commits.version).filter_by(caller=caller, command_id=id))
            )
            made += (one.version for one in commands.find(connection, id, caller))
            theirs = texts.c.stream == entry.details["stream"], texts.c.version.in_(made)
            connection.execute(texts.delete().where(*theirs))
