"""Who may not play. A row changes in the transaction of the event that tells of it."""

from typing import NamedTuple

from sqlalchemy import Connection, bindparam, select

from persistence.db.changes import deletes, upserts
from persistence.db.schema import bans

impose = upserts(bans)
lift = deletes(bans)

_IN_FORCE = select(bans).where(
    bans.c.player_id == bindparam("player_id"),
    bans.c.until.is_(None) | (bans.c.until > bindparam("now")),
)


class Ban(NamedTuple):
    player_id: str
    hero_id: str
    """The hero through whom it was imposed, or empty."""
    at: int
    until: int | None


def in_force(connection: Connection, player_id: str, now: int) -> Ban | None:
    found = connection.execute(_IN_FORCE, {"player_id": player_id, "now": now}).first()
    return Ban(*found) if found else None
