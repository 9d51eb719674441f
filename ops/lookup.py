"""Finds the hero that a person means."""

from ops.terminal import Failure
from persistence import personal, players
from persistence.database import Connection


def hero_called(connection: Connection, id_or_name: str) -> str:
    """An id wins over a name. A name is matched in any case, and must fit one hero only."""
    if players.owner_of(connection, id_or_name) is not None:
        return id_or_name
    found = personal.heroes_named(connection, id_or_name)
    if len(found) > 1:  # Of several, one may be spelled exactly so.
        names = personal.names_of(connection, found)
        found = [hero_id for hero_id in found if names[hero_id] == id_or_name] or found
    if not found:
        raise Failure(f"no hero has the id or name {id_or_name!r}")
    if len(found) > 1:
        ids = "\n  ".join(found)
        raise Failure(f"{len(found)} heroes are named {id_or_name!r}. Give one's id:\n  {ids}")
    return found[0]
