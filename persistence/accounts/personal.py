"""Text that people wrote. It is kept out of the log, so that it can be erased."""

import unicodedata
from collections import defaultdict
from collections.abc import Collection, Mapping

from sqlalchemy import Connection, select, tuple_

from events.base import Commit
from persistence.db.changes import Change, inserts
from persistence.db.schema import personal
from rules.features.personal import Reference
from rules.names import name_key

NAME = "name"

_keep = inserts(personal)


def search_key(name: str) -> str:
    """For ids and staff accounts: the same for any case or width, and for split Hangul syllables.

    Accounts are stored under it, so it never changes. What players call things has `name_key`.
    """
    return unicodedata.normalize("NFKC", name).casefold().strip()


def keep(commit: Commit, texts: Mapping[str, str]) -> list[Change]:
    return [
        _keep(commit.stream, commit.version, field, text, name_key(text) if field == NAME else None)
        for field, text in texts.items()
    ]


def present_name(stream: str) -> Reference:
    """For `texts_at`. What it points to changes, so its text must not be cached."""
    return Reference.as_of(stream, 2**31, NAME)


def of_commit(connection: Connection, stream: str, version: int) -> dict[str, str]:
    query = select(personal.c.field, personal.c.text).where(
        personal.c.stream == stream, personal.c.version == version
    )
    return dict(connection.execute(query).all())


def texts_by_key(connection: Connection, references: Mapping[str, Reference]) -> dict[str, str]:
    """As `texts_at`, under the caller's own keys."""
    texts = texts_at(connection, references.values())
    return {key: texts[place] for key, place in references.items() if place in texts}


def texts_at(connection: Connection, references: Collection[Reference]) -> dict[Reference, str]:
    """The texts that these references point to, without those that have been erased."""
    exact = [reference for reference in references if not reference.replaceable_field]
    replaceable = [reference for reference in references if reference.replaceable_field]
    return _exact_texts(connection, exact) | _texts_as_of(connection, replaceable)


def _exact_texts(connection: Connection, references: list[Reference]) -> dict[Reference, str]:
    if not references:
        return {}
    place = personal.c["stream", "version", "field"]
    streams = {reference.stream for reference in references}  # So that SQLite uses its index.
    query = select(*place, personal.c.text).where(
        personal.c.stream.in_(streams), tuple_(*place).in_(references)
    )
    return {Reference(*row[:3]): row.text for row in connection.execute(query)}


def _texts_as_of(connection: Connection, references: list[Reference]) -> dict[Reference, str]:
    if not references:
        return {}
    query = select(*personal.c["stream", "field", "version", "text"]).where(
        personal.c.stream.in_({reference.stream for reference in references}),
        personal.c.field.in_({reference.replaceable_field for reference in references}),
    )
    written: defaultdict[tuple[str, str | None], dict[int, str]] = defaultdict(dict)
    for stream, field, version, text in connection.execute(query):
        written[stream, field][version] = text
    found = {}
    for reference in references:
        texts = written[reference.stream, reference.replaceable_field]
        if earlier := [version for version in texts if version <= reference.version]:
            found[reference] = texts[max(earlier)]
    return found
