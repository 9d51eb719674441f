"""The table `webhooks`."""

from typing import Any, Literal

import msgspec
from sqlalchemy import BigInteger, Column, Connection, Table, Text, select

from events.base import Value
from persistence.db.schema import metadata
from persistence.event_feed import cursors
from persistence.event_feed.pages import Filter

Pause = Literal["staff", "gone", "failing", "restore"]

webhooks = Table(
    "webhooks",
    metadata,
    Column("name", Text, primary_key=True),
    Column("url", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("kinds", Text, nullable=False),
    Column("types", Text, nullable=False),
    Column("created_at", BigInteger, nullable=False),
    Column("paused", Text),
    # Names the one sender that may save progress.
    Column("claim", Text),
    Column("progress", Text, nullable=False),
)


class Failure(Value, frozen=True):
    at: int
    problem: str
    message_id: str | None = None


class Progress(Value, frozen=True):
    cursor: str
    done: tuple[str, ...] = ()
    """The messages after the cursor that have been delivered or skipped."""
    delivered: int = 0
    delivered_at: int | None = None
    failures: int = 0
    """In a row, since `failing_since`."""
    failing_since: int | None = None
    last_failure: Failure | None = None


class Webhook(Value, frozen=True):
    name: str
    url: str
    secret: str
    wanted: Filter
    created_at: int
    progress: Progress
    paused: Pause | None = None


def add(connection: Connection, new: Webhook) -> None:
    kinds, types = map(" ".join, new.wanted)
    values = (new.name, new.url, new.secret, kinds, types, new.created_at, None, None)
    connection.execute(webhooks.insert().values((*values, _encoded(new.progress))))


def listed(connection: Connection) -> list[Webhook]:
    return list(map(_decoded, connection.execute(select(webhooks).order_by(webhooks.c.name))))


def lock(connection: Connection, name: str) -> Webhook | None:
    found = connection.execute(select(webhooks).filter_by(name=name).with_for_update()).first()
    return _decoded(found) if found else None


def change(connection: Connection, old: Webhook, new: Webhook) -> None:
    """A new progress ends the claim, so that a sender cannot save an older one over it."""
    query = webhooks.update().filter_by(name=old.name).values(paused=new.paused)
    if new.progress != old.progress:
        query = query.values(progress=_encoded(new.progress), claim=None)
    connection.execute(query)


def remove(connection: Connection, name: str) -> None:
    connection.execute(webhooks.delete().filter_by(name=name))


_STATES = select(*webhooks.c["name", "paused", "claim"])


def states(connection: Connection) -> list[tuple[str, Pause | None, str | None]]:
    """Each one's name, pause and claim."""
    return [(name, paused, claim) for name, paused, claim in connection.execute(_STATES)]


def claim(connection: Connection, name: str, token: str) -> Webhook | None:
    """Takes over from any earlier sender. None if the webhook has been paused or removed."""
    found = lock(connection, name)
    if found is None or found.paused:
        return None
    connection.execute(webhooks.update().filter_by(name=name).values(claim=token))
    return found


def save(
    connection: Connection, name: str, token: str, progress: Progress, paused: Pause | None
) -> bool:
    """False, and nothing is written, if the claim has been lost. Raises `BadCursor`."""
    if not paused:  # The store may have gone back since the cursor was read.
        cursors.require_not_lost(connection, progress.cursor)
    query = webhooks.update().filter_by(name=name, claim=token).values(progress=_encoded(progress))
    return connection.execute(query.values(paused=paused) if paused else query).rowcount > 0


def _encoded(progress: Progress) -> str:
    return msgspec.json.encode(progress).decode()


def _decoded(row: Any) -> Webhook:
    wanted = Filter(tuple(row.kinds.split()), tuple(row.types.split()))
    progress = msgspec.json.decode(row.progress, type=Progress)
    return Webhook(row.name, row.url, row.secret, wanted, row.created_at, progress, row.paused)
