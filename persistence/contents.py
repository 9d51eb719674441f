"""Every version of the content that a server has run, so that a match can finish under its own."""

import msgspec
from sqlalchemy import Connection, select, text

from persistence.errors import StoreError
from persistence.schema import contents
from rules.content import Content


def keep(connection: Connection, content: Content) -> None:
    connection.execute(
        text("INSERT INTO contents VALUES (:version, :content) ON CONFLICT DO NOTHING"),
        {"version": content.version, "content": msgspec.json.encode(content).decode()},
    )


def load(connection: Connection, version: str) -> Content:
    stored = connection.scalar(select(contents.c.content).where(contents.c.version == version))
    if stored is None:
        raise StoreError(f"content version {version} is not in the store")
    return msgspec.json.decode(stored, type=Content)
