"""Finds what a command is about: the hero or player that a person means, and the content."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, tzinfo
from typing import Any

from gateway.http import Refused
from ops.command_line.terminal import Failure, warn
from ops.content import builtin
from ops.content.live import STARTED_CONTENT, UNREADABLE
from ops.staff.words import Words
from persistence.accounts import finding, players
from persistence.apps import app_of
from persistence.db import settings
from persistence.db.database import Access, Connection, Database
from persistence.storages import owner_of_character
from persistence.streams import contents, releases

SERVED_CONTENT = "served_content"


@contextmanager
def reading(db: str) -> Iterator[Connection]:
    """The store at one moment, whether or not a server runs on it. A refusal ends the command."""
    try:
        with Database(db, Access.READ) as database, database.reading() as connection:
            yield connection
    except Refused as refused:
        raise Failure(refused.reason.message.en) from None


def words_for(connection: Connection, lang: str, zone: tzinfo | None) -> Words:
    languages, names = app_of(connection).languages, releases.names(connection)
    return Words(served_content(connection), lang, zone or UTC, languages, names)


def hero_called(connection: Connection, id_or_name: str) -> str:
    """An id wins over a name. A name is matched in any case, and must fit one hero only."""
    if owner_of_character(connection, id_or_name) is not None:
        return id_or_name
    names = finding.characters_named(connection, id_or_name)
    found = [hero_id for hero_id in names if names[hero_id] == id_or_name] or list(names)
    if not found:
        raise Failure(f"no hero has the id or name {id_or_name!r}")
    if len(found) > 1:
        ids = "\n  ".join(found)
        raise Failure(f"{len(found)} heroes are named {id_or_name!r}. Give one's id:\n  {ids}")
    return found[0]


def player_called(connection: Connection, text: str) -> str:
    """By their id or their account's, or by the id or name of one of their heroes."""
    if players.player(connection, text) is not None:
        return text
    # A hero wins over an account, so that an erasure by a hero's name never hits somebody else.
    if owner_of_character(connection, text) or finding.characters_named(connection, text):
        return str(owner_of_character(connection, hero_called(connection, text)))
    if (player_id := players.with_login(connection, "custom", text)) is not None:
        return player_id
    hero = ", and no hero has the id or name" if app_of(connection).character else ""
    raise Failure(f"no player has the id or account{hero} {text!r}")


def served_content(connection: Connection) -> Any:
    """The published content that is live, or else that of the last server to start."""
    if (live := releases.live(connection)) is None:
        return _stored(connection, settings.get(connection, SERVED_CONTENT))
    try:
        return _stored(connection, live.version)
    except UNREADABLE as error:  # A server goes on too, and this may be the command that mends it.
        warn(f"Using the last start's content, since {error}")
        return _stored(connection, settings.get(connection, STARTED_CONTENT))


def _stored(connection: Connection, version: str | None) -> Any:
    default = builtin(app_of(connection))
    # Skip the store's copy where possible, so that damage to it cannot block a repair.
    if version is None or version == default.version:
        return default
    return contents.load(connection, version, default)
