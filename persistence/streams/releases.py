"""Which content is live, and which was before.

The table is empty until the first publish, and each server then runs what it was started with.
From then on its last row is live on every node.
"""

from typing import Literal

from msgspec.structs import asdict
from sqlalchemy import BigInteger, Column, Connection, Integer, Table, Text, select

from events.base import Value
from persistence.db.schema import is_present, metadata, settings

FORMAT = "content:releases"
"""A node without it would go on with the content of its start."""

content_releases = Table(
    "content_releases",
    metadata,
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("version", Text, nullable=False),
    Column("name", Text),
    Column("action", Text, nullable=False),
    Column("at", BigInteger, nullable=False),
    Column("staff", Text),
    Column("previous", Integer),
)

Action = Literal["start", "publish", "rollback"]

_NEWEST_FIRST = select(content_releases).order_by(content_releases.c.number.desc())


class Release(Value, frozen=True):
    """One time that a content version went live."""

    number: int
    version: str
    name: str | None
    """None for content that a server was started with."""
    action: Action
    at: int
    staff: str | None
    previous: int | None
    """The number of the release that a rollback goes back to."""


def lock(connection: Connection) -> None:
    """Makes the nodes of a cluster take turns, until the transaction ends."""
    row = select(settings.c.name).where(settings.c.name == "store_id")
    connection.execute(row.with_for_update(key_share=True))


def add(connection: Connection, release: Release) -> None:
    connection.execute(content_releases.insert().values(asdict(release)))


def newest(connection: Connection, limit: int, before: int | None = None) -> list[Release]:
    if not is_present(connection, content_releases):
        return []
    query = _NEWEST_FIRST.limit(limit)
    if before is not None:
        query = query.where(content_releases.c.number < before)
    return [Release(*row) for row in connection.execute(query)]


def live(connection: Connection) -> Release | None:
    return next(iter(newest(connection, 1)), None)


def numbered(connection: Connection, number: int) -> Release:
    return Release(*connection.execute(_NEWEST_FIRST.filter_by(number=number)).one())


def named(connection: Connection, name: str) -> Release | None:
    row = connection.execute(_NEWEST_FIRST.filter_by(name=name)).first()
    return Release(*row) if row else None


def names(connection: Connection) -> dict[str, str]:
    """By version. One that was published under several names has the latest."""
    if not is_present(connection, content_releases):
        return {}
    column = content_releases.c
    query = select(column.version, column.name).where(column.name.is_not(None))
    return dict(connection.execute(query.order_by(column.number)).all())
