"""Streams that were found damaged. They take no commands until they are repaired."""

from typing import NamedTuple
from zlib import crc32

from sqlalchemy import Connection, bindparam, func, select

from events.base import Commit
from events.letters import ForgetSeat
from events.streams import hero_stream, id_of, kind_of
from persistence.accounts import players
from persistence.db.changes import Change, apply, deletes, upserts
from persistence.db.schema import outbox as letters
from persistence.db.schema import quarantine, seats
from persistence.errors import Damaged
from persistence.mail import outbox
from persistence.rooms import lobby

lift = deletes(quarantine)

_impose = upserts(quarantine)
_FINDING = select(quarantine.c.version, quarantine.c.problem).where(
    quarantine.c.stream == bindparam("stream")
)


class Held(NamedTuple):
    stream: str
    version: int
    problem: str
    at: int
    letters: int
    """How many wait in the outbox for it."""


def impose(damage: Damaged, at: int) -> list[Change]:
    changes = [_impose(damage.stream, damage.version, damage.problem, at)]
    if kind_of(damage.stream) == "room":  # Its players must be free to play elsewhere.
        changes += lobby.close(id_of(damage.stream))
    return changes


def enter(connection: Connection, damage: Damaged, at: int) -> list[str]:
    """Impose it, and tell a room's heroes that they have left. Returns the players it affects."""
    kind, name = kind_of(damage.stream), id_of(damage.stream)
    seated = (
        connection.execute(select(seats).filter_by(room_id=name)).all() if kind == "room" else []
    )
    # No commit has version 0, and the number keeps one hero's letter from passing for another's.
    sender, farewell = Commit(damage.stream, 0, at, None, ()), ForgetSeat(name, damage.version)
    farewells = (
        outbox.post(sender, crc32(seat.hero_id.encode()) >> 1, hero_stream(seat.hero_id), farewell)
        for seat in seated
    )
    apply(connection, [*impose(damage, at), *farewells])
    owner = players.owner_of(connection, name) if kind == "hero" else None
    return [owner] if owner else [seat.player_id for seat in seated]


def finding(connection: Connection, stream: str) -> Damaged | None:
    found = connection.execute(_FINDING, {"stream": stream}).first()
    return Damaged(stream, *found) if found else None


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(quarantine)).scalar_one()


def held(connection: Connection, limit: int) -> list[Held]:
    """The oldest first."""
    waiting = select(func.count()).where(letters.c.receiver == quarantine.c.stream)
    query = select(quarantine, waiting.scalar_subquery()).order_by(quarantine.c.at).limit(limit)
    return [Held(*found) for found in connection.execute(query)]


def newest(connection: Connection, limit: int) -> list[str]:
    query = select(quarantine.c.stream).order_by(quarantine.c.at.desc(), quarantine.c.stream)
    return list(connection.scalars(query.limit(limit)))


def among(connection: Connection, streams: list[str]) -> set[str]:
    query = select(quarantine.c.stream).where(quarantine.c.stream.in_(streams))
    return set(connection.scalars(query))
