"""The servers that run on this store, for the command line to find."""

from typing import NamedTuple

from sqlalchemy import Connection, select

from persistence.db.changes import deletes, inserts
from persistence.db.schema import servers

enter = inserts(servers)
leave = deletes(servers)


class Listing(NamedTuple):
    key: str
    url: str


def listed(connection: Connection) -> list[Listing]:
    """The registered servers. One that was killed could not remove itself, so it is listed too."""
    return [Listing(*found) for found in connection.execute(select(servers))]


def forget_all(connection: Connection) -> None:
    connection.execute(servers.delete())
