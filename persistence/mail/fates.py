"""Finds the outcome of a commit's first letter, for a command whose reply depends on it."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from events.base import Commit
from persistence.archive import commands
from persistence.db.schema import commits, outbox, parked_letters
from persistence.mail.outbox import BOUNCE


class Fate(NamedTuple):
    stream: str
    version: int | None
    """The commit that handled the letter or its bounce. None while it is still pending."""


def of_first_letter(connection: Connection, commit: Commit) -> Fate | None:
    """None if there was no letter, or its receiver handled it without a commit."""
    sender, place = commit.stream, f"{commit.version}.0"
    for table in (outbox, parked_letters):
        came_back = (table.c.receiver == sender) & table.c.sender.startswith(BOUNCE)
        query = select(table.c.receiver).filter_by(version=commit.version, number=0)
        if receiver := connection.scalar(query.where((table.c.sender == sender) | came_back)):
            return Fate(receiver, None)
    back = f"{sender}.{place}"
    taken = (commits.c.command_id == place) & (commits.c.caller == sender)
    undone = (commits.c.command_id == back) & commits.c.caller.startswith(BOUNCE)
    query = select(commits.c.stream, commits.c.version).where(taken | undone)
    if found := connection.execute(query).first():
        return Fate(*found)
    archived = commands.find(connection, place, sender)
    archived += (
        one for one in commands.find(connection, back, None) if one.caller.startswith(BOUNCE)
    )
    return next((Fate(one.stream, one.version) for one in archived), None)
