"""Finds players and their characters by what a person can tell support."""

from sqlalchemy import Connection, select

from events.streams import id_of
from persistence.accounts import players
from persistence.accounts.personal import search_key
from persistence.apps import app_of
from persistence.db.schema import open_rooms, personal, seats


def players_called(connection: Connection, text: str) -> list[str]:
    """By their id, their account's id, or the code of the room in which they sit."""
    text = text.strip()
    if not text:
        return []
    known = [each for each in (text, search_key(text)) if players.player(connection, each)]
    room = select(open_rooms.c.room_id).filter_by(code=text.upper())
    seated = connection.scalars(select(seats.c.player_id).where(seats.c.room_id.in_(room)))
    found = [*known, players.with_login(connection, "custom", text), *seated]
    return list(dict.fromkeys(filter(None, found)))


def characters_named(connection: Connection, name: str) -> dict[str, str]:
    """By id, the names that are this one in any case."""
    if (feature := app_of(connection).character) is None:
        return {}
    query = select(personal.c.stream, personal.c.text).where(
        personal.c.search_key == search_key(name),
        personal.c.stream.startswith(feature.stream(""), autoescape=True),
    )
    return {id_of(stream): text for stream, text in sorted(connection.execute(query))}
