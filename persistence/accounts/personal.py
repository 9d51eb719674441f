"""Text that people wrote. It is kept out of the log, so that it can be erased."""

import unicodedata
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select, tuple_

from events.base import Commit
from persistence.db.changes import Change, inserts
from persistence.db.schema import personal
from rules.features.personal import Reference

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


def texts_at(connection: Connection, references: Collection[Reference]) -> dict[Reference, str]:
    """The texts that these references point to, without those that have been erased."""
    place = personal.c["stream", "version", "field"]
    streams = {reference.stream for reference in references}  # So that SQLite uses its index.
    query = select(*place, personal.c.text).where(
        personal.c.stream.in_(streams), tuple_(*place).in_(references)
    )
    return {Reference(*row[:3]): row.text for row in connection.execute(query)}
