"""Text that people wrote. It is kept out of the log, so that it can be erased."""

import unicodedata
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select

from events.base import Commit
from events.streams import hero_stream, id_of
from persistence.db.changes import Change, inserts
from persistence.db.schema import personal

NAME = "name"

_keep = inserts(personal)


def search_key(name: str) -> str:
    """The same for any case or width, and for Hangul typed on macOS, which splits syllables."""
    return unicodedata.normalize("NFKC", name).casefold().strip()


def keep(commit: Commit, texts: Mapping[str, str]) -> list[Change]:
    return [
        _keep(
            commit.stream, commit.version, field, text, search_key(text) if field == NAME else None
        )
        for field, text in texts.items()
    ]


def of_commit(connection: Connection, stream: str, version: int) -> dict[str, str]:
    query = select(personal.c.field, personal.c.text).where(
        personal.c.stream == stream, personal.c.version == version
    )
    return dict(connection.execute(query).all())


def names_of(connection: Connection, hero_ids: Collection[str]) -> dict[str, str]:
    """Leaves out those who have been erased."""
    query = select(personal.c.stream, personal.c.text).where(
        personal.c.stream.in_([hero_stream(hero_id) for hero_id in hero_ids]),
        personal.c.version == 1,
        personal.c.field == NAME,
    )
    return {id_of(stream): name for stream, name in connection.execute(query)}


def heroes_named(connection: Connection, name: str) -> list[str]:
    query = select(personal.c.stream).where(personal.c.search_key == search_key(name))
    return sorted(id_of(stream) for stream in connection.scalars(query))
