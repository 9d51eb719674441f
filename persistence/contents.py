"""Every version of the content that a server has run, so that a match can finish under its own."""

import msgspec
from sqlalchemy import Connection, select

from persistence.changes import apply, deletes, upserts
from persistence.errors import Damaged
from persistence.schema import contents
from rules.content import Content

KIND = "content"
"""Findings name a version as if it were a stream: `content-VERSION`."""

discard = deletes(contents)

_keep = upserts(contents)


def keep(connection: Connection, content: Content) -> None:
    keep_text(connection, content.version, msgspec.json.encode(content).decode())


def keep_text(connection: Connection, version: str, text: str) -> None:
    apply(connection, [_keep(version, text)])


def load(connection: Connection, version: str) -> Content:
    return msgspec.json.decode(text_of(connection, version), type=Content)


def text_of(connection: Connection, version: str) -> str:
    found = connection.execute(select(contents).where(contents.c.version == version)).first()
    if found is None:
        raise Damaged(f"{KIND}-{version}", 0, "this content version is not in the store")
    return str(found.content)


def versions(connection: Connection) -> list[str]:
    return list(connection.scalars(select(contents.c.version).order_by(contents.c.version)))
