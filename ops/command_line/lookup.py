"""Finds what a command is about: the hero or player that a person means, and the content."""

from typing import Any

from ops.command_line.terminal import Failure
from ops.content import builtin
from persistence.accounts import players
from persistence.apps import app_of
from persistence.db import settings
from persistence.db.database import Connection
from persistence.game import roster
from persistence.streams import contents

SERVED_CONTENT = "served_content"


def hero_called(connection: Connection, id_or_name: str) -> str:
    """An id wins over a name. A name is matched in any case, and must fit one hero only."""
    if roster.owner_of(connection, id_or_name) is not None:
        return id_or_name
    found = roster.heroes_named(connection, id_or_name)
    if len(found) > 1:  # Of several, one may be spelled exactly so.
        names = roster.names_of(connection, found)
        found = [hero_id for hero_id in found if names[hero_id] == id_or_name] or found
    if not found:
        raise Failure(f"no hero has the id or name {id_or_name!r}")
    if len(found) > 1:
        ids = "\n  ".join(found)
        raise Failure(f"{len(found)} heroes are named {id_or_name!r}. Give one's id:\n  {ids}")
    return found[0]


def player_called(connection: Connection, text: str) -> str:
    """By their id, or by the id or name of one of their heroes."""
    if players.player(connection, text) is not None:
        return text
    return str(roster.owner_of(connection, hero_called(connection, text)))


def served_content(connection: Connection) -> Any:
    """That of the last server to start."""
    version = settings.get(connection, SERVED_CONTENT)
    default = builtin(app_of(connection))
    if version is None or version == default.version:  # Then a damaged copy stops no repair.
        return default
    return contents.load(connection, version, default)
