"""Streams that were found damaged. They take no commands until they are repaired."""

from sqlalchemy import Connection, bindparam, func, select

from events.streams import id_of, kind_of
from persistence import lobby
from persistence.changes import Change, upserts
from persistence.errors import Damaged
from persistence.schema import quarantine

_impose = upserts(quarantine)
_FINDING = select(quarantine.c.version, quarantine.c.problem).where(
    quarantine.c.stream == bindparam("stream")
)


def impose(damage: Damaged, at: int) -> list[Change]:
    changes = [_impose(damage.stream, damage.version, damage.problem, at)]
    if kind_of(damage.stream) == "room":  # Its players must be free to play elsewhere.
        changes += lobby.close(id_of(damage.stream))
    return changes


def finding(connection: Connection, stream: str) -> Damaged | None:
    found = connection.execute(_FINDING, {"stream": stream}).first()
    return Damaged(stream, *found) if found else None


def count(connection: Connection) -> int:
    return connection.execute(select(func.count()).select_from(quarantine)).scalar_one()
