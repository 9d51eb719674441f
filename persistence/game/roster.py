"""Which heroes there are, whose they are, and what they are called."""

from collections.abc import Collection

from sqlalchemy import Connection, bindparam, select, union

from events.hero import hero_stream
from events.streams import id_of
from persistence.accounts.finding import characters_named
from persistence.accounts.personal import NAME
from persistence.db import driver
from persistence.db.changes import Change, inserts
from persistence.db.schema import commits, heads, personal, roster
from persistence.streams import roles
from persistence.streams.roles import Held
from rules.features.streams import Role

enrol_hero = inserts(roster, "hero_id", "player_id", "created_at")

_HEROES = "SELECT hero_id FROM roster WHERE player_id = ? ORDER BY created_at, hero_id"
# Built once: a check of the store runs it for every hero.
_OWNER = select(roster.c.player_id).where(roster.c.hero_id == bindparam("hero_id"))


def heroes_of(connection: Connection, player_id: str) -> list[str]:
    """Oldest first, with those that were deleted."""
    return [hero_id for (hero_id,) in driver.execute(connection, _HEROES, [player_id])]


def held_by(connection: Connection, player_id: str) -> list[Held]:
    """The streams of `heroes_of`. The player does not follow that of a deleted hero."""
    if not (streams := [*map(hero_stream, heroes_of(connection, player_id))]):
        return []
    changed = {held.stream: held for held in roles.of_player(connection, player_id, "hero")}
    return [changed.get(stream) or Held(stream, player_id, 1, 1, 1) for stream in streams]


def count_of(connection: Connection, player_id: str, *, deleted: bool = False) -> int:
    return sum(bool(held.follows) != deleted for held in held_by(connection, player_id))


def note_deletion(stream: str, player_id: str, version: int, deleted: bool) -> list[Change]:
    """Or its undoing. Only a hero that was ever deleted has a role stored beside the roster."""
    return list(roles.assign(stream, version, {player_id: Role(owns=True, follows=not deleted)}))


def is_deleted(connection: Connection, hero_id: str) -> bool:
    return any(not held.follows for held in roles.in_stream(connection, hero_stream(hero_id)))


def owner_of(connection: Connection, hero_id: str) -> str | None:
    return connection.execute(_OWNER, {"hero_id": hero_id}).scalar_one_or_none()


def heroes_among(connection: Connection, hero_ids: Collection[str]) -> set[str]:
    """The ids that have been used, whatever is left of their heroes."""
    streams = [hero_stream(hero_id) for hero_id in hero_ids]
    logged = union(*(select(t.c.stream).where(t.c.stream.in_(streams)) for t in (heads, commits)))
    listed = select(roster.c.hero_id).where(roster.c.hero_id.in_(hero_ids))
    return {*map(id_of, connection.scalars(logged)), *connection.scalars(listed)}


def names_of(connection: Connection, hero_ids: Collection[str]) -> dict[str, str]:
    """The present ones. Leaves out those who have been erased."""
    return {id: names[max(names)] for id, names in all_names_of(connection, hero_ids).items()}


def all_names_of(connection: Connection, hero_ids: Collection[str]) -> dict[str, dict[int, str]]:
    """By hero, every name that it has had, oldest first, under the version that gave it."""
    query = select(*personal.c["stream", "version", "text"]).where(
        personal.c.stream.in_([hero_stream(hero_id) for hero_id in hero_ids]),
        personal.c.field == NAME,
    )
    found: dict[str, dict[int, str]] = {}
    for stream, version, name in connection.execute(query.order_by(personal.c.version)):
        found.setdefault(id_of(stream), {})[version] = name
    return found


def heroes_named(connection: Connection, name: str) -> list[str]:
    return list(characters_named(connection, name))
