"""A cache of each stream's state, discarded on any doubt."""

from hashlib import sha256
from typing import TypeVar

import msgspec
from sqlalchemy import Connection, bindparam, select

from persistence.changes import Change, upserts
from persistence.models import Model
from persistence.rows import Head
from persistence.schema import commits, snapshots

S = TypeVar("S")

_save = upserts(snapshots)

_its_commit = (commits.c.stream == snapshots.c.stream) & (commits.c.version == snapshots.c.version)
_SNAPSHOT = (
    select(commits.c.version, commits.c.hash, commits.c.at, snapshots.c.checksum, snapshots.c.state)
    .join_from(snapshots, commits, _its_commit)
    .where(snapshots.c.stream == bindparam("stream"))
)


def save(model: Model[S], stream: str, state: S, head: Head) -> Change:
    encoded = msgspec.json.encode(state)
    return _save(stream, head.version, encoded.decode(), _checksum(model, head, encoded))


def load(connection: Connection, model: Model[S], stream: str) -> tuple[S, Head] | None:
    found = connection.execute(_SNAPSHOT, {"stream": stream}).first()
    if found is None:
        return None
    head, state = Head(*found[:3]), str(found.state).encode(errors="replace")
    if not isinstance(head.hash, bytes) or found.checksum != _checksum(model, head, state):
        return None
    return model.decode(state), head


def _checksum(model: Model[S], head: Head, state: bytes) -> bytes:
    """Ties the state to its commit, and to the shape that this release gives it."""
    return sha256(model.shape + head.hash + state).digest()
