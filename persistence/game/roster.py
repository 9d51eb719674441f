"""Which heroes there are, whose they are, and what they are called."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select, union

from events.hero import hero_stream
from events.streams import id_of
from persistence.accounts.finding import characters_named
from persistence.accounts.personal import NAME
from persistence.db.changes import inserts
from persistence.db.schema import commits, heads, personal, roster

IS_OF_A_HERO = personal.c.stream.startswith(hero_stream(""))

enrol_hero = inserts(roster, "hero_id", "player_id", "created_at")

# Built once: a check of the store runs it for every hero.
_OWNER = select(roster.c.player_id).where(roster.c.hero_id == bindparam("hero_id"))


def heroes_of(connection: Connection, player_id: str) -> list[str]:
    """Oldest first."""
    query = select(roster.c.hero_id).where(roster.c.player_id == player_id)
    return list(connection.scalars(query.order_by(roster.c.created_at, roster.c.hero_id)))


def owner_of(connection: Connection, hero_id: str) -> str | None:
    return connection.execute(_OWNER, {"hero_id": hero_id}).scalar_one_or_none()


def heroes_among(connection: Connection, hero_ids: Collection[str]) -> set[str]:
    """The ids that have been used, whatever is left of their heroes."""
    streams = [hero_stream(hero_id) for hero_id in hero_ids]
    logged = union(*(select(t.c.stream).where(t.c.stream.in_(streams)) for t in (heads, commits)))
    listed = select(roster.c.hero_id).where(roster.c.hero_id.in_(hero_ids))
    return {*map(id_of, connection.scalars(logged)), *connection.scalars(listed)}


def names_of(connection: Connection, hero_ids: Collection[str]) -> dict[str, str]:
    """Leaves out those who have been erased."""
    query = select(personal.c.stream, personal.c.text).where(
        personal.c.stream.in_([hero_stream(hero_id) for hero_id in hero_ids]),
        personal.c.version == 1,
        personal.c.field == NAME,
    )
    return {id_of(stream): name for stream, name in connection.execute(query)}


def heroes_named(connection: Connection, name: str) -> list[str]:
    return list(characters_named(connection, name))
